//! GeoTIFF. The `tiff` crate decodes the samples, and the tags say where they lie.

use std::io::{Cursor, Read, Seek};

use bevy_math::{DVec2, UVec2, dvec2};
use tiff::{
    TiffError,
    decoder::{Decoder, DecodingResult, Limits},
    tags::Tag,
};

use super::{
    error::{CONVERT, ElevationError, REPROJECT},
    raster::{Coordinates, FOOT, GeoTransform, MOST_SAMPLES, Raster, Samples},
};

/// The keys of the GeoTIFF standard that are read.
const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const ANGULAR_UNITS: u16 = 2054;
const PROJECTION: u16 = 3072;
const LINEAR_UNITS: u16 = 3076;
const VERTICAL_SYSTEM: u16 = 4096;
const VERTICAL_UNITS: u16 = 4099;

/// GDAL's own tag, which holds a band's scale, offset and unit as XML.
const GDAL_METADATA: Tag = Tag::Unknown(42112);

impl From<TiffError> for ElevationError {
    fn from(error: TiffError) -> Self {
        match error {
            TiffError::UnsupportedError(what) => {
                Self::new(format!("this kind of TIFF is not read ({what})")).with_fix(CONVERT)
            }
            TiffError::IoError(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => {
                error.into()
            }
            error => Self::damaged(error),
        }
    }
}

fn open<R: Read + Seek>(reader: R) -> Result<Decoder<R>, ElevationError> {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = 8 * MOST_SAMPLES as usize;
    limits.intermediate_buffer_size = limits.decoding_buffer_size;
    let mut decoder = Decoder::new(reader)?.with_limits(limits);
    match decoder.find_tag_unsigned::<u16>(Tag::SamplesPerPixel)? {
        None | Some(1) => Ok(decoder),
        Some(bands) => Err(ElevationError::new(format!(
            "it has {bands} bands, as a photograph or a coloured map has. Heights are one band"
        ))
        .with_fix(CONVERT)),
    }
}

pub fn counts(reader: impl Read + Seek) -> Result<UVec2, ElevationError> {
    Ok(open(reader)?.dimensions()?.into())
}

pub fn decode(bytes: &[u8]) -> Result<Raster, ElevationError> {
    let mut decoder = open(Cursor::new(bytes))?;
    let counts = decoder.dimensions()?.into();
    if decoder
        .find_tag_unsigned::<u16>(Tag::BitsPerSample)?
        .is_none_or(|it| !it.is_power_of_two() || it < 8)
    {
        let command = "gdal_translate -ot Float32 FILE mended.tif";
        return Err(
            ElevationError::new("its samples are not 8, 16, 32 or 64 bits wide").with_fix(command)
        );
    }
    check_length(&mut decoder, bytes.len() as u64)?;
    let keys = decoder.find_tag_unsigned_vec::<u16>(Tag::GeoKeyDirectoryTag)?.unwrap_or_default();
    // After a header, each entry is a key, where its value is, a count and the value.
    let key = |wanted: u16| {
        let mut entries = keys.as_chunks::<4>().0.iter().skip(1);
        entries.find(|entry| entry[0] == wanted && entry[1] == 0).map(|entry| entry[3])
    };
    let geo_transform = geo_transform(&mut decoder, key(RASTER_TYPE) == Some(2))?;
    let mut text = |tag| decoder.get_tag_ascii_string(tag).unwrap_or_default();
    let (void, metadata) = (text(Tag::GdalNodata).trim().parse::<f32>().ok(), text(GDAL_METADATA));
    let item =
        |role: &str| Some(metadata.split_once(&format!("role=\"{role}\">"))?.1.split_once('<')?.0);
    let [scale, offset] = [("scale", 1.0), ("offset", 0.0)]
        .map(|(role, usual)| item(role).and_then(|it| it.parse().ok()).unwrap_or(usual));
    let height_unit = match (item("unittype"), key(VERTICAL_UNITS), key(VERTICAL_SYSTEM)) {
        (Some(name), ..) => Some(length_named(name)),
        (_, Some(code), _) => Some(length_coded(code)),
        // North America's heights in feet, and in survey feet.
        (.., Some(8228 | 6360)) => Some(Ok(FOOT)),
        (.., system) => system.map(|_| Ok(1.0)),
    };
    let height =
        move |stored: f32| if Some(stored) == void { f32::NAN } else { stored * scale + offset };

    macro_rules! samples {
        ($($kind:ident)*) => {
            match decoder.read_image()? {
                $(DecodingResult::$kind(all) => Box::new(move |it: usize| height(all[it] as f32)) as Box<_>,)*
                DecodingResult::F32(all) => Box::new(move |it: usize| height(all[it])) as Box<_>,
                DecodingResult::F16(all) => Box::new(move |it: usize| height(all[it].into())) as Box<_>,
            }
        };
    }
    let sample: Samples = samples!(U8 U16 U32 U64 I8 I16 I32 I64 F64);
    Ok(Raster { counts, geo_transform, coordinates: coordinates(key), height_unit, sample })
}

/// The decoder may panic on a strip or a tile that is cut short.
fn check_length(
    decoder: &mut Decoder<impl Read + Seek>,
    length: u64,
) -> Result<(), ElevationError> {
    for tags in [[Tag::StripOffsets, Tag::StripByteCounts], [Tag::TileOffsets, Tag::TileByteCounts]]
    {
        let [starts, lengths] = tags.map(|tag| decoder.find_tag_unsigned_vec::<u64>(tag));
        let mut chunks = starts?.into_iter().flatten().zip(lengths?.into_iter().flatten());
        if chunks.any(|(start, bytes)| start.saturating_add(bytes) > length) {
            return Err(ElevationError::damaged("it ends too soon"));
        }
    }
    Ok(())
}

/// `is_of_points` is whether the tags give a sample's middle, and not its corner.
fn geo_transform(
    decoder: &mut Decoder<impl Read + Seek>,
    is_of_points: bool,
) -> Result<Option<GeoTransform>, ElevationError> {
    let mut numbers = |tag| decoder.get_tag_f64_vec(tag).unwrap_or_default();
    let tags = [Tag::ModelPixelScaleTag, Tag::ModelTiepointTag, Tag::ModelTransformationTag]
        .map(&mut numbers);
    let (corner, step) = match tags.each_ref().map(Vec::as_slice) {
        [&[across, down, ..], &[column, row, _, x, y, _], _] => {
            let step = dvec2(across, -down);
            (dvec2(x, y) - dvec2(column, row) * step, step)
        }
        [_, _, &[across, 0.0, _, x, 0.0, up, _, y, ..]] => (dvec2(x, y), dvec2(across, up)),
        [_, [], []] => return Ok(None),
        _ => {
            return Err(
                ElevationError::new("its rows do not run east and west").with_fix(REPROJECT)
            );
        }
    };
    Ok(Some(GeoTransform {
        first: corner + if is_of_points { DVec2::ZERO } else { step / 2.0 },
        step,
    }))
}

fn coordinates(key: impl Fn(u16) -> Option<u16>) -> Option<Result<Coordinates, String>> {
    Some(match (key(MODEL_TYPE), key(PROJECTION), key(LINEAR_UNITS)) {
        (Some(2), ..) => match key(ANGULAR_UNITS) {
            None | Some(9102 | 9122) => Ok(Coordinates::Degrees),
            Some(code) => Err(format!("number {code}")),
        },
        (_, Some(3857), _) => Ok(Coordinates::WebMercator),
        (.., Some(code)) => length_coded(code).map(Coordinates::Length),
        (model, ..) => Ok(model.map(|_| Coordinates::Length(1.0))?),
    })
}

/// By its number in the EPSG register. A survey foot is within a hair of a foot.
fn length_coded(code: u16) -> Result<f64, String> {
    match code {
        9001 => Ok(1.0),
        9002 | 9003 => Ok(FOOT),
        _ => Err(format!("number {code}")),
    }
}

fn length_named(name: &str) -> Result<f64, String> {
    match name.to_lowercase().as_str() {
        "m" | "metre" | "meter" | "metres" | "meters" => Ok(1.0),
        "ft" | "foot" | "feet" | "us survey foot" | "us-ft" | "ftus" => Ok(FOOT),
        _ => Err(format!("`{}`", name.escape_debug())),
    }
}
