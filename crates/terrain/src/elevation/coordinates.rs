//! What a file's coordinates count, and how they lie against metres east and north on the ground.

use bevy_math::{DMat2, DVec2, dvec2, ops};
use proj_core::{
    AreaOfInterest, AxisOrder, Coord, CrsDef, Datum, DatumToWgs84, GeographicCrsDef,
    ProjectedCrsDef, SelectionOptions, Transform,
};

/// The earth's radius at the equator in metres, and its eccentricity squared, by WGS 84.
const EQUATOR: f64 = 6_378_137.0;
const ECCENTRICITY: f64 = 0.006_694_38;

/// A projection is probed this many degrees each way from a point.
const PROBE: f64 = 0.001;

/// No datum lies farther than this from WGS 84, in metres. The library has a shift for CH1903 that does.
const LARGEST_SHIFT: f64 = 2_000.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Coordinates {
    /// Lengths of this many metres, east and north of nowhere in particular.
    Length(f64),
    Degrees,
    /// A map projection, by a definition that `proj_wkt` has read, and the metres in its unit.
    Projected {
        definition: String,
        unit: f64,
    },
}

/// Turns a file's coordinates into longitude and latitude, on its own datum, and back.
pub struct Projector {
    forward: Transform,
    inverse: Transform,
    definition: String,
    system: CrsDef,
}

/// The file's coordinates about one point.
#[derive(Clone, Copy)]
pub struct LocalFrame {
    /// The metres of ground in one unit along each of its axes.
    pub metres: DVec2,
    /// From metres east and north to metres along those axes.
    pub turn: DMat2,
}

fn metres_in_a_degree(latitude: f64) -> DVec2 {
    let (sine, cosine) = ops::sin_cos(latitude.to_radians() as f32);
    let squeeze = 1.0 - ECCENTRICITY * f64::from(sine * sine);
    let radii = dvec2(f64::from(cosine), (1.0 - ECCENTRICITY) / squeeze) * EQUATOR / squeeze.sqrt();
    radii * 1f64.to_radians()
}

impl Coordinates {
    /// From an EPSG code, a PROJ string or well-known text. Also gives its unit of height, if it has one.
    pub fn defined_by(definition: &str) -> Result<(Self, Option<f64>), String> {
        let system = proj_wkt::parse_crs(definition).map_err(|error| {
            format!(
                "is not known ({})",
                error.to_string().escape_debug().take(200).collect::<String>()
            )
        })?;
        let coordinates = match (system.as_projected(), system.as_geographic()) {
            (Some(projected), _) => Self::Projected {
                definition: definition.into(),
                unit: projected.linear_unit_to_meter(),
            },
            (_, Some(_)) => Self::Degrees,
            _ => return Err("is not that of a map".into()),
        };
        Ok((coordinates, system.vertical_crs().map(|it| it.linear_unit_to_meter())))
    }

    /// The metres in one unit, as its makers meant it.
    pub fn unit(&self) -> Option<f64> {
        match *self {
            Self::Length(unit) | Self::Projected { unit, .. } => Some(unit),
            Self::Degrees => None,
        }
    }

    pub(super) fn projector(&self) -> Result<Option<Projector>, String> {
        let Self::Projected { definition, .. } = self else { return Ok(None) };
        let build = || -> proj_wkt::Result<Option<Projector>> {
            let Some(system) = proj_wkt::parse_crs(definition)?.horizontal_crs() else {
                return Ok(None);
            };
            let Some(own) = system.as_projected() else { return Ok(None) };
            // Only its shape counts here. The library would want a way between two datums that it does not know.
            let datum = Datum::new(own.datum().ellipsoid(), DatumToWgs84::Identity)?;
            let globe = CrsDef::Geographic(GeographicCrsDef::new(0, datum.clone(), ""));
            let map = CrsDef::Projected(ProjectedCrsDef::new(
                0,
                datum,
                own.method(),
                own.linear_unit(),
                "",
            ));
            let forward = Transform::from_crs_defs(&globe, &map)?;
            Ok(Some(Projector {
                inverse: forward.inverse()?,
                forward,
                definition: definition.clone(),
                system,
            }))
        };
        build().map_err(|error| format!("cannot be used ({error})"))
    }
}

impl LocalFrame {
    pub fn square(metres: DVec2) -> Self {
        Self { metres, turn: DMat2::IDENTITY }
    }

    pub fn of_degrees(point: DVec2) -> Self {
        Self::square(metres_in_a_degree(point.y))
    }
}

/// Not a number where the projection does not reach.
fn convert(transform: &Transform, point: DVec2) -> DVec2 {
    transform.convert((point.x, point.y)).map_or(DVec2::NAN, DVec2::from)
}

impl Projector {
    /// The file's coordinates for a longitude and latitude of WGS 84, as a GPS or a web map gives them.
    /// Not a number if its datum is known to differ, and none of the shifts to it can be used.
    pub fn project(&self, degrees: DVec2) -> DVec2 {
        let near = || {
            SelectionOptions::new().with_area_of_interest(AreaOfInterest::geographic_point(
                Coord::new(degrees.x, degrees.y),
            ))
        };
        let candidates = |globe| {
            proj_core::operation_candidates_between_with_selection_options(
                &globe,
                &self.system,
                &near(),
            )
            .ok()
        };
        let shifts = proj_core::lookup_epsg(4326).and_then(candidates).unwrap_or_default();
        let (unshifted, unit) = (
            convert(&self.forward, degrees),
            self.system.as_projected().map_or(1.0, |it| it.linear_unit_to_meter()),
        );
        let shifted = |options| {
            let transform = proj_wkt::transform_from_crs_strings_horizontal_with_selection_options(
                "EPSG:4326",
                &self.definition,
                options,
            );
            let point = convert(&transform.ok()?, degrees);
            let point = if self.system.axis_order() == Some(AxisOrder::NorthEast) {
                dvec2(point.y, point.x)
            } else {
                point
            };
            (point.distance(unshifted) * unit < LARGEST_SHIFT).then_some(point)
        };
        let others = shifts.iter().filter_map(|it| Some(near().with_operation(it.id?)));
        // Where no shift is published, GDAL takes the two datums as the same, too.
        let fallback = if shifts.is_empty() { unshifted } else { DVec2::NAN };
        [near()].into_iter().chain(others).find_map(shifted).unwrap_or(fallback)
    }

    /// `unit` is the metres in the projection's own unit.
    pub fn frame_at(&self, point: DVec2, unit: f64) -> LocalFrame {
        let degrees = convert(&self.inverse, point);
        let metres = 2.0 * PROBE * metres_in_a_degree(degrees.y);
        let [east, north] = [0, 1].map(|axis| {
            let probe = PROBE * DVec2::AXES[axis];
            let moved =
                convert(&self.forward, degrees + probe) - convert(&self.forward, degrees - probe);
            // The library uses the machine's own sines. Rounding hides their last digits, so that a
            // battle has one hash everywhere.
            (moved * unit / metres[axis] * 1e5).round() / 1e5 / unit
        });
        let units_per_metre = DMat2::from_cols(east, north);
        let ground = units_per_metre.inverse();
        let metres = dvec2(ground.x_axis.length(), ground.y_axis.length());
        let is_square = east.y == 0.0 && north.x == 0.0 && east.x > 0.0 && north.y > 0.0;
        let turn = if is_square {
            DMat2::IDENTITY
        } else {
            DMat2::from_diagonal(metres) * units_per_metre
        };
        LocalFrame { metres, turn }
    }
}
