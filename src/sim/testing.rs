//! Ways for unit tests to set a scene that no scenario can.

use crate::scenario::Scenario;

pub fn scenario(text: &str) -> Scenario {
    Scenario::parse("test", text, &[]).unwrap_or_else(|error| panic!("{error}"))
}
