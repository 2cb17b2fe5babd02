//! The bar along the top, and the keys that do the same things.

use bevy_egui::egui::{self, Align, Button, Event, Key, Layout, RichText, Ui};
use warhive_maps::{LessonVersion, Plate, PlateFormat, USUAL_PHASES, lesson};
use warhive_scenario::Side;
use warhive_story::clock_time;

use super::{
    layout::{LEAST_WIDTH, is_phone},
    tab::Tab,
    theme,
};
use crate::{
    camera::{Framing, Viewport},
    playback::{Playback, PlaybackRequest, SPEEDS},
    screen::save_as_new,
    screen_requests::Screen,
    session::Session,
};

const CAMERA_HELP: &str = "Let the camera follow the action (F).\nDrag, or use the arrows or WASD, to pan. \
    Scroll, pinch, or press + and - to zoom. Home shows the whole field.";

const PACE_HELP: &str = "While this is lit, the window sets its own pace: fast through marches and lulls, and slow for a clash or a break";
const GRID_HELP: &str = "Show a grid, a scale bar, place names and the pointer's coordinates (G)";

pub fn read_keys(
    context: &egui::Context,
    session: &Session,
    playback: &mut Playback,
    viewport: &mut Viewport,
    screen: &mut Screen,
) {
    let now = playback.seeking.unwrap_or(session.battle.tick());
    // Someone who has tabbed to a button expects Space to press it, and nothing else.
    let has_focus = context.memory(|memory| memory.focused().is_some());
    for event in context.input(|input| input.events.clone()) {
        let Event::Key { key, pressed: true, repeat, modifiers, .. } = event else { continue };
        match key {
            Key::S if modifiers.command && !repeat => {
                screen.message = Some((save_battle(session), 4.0))
            }
            Key::Z if modifiers.command && !repeat => {
                playback.request =
                    session.branches.all().len().checked_sub(1).map(PlaybackRequest::Branch)
            }
            _ if modifiers.command || modifiers.alt => {}
            Key::Period => playback.request = Some(PlaybackRequest::Step),
            Key::Comma => {
                (playback.is_paused, playback.request) =
                    (true, Some(PlaybackRequest::Seek(now.saturating_sub(1))))
            }
            Key::OpenBracket => playback.shift_speed(false),
            Key::CloseBracket => playback.shift_speed(true),
            _ if repeat => {}
            Key::Space if !has_focus => playback.is_paused ^= true,
            Key::N => playback.request = Some(PlaybackRequest::SkipToKeyEvent),
            Key::R if modifiers.shift => playback.request = Some(PlaybackRequest::NextSeed),
            Key::R => playback.request = Some(PlaybackRequest::Rerun),
            Key::F => toggle_following(viewport),
            Key::G => viewport.shows_grid ^= true,
            Key::M => viewport.switch_map(),
            Key::P => screen.wants_picture = true,
            Key::F11 => screen.is_presenting ^= true,
            Key::Escape => screen.is_presenting = false,
            Key::Home => viewport.framing = Framing::WholeField,
            _ => {}
        }
    }
}

fn save_battle(session: &Session) -> String {
    let text = session.as_saved_battle("battle.ron".as_ref());
    let saved = text.and_then(|it| {
        save_as_new(session.battle.scenario().name(), "ron", it.as_bytes())
            .map_err(|error| error.to_string())
    });
    saved.unwrap_or_else(|error| format!("Not saved: {error}"))
}

fn save_plate(session: &Session, format: PlateFormat, extension: &str) -> String {
    let bytes = Plate::new(&session.battle, &session.history, USUAL_PHASES).bytes(format);
    let saved = bytes.and_then(|it| {
        save_as_new(session.battle.scenario().name(), extension, &it)
            .map_err(|error| error.to_string())
    });
    saved.unwrap_or_else(|error| format!("No plate: {error}"))
}

fn save_lesson(session: &Session) -> String {
    let page = lesson(&[LessonVersion::new(&session.battle, &session.history, None)]);
    let saved = save_as_new(session.battle.scenario().name(), "html", page.as_bytes());
    saved.unwrap_or_else(|error| format!("No lesson: {error}"))
}

