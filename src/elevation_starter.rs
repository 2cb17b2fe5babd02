//! `warhive new --elevation`: picks a field from a file, and places two armies on it.

use std::path::Path;

use bevy_math::{DVec2, Vec2, dvec2, vec2};
use warhive_scenario::{ElevationSettings, North, Scenario, elevation_paths as paths};
use warhive_terrain::{
    Coordinates, ElevationError, ElevationFile, HeightGrid, MeasuredRaster, Window, quantile,
};

use crate::{arguments::GroundArguments, output::warn};

const TEMPLATE: &str = include_str!("../assets/starter-elevation.ron");

const SIZE: Vec2 = vec2(720.0, 480.0);

/// Both armies fit on a map of this size.
const LEAST_SIZE: Vec2 = vec2(280.0, 140.0);

/// Windows are tried this many each way from the file's middle.
const SEARCH: i32 = 7;

/// The best field has about this slope.
const IDEAL_SLOPE: f32 = 0.1;

/// It has no more than this over nine tenths of it.
const STEEPEST_SLOPE: f32 = 0.3;

/// A picture with no scale is made this many times as wide as the map.
const PICTURE_SPAN: f32 = 1.5;

/// Where no field in the file is gentle enough, its heights are multiplied by each of these.
const FLATTENINGS: [f32; 6] = [1.0, 0.5, 0.25, 0.1, 0.01, 0.001];

/// How far a base is from the map's edge and an army from its middle, at most, in metres.
const BASE_INSET: f32 = 45.0;
const FROM_MIDDLE: f32 = 130.0;

struct CandidateField {
    centre: DVec2,
    window: Window,
}

impl CandidateField {
    fn slopes(&self) -> impl Iterator<Item = f32> {
        let samples = &self.window.samples;
        samples.nodes().map(|node| samples.gradient(node).length())
    }

    /// Lower is better. Ground that is dead level is most likely a lake or the sea.
    fn unsuitability(&self) -> f32 {
        let samples = &self.window.samples;
        let level = self.slopes().filter(|&slope| slope == 0.0).count() as f32
            / samples.values.len() as f32;
        let (low, high) = samples.range();
        let [usual, steep] = [0.5, 0.9].map(|share| quantile(self.slopes(), share));
        // On one even slope, nothing is ever hidden.
        let across = samples.cell * samples.counts.as_vec2();
        let tilt = (high - low) / (usual * across.length()).max(1.0);
        (usual - IDEAL_SLOPE).abs()
            + 2.0 * (steep - STEEPEST_SLOPE).max(0.0)
            + level
            + 10.0 * self.window.voids
            + 0.1 * tilt.min(1.0)
    }
}

/// The best of the windows about the middle of the file.
fn best_centre(frame: &MeasuredRaster, size: Vec2) -> Option<DVec2> {
    let room = ((frame.extent() - size).max(Vec2::ZERO) * 0.49).as_dvec2()
        / frame.metres_per_unit(frame.centre());
    let steps = || (-SEARCH..=SEARCH).map(|step| f64::from(step) / f64::from(SEARCH));
    let centres = steps().flat_map(|y| steps().map(move |x| frame.centre() + dvec2(x, y) * room));
    let fields = centres.filter_map(|centre| {
        Some(CandidateField { centre, window: frame.window(centre, size).ok()? })
    });
    fields
        .map(|it| (it.unsuitability(), it.centre))
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, centre)| centre)
}

/// The lines that say what the file does not.
fn settings_text(
    settings: &ElevationSettings,
    given: &GroundArguments,
    frame: &MeasuredRaster,
    is_named: bool,
) -> String {
    let crs = match &settings.crs {
        Some(crs) => Some(format!("crs: {crs:?},")),
        None if is_named || settings.cell_size.is_some() => None,
        None => {
            let unit = if frame.coordinates == Coordinates::Degrees { "Degrees" } else { "Metres" };
            warn(format!(
                "the file names no coordinate system, so its coordinates are taken as {unit}. If they are not, pass --crs"
            ));
            Some(format!(
                "crs: {unit},   // the file names no coordinate system. Give its unit, or a code such as \"EPSG:32619\""
            ))
        }
    };
    let cell_size = settings.cell_size.map(|cell| match given.cell_size {
        Some(_) => format!("cell_size: {cell},"),
        None => format!("cell_size: {cell},   // metres for each pixel. A picture does not say, so this is a guess"),
    });
    let lines = [
        crs,
        cell_size,
        settings.height_unit.map(|it| format!("height_unit: {it:?},")),
        settings.most_voids.map(|it| format!("most_voids: {it},")),
    ];
    lines.into_iter().flatten().map(|it| format!("            {it}\n")).collect()
}

/// An error names the scenario's fields. Here they are given as options.
fn with_options(message: String) -> String {
    ["centre", "crs", "height_unit", "cell_size", "most_voids"].iter().fold(
        message,
        |message, field| {
            message.replacen(
                &format!("`{field}`"),
                &format!("`{field}` (--{})", field.replace('_', "-")),
                1,
            )
        },
    )
}

