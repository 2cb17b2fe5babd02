//! Greyscale PNG. A grey level is a height, and a transparent pixel is a void.

use std::io::{BufRead, Cursor, Seek};

use bevy_math::UVec2;
use image::{DynamicImage, ImageDecoder, ImageError, codecs::png::PngDecoder};

use super::{error::ElevationError, raster::Raster};

impl From<ImageError> for ElevationError {
    fn from(error: ImageError) -> Self {
        Self::damaged(error)
    }
}

pub fn counts(reader: impl BufRead + Seek) -> Result<UVec2, ElevationError> {
    Ok(PngDecoder::new(reader)?.dimensions().into())
}

/// Whether a PNG that opens so is stored in greys, as none of Warhive's own pictures is.
pub fn is_stored_in_greys(opening: &[u8]) -> bool {
    PngDecoder::new(Cursor::new(opening)).is_ok_and(|it| !it.color_type().has_color())
}

pub fn decode(bytes: &[u8]) -> Result<Raster, ElevationError> {
    let picture = DynamicImage::from_decoder(PngDecoder::new(Cursor::new(bytes))?)?;
    let (counts, colour) = (UVec2::new(picture.width(), picture.height()), picture.color());
    let channels = usize::from(colour.channel_count());
    let levels: Vec<u16> = match picture.as_flat_samples_u16() {
        Some(wide) => wide.samples.into(),
        None => picture.as_bytes().iter().map(|&level| level.into()).collect(),
    };
    // Painting programs save greys as three equal colours.
    if colour.has_color() && levels.chunks(channels).any(|it| it[0] != it[1] || it[0] != it[2]) {
        return Err(ElevationError::new(
            "it is in colour. Heights must be shades of grey, with white highest",
        ));
    }
    let sample = move |index: usize| match &levels[index * channels..][..channels] {
        [.., 0] if colour.has_alpha() => f32::NAN,
        pixel => pixel[0].into(),
    };
    Ok(Raster {
        counts,
        geo_transform: None,
        coordinates: None,
        height_unit: None,
        sample: Box::new(sample),
    })
}
