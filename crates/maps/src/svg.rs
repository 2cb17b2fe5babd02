//! Marks as SVG, and SVG as pixels. Maud escapes every name.

use std::sync::LazyLock;

use bevy_math::Vec2;
use maud::{Markup, html};
use resvg::{tiny_skia, usvg};
use skrifa::{
    FontRef, MetadataProvider,
    instance::{LocationRef, Size},
};
use warhive_story::xml_text;

use crate::sheet::{Mark, Rgba};

const FONT: &str = "Ubuntu, Helvetica, Arial, sans-serif";

/// A reader without the font sees Helvetica or Arial, which may be this much wider.
const OTHER_FONTS: f32 = 1.05;

static FACE: LazyLock<FontRef> = LazyLock::new(|| {
    FontRef::new(epaint_default_fonts::UBUNTU_LIGHT).expect("the built-in font is valid")
});

/// A letter that the font lacks is taken to be square.
pub fn width_of(words: &str, size: f32) -> f32 {
    let (letters, metrics) =
        (FACE.charmap(), FACE.glyph_metrics(Size::new(size), LocationRef::default()));
    let width =
        |letter| letters.map(letter).and_then(|it| metrics.advance_width(it)).unwrap_or(size);
    OTHER_FONTS * words.chars().map(width).sum::<f32>()
}

pub fn paint(Rgba([red, green, blue, opacity]): Rgba) -> String {
    match opacity {
        0 => "none".into(),
        255 => format!("#{red:02x}{green:02x}{blue:02x}"),
        _ => format!("rgba({red},{green},{blue},{:.2})", f32::from(opacity) / 255.0),
    }
}

pub fn markup(marks: &[Mark]) -> Markup {
    let list = |points: &[Vec2]| {
        points.iter().map(|it| format!("{:.1},{:.1} ", it.x, it.y)).collect::<String>()
    };
    let tenths = |value: f32| format!("{value:.1}");
    html! {
        @for mark in marks {
            @match mark {
                Mark::Shape { corners: points, fill, outline_width: width, outline } => {
                    polygon points=(list(points)) fill=(paint(*fill)) stroke=(paint(*outline)) stroke-width=(width) {}
                }
                Mark::Line { points, width, rgba, is_dashed } => {
                    polyline points=(list(points)) fill="none" stroke=(paint(*rgba)) stroke-width=(width) stroke-linejoin="round" stroke-dasharray=[is_dashed.then_some("4 3")] {}
                }
                Mark::Dot { at, radius, fill, outline } => {
                    circle cx=(tenths(at.x)) cy=(tenths(at.y)) r=(radius) fill=(paint(*fill)) stroke=(paint(*outline)) {}
                }
                Mark::Text { at, words, size, rgba } => {
                    // The stroke gives a light font some weight.
                    text x=(tenths(at.x)) y=(tenths(at.y + 0.92 * size)) font-size=(size) fill=(paint(*rgba)) stroke=(paint(*rgba)) stroke-width="0.25" { (xml_text(words)) }
                }
            }
        }
    }
}

/// A whole SVG file, on white.
pub fn document(title: &str, size: Vec2, content: Markup) -> String {
    file(title, size, size.to_array().map(|it| it.to_string()), content)
}

/// The same, to be printed so many millimetres wide.
pub fn page(title: &str, size: Vec2, millimetres: f32, content: Markup) -> String {
    file(
        title,
        size,
        size.to_array().map(|it| format!("{:.0}mm", it * millimetres / size.x)),
        content,
    )
}

fn file(title: &str, size: Vec2, [width, height]: [String; 2], content: Markup) -> String {
    let svg = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height) viewBox={ "0 0 " (size.x) " " (size.y) } font-family=(FONT) {
            title { (xml_text(title)) }
            rect width=(size.x) height=(size.y) fill="white" {}
            (content)
        }
    };
    svg.into_string() + "\n"
}

/// The window's font, whatever is asked for.
struct OneFont;

impl usvg::FontResolver for OneFont {
    fn select_font(&self, _: &usvg::Font) -> Option<usvg::FontKey> {
        Some(usvg::FontKey(0))
    }

    fn select_fallback(
        &self,
        _: char,
        _: &usvg::Font,
        _: &[usvg::FontKey],
    ) -> Option<usvg::FontKey> {
        None
    }

    fn load(&self, _: usvg::FontKey) -> Option<usvg::FontData> {
        Some(usvg::FontData::new(epaint_default_fonts::UBUNTU_LIGHT, 0))
    }
}

pub fn parsed(svg: &str) -> Result<usvg::Tree, String> {
    let resolvers = usvg::Resolvers { font: &OneFont, ..Default::default() };
    usvg::Tree::from_str(svg, &Default::default(), &resolvers).map_err(|error| error.to_string())
}

/// With no graphics adapter, and no font from the system.
pub fn pixels(svg: &str, scale: f32) -> Result<tiny_skia::Pixmap, String> {
    let tree = parsed(svg)?;
    let [width, height] = [tree.size().width(), tree.size().height()].map(|it| (it * scale) as u32);
    let mut pixels = tiny_skia::Pixmap::new(width, height).ok_or("the picture has no size")?;
    resvg::render(&tree, tiny_skia::Transform::from_scale(scale, scale), &mut pixels.as_mut());
    Ok(pixels)
}
