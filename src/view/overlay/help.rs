//! The card that lists the keys, and says what the marks on the field mean.

use bevy_egui::egui::{self, Align2, Area, Key, Order, Rect, RichText, ScrollArea, Ui};

use super::theme;

const KEYS: [(&str, &str); 13] = [
    ("Space", "Pause or play"),
    (", and .", "One tick back, or on"),
    ("N", "The next key event"),
    ("[ and ]", "Slower, or faster"),
    ("R, Shift+R", "Rerun; the next seed"),
    ("Drag, WASD", "Pan"),
    ("Wheel, + and -", "Zoom"),
    ("F, Home", "Follow; the whole field"),
    ("G", "Grid and place names"),
    ("1 to 8", "Layers"),
    ("Click, T", "Pick a unit; take it over"),
    ("F11, P", "Full screen; save a picture"),
    ("H", "This card"),
];

const MARKS: [(&str, &str); 11] = [
    ("Blue", "Defenders"),
    ("Orange", "Aggressors"),
    ("White", "Surrendered"),
    ("Straw hat", "Harvester"),
    ("Kettle helmet", "Militia"),
    ("Hood", "Scout"),
    ("Horned helmet", "Attacker"),
    ("Banner", "Captain"),
    ("Crowned banner", "General"),
    ("Red bar", "Injured"),
    ("Flowers", "A resource site"),
];

pub fn show(ui: &Ui, field: Rect, is_open: &mut bool) {
    *is_open ^= ui.input(|input| input.key_pressed(Key::H) || input.key_pressed(Key::F1));
    *is_open &= !ui.input(|input| input.key_pressed(Key::Escape));
    if !*is_open {
        return;
    }
    let card = Area::new("help".into())
        .pivot(Align2::CENTER_CENTER)
        .fixed_pos(field.center())
        .order(Order::Foreground);
    card.default_size(field.size()).fade_in(false).show(ui.ctx(), |ui| {
        theme::card(theme::ACCENT).fill(theme::PANEL).show(ui, |ui| {
            ui.spacing_mut().interact_size.y = 16.0;
            ScrollArea::vertical().max_height(field.height() - 80.0).show(ui, |ui| {
                ui.horizontal_top(|ui| {
                    for (title, rows) in [("Keys", &KEYS[..]), ("On the field", &MARKS)] {
                        egui::Grid::new(title).spacing([14.0, 4.0]).show(ui, |ui| {
                            ui.label(RichText::new(title).size(16.0).color(theme::ACCENT));
                            ui.end_row();
                            for (thing, meaning) in rows {
                                ui.label(*thing);
                                ui.label(RichText::new(*meaning).color(theme::QUIET));
                                ui.end_row();
                            }
                        });
                        ui.add_space(10.0);
                    }
                });
            });
            *is_open &= !ui.button("Close").clicked();
        });
    });
}
