//! Units of length, as elevation files name them. Each gives its metres, or what the file called it.

pub const FOOT: f64 = 0.3048;
const SURVEY_FOOT: f64 = 1200.0 / 3937.0;

pub type Length = Result<f64, String>;

/// By its number in the EPSG register.
pub fn coded(code: u16) -> Length {
    match code {
        9001 => Ok(1.0),
        9002 => Ok(FOOT),
        9003 => Ok(SURVEY_FOOT),
        9036 => Ok(1000.0),
        1033 => Ok(0.01),
        1025 => Ok(0.001),
        _ => Err(format!("the unit number {code}")),
    }
}

pub fn named(name: &str) -> Length {
    let plain = name.trim().to_lowercase().replace(['_', '-'], " ").replace("meter", "metre");
    match plain.as_str() {
        "ft" | "foot" | "feet" | "international foot" => Ok(FOOT),
        "us survey foot" | "us survey feet" | "us ft" | "ftus" | "foot us" => Ok(SURVEY_FOOT),
        metric => match metric.trim_end_matches('s') {
            "m" | "metre" => Ok(1.0),
            "dm" | "decimetre" => Ok(0.1),
            "cm" | "centimetre" => Ok(0.01),
            "mm" | "millimetre" => Ok(0.001),
            _ => Err(format!("the unit `{}`", name.escape_debug())),
        },
    }
}

/// The unit of a file that may name one in two places.
pub fn agreed(one: Option<Length>, other: Option<Length>) -> Option<Length> {
    match (one, other) {
        (Some(Ok(one)), Some(Ok(other))) if (one / other - 1.0).abs() > 1e-3 => {
            Some(Err(format!("units of {one:.4} m in one place and of {other:.4} m in another")))
        }
        (one, other) => one.or(other),
    }
}
