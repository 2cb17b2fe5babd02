//! The editor's widgets. Each shows a value, and returns a new one only when the user changes it.

use std::{ops::RangeInclusive, path::Path};

use bevy_egui::egui::{self, ComboBox, DragValue, RichText, TextEdit, Ui};
use warhive_scenario::{elevation_paths, is_same_name};

use crate::{
    edit::{EditedScenario, keys, quoted},
    overlay::theme,
};

pub fn heading(ui: &mut Ui, words: &str) {
    ui.label(RichText::new(words).size(15.0).color(theme::ACCENT));
}

pub fn row<T>(ui: &mut Ui, title: &str, widgets: impl FnOnce(&mut Ui) -> T) -> T {
    let shown = ui.horizontal(|ui| {
        let room = egui::vec2(70.0, ui.spacing().interact_size.y);
        ui.allocate_ui_with_layout(room, egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.set_min_width(room.x);
            ui.label(title);
        });
        ui.push_id(title, widgets).inner
    });
    shown.inner
}

/// What is typed counts once the box is left. `key` tells the boxes apart, so that it cannot land
/// in another thing's.
pub fn text(ui: &mut Ui, key: &[String], value: &str, hint: &str) -> Option<String> {
    let id = egui::Id::new(key);
    let mut typed = ui.data_mut(|it| it.remove_temp::<String>(id)).unwrap_or(value.into());
    let response = ui
        .add(TextEdit::singleline(&mut typed).id(id).hint_text(hint).desired_width(f32::INFINITY));
    // At the press, since the click may take the box away.
    if !response.contains_pointer() && ui.input(|it| it.pointer.any_pressed()) {
        response.surrender_focus();
    }
    if response.has_focus() {
        ui.data_mut(|it| it.insert_temp(id, typed));
        return None;
    }
    (typed != value).then(|| typed.trim().into())
}

pub fn number(ui: &mut Ui, value: f64, range: RangeInclusive<f64>, suffix: &str) -> Option<f64> {
    let mut new = value;
    let field = DragValue::new(&mut new)
        .range(range)
        .clamp_existing_to_range(false)
        .update_while_editing(false);
    ui.add(
        field
            .speed(0.3)
            .custom_formatter(|it, _| ((it * 10.0).round() / 10.0).to_string())
            .suffix(suffix),
    );
    (new != value)
        .then(|| if suffix.is_empty() { new.round() } else { (new * 10.0).round() / 10.0 })
}

pub fn choice(ui: &mut Ui, value: &str, choices: &[impl AsRef<str>]) -> Option<usize> {
    let mut chosen = None;
    ComboBox::from_id_salt("choice")
        .selected_text(value)
        .height(420.0)
        .truncate()
        .width(118.0)
        .show_ui(ui, |ui| {
            for (index, choice) in choices.iter().enumerate() {
                let is_held = is_same_name(choice.as_ref(), value);
                if ui.selectable_label(is_held, choice.as_ref()).clicked() && !is_held {
                    chosen = Some(index);
                }
            }
        });
    chosen
}

/// A choice of words for the value at a path. `usual` is what it is if it is left out.
pub fn word_at(
    ui: &mut Ui,
    document: &mut EditedScenario,
    path: &[String],
    usual: &str,
    choices: &[impl AsRef<str>],
) -> Option<usize> {
    let chosen = choice(ui, document.word(path).unwrap_or(usual), choices)?;
    document.set(path, &EditedScenario::word_to_ron(choices[chosen].as_ref()));
    Some(chosen)
}

pub fn number_at(
    ui: &mut Ui,
    document: &mut EditedScenario,
    path: &[String],
    usual: f32,
    range: RangeInclusive<f64>,
    suffix: &str,
) -> Option<f64> {
    let new = number(ui, document.number(path).unwrap_or(usual.into()), range, suffix)?;
    document.set(path, &new.to_string());
    Some(new)
}

pub fn name_at(ui: &mut Ui, document: &mut EditedScenario, path: &[String], hint: &str) {
    if let Some(new) = text(ui, path, document.word(path).unwrap_or_default(), hint) {
        document.set_name(path, &new);
    }
}

#[cfg(not(target_family = "wasm"))]
fn browse(ui: &mut Ui, kinds: &[&str]) -> Option<std::path::PathBuf> {
    ui.button("Browse")
        .clicked()
        .then(|| rfd::FileDialog::new().add_filter(kinds.join(", "), kinds).pick_file())?
}

/// Among the files that have been opened in the page.
#[cfg(target_family = "wasm")]
fn browse(ui: &mut Ui, kinds: &[&str]) -> Option<std::path::PathBuf> {
    let chosen = ui.menu_button("Browse", |ui| {
        theme::note(ui, "Open, above the map, adds a file to this list.");
        let files = warhive_disk::files_in(".".as_ref()).into_iter();
        let mut files = files.filter(|file| {
            file.extension()
                .is_some_and(|it| kinds.iter().any(|kind| it.eq_ignore_ascii_case(kind)))
        });
        files.find(|it| ui.button(it.to_string_lossy()).clicked())
    });
    chosen.inner?
}

/// The `file` of some fields, typed or browsed for. An empty one removes
/// them. Returns whether there is a new one.
pub fn file_at(
    ui: &mut Ui,
    document: &mut EditedScenario,
    fields: &[String],
    scenario: &Path,
    kinds: &[&str],
) -> bool {
    let path = keys!(fields; ["file"]);
    let chosen = ui.horizontal(|ui| {
        let browsed = browse(ui, kinds);
        let relative = |it: std::path::PathBuf| {
            elevation_paths::relative_to(elevation_paths::folder_of(scenario), &it)
        };
        let typed = text(ui, &path, document.word(&path).unwrap_or_default(), "or type its path");
        browsed.map(|it| relative(it).to_string_lossy().into_owned()).or(typed)
    });
    match chosen.inner.as_deref().map(|it| it.trim_matches('"')) {
        Some("") => document.unset(fields),
        Some(file) => {
            document.fix_the_size();
            document.set(&path, &quoted(file));
            return true;
        }
        None => {}
    }
    false
}
