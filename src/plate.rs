//! `warhive plate`: a battle as a page of an atlas. It needs no graphics adapter.

use warhive_lab::files::{FileKind, Picture};
use warhive_maps::{Plate, PlateFormat};

use crate::{arguments::PlateArguments, failure::Failure, fighting::fought};

pub fn plate(arguments: &PlateArguments) -> Result<(), Failure> {
    let format = PlateFormat::of(&arguments.out)
        .map_err(|why| Failure::BadInput(format!("error: {why}")))?;
    let (scenario, seed) = arguments.choice.load()?;
    let file = arguments.force.open(&arguments.out, FileKind::Picture(Picture::Plate))?;
    let (battle, history) = fought(&scenario, seed);
    let bytes =
        Plate::new(&battle, &history, arguments.phases).bytes(format).map_err(Failure::Other)?;
    Ok(file.finish_with(&bytes)?)
}
