//! The coordinate system that a GeoTIFF's keys give: by a code, as text, or parameter by parameter.

use std::fmt::Write;

use geotiff_core::geokeys::{
    GEOG_ANGULAR_UNITS, GEOGRAPHIC_TYPE, GT_CITATION, GT_MODEL_TYPE, GeoKeyDirectory,
    PROJ_CITATION, PROJ_COORD_TRANS, PROJ_LINEAR_UNITS, PROJECTED_CS_TYPE, PROJECTION,
    VERTICAL_CS_TYPE, VERTICAL_UNITS,
};

use super::{
    coordinates::Coordinates,
    prj,
    raster::Metadata,
    units::{self, Length},
};

/// In place of a code, this says that other keys spell the thing out.
const SPELT_OUT: u16 = 32_767;

const SEMI_MAJOR_AXIS: u16 = 2057;
const SEMI_MINOR_AXIS: u16 = 2058;
const INVERSE_FLATTENING: u16 = 2059;
const PRIME_MERIDIAN: u16 = 2061;
const TO_WGS_84: u16 = 2062;
const LINEAR_UNIT_SIZE: u16 = 3077;

/// Each of PROJ's parameters, with the keys that may hold it.
const PARAMETERS: [(&str, &[u16]); 9] = [
    ("lat_1", &[3078]),
    ("lat_2", &[3079]),
    ("lon_0", &[3080, 3084, 3088, 3095]),
    ("lat_0", &[3081, 3085, 3089]),
    ("x_0", &[3082, 3086, 3090]),
    ("y_0", &[3083, 3087, 3091]),
    ("k_0", &[3092, 3093]),
    ("alpha", &[3094]),
    ("gamma", &[3096]),
];

pub fn read(keys: &GeoKeyDirectory) -> Metadata {
    let citations = [PROJ_CITATION, GT_CITATION].into_iter().filter_map(|it| keys.get_ascii(it));
    let cited = citations.filter_map(|it| it.split_once("ESRI PE String = ")).next();
    let coordinates = match (keys.get_short(GT_MODEL_TYPE), code(keys, PROJECTED_CS_TYPE), cited) {
        (Some(2), ..) => Some(match keys.get_short(GEOG_ANGULAR_UNITS) {
            None | Some(9102 | 9122) => Ok(Coordinates::Degrees),
            Some(code) => Err(format!("has the unit number {code}")),
        }),
        (_, Some(code), _) => Some(registered(code, keys)),
        (.., Some((_, text))) => prj::read(text.trim_end_matches('|')).coordinates,
        _ if code(keys, PROJECTION).or(code(keys, PROJ_COORD_TRANS)).is_some() => {
            Some(spelt_out(keys))
        }
        // A surveyor's own grid, which is on no projection.
        _ => linear_unit(keys)
            .map(|it| it.map(Coordinates::Length).map_err(|it| format!("has {it}"))),
    };
    Metadata { coordinates, system_unit: height_unit(keys), ..Default::default() }
}

fn code(keys: &GeoKeyDirectory, key: u16) -> Option<u16> {
    keys.get_short(key).filter(|it| (1..SPELT_OUT).contains(it))
}

fn number(keys: &GeoKeyDirectory, key: u16) -> Option<f64> {
    keys.get_double(key)?.first().copied()
}

fn linear_unit(keys: &GeoKeyDirectory) -> Option<Length> {
    number(keys, LINEAR_UNIT_SIZE).map(Ok).or(code(keys, PROJ_LINEAR_UNITS).map(units::coded))
}

fn height_unit(keys: &GeoKeyDirectory) -> Option<Length> {
    let of_system = |code: u16| match (code, proj_core::lookup_vertical_epsg(code.into())) {
        (_, Some(system)) => Some(Ok(system.linear_unit_to_meter())),
        // The first GeoTIFF standard has these for a datum, with no unit.
        (5001..=5106, _) => None,
        // A globe with heights above it.
        _ if proj_core::lookup_epsg(code.into()).is_some() => Some(Ok(1.0)),
        _ => Some(Err(format!("the system EPSG:{code}"))),
    };
    let named = code(keys, VERTICAL_UNITS).map(units::coded);
    named.or_else(|| code(keys, VERTICAL_CS_TYPE).and_then(of_system))
}

/// A file may count a registered projection in another unit than the register's.
fn registered(code: u16, keys: &GeoKeyDirectory) -> Result<Coordinates, String> {
    let (coordinates, _) = Coordinates::defined_by(&format!("EPSG:{code}"))?;
    let system = proj_core::lookup_epsg(code.into());
    let projected = system.as_ref().and_then(|it| it.as_projected());
    let Some((it, Ok(metres))) = projected.zip(linear_unit(keys)) else { return Ok(coordinates) };
    if (metres / it.linear_unit_to_meter() - 1.0).abs() < 1e-9 {
        return Ok(coordinates);
    }
    let unit = proj_core::LinearUnit::from_meters_per_unit(metres).map_err(unusable)?;
    let (globe, datum) = (it.base_geographic_crs_epsg(), it.datum().clone());
    let system = proj_core::ProjectedCrsDef::new_with_base_geographic_crs(
        0,
        globe,
        datum,
        it.method(),
        unit,
        "",
    );
    defined_as(&proj_core::CrsDef::Projected(system))
}