/// Lines from the defenders' base to the aggressors', the gentlest first. The defenders have the
/// higher end.
fn axes(heights: &HeightGrid, size: Vec2) -> Vec<[Vec2; 2]> {
    let lanes =
        [0.5, 0.35, 0.65, 0.2, 0.8].map(|share| (size.y * share).clamp(55.0, size.y - 55.0));
    let mut axes = lanes.map(|y| [vec2(BASE_INSET, y), vec2(size.x - BASE_INSET, y)]).to_vec();
    let steepest = |[a, b]: &[Vec2; 2]| {
        let slopes = (0..=40).map(|it| {
            heights.gradient(heights.nearest_node(a.lerp(*b, it as f32 / 40.0))).length()
        });
        slopes.fold(STEEPEST_SLOPE, f32::max)
    };
    axes.sort_by(|a, b| steepest(a).total_cmp(&steepest(b)));
    for axis in &mut axes {
        let height =
            |end: Vec2| heights.value(axis[0].midpoint(axis[1]).move_towards(end, FROM_MIDDLE));
        if height(axis[0]) < height(axis[1]) {
            axis.reverse();
        }
    }
    axes
}

fn places([home, away]: [Vec2; 2]) -> String {
    let (middle, forward) = (home.midpoint(away), (away - home).normalize());
    let out = (home.distance(away) / 2.0 - 45.0).min(FROM_MIDDLE);
    let at = |ahead: f32, aside: f32| middle + forward * ahead + forward.perp() * aside;
    let places = [
        ("Castle", home),
        ("Position", at(-out, 0.0)),
        ("Rear", at(-out - 14.0, 0.0)),
        ("Approach", at(out, 0.0)),
        ("Wing", at(out, 36.0)),
        ("Camp", away),
    ];
    places.map(|(name, at)| format!("            {name}: ({:.0}, {:.0}),", at.x, at.y)).join("\n")
}

/// The text of a scenario on a file's ground, to be saved at `scenario`.
pub fn scenario_on(
    path: &Path,
    given: &GroundArguments,
    scenario: &Path,
) -> Result<String, String> {
    let words = |fault: ElevationError| with_options(fault.words(path));
    let file = ElevationFile::read(path).map_err(words)?;
    let mut settings = ElevationSettings {
        crs: given.crs.clone(),
        cell_size: given.cell_size,
        height_unit: given.height_unit,
        most_voids: given.most_voids,
        ..ElevationSettings::plain()
    };
    if file.raster.metadata.geo_transform.is_none() && given.cell_size.is_none() {
        let cell = (PICTURE_SPAN * SIZE / file.raster.counts.as_vec2()).max_element();
        settings.cell_size = Some((cell * 100.0).ceil() / 100.0);
    }
    let measured = |north| {
        let settings = ElevationSettings { north, ..settings.clone() };
        MeasuredRaster::new(&file.raster, settings.options(), SIZE).map_err(words)
    };
    let frame = measured(None)?;
    let size = SIZE.min(frame.extent().floor());
    if size.cmplt(LEAST_SIZE).any() {
        let (name, Vec2 { x, y }) = (path.display(), frame.extent().round());
        let least = format!("{} by {}", LEAST_SIZE.x, LEAST_SIZE.y);
        return Err(format!("{name} covers {x} by {y} m, and these armies need {least}"));
    }
    let centre = match given.centre {
        Some(centre) => frame.locate(centre),
        None => best_centre(&measured(Some(North::True))?, size).unwrap_or(frame.centre()),
    };
    let field = CandidateField { centre, window: frame.window(centre, size).map_err(words)? };
    let heights = field.window.heights();
    let (low, high) = heights.range();
    let gentlest = match frame.is_picture() && given.height_unit.is_none() {
        // Grey levels have no unit, so they are scaled to slopes that can be fought on.
        true => {
            format!("{:.1e}", (STEEPEST_SLOPE / quantile(field.slopes(), 0.9)).clamp(1e-4, 1.0))
                .parse()
                .unwrap_or(1.0)
        }
        false => 1f32,
    };
    let (first, last) = frame.corners();
    let folder = paths::folder_of(scenario);
    let lines = settings_text(&settings, given, &frame, file.raster.metadata.coordinates.is_some());
    let units = if frame.coordinates == Coordinates::Degrees {
        "longitude and latitude"
    } else {
        "east and north"
    };
    let text = |scale: f32, axis| {
        let blanks = [
            ("SIZE", format!("({}, {})", size.x, size.y)),
            ("CENTRE", frame.format_point(field.centre)),
            (
                "COVERS",
                format!(
                    "{units}, from {} to {}",
                    frame.format_point(first),
                    frame.format_point(last)
                ),
            ),
            ("SCALE", scale.to_string()),
            ("LOW", format!("{:.0}", low / frame.height_scale)),
            ("HIGH", format!("{:.0}", high / frame.height_scale)),
            ("PLACES", places(axis)),
            ("SETTINGS\n", lines.clone()),
            ("FILE_NAME", format!("{:?}", paths::relative_to(folder, path).to_string_lossy())),
        ];
        // In one pass, so that nothing that the user typed is taken for a blank.
        let fill = |piece: &str| {
            let filled = blanks
                .iter()
                .find_map(|(blank, value)| Some(value.clone() + piece.strip_prefix(blank)?));
            filled.unwrap_or_else(|| piece.into())
        };
        TEMPLATE.split('$').map(fill).collect::<String>()
    };
    let mut refusal = String::new();
    for scale in FLATTENINGS.map(|it| it * gentlest) {
        for text in axes(&heights, size).into_iter().map(|axis| text(scale, axis)) {
            match Scenario::parse(&scenario.to_string_lossy(), &text, &[]) {
                Ok(_) => return Ok(text),
                Err(error) => refusal = error.to_string(),
            }
        }
    }
    Err(format!(
        "found no place for two armies on {}. The last try gave:\n{refusal}",
        path.display()
    ))
}