pub fn classroom(ui: &mut Ui, session: &Session, screen: &mut Screen) {
    ui.horizontal(|ui| {
        if ui.button("Full screen").on_hover_text("With the panels hidden (F11)").clicked() {
            (screen.is_presenting, screen.message) =
                (true, Some(("Esc brings the panels back".into(), 4.0)));
        }
        screen.wants_picture |= ui.button("Save a picture").on_hover_text("P").clicked();
    });
    ui.horizontal(|ui| {
        ui.label("Save a plate").on_hover_text("The battle so far, as a page of an atlas");
        for (format, extension) in [(PlateFormat::Svg, "svg"), (PlateFormat::Png, "png")] {
            if ui.button(extension.to_uppercase()).clicked() {
                screen.message = Some((save_plate(session, format, extension), 4.0));
            }
        }
    });
    if ui
        .button("Save a lesson")
        .on_hover_text("The battle so far, as an animated map in one HTML file")
        .clicked()
    {
        screen.message = Some((save_lesson(session), 4.0));
    }
    ui.horizontal(|ui| {
        ui.label("Scale");
        let now = ui.ctx().zoom_factor();
        // Larger than this, the top bar would not fit.
        let largest = ui.ctx().viewport_rect().width() * now / LEAST_WIDTH;
        for scale in [1.0, 1.25, 1.5, 2.0] {
            let button = Button::selectable(now == scale, format!("{scale}×"));
            if ui.add_enabled(scale <= largest.max(1.0), button).clicked() {
                ui.ctx().set_zoom_factor(scale);
            }
        }
    });
    ui.separator();
}

fn toggle_following(viewport: &mut Viewport) {
    viewport.framing =
        if viewport.framing == Framing::Action { Framing::ByHand } else { Framing::Action };
}

fn command(ui: &mut Ui, session: &mut Session, tab: &mut Tab) {
    if session.command().is_some() {
        ui.selectable_value(tab, Tab::Orders, "Orders");
        return;
    }
    let sides = |ui: &mut Ui| {
        for side in Side::BOTH {
            if ui
                .button(format!(
                    "Command the {} under fog",
                    session.battle.scenario().side_name(side)
                ))
                .clicked()
            {
                let refusal = session.take_command(session.battle.commander(side)).err();
                session.notice = refusal.map(|why| format!("Not done: {why}"));
            }
        }
    };
    ui.menu_button("Command", sides);
}

