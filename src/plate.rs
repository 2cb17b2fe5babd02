//! `warhive plate`: a battle as numbered phases on the staff map. It needs no graphics adapter.

use warhive_lab::{
    files::{FileKind, Picture},
    machine,
};
use warhive_maps::{Plate, PlateFormat};
use warhive_sim::Battle;
use warhive_story::{History, clock_time, replay_mismatch_warning};

use crate::{arguments::PlateArguments, failure::Failure, output::warn, progress::ProgressDisplay};

pub fn plate(arguments: &PlateArguments) -> Result<(), Failure> {
    let format = PlateFormat::of(&arguments.out)
        .map_err(|why| Failure::BadInput(format!("error: {why}")))?;
    let (scenario, seed) = arguments.choice.load()?;
    let file = arguments.force.open(&arguments.out, FileKind::Picture(Picture::Plate))?;
    let mut battle = Battle::new(&scenario, seed);
    battle.use_threads(machine::threads(None));
    let (mut history, mut progress) = (History::new(&battle), ProgressDisplay::start());
    while battle.outcome().is_none() {
        history.step(&mut battle);
        replay_mismatch_warning(&battle)
            .into_iter()
            .for_each(|words| progress.suspend(|| warn(words)));
        progress.show(None, || format!("{} fought", clock_time(battle.seconds())));
    }
    let bytes =
        Plate::new(&battle, &history, arguments.phases).bytes(format).map_err(Failure::Other)?;
    Ok(file.finish_with(&bytes)?)
}
