//! The ground as a paper map, in SVG.

use bevy_math::{Vec2, vec2};
use maud::{Markup, html};
use warhive_terrain::{Ground, Land};

use crate::{sheet::Rgba, svg::paint};

pub const CONTOUR: Rgba = Rgba::of(0xC9B98A);

pub struct GroundStyle {
    pub ground: Ground,
    pub name: &'static str,
    /// A path within a square of 12, which tells it from the others in grey.
    pattern: &'static str,
}

const fn style(ground: Ground, name: &'static str, pattern: &'static str) -> GroundStyle {
    GroundStyle { ground, name, pattern }
}

impl GroundStyle {
    fn colour(&self) -> String {
        let [red, green, blue] = self.ground.colour();
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}

/// In the order in which they are painted.
pub const GROUNDS: [GroundStyle; 12] = [
    style(Ground::Rough, "rough ground", "M1 4l2-2l2 2M7 10l2-2l2 2"),
    style(Ground::Mud, "mud", "M2 3h1M8 5h1M4 9h1M10 11h1"),
    style(Ground::Ditch, "ditch", "M0 6h12"),
    style(Ground::Stakes, "stakes", "M1 1l4 4m0-4l-4 4M7 7l4 4m0-4l-4 4"),
    style(Ground::Cliff, "cliff", "M0 12L12 0M0 6L6 0M6 12l6-6"),
    style(Ground::Marsh, "marsh", "M2 8h8M6 8V4M4 8L3 5M8 8l1-3"),
    style(Ground::Forest, "forest", "M3.5 6a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0"),
    style(Ground::Water, "water", "M0 6q3-3 6 0t6 0"),
    style(Ground::Ford, "ford", "M2 3h2M8 9h2"),
    style(Ground::Bridge, "bridge", "M3 0v12M9 0v12"),
    style(Ground::Rock, "rock", "M0 0l12 12M0 12L12 0"),
    style(Ground::Wall, "wall", ""),
];

/// The tint of all the hills together, at their highest.
const TINT: f32 = 0.55;

/// From the north-west corner, at so many pixels a metre. It has no buildings, so that it shows
/// nothing that a side has yet to find.
pub fn ground_svg(land: &Land, scale: f32) -> Markup {
    ground(
        land,
        scale,
        |style, outline| html! { path d=(outline) fill=(style.colour()) fill-rule="evenodd" {} },
    )
}

/// It uses the patterns that [`printed_ground`] defines.
pub fn printed_area(style: &GroundStyle, outline: &str) -> Markup {
    html! { path d=(outline) fill=(format!("url(#{:?})", style.ground)) fill-rule="evenodd" {} }
}

/// As [`ground_svg`], with a pattern on each kind of ground.
pub fn printed_ground(land: &Land, scale: f32) -> Markup {
    html! {
        @for style in &GROUNDS {
            pattern id=(format!("{:?}", style.ground)) width="12" height="12" patternUnits="userSpaceOnUse" {
                rect x="-1" y="-1" width="14" height="14" fill=(style.colour()) {}
                path d=(style.pattern) fill="none" stroke="#000" stroke-opacity="0.3" stroke-width="0.8" {}
            }
        }
        (ground(land, scale, printed_area))
    }
}

fn ground(land: &Land, scale: f32, area: impl Fn(&GroundStyle, &str) -> Markup) -> Markup {
    let path = |points: &mut dyn Iterator<Item = Vec2>| {
        let points =
            points.map(|it| (vec2(it.x, land.size.y - it.y) * scale * 10.0).round() / 10.0);
        format!("M{}", points.map(|it| format!("{} {}", it.x, it.y)).collect::<Vec<_>>().join("L"))
    };
    // Every third point is enough at this size.
    let line = |line: &[Vec2]| path(&mut line.iter().step_by(3).chain(line.last()).copied());
    let levels = land.relief.as_ref().map_or(&[][..], |it| it.contours());
    let (size, tint) = ((land.size * scale).round(), (TINT / levels.len() as f32).min(0.11));
    html! {
        svg width=(size.x) height=(size.y) {
            rect width=(size.x) height=(size.y) fill="#eef0dc" {}
            @for contour in levels {
                path d=(contour.rings.iter().map(|it| line(it)).collect::<String>()) fill="#c2a36b" fill-opacity=(tint) fill-rule="evenodd" {}
                path d=(contour.lines(land.size).map(line).collect::<String>()) fill="none" stroke=(paint(CONTOUR)) {}
            }
            @for style in &GROUNDS {
                @for feature in land.features.iter().filter(|it| it.ground == style.ground) {
                    (area(style, &feature.area.rings().map(|ring| path(&mut ring.into_iter()) + "Z").collect::<String>()))
                }
            }
        }
    }
}

/// The same as pixels.
pub fn ground_pixmap(land: &Land, longest: f32) -> Result<resvg::tiny_skia::Pixmap, String> {
    let scale = longest / land.size.max_element();
    let size = (land.size * scale).round().max(Vec2::ONE);
    let svg = html! { svg xmlns="http://www.w3.org/2000/svg" width=(size.x) height=(size.y) { (ground_svg(land, scale)) } };
    crate::svg::pixels(&svg.into_string(), 1.0)
}
