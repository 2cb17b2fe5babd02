//! The scenario picker: what was opened first, the built-ins, and RON files nearby.

use bevy_egui::egui::{ComboBox, RichText, Ui};
use warhive_scenario::ScenarioSource;

use super::theme;

use warhive_disk as disk;

/// Where it looks for files, from the working folder.
const FOLDERS: [&str; 2] = [".", "scenarios"];

const MOST_FILES: usize = 100;

pub struct Picker {
    /// From the command line, with its overrides.
    first: ScenarioSource,
    /// Looked up as the list opens, and forgotten when it closes.
    files: Option<Vec<ScenarioSource>>,
}

impl Picker {
    pub fn new(first: ScenarioSource) -> Self {
        Self { first, files: None }
    }

    /// Returns what was picked, if anything was.
    pub fn show(&mut self, ui: &mut Ui, current: &ScenarioSource) -> Option<ScenarioSource> {
        let picker = ComboBox::from_id_salt("scenario").width(150.0).height(420.0).truncate();
        let list = ui.allocate_ui([160.0, 24.0].into(), |ui| {
            picker.selected_text(label(current)).show_ui(ui, |ui| {
                ui.style_mut().wrap_mode = Some(bevy_egui::egui::TextWrapMode::Extend);
                let built_ins =
                    ScenarioSource::built_in_names().into_iter().map(ScenarioSource::built_in);
                let built_ins: Vec<_> = built_ins.collect();
                let files = self.files.get_or_insert_with(files_nearby);
                let is_listed = built_ins
                    .iter()
                    .chain(&*files)
                    .any(|source| source.to_string() == self.first.to_string());
                let first = if is_listed { &[] } else { std::slice::from_ref(&self.first) };
                let mut picked = None;
                for (title, sources) in
                    [("Opened", first), ("Built in", &built_ins), ("Files", files)]
                {
                    if !sources.is_empty() {
                        ui.label(RichText::new(title).small().color(theme::QUIET));
                    }
                    for source in sources {
                        if ui
                            .selectable_label(
                                source.to_string() == current.to_string(),
                                source.to_string(),
                            )
                            .clicked()
                        {
                            picked = Some(source.clone());
                        }
                    }
                }
                picked
            })
        });
        let picked = list.inner.inner;
        if picked.is_none() {
            self.files = None;
        }
        picked.flatten()
    }
}

fn label(source: &ScenarioSource) -> String {
    let location = source.location();
    location.file_name().unwrap_or(location.as_os_str()).to_string_lossy().into_owned()
}

fn files_nearby() -> Vec<ScenarioSource> {
    let mut paths: Vec<_> = (FOLDERS.iter().flat_map(|folder| disk::files_in(folder.as_ref())))
        .filter(|path| path.extension().is_some_and(|extension| extension == "ron"))
        .map(|path| path.strip_prefix(".").unwrap_or(&path).to_owned())
        .collect();
    paths.sort();
    paths.into_iter().take(MOST_FILES).map(ScenarioSource::new).collect()
}
