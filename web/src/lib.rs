//! Binds Warhive's window to JavaScript. `web/site` is the page that calls it.

#![cfg(target_family = "wasm")]

use warhive_view::browser;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./messages.js")]
extern "C" {
    fn tell(kind: &str, text: &str, bytes: Vec<u8>);
}

#[wasm_bindgen]
pub fn start(moment: &str) -> Result<(), String> {
    browser::start(moment, |kind, text, bytes| tell(kind, text, bytes.into()))
}

#[wasm_bindgen]
pub fn open(moment: &str) -> Result<(), String> {
    browser::open(moment)
}

#[wasm_bindgen]
pub fn describe() {
    browser::describe();
}

#[wasm_bindgen]
pub fn provide(name: &str, bytes: Option<Vec<u8>>) {
    browser::provide(name, bytes);
}

#[wasm_bindgen]
pub fn check(name: &str, text: &str) -> String {
    browser::check(name, text)
}

#[wasm_bindgen]
pub fn run(moment: &str) -> Result<String, String> {
    browser::run(moment)
}
