//! `warhive new --elevation`: picks a field from a file, and places two armies on it.

use std::path::Path;

use bevy_math::{DVec2, Vec2, dvec2, vec2};
use warhive_scenario::{ElevationSettings, Scenario, elevation_paths as paths};
use warhive_terrain::{
    Coordinates, ElevationError, ElevationFile, HeightGrid, MeasuredRaster, quantile,
};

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
    heights: HeightGrid,
}

impl CandidateField {
    fn slopes(&self) -> impl Iterator<Item = f32> {
        self.heights.nodes().map(|node| self.heights.gradient(node).length())
    }

    /// Lower is better. Ground that is dead level is most likely a lake or the sea.
    fn unsuitability(&self) -> f32 {
        let level = self.slopes().filter(|&slope| slope == 0.0).count() as f32
            / self.heights.values.len() as f32;
        let (low, high) = self.heights.range();
        let [usual, steep] = [0.5, 0.9].map(|share| quantile(self.slopes(), share));
        // On one even slope, nothing is ever hidden.
        let across = self.heights.cell * self.heights.counts.as_vec2();
        let tilt = (high - low) / (usual * across.length()).max(1.0);
        (usual - IDEAL_SLOPE).abs()
            + 2.0 * (steep - STEEPEST_SLOPE).max(0.0)
            + level
            + 0.1 * tilt.min(1.0)
    }
}

/// The best of the windows about the middle of the file, or the one that was asked for.
fn choose_field(
    frame: &MeasuredRaster,
    size: Vec2,
    centre: Option<DVec2>,
) -> Result<CandidateField, ElevationError> {
    let field = |centre| Ok(CandidateField { centre, heights: frame.window(centre, size)? });
    let room = ((frame.extent() - size).max(Vec2::ZERO) * 0.49).as_dvec2()
        / frame.metres_per_unit(frame.centre());
    let steps = || (-SEARCH..=SEARCH).map(|step| f64::from(step) / f64::from(SEARCH));
    let centres = steps().flat_map(|y| steps().map(move |x| frame.centre() + dvec2(x, y) * room));
    let fields = centres.take_while(|_| centre.is_none()).filter_map(|it| field(it).ok());
    let best = fields.map(|it| (it.unsuitability(), it)).min_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or_else(|| field(centre.unwrap_or(frame.centre())), |(_, field)| Ok(field))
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
pub fn scenario_on(path: &Path, centre: Option<DVec2>, scenario: &Path) -> Result<String, String> {
    let words = |fault: ElevationError| fault.words(path);
    let file = ElevationFile::read(path).map_err(words)?;
    let mut settings = ElevationSettings::plain();
    if file.raster.geo_transform.is_none() {
        let cell = (PICTURE_SPAN * SIZE / file.raster.counts.as_vec2()).max_element();
        settings.cell_size = Some((cell * 100.0).ceil() / 100.0);
    }
    let frame = MeasuredRaster::new(&file.raster, settings.scale(), SIZE).map_err(words)?;
    let size = SIZE.min(frame.extent().floor());
    if size.cmplt(LEAST_SIZE).any() {
        let (name, Vec2 { x, y }) = (path.display(), frame.extent().round());
        let least = format!("{} by {}", LEAST_SIZE.x, LEAST_SIZE.y);
        return Err(format!("{name} covers {x} by {y} m, and these armies need {least}"));
    }
    let field = choose_field(&frame, size, centre).map_err(words)?;
    let (low, high) = field.heights.fitted_to(size).range();
    let gentlest = match frame.is_picture() {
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
    let cell_size = settings.cell_size.map_or(String::new(), |cell| {
        format!("            cell_size: {cell},   // metres for each pixel. A picture does not say, so this is a guess\n")
    });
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
            ("CELL_SIZE\n", cell_size.clone()),
            ("SCALE", scale.to_string()),
            ("LOW", format!("{:.0}", low / frame.height_scale)),
            ("HIGH", format!("{:.0}", high / frame.height_scale)),
            ("PLACES", places(axis)),
            // Last, so that nothing in it is taken for a blank.
            ("FILE_NAME", format!("{:?}", paths::relative_to(folder, path).to_string_lossy())),
        ];
        blanks.iter().fold(TEMPLATE.to_owned(), |text, (blank, value)| {
            text.replace(&format!("${blank}"), value)
        })
    };
    let mut refusal = String::new();
    for scale in FLATTENINGS.map(|it| it * gentlest) {
        for text in axes(&field.heights, size).into_iter().map(|axis| text(scale, axis)) {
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
