//! The editor. It takes the whole window, and draws a scenario's text as a map.

mod armies;
mod dialogs;
mod fields;
mod gestures;
mod ground;
mod inspector;
mod map_drawing;
mod state;
mod toolbar;
mod tools;
mod tracing;

use bevy::{math::Vec2, platform::time::Instant};
use bevy_egui::egui::{self, RichText, ScrollArea, Ui};
use warhive_scenario::{Scenario, ScenarioError, ScenarioSource};

use state::EditorTab;
pub use state::{Editor, EditorRequest, LeaveReason};

use super::{layout::side_panel, notices, pan_zoom, theme};
use crate::{
    camera::Viewport,
    draft::Draft,
    edit::{CheckResult, EditedScenario},
    screen_requests::Screen,
};

const TOOLS_WIDTH: f32 = 128.0;

/// The seconds between looks at the file.
const FILE_CHECK_INTERVAL: f32 = 0.35;

impl Editor {
    pub fn open(source: &ScenarioSource) -> Result<Self, ScenarioError> {
        Self::of(Draft::open(source)?)
    }

    pub(crate) fn of(draft: Draft) -> Result<Self, ScenarioError> {
        let checked = CheckResult { scenario: None, mistakes: Vec::new(), warnings: Vec::new() };
        Ok(Self {
            is_open: true,
            draft,
            document: None,
            known: ScenarioSource::built_in("pitched").load()?,
            checked_text: None,
            checked,
            picked: None,
            clipping: None,
            tools: Default::default(),
            gestures: Default::default(),
            canvas: Default::default(),
            ground: Default::default(),
            tracing: Default::default(),
            dialog: None,
            odds: Default::default(),
            tab: EditorTab::default(),
            viewport: Viewport::default(),
            looked: Instant::now(),
        })
    }

    /// The battle that is being drawn, as it last was free of mistakes.
    pub(crate) fn scenario(&self) -> Option<&Scenario> {
        self.checked.scenario.as_ref()
    }

    /// Brings the document, and then the slower check, up to the text.
    fn refresh(&mut self, is_dragging: bool) {
        if !is_dragging {
            self.draft.end_undo_step();
            if self.looked.elapsed().as_secs_f32() > FILE_CHECK_INTERVAL {
                self.looked = Instant::now();
                self.draft.check_for_outside_change();
            }
        }
        let text = self.draft.text();
        if self.document.as_ref().is_none_or(|it| it.text() != text) {
            self.document = EditedScenario::read(text, &self.known);
        }
        if !is_dragging && self.checked_text.as_deref() != Some(text) {
            (self.checked_text, self.checked) = (
                Some(text.into()),
                CheckResult::of(self.draft.file(), text, self.document.as_ref()),
            );
            self.known = self.checked.scenario.clone().unwrap_or(self.known.clone());
            self.document.iter_mut().for_each(|it| it.known = self.known.clone());
        }
        self.picked
            .take_if(|item| self.document.as_ref().is_none_or(|it| !it.map_items().contains(item)));
    }

    pub fn show(&mut self, root: &mut Ui, screen: &mut Screen) -> Option<EditorRequest> {
        let is_dragging = root.input(|it| it.pointer.any_down());
        self.refresh(is_dragging);
        self.odds.refresh(
            self.checked.scenario.as_ref().filter(|_| self.checked.mistakes.is_empty()),
            true,
        );
        // So that a change to the file is noticed.
        screen.is_awaiting = true;

        let top = egui::Panel::top("editor's bar").frame(theme::panel(10, 7));
        let command = top.show(root, |ui| toolbar::show(ui, self)).inner;
        // Before whatever may pick another thing, so that typing is taken in first.
        side_panel(root, "editor's tabs").show(root, |ui| self.side_panel(ui));
        let left = egui::Panel::left("tools").resizable(false).exact_size(TOOLS_WIDTH);
        left.frame(theme::panel(8, 6)).show(root, |ui| {
            if self.tools.show(ui, self.document.as_ref()) {
                (self.picked, self.tab) = (None, EditorTab::Picked);
            }
        });
        let strip = egui::Panel::top("tool's hint").resizable(false).exact_size(28.0);
        strip
            .frame(theme::panel(10, 5))
            .show(root, |ui| ui.add(egui::Label::new(self.tools.hint()).truncate()));

        let field = root.available_rect_before_wrap();
        let pointer = self.field(root, field);
        if let Some(document) = self.document.as_ref().filter(|it| it.text() != self.draft.text()) {
            self.draft.change(document.text());
            root.ctx().request_repaint();
        }
        let is_free = self.dialog.is_none() && !self.draft.has_conflict() && !is_dragging;
        let command = command.or_else(|| toolbar::read_keys(root.ctx()).filter(|_| is_free));
        let request =
            command.and_then(|it| self.run_command(it, pointer)).or_else(|| self.ask(root.ctx()));
        screen.message =
            self.draft.notice.take().map(|words| (words, 6.0)).or(screen.message.take());
        notices::message(root, field, screen);
        request
    }

