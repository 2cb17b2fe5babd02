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
pub fn request(json: &str) -> Result<(), String> {
    browser::request(json)
}

#[wasm_bindgen(js_name = noteStored)]
pub fn note_stored(name: &str, is_stored: bool) {
    browser::note_stored(name, is_stored);
}

#[wasm_bindgen(js_name = filesNeeded)]
pub fn files_needed(text: &str) -> Vec<String> {
    warhive_view::browser_tab::files_needed(text)
}

#[wasm_bindgen(js_name = renameFiles)]
pub fn rename_files(text: &str, names: &str) -> Result<String, String> {
    browser::rename_files(text, names)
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
