//! The card that lists the keys, and says what the marks on the field mean.

use std::collections::{BTreeMap, BTreeSet};

use bevy_egui::egui::{self, Align2, Area, Key, Order, Rect, RichText, ScrollArea, Ui};
use warhive_scenario::{Look, Side};
use warhive_sim::Battle;

use super::theme;

const KEYS: [(&str, &str); 16] = [
    ("Space", "Pause or play"),
    (", and .", "One tick back, or on"),
    ("N", "The next key event"),
    ("[ and ]", "Slower, or faster"),
    ("R, Shift+R", "Rerun; the next seed"),
    ("Drag, WASD", "Pan"),
    ("Wheel, + and -", "Zoom"),
    ("F, Home", "Follow; the whole field"),
    ("M", "Staff map, or soldiers"),
    ("G", "Grid and place names"),
    ("1 to 9, C, V", "Layers"),
    ("Click, T", "Pick a unit; take it over"),
    ("F11, P", "Full screen; save a picture"),
    ("Ctrl+S, Ctrl+Z", "Save the battle, or go to its latest branch"),
    ("B", "The editor, and back"),
    ("H", "This card"),
];

const MARKS: [(&str, &str); 6] = [
    ("White", "Surrendered"),
    ("Banner", "Captain"),
    ("Crowned banner", "General"),
    ("Red bar", "Injured"),
    ("Ring", "Where the picked unit believes one is"),
    ("Crossed ring", "He does not know that one is dead"),
];

/// Those that the strip under the staff map has no room for.
const ON_THE_MAP: [(&str, &str); 9] = [
    ("Star", "A General"),
    ("Diamond", "A courier"),
    ("Dashed black line", "Where a courier is bound"),
    ("Dashed block", "A body in disorder"),
    ("Black arrows", "The picked General's plan"),
    ("Violet arrow", "His next best plan"),
    ("Dashed violet outline", "Where he believes an enemy is"),
    ("Violet ground", "Hidden from him, though near"),
    ("Dim ground", "Beyond his sight"),
];

#[warn(clippy::wildcard_enum_match_arm, reason = "to find a new variant")]
fn mark_of(look: Look) -> &'static str {
    match look {
        Look::Harvester => "Straw hat",
        Look::Militia => "Kettle helmet",
        Look::Scout => "Hood",
        Look::Attacker => "Horned helmet",
        Look::Infantry => "Tall shield",
        Look::Spearman => "Long spear",
        Look::Cavalry => "Horse",
        Look::Archer => "Bow",
        Look::Scavenger => "Sack and hook",
        Look::Nurse => "White veil",
        Look::Skirmisher => "Wolfskin and javelins",
        Look::HorseArcher => "Horse and bow",
        Look::Hoplite => "Crest and round shield",
        Look::Phalangite => "Peaked helmet and pike",
        Look::Legionary => "Plumes and curved shield",
        Look::Warrior => "Fair hair and long sword",
        Look::Peltast => "Fox-skin cap",
        Look::Slinger => "Headband and sling",
        Look::Longbowman => "Green hood and tall bow",
        Look::Crossbowman => "Crossbow",
        Look::ManAtArms => "Plate and poleaxe",
        Look::Billman => "Sallet and bill",
        Look::Pikeman => "Bonnet and pike",
        Look::Knight => "Horse in trappings",
        Look::LightHorse => "Horse and javelin",
        Look::Cataphract => "Horse in scale armour",
        Look::Elephant => "Elephant",
        Look::Cannon => "Gun",
        _ => unreachable!(),
    }
}

/// Only what this battle can show.
fn legend(battle: &Battle) -> Vec<(&'static str, String)> {
    let armies = Side::BOTH.map(|side| battle.scenario().settings.army(side));
    let mut roles = BTreeMap::<_, BTreeSet<_>>::new();
    for kind in armies.iter().flat_map(|army| army.kinds()) {
        roles.entry(kind.look).or_default().insert(kind.role.as_str());
    }
    let roles =
        roles.into_iter().map(|(look, roles)| (mark_of(look), Vec::from_iter(roles).join(", ")));
    let has_morale = armies.iter().any(|army| army.morale.enabled);
    let others = [
        (has_morale, ("Drop of sweat", "Wavering")),
        (has_morale, ("Pale", "Routed")),
        (!battle.sites().is_empty(), ("Flowers", "A resource site")),
    ];
    let others = MARKS
        .into_iter()
        .chain(ON_THE_MAP)
        .chain(others.into_iter().filter(|(is_shown, _)| *is_shown).map(|(_, mark)| mark));
    roles.chain(others.map(|(mark, meaning)| (mark, meaning.into()))).collect()
}

pub fn show(ui: &Ui, field: Rect, battle: &Battle, is_open: &mut bool) {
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
                let is_narrow = field.width() < 700.0;
                let way = if is_narrow {
                    egui::Layout::top_down(egui::Align::Min)
                } else {
                    egui::Layout::left_to_right(egui::Align::Min)
                };
                ui.with_layout(way, |ui| {
                    let keys = KEYS.map(|(key, meaning)| (key, meaning.into())).into();
                    for (title, rows) in [("Keys", keys), ("On the field", legend(battle))] {
                        egui::Grid::new(title).spacing([14.0, 4.0]).show(ui, |ui| {
                            ui.label(RichText::new(title).size(16.0).color(theme::ACCENT));
                            ui.end_row();
                            for (thing, meaning) in rows {
                                ui.label(thing);
                                ui.label(RichText::new(meaning).color(theme::QUIET));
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