fn unusable(error: impl ToString) -> String {
    format!("is not known ({})", error.to_string())
}

fn defined_as(system: &proj_core::CrsDef) -> Result<Coordinates, String> {
    Coordinates::defined_by(&proj_wkt::to_wkt(system).map_err(unusable)?).map(|(it, _)| it)
}

fn spelt_out(keys: &GeoKeyDirectory) -> Result<Coordinates, String> {
    let metres = linear_unit(keys).unwrap_or(Ok(1.0)).map_err(|it| format!("has {it}"))?;
    if number(keys, PRIME_MERIDIAN).is_some_and(|it| it != 0.0) {
        return Err("does not count from Greenwich".into());
    }
    let definition =
        format!("{} +to_meter={metres} {}", projection(keys, metres)?, ellipsoid(keys));
    match code(keys, GEOGRAPHIC_TYPE).and_then(|it| proj_core::lookup_epsg(it.into())) {
        Some(globe) => {
            let system = proj_wkt::parse_crs(&definition).map_err(unusable)?;
            defined_as(&system.with_datum(globe.datum().clone()))
        }
        None => Coordinates::defined_by(&definition).map(|(it, _)| it),
    }
}

fn ellipsoid(keys: &GeoKeyDirectory) -> String {
    let [major, minor, flattening] =
        [SEMI_MAJOR_AXIS, SEMI_MINOR_AXIS, INVERSE_FLATTENING].map(|it| number(keys, it));
    let shape = match (major, flattening.filter(|it| *it != 0.0)) {
        (Some(major), Some(flattening)) => format!("+a={major} +rf={flattening}"),
        (Some(major), None) => format!("+a={major} +b={}", minor.unwrap_or(major)),
        (None, _) => "+ellps=WGS84".into(),
    };
    let shift = keys.get_double(TO_WGS_84).map(|shift| {
        format!(" +towgs84={}", shift.iter().map(f64::to_string).collect::<Vec<_>>().join(","))
    });
    shape + &shift.unwrap_or_default()
}

/// As a PROJ string, which has its false origin in metres.
fn projection(keys: &GeoKeyDirectory, metres: f64) -> Result<String, String> {
    let value = |held: &[u16]| held.iter().find_map(|&it| number(keys, it));
    let latitude = value(&[3081, 3085, 3089]).unwrap_or(0.0);
    // With each, the parameter that it knows by another name.
    let (method, renamed) = match (code(keys, PROJ_COORD_TRANS), code(keys, PROJECTION)) {
        (None, Some(zone @ 16_001..=16_060)) => {
            return Ok(format!("+proj=utm +zone={}", zone % 100));
        }
        (None, Some(zone @ 16_101..=16_160)) => {
            return Ok(format!("+proj=utm +south +zone={}", zone % 100));
        }
        (Some(1), _) => ("tmerc".into(), None),
        (Some(3), _) => ("omerc +no_uoff".into(), Some(("lon_0", "lonc"))),
        (Some(9815), _) => ("omerc".into(), Some(("lon_0", "lonc"))),
        (Some(7), _) => ("merc".into(), Some(("lat_1", "lat_ts"))),
        (Some(8), _) => ("lcc".into(), None),
        (Some(9), _) => (format!("lcc +lat_1={latitude}"), None),
        (Some(10), _) => ("laea".into(), None),
        (Some(11), _) => ("aea".into(), None),
        (Some(12), _) => ("aeqd".into(), None),
        (Some(15), _) => {
            (format!("stere +lat_0={}", 90f64.copysign(latitude)), Some(("lat_0", "lat_ts")))
        }
        (Some(16), _) => ("sterea".into(), None),
        (Some(17), _) => ("eqc".into(), Some(("lat_1", "lat_ts"))),
        (Some(18), _) => ("cass".into(), None),
        (Some(22), _) => ("poly".into(), None),
        (method, named) => {
            let code = method.or(named).unwrap_or_default();
            return Err(format!("is GeoTIFF's projection number {code}, which is not read"));
        }
    };
    let mut definition = format!("+proj={method}");
    for (name, held) in PARAMETERS {
        let name = renamed.filter(|(usual, _)| *usual == name).map_or(name, |(_, own)| own);
        match (name, value(held)) {
            (_, None) | ("k_0", Some(1.0)) | ("lat_0", Some(0.0)) => {}
            ("x_0" | "y_0", Some(length)) => _ = write!(definition, " +{name}={}", length * metres),
            (_, Some(value)) => _ = write!(definition, " +{name}={value}"),
        }
    }
    Ok(definition)
}