    /// Returns the ground under the pointer.
    fn field(&mut self, root: &mut Ui, field: egui::Rect) -> Option<Vec2> {
        root.painter().rect_filled(field, 0, theme::RAISED);
        let Some(document) = &mut self.document else {
            let words =
                "This file is not valid RON. Mend it in a text editor, and it will appear here.";
            root.put(field, egui::Label::new(words));
            return None;
        };
        let pans = pan_zoom::Pans { by_keys: true, by_dragging: !self.gestures.has_the_pointer() };
        let (response, _) =
            pan_zoom::steer_camera(root, field, &mut self.viewport, document.size(), pans);
        self.viewport.keep_to(document.size());
        let before = self.picked.clone();
        let mut context = gestures::GestureContext {
            document,
            picked: &mut self.picked,
            tools: &mut self.tools,
            viewport: &self.viewport,
            canvas: &self.canvas,
            notice: &mut self.draft.notice,
        };
        self.gestures.follow(&response, &mut context);
        if self.picked.is_some() && self.picked != before {
            self.tab = EditorTab::Picked;
        }
        let painter = root.painter_at(field);
        self.canvas.ground_texture(
            &painter,
            document,
            self.draft.file(),
            &self.viewport,
            self.gestures.has_the_pointer(),
        );
        self.tracing.paint(&painter, document, self.draft.file(), &self.viewport);
        let scene = map_drawing::EditorMapView {
            document,
            picked: self.picked.as_ref(),
            checked: &self.checked,
            viewport: &self.viewport,
        };
        self.canvas
            .items(&painter, &scene, |sheet| self.gestures.draw(sheet, &self.tools, document));
        response.hover_pos().map(|it| {
            self.tools.snapped(gestures::ground_at(&self.viewport, it), document, &self.viewport)
        })
    }

    fn side_panel(&mut self, ui: &mut Ui) {
        ui.spacing_mut().interact_size.y = 20.0;
        let shown = self.tab;
        ui.horizontal(|ui| {
            for (tab, title) in [
                (EditorTab::Picked, "Details"),
                (EditorTab::Armies, "Armies"),
                (EditorTab::Map, "Map"),
            ] {
                ui.selectable_value(&mut self.tab, tab, title);
            }
        });
        ui.separator();
        let foot = egui::Panel::bottom("odds").resizable(false).frame(theme::panel(0, 6));
        foot.show(ui, |ui| {
            ScrollArea::vertical()
                .max_height(170.0)
                .min_scrolled_height(170.0)
                .show(ui, |ui| self.remarks(ui));
            if self.checked.mistakes.is_empty() {
                self.odds.show(ui, &self.known);
            }
        });
        let Some(document) = &mut self.document else { return };
        ScrollArea::vertical().id_salt(shown as u8).auto_shrink(false).show(ui, |ui| match shown {
            EditorTab::Picked if self.tools.tool == tools::Tool::Scale => {
                tracing::scale(ui, document, &mut self.gestures.ruler)
            }
            EditorTab::Picked => inspector::show(ui, document, &mut self.picked, &mut self.tools),
            EditorTab::Armies => armies::show(ui, document, &mut self.picked),
            EditorTab::Map => {
                self.ground.show(ui, document, self.draft.file());
                if self.tracing.show(ui, document, self.draft.file(), &mut self.tools.tool) {
                    self.tab = EditorTab::Picked;
                }
            }
        });
    }

    fn remarks(&mut self, ui: &mut Ui) {
        let CheckResult { mistakes, warnings, .. } = &self.checked;
        let all = mistakes
            .iter()
            .map(|it| (it, theme::ALERT))
            .chain(warnings.iter().map(|it| (it, theme::QUIET)));
        for (remark, colour) in all {
            let line = remark.line.map_or(String::new(), |it| format!("Line {it}, "));
            let path =
                if remark.path.is_empty() { String::new() } else { format!("{}: ", remark.path) };
            let words =
                RichText::new(format!("{line}{path}{}", remark.message)).size(12.5).color(colour);
            if ui.add(egui::Label::new(words).wrap().sense(egui::Sense::click())).clicked() {
                let items = self.document.iter().flat_map(EditedScenario::map_items);
                self.picked = { items }.find(|it| it.is_subject_of(&remark.path));
            }
        }
    }
}
