//! GeoTIFF. `tiff_reader` decodes the samples, and the tags say where they lie.

use bevy_math::{DVec2, UVec2, dvec2, uvec2};
use geotiff_core::geokeys::{GT_RASTER_TYPE, GeoKeyDirectory, VERTICAL_CS_TYPE};
use tiff_reader::{ByteOrder, ExtraSample, Ifd, OpenOptions, TiffError, TiffFile};

use super::{
    error::{CONVERT, ElevationError},
    gdal_xml, geo_keys,
    raster::{GeoTransform, MOST_SAMPLES, Metadata, Raster, Samples},
};

const SUBFILE_TYPE: u16 = 254;
const PIXEL_SCALE: u16 = 33_550;
const TIE_POINTS: u16 = 33_922;
const TRANSFORMATION: u16 = 34_264;
const GEO_KEYS: u16 = 34_735;
const GEO_NUMBERS: u16 = 34_736;
const GEO_TEXT: u16 = 34_737;
const GDAL_METADATA: u16 = 42_112;
const GDAL_NO_DATA: u16 = 42_113;

const LERC: u16 = 34_887;

/// The subfile type of an image that says which samples of the first are voids.
const MASK: u32 = 4;

impl From<TiffError> for ElevationError {
    fn from(error: TiffError) -> Self {
        use TiffError::*;
        match error {
            UnsupportedCompression(_)
            | UnsupportedPredictor(_)
            | UnsupportedBitsPerSample(_)
            | UnsupportedSampleFormat(_) => {
                Self::new(format!("this kind of TIFF is not read ({error})")).with_fix(CONVERT)
            }
            error => Self::damaged(error),
        }
    }
}

fn numbers(image: &Ifd, tag: u16) -> Vec<f64> {
    image.tag(tag).and_then(|it| it.value.as_f64_vec()).unwrap_or_default()
}

fn text(image: &Ifd, tag: u16) -> Option<&str> {
    Some(image.tag(tag)?.value.as_str()?.trim_end_matches('\0'))
}

fn counts(image: &Ifd) -> UVec2 {
    uvec2(image.width(), image.height())
}

pub fn decode(bytes: Vec<u8>) -> Result<Raster, ElevationError> {
    let decode_output_bytes = 8 * MOST_SAMPLES as usize;
    let options = OpenOptions { decode_output_bytes, block_cache_bytes: 0, ..Default::default() };
    let file = TiffFile::from_bytes_with_options(bytes, options)?;
    let image = file.ifd(0)?;
    ElevationError::check_counts(counts(image))?;
    // GDAL swaps such a file's bytes before it packs them, and the library does not swap them back.
    if image.compression() == LERC && file.byte_order() == ByteOrder::BigEndian {
        return Err(ElevationError::new("this kind of TIFF is not read (LERC, big-endian)")
            .with_fix(CONVERT));
    }
    let metadata = metadata(image)?;
    let has_alpha = matches!(
        image.extra_samples()?[..],
        [ExtraSample::AssociatedAlpha | ExtraSample::UnassociatedAlpha]
    );
    let is_mask = |it: &&Ifd| {
        it.tag(SUBFILE_TYPE).and_then(|it| it.value.as_u32()) == Some(MASK)
            && counts(it) == counts(image)
    };
    let mask = match image.samples_per_pixel() {
        1 => file.ifds().iter().find(is_mask).map(|it| band(&file, it, 0)).transpose()?,
        2 if has_alpha => Some(band(&file, image, 1)?),
        bands => {
            return Err(ElevationError::in_colour(&format!(
                "it has {bands} bands, and heights are one"
            )));
        }
    };
    let stored = band(&file, image, 0)?;
    // GDAL leaves out the blocks of a sparse file that are all voids, or where it names no void, all zero.
    let sample: Samples = match (mask, SparseBlocks::of(image).filter(|_| metadata.void.is_some()))
    {
        (Some(mask), _) => Box::new(move |it| if mask(it) == 0.0 { f32::NAN } else { stored(it) }),
        (_, Some(blocks)) => {
            Box::new(move |it| if blocks.holds(it) { stored(it) } else { f32::NAN })
        }
        _ => stored,
    };
    Ok(Raster { counts: counts(image), metadata, sample })
}

fn band(file: &TiffFile, image: &Ifd, band: usize) -> Result<Samples, ElevationError> {
    let layout = image.raster_layout()?;
    let bytes = match SparseBlocks::of(image) {
        Some(blocks) => blocks.read(file, image, band)?,
        None => file.read_band_bytes_from_ifd(image, band)?,
    };
    if bytes.len() != layout.width * layout.height * layout.bytes_per_sample {
        return Err(ElevationError::damaged("its samples do not fill it"));
    }
    macro_rules! read {
        ($kind:ty) => {
            Box::new(move |it: usize| <$kind>::from_ne_bytes(bytes.as_chunks().0[it]) as f32)
        };
    }
    Ok(match (layout.sample_format, layout.bytes_per_sample) {
        (1, 1) => read!(u8),
        (1, 2) => read!(u16),
        (1, 4) => read!(u32),
        (1, 8) => read!(u64),
        (2, 1) => read!(i8),
        (2, 2) => read!(i16),
        (2, 4) => read!(i32),
        (2, 8) => read!(i64),
        (3, 4) => Box::new(move |it: usize| f32::from_ne_bytes(bytes.as_chunks().0[it])),
        (3, 8) => read!(f64),
        (format, _) => return Err(TiffError::UnsupportedSampleFormat(format).into()),
    })
}

