//! Greyscale PNG. A grey level is a height, and a transparent pixel is a void.

use std::io::Cursor;

use bevy_math::UVec2;
use image::{DynamicImage, ImageDecoder, ImageError, codecs::png::PngDecoder};

use super::{error::ElevationError, raster::Raster};

impl From<ImageError> for ElevationError {
    fn from(error: ImageError) -> Self {
        Self::damaged(error)
    }
}

/// Whether a PNG that opens so is stored in greys, as none of Warhive's own pictures is.
pub fn is_stored_in_greys(opening: &[u8]) -> bool {
    PngDecoder::new(Cursor::new(opening)).is_ok_and(|it| !it.color_type().has_color())
}

pub fn decode(bytes: &[u8]) -> Result<Raster, ElevationError> {
    let decoder = PngDecoder::new(Cursor::new(bytes))?;
    let (counts, colour) = (UVec2::from(decoder.dimensions()), decoder.color_type());
    ElevationError::check_counts(counts)?;
    let picture = DynamicImage::from_decoder(decoder)?;
    let channels = usize::from(colour.channel_count());
    let levels: Vec<u16> = match picture.as_flat_samples_u16() {
        Some(wide) => wide.samples.into(),
        None => picture.as_bytes().iter().map(|&level| level.into()).collect(),
    };
    // Painting programs save greys as three equal colours.
    if colour.has_color() && levels.chunks(channels).any(|it| it[0] != it[1] || it[0] != it[2]) {
        return Err(ElevationError::in_colour(
            "it is in colour, and heights are shades of grey, with white highest",
        ));
    }
    let sample = move |index: usize| match &levels[index * channels..][..channels] {
        [.., 0] if colour.has_alpha() => f32::NAN,
        pixel => pixel[0].into(),
    };
    Ok(Raster { counts, metadata: Default::default(), sample: Box::new(sample) })
}
