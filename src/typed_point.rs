//! A place on the earth as people type it: two numbers, or degrees with their hemispheres.

use bevy_math::{DVec2, dvec2};

const EXPECTED: &str = "expected two numbers, east and then north, such as -71.5,44.25, or degrees such as \"44.25N 71.5W\"";

fn numbers(text: &str) -> Option<Vec<f64>> {
    let words =
        text.split([',', ';', ' ', '(', ')', '°', '\'', '"', '′', '″']).filter(|it| !it.is_empty());
    words.map(|it| it.replace('−', "-").parse().ok().filter(|it: &f64| it.is_finite())).collect()
}

/// Degrees, with or without minutes and seconds, and then a hemisphere. Also gives its axis.
fn angle(text: &str) -> Option<(usize, f64)> {
    let (axis, sign) = match text.chars().last()? {
        'E' => (0, 1.0),
        'W' => (0, -1.0),
        'N' => (1, 1.0),
        'S' => (1, -1.0),
        _ => return None,
    };
    let parts = numbers(&text[..text.len() - 1])?;
    let is_sound = matches!(parts.len(), 1..=3)
        && parts[0] >= 0.0
        && parts[1..].iter().all(|it| (0.0..60.0).contains(it));
    let degrees = parts.iter().rev().fold(0.0, |finer, part| part + finer / 60.0);
    is_sound.then_some((axis, sign * degrees))
}

/// East first.
pub fn point(text: &str) -> Result<DVec2, &'static str> {
    if let Some(&[east, north]) = numbers(text).as_deref() {
        return Ok(dvec2(east, north));
    }
    let upper = text.trim_matches([' ', '(', ')']).to_uppercase();
    let angles: Option<Vec<_>> = upper.split_inclusive(['N', 'S', 'E', 'W']).map(angle).collect();
    match angles.as_deref() {
        Some(&[(0, east), (1, north)] | &[(1, north), (0, east)]) => Ok(dvec2(east, north)),
        _ => Err(EXPECTED),
    }
}