/// The strips or tiles of an image that leaves some of them out.
struct SparseBlocks {
    /// In bytes, for each block.
    lengths: Vec<u64>,
    /// In samples: the image's width, and each block's width and height.
    width: usize,
    across: usize,
    down: usize,
}

impl SparseBlocks {
    fn of(image: &Ifd) -> Option<Self> {
        let lengths =
            image.tile_byte_counts().or(image.strip_byte_counts()).filter(|it| it.contains(&0))?;
        let across = image.tile_width().unwrap_or(image.width());
        let down = image.tile_height().or(image.rows_per_strip()).unwrap_or(image.height());
        let [width, across, down] = [image.width(), across, down].map(|it| it.max(1) as usize);
        Some(Self { lengths, width, across, down })
    }

    fn holds(&self, sample: usize) -> bool {
        let (column, row) = (sample % self.width, sample / self.width);
        let block = row / self.down * self.width.div_ceil(self.across) + column / self.across;
        self.lengths.get(block) != Some(&0)
    }

    /// With zeroes for what is left out.
    fn read(&self, file: &TiffFile, image: &Ifd, band: usize) -> Result<Vec<u8>, TiffError> {
        let (height, size) = (image.height() as usize, image.raster_layout()?.bytes_per_sample);
        let mut bytes = vec![0; self.width * height * size];
        for top in (0..height).step_by(self.down) {
            for left in
                (0..self.width).step_by(self.across).filter(|it| self.holds(top * self.width + it))
            {
                let (rows, columns) =
                    (self.down.min(height - top), self.across.min(self.width - left));
                let block =
                    file.read_band_window_bytes_from_ifd(image, band, top, left, rows, columns)?;
                for (row, samples) in (top..).zip(block.chunks(columns * size)) {
                    bytes[(row * self.width + left) * size..][..samples.len()]
                        .copy_from_slice(samples);
                }
            }
        }
        Ok(bytes)
    }
}

fn metadata(image: &Ifd) -> Result<Metadata, ElevationError> {
    let directory = image.tag(GEO_KEYS).and_then(|it| it.value.as_u16_slice());
    let (held_numbers, held_text) =
        (numbers(image, GEO_NUMBERS), text(image, GEO_TEXT).unwrap_or_default());
    let parse = |it| GeoKeyDirectory::parse(it, &held_numbers, held_text);
    let keys = directory
        .map_or(Some(GeoKeyDirectory::new()), parse)
        .ok_or_else(|| ElevationError::damaged("its GeoTIFF keys make no sense"))?;
    let mut own = Metadata {
        geo_transform: geo_transform(image, keys.get_short(GT_RASTER_TYPE) == Some(2))?,
        void: text(image, GDAL_NO_DATA).and_then(|it| it.trim().parse().ok()),
        ..geo_keys::read(&keys)
    };
    // A file that has a system of heights scales them as it does its columns and rows.
    if let (Some(_), &[_, _, scale], &[_, _, stored, _, _, height]) = (
        keys.get(VERTICAL_CS_TYPE),
        &numbers(image, PIXEL_SCALE)[..],
        &numbers(image, TIE_POINTS)[..],
    ) && scale != 0.0
    {
        (own.scale, own.offset) = (Some(scale as f32), Some((height - stored * scale) as f32));
    }
    let gdal = text(image, GDAL_METADATA).map(gdal_xml::tag).transpose()?;
    Ok(gdal.unwrap_or_default().or(own))
}

/// `is_of_points` is whether the tags give a sample's middle, and not its corner.
fn geo_transform(image: &Ifd, is_of_points: bool) -> Result<Option<GeoTransform>, ElevationError> {
    let tags = [PIXEL_SCALE, TIE_POINTS, TRANSFORMATION].map(|it| numbers(image, it));
    let (corner, step) = match tags.each_ref().map(Vec::as_slice) {
        [&[across, down, ..], &[column, row, _, x, y, _], _] => {
            let step = dvec2(across, -down);
            (dvec2(x, y) - dvec2(column, row) * step, step)
        }
        [_, _, &[across, 0.0, _, x, 0.0, up, _, y, ..]] => (dvec2(x, y), dvec2(across, up)),
        [_, [], []] => return Ok(None),
        _ => return Err(ElevationError::turned()),
    };
    Ok(Some(GeoTransform {
        first: corner + if is_of_points { DVec2::ZERO } else { step / 2.0 },
        step,
    }))
}
