//! ESRI ASCII grids.
//!
//! The `esri_ascii_grid` crate loses the first row of a grid that has no `NODATA_value`, as GDAL
//! often writes them, and panics on a bad number.

use std::collections::BTreeMap;

use bevy_math::{DVec2, UVec2, dvec2};

use super::{
    error::ElevationError,
    raster::{GeoTransform, Metadata, Raster},
};

const KEYS: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];

struct Header(BTreeMap<&'static str, f64>);

fn key_of(word: &str) -> Option<&'static str> {
    KEYS.into_iter().find(|key| key.eq_ignore_ascii_case(word))
}

pub fn opens_like_one(text: &str) -> bool {
    text.split_ascii_whitespace().next().and_then(key_of).is_some()
}

/// Each word, with the number of its line.
pub fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(text.lines())
        .flat_map(|(line, it)| it.split_ascii_whitespace().map(move |word| (line, word)))
}

/// Nothing but white space parts the values, so a comma can only be a decimal one.
pub fn number((line, word): (usize, &str)) -> Result<f64, ElevationError> {
    word.parse().or_else(|_| word.replacen(',', ".", 1).parse()).map_err(|_| {
        let word: String = word.chars().take(20).collect();
        ElevationError::new(format!(
            "line {line} has `{}` where a number should be",
            word.escape_debug()
        ))
    })
}

impl Header {
    fn read(text: &str) -> Result<Self, ElevationError> {
        let (mut words, mut values) = (words(text), BTreeMap::new());
        while let Some(key) = words.next().and_then(|(_, word)| key_of(word)) {
            let value =
                words.next().ok_or_else(|| ElevationError::damaged("it ends in its header"))?;
            if values.insert(key, number(value)?).is_some() {
                return Err(ElevationError::new(format!("its header has `{key}` twice")));
            }
        }
        Ok(Self(values))
    }

    /// The value of the first of these keys that it has.
    fn get(&self, keys: &[&str]) -> Result<f64, ElevationError> {
        let value = keys.iter().find_map(|key| self.0.get(key).copied());
        value.ok_or_else(|| ElevationError::new(format!("its header has no `{}`", keys[0])))
    }

    fn counts(&self) -> Result<UVec2, ElevationError> {
        Ok(dvec2(self.get(&["ncols"])?, self.get(&["nrows"])?).as_uvec2())
    }

    fn geo_transform(&self) -> Result<GeoTransform, ElevationError> {
        let cell = dvec2(self.get(&["cellsize", "dx"])?, self.get(&["cellsize", "dy"])?);
        let south_west =
            dvec2(self.get(&["xllcorner", "xllcenter"])?, self.get(&["yllcorner", "yllcenter"])?);
        let to_middle = if self.0.contains_key("xllcorner") { cell / 2.0 } else { DVec2::ZERO };
        let north = cell.y * (f64::from(self.counts()?.y) - 1.0);
        Ok(GeoTransform {
            first: south_west + to_middle + DVec2::Y * north,
            step: cell * dvec2(1.0, -1.0),
        })
    }
}

pub fn decode(text: &str) -> Result<Raster, ElevationError> {
    let header = Header::read(text)?;
    let counts = header.counts()?;
    ElevationError::check_counts(counts)?;
    let metadata = Metadata {
        geo_transform: Some(header.geo_transform()?),
        void: header.get(&["nodata_value"]).ok().map(|it| it as f32),
        ..Default::default()
    };
    let height = |word| number(word).map(|it| it as f32);
    let samples =
        words(text).skip(2 * header.0.len()).map(height).collect::<Result<Vec<_>, _>>()?;
    if samples.len() != counts.element_product() as usize {
        let (found, UVec2 { x, y }) = (samples.len(), counts);
        return Err(ElevationError::damaged(format!(
            "it has {found} values, and its header says {x} by {y}"
        )));
    }
    Ok(Raster { counts, metadata, sample: Box::new(move |index| samples[index]) })
}
