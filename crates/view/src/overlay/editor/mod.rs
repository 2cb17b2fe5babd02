//! The editor. It takes the whole window, and draws a scenario's text as a map.

mod armies;
mod canvas;
mod dialogs;
mod fields;
mod gestures;
mod ground;
mod inspector;
mod state;
mod toolbar;
mod tools;
mod tracing;

use bevy::{math::Vec2, platform::time::Instant};
use bevy_egui::egui::{self, RichText, ScrollArea, Ui};
use warhive_scenario::{ScenarioError, ScenarioSource};

use state::Tab;
pub use state::{Editor, Leaving, Wish};

use super::{layout::side_panel, notices, pan_zoom, theme};
use crate::{
    camera::Viewport,
    draft::Draft,
    edit::{Checked, Sketch},
    screen_requests::Screen,
};

const TOOLS_WIDTH: f32 = 128.0;

/// The seconds between looks at the file.
const LOOKS: f32 = 0.35;

impl Editor {
    pub fn open(source: &ScenarioSource) -> Result<Self, ScenarioError> {
        let checked = Checked { scenario: None, mistakes: Vec::new(), warnings: Vec::new() };
        Ok(Self {
            is_open: true,
            draft: Draft::open(source)?,
            sketch: None,
            known: ScenarioSource::built_in("pitched").load()?,
            checked: (None, checked),
            picked: None,
            clipping: None,
            tools: Default::default(),
            gestures: Default::default(),
            canvas: Default::default(),
            ground: Default::default(),
            tracing: Default::default(),
            dialog: None,
            odds: Default::default(),
            tab: Tab::default(),
            viewport: Viewport::default(),
            looked: Instant::now(),
        })
    }

    #[cfg(target_family = "wasm")]
    pub fn source(&self) -> ScenarioSource {
        self.draft.source()
    }

    pub fn is_editing(&self, source: &ScenarioSource) -> bool {
        source.location() == self.draft.file()
    }

    /// Brings the sketch, and then the slower check, up to the text.
    fn keep_up(&mut self, is_dragging: bool) {
        if !is_dragging {
            self.draft.settle();
            if self.looked.elapsed().as_secs_f32() > LOOKS {
                self.looked = Instant::now();
                self.draft.look_at_the_file();
            }
        }
        let text = self.draft.text();
        if self.sketch.as_ref().is_none_or(|it| it.text() != text) {
            self.sketch = Sketch::read(text, &self.known);
        }
        if !is_dragging && self.checked.0.as_deref() != Some(text) {
            self.checked =
                (Some(text.into()), Checked::of(self.draft.file(), text, self.sketch.as_ref()));
            self.known = self.checked.1.scenario.clone().unwrap_or(self.known.clone());
            self.sketch.iter_mut().for_each(|it| it.known = self.known.clone());
        }
        self.picked
            .take_if(|thing| self.sketch.as_ref().is_none_or(|it| !it.things().contains(thing)));
    }

    pub fn show(&mut self, root: &mut Ui, screen: &mut Screen) -> Option<Wish> {
        let is_dragging = root.input(|it| it.pointer.any_down());
        self.keep_up(is_dragging);
        self.odds.keep_up(
            self.checked.1.scenario.as_ref().filter(|_| self.checked.1.mistakes.is_empty()),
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
            if self.tools.show(ui, self.sketch.as_ref()) {
                (self.picked, self.tab) = (None, Tab::Picked);
            }
        });
        let strip = egui::Panel::top("tool's hint").resizable(false).exact_size(28.0);
        strip
            .frame(theme::panel(10, 5))
            .show(root, |ui| ui.add(egui::Label::new(self.tools.hint()).truncate()));

        let field = root.available_rect_before_wrap();
        let pointer = self.field(root, field);
        if let Some(sketch) = self.sketch.as_ref().filter(|it| it.text() != self.draft.text()) {
            self.draft.change(sketch.text());
            root.ctx().request_repaint();
        }
        let is_free = self.dialog.is_none() && !self.draft.has_conflict() && !is_dragging;
        let command = command.or_else(|| toolbar::read_keys(root.ctx()).filter(|_| is_free));
        let wish = command.and_then(|it| self.obey(it, pointer)).or_else(|| self.ask(root.ctx()));
        screen.message =
            self.draft.notice.take().map(|words| (words, 6.0)).or(screen.message.take());
        notices::message(root, field, screen);
        wish
    }

    /// Returns the ground under the pointer.
    fn field(&mut self, root: &mut Ui, field: egui::Rect) -> Option<Vec2> {
        root.painter().rect_filled(field, 0, theme::RAISED);
        let Some(sketch) = &mut self.sketch else {
            let words =
                "This file is not valid RON. Mend it in a text editor, and it will appear here.";
            root.put(field, egui::Label::new(words));
            return None;
        };
        let pans = pan_zoom::Pans { by_keys: true, by_dragging: !self.gestures.has_the_pointer() };
        let (response, _) =
            pan_zoom::steer_camera(root, field, &mut self.viewport, sketch.size(), pans);
        self.viewport.keep_to(sketch.size());
        let before = self.picked.clone();
        let mut bench = gestures::Bench {
            sketch,
            picked: &mut self.picked,
            tools: &mut self.tools,
            viewport: &self.viewport,
        };
        self.gestures.follow(&response, &mut bench);
        if self.picked.is_some() && self.picked != before {
            self.tab = Tab::Picked;
        }
        let painter = root.painter_at(field);
        self.canvas.paper(
            &painter,
            sketch,
            self.draft.file(),
            &self.viewport,
            self.gestures.has_the_pointer(),
        );
        self.tracing.paint(&painter, sketch, self.draft.file(), &self.viewport);
        let scene = canvas::Scene {
            sketch,
            picked: self.picked.as_ref(),
            checked: &self.checked.1,
            viewport: &self.viewport,
        };
        self.canvas
            .things(&painter, &scene, |sheet| self.gestures.draw(sheet, &self.tools, sketch));
        response.hover_pos().map(|it| {
            self.tools.snapped(gestures::ground_at(&self.viewport, it), sketch, &self.viewport)
        })
    }

    fn side_panel(&mut self, ui: &mut Ui) {
        ui.spacing_mut().interact_size.y = 20.0;
        let shown = self.tab;
        ui.horizontal(|ui| {
            for (tab, title) in
                [(Tab::Picked, "Details"), (Tab::Armies, "Armies"), (Tab::Map, "Map")]
            {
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
            if self.checked.1.mistakes.is_empty() {
                self.odds.show(ui, &self.known);
            }
        });
        let Some(sketch) = &mut self.sketch else { return };
        ScrollArea::vertical().id_salt(shown as u8).auto_shrink(false).show(ui, |ui| match shown {
            Tab::Picked if self.tools.tool == tools::Tool::Scale => {
                tracing::scale(ui, sketch, &mut self.gestures.ruler)
            }
            Tab::Picked => inspector::show(ui, sketch, &mut self.picked, &mut self.tools),
            Tab::Armies => armies::show(ui, sketch, &mut self.picked),
            Tab::Map => {
                self.ground.show(ui, sketch, self.draft.file());
                if self.tracing.show(ui, sketch, self.draft.file(), &mut self.tools.tool) {
                    self.tab = Tab::Picked;
                }
            }
        });
    }

    fn remarks(&mut self, ui: &mut Ui) {
        let Checked { mistakes, warnings, .. } = &self.checked.1;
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
                let things = self.sketch.iter().flat_map(Sketch::things);
                self.picked = { things }.find(|it| it.is_blamed_by(&remark.path));
            }
        }
    }
}
