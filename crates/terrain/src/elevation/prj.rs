//! A coordinate system in words: a `.prj` file, or a scenario's `crs`.

use std::collections::BTreeMap;

use super::{
    coordinates::Coordinates,
    raster::Metadata,
    units::{self, Length},
};

/// ESRI's and GDAL's names for projections that `proj_wkt` knows by others.
const OTHER_NAMES: [(&str, &str); 7] = [
    ("Albers", "Albers_Equal_Area"),
    ("Albers_Conic_Equal_Area", "Albers_Equal_Area"),
    ("Gauss_Kruger", "Transverse_Mercator"),
    ("Hotine_Oblique_Mercator_Azimuth_Center", "Hotine_Oblique_Mercator_Variant_B"),
    ("Hotine_Oblique_Mercator_Azimuth_Natural_Origin", "Hotine_Oblique_Mercator_Variant_A"),
    ("Stereographic_North_Pole", "Polar_Stereographic_Variant_B"),
    ("Stereographic_South_Pole", "Polar_Stereographic_Variant_B"),
];

fn with_known_names(text: &str) -> String {
    let named = |name: &str| format!("PROJECTION[\"{name}\"");
    let text = OTHER_NAMES
        .iter()
        .fold(text.to_owned(), |text, (other, known)| text.replace(&named(other), &named(known)));
    match text.contains("Polar_Stereographic_Variant_B") {
        true => text.replace("Standard_Parallel_1", "Standard_Parallel"),
        false => text,
    }
}

pub fn read(text: &str) -> Metadata {
    let text = text.trim();
    let upper = text.to_ascii_uppercase();
    let of = |coordinates| Metadata { coordinates: Some(Ok(coordinates)), ..Default::default() };
    match upper.as_str() {
        "" => return Metadata::default(),
        "DEGREES" => return of(Coordinates::Degrees),
        _ if upper.split_whitespace().next() == Some("PROJECTION") => return arc_info(&upper),
        _ => {}
    }
    if let Ok(metres) = units::named(text) {
        return of(Coordinates::Length(metres));
    }
    // A surveyor's own grid, which is on no projection.
    if upper.starts_with("LOCAL_CS") {
        let coordinates =
            unit_in(&upper).map(Coordinates::Length).map_err(|it| format!("has {it}"));
        return Metadata { coordinates: Some(coordinates), ..Default::default() };
    }
    // ESRI writes the system of the heights after the other, which `proj_wkt` does not read.
    let (level, heights) = text.split_at(upper.find("VERTCS[").unwrap_or(text.len()));
    let defined =
        Coordinates::defined_by(&with_known_names(level.trim_end().trim_end_matches(',')));
    let system_unit = match &defined {
        _ if !heights.is_empty() => Some(unit_in(&heights.to_ascii_uppercase())),
        Ok((_, unit)) => unit.map(Ok),
        Err(_) => upper.split_once("VERT").map(|(_, heights)| unit_in(heights)),
    };
    Metadata { coordinates: Some(defined.map(|(it, _)| it)), system_unit, ..Default::default() }
}

/// The first unit in some well-known text.
fn unit_in(text: &str) -> Length {
    let metres = || text.split_once("UNIT[")?.1.split([',', ']']).nth(1)?.trim().parse().ok();
    metres().ok_or_else(|| "no unit".into())
}

/// ArcInfo's older form, with a key and a value on each line.
fn arc_info(text: &str) -> Metadata {
    let pairs = text.lines().filter_map(|line| line.trim().split_once(char::is_whitespace));
    let values: BTreeMap<_, _> = pairs.map(|(key, value)| (key, value.trim())).collect();
    let value = |key| values.get(key).copied().unwrap_or_default();
    // A number is how many of the unit make a metre. Its feet are survey feet.
    let length = |name: &str| match name.parse::<f64>() {
        Ok(in_a_metre) => Ok(in_a_metre.recip()),
        _ => units::named(if name == "FEET" { "ftUS" } else { name }),
    };
    let utm = || {
        let zone: i32 = value("ZONE").parse().map_err(|_| "names no UTM zone")?;
        let metres =
            length(values.get("UNITS").unwrap_or(&"METERS")).map_err(|it| format!("has {it}"))?;
        let [east, north] = ["XSHIFT", "YSHIFT"].map(|key| value(key).parse().unwrap_or(0.0));
        let datum = match value("DATUM") {
            "" => "WGS84",
            datum => datum,
        };
        let definition = format!(
            "+proj=tmerc +lon_0={} +k_0=0.9996 +x_0={} +y_0={} +datum={datum} +to_meter={metres}",
            6 * i64::from(zone).abs() - 183,
            5e5 + east * metres,
            if zone < 0 { 1e7 } else { 0.0 } + north * metres,
        );
        Coordinates::defined_by(&definition).map(|(it, _)| it)
    };
    let coordinates = match (value("PROJECTION"), value("UNITS")) {
        ("GEOGRAPHIC", "DD" | "") => Ok(Coordinates::Degrees),
        ("UTM", _) => utm(),
        (name, units) => Err(format!(
            "is ArcInfo's {} in {}, which is not read",
            name.escape_debug(),
            units.escape_debug()
        )),
    };
    let system_unit = Some(value("ZUNITS")).filter(|it| !["", "NO"].contains(it)).map(length);
    Metadata { coordinates: Some(coordinates), system_unit, ..Default::default() }
}