/// Returns whether the editor is wanted.
pub(super) fn show(
    ui: &mut Ui,
    session: &mut Session,
    playback: &mut Playback,
    viewport: &mut Viewport,
    tab: &mut Tab,
    shows_help: &mut bool,
) -> bool {
    let mut wants_the_editor = false;
    let is_narrow = ui.ctx().viewport_rect().width() < LEAST_WIDTH - 1.0;
    let row = Layout::left_to_right(Align::Center).with_main_wrap(is_narrow);
    ui.allocate_ui_with_layout(
        egui::vec2(ui.available_width(), ui.spacing().interact_size.y),
        row,
        |ui| {
            (ui.spacing_mut().button_padding.x, ui.spacing_mut().item_spacing.x) = (7.0, 4.0);
            ui.spacing_mut().slider_width = 62.0;
            if ui.add(Button::new("Battles").selected(*tab == Tab::Gallery)).clicked() {
                *tab = if *tab == Tab::Gallery { Tab::Battle } else { Tab::Gallery };
            }
            if ui
                .button("Rerun")
                .on_hover_text("Read the scenario again and start over (R)")
                .clicked()
            {
                playback.request = Some(PlaybackRequest::Rerun);
            }
            if ui
                .button("New seed")
                .on_hover_text("Start over with the next seed (Shift+R)")
                .clicked()
            {
                playback.request = Some(PlaybackRequest::NextSeed);
            }
            ui.separator();
            transport(ui, playback, session.battle.outcome().is_none());
            // A slider does not wrap by itself.
            if is_narrow && ui.available_size_before_wrap().x < 2.0 * ui.spacing().slider_width {
                ui.end_row();
            }
            speed(ui, playback);
            ui.separator();
            let follow = Button::new("Follow").selected(viewport.framing == Framing::Action);
            if ui.add(follow).on_hover_text(CAMERA_HELP).clicked() {
                toggle_following(viewport);
            }
            let map = Button::new("Map").selected(viewport.map > 0.5);
            if ui
                .add(map)
                .on_hover_text("Blocks and arrows, or soldiers, whatever the zoom (M)")
                .clicked()
            {
                viewport.switch_map();
            }
            let has_room = !is_phone(ui);
            let grid = Button::new("Grid").selected(viewport.shows_grid);
            viewport.shows_grid ^= has_room && ui.add(grid).on_hover_text(GRID_HELP).clicked();
            command(ui, session, tab);
            wants_the_editor = has_room
                && ui
                    .button("Edit")
                    .on_hover_text("Change this battle with the mouse (B)")
                    .clicked();
            *shows_help ^= ui
                .add(Button::new("?").selected(*shows_help))
                .on_hover_text("Keys and legend (H)")
                .clicked();
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.label(
                    RichText::new(clock_time(session.battle.seconds())).monospace().size(18.0),
                );
                let progress = |tick: u32| {
                    let done = 100 * u64::from(session.battle.tick()) / u64::from(tick.max(1));
                    ("seeking, ", format!("{done}%"), theme::ACCENT)
                };
                let lag = |reached: f32| ("reaching ", format!("{reached:.1}×"), theme::QUIET);
                let is_playing = !playback.is_paused && session.battle.outcome().is_none();
                let report =
                    playback.meter.report.as_ref().filter(|it| is_playing && it.has_lagged);
                let lagging_at = report.map(|report| report.speed);
                if let Some((words, figure, colour)) =
                    playback.seeking.map(progress).or(lagging_at.map(lag))
                {
                    let words = if ui.available_width() > 100.0 { words } else { "" };
                    ui.add(
                        egui::Label::new(RichText::new(words.to_owned() + &figure).color(colour))
                            .truncate(),
                    );
                }
            });
        },
    );
    wants_the_editor
}

fn transport(ui: &mut Ui, playback: &mut Playback, is_on: bool) {
    let label = if playback.is_paused { "▶ Play" } else { "⏸ Pause" };
    if ui
        .add_enabled(is_on, Button::new(label).min_size(egui::vec2(76.0, 0.0)))
        .on_hover_text("Space")
        .clicked()
    {
        playback.is_paused ^= true;
    }
    if ui
        .add_enabled(is_on, Button::new("Step"))
        .on_hover_text("Pause, and run one tick (.)")
        .clicked()
    {
        playback.request = Some(PlaybackRequest::Step);
    }
    let skip = Button::new("⏭ Next event").selected(playback.is_skipping);
    if ui.add_enabled(is_on, skip).on_hover_text("Skip to the next key event (N)").clicked() {
        playback.request = Some(PlaybackRequest::SkipToKeyEvent);
    }
}

pub(super) fn speed(ui: &mut Ui, playback: &mut Playback) {
    let mut notch = SPEEDS.iter().rposition(|&speed| speed <= playback.speed).unwrap_or(0);
    let slider =
        egui::Slider::new(&mut notch, 0..=SPEEDS.len() - 1).show_value(false).trailing_fill(true);
    if ui.add(slider).on_hover_text("Speed ([ and ])").changed() {
        playback.choose_speed(SPEEDS[notch]);
    }
    let speed = if playback.speed < 1.0 { playback.speed } else { playback.speed.round() };
    let automatic = Button::new(format!("{speed}×")).selected(!playback.is_speed_chosen);
    playback.is_speed_chosen ^=
        ui.add_sized([48.0, 24.0], automatic).on_hover_text(PACE_HELP).clicked();
}
