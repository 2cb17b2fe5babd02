//! The chain of command, as a tree to pick a unit from. Only the rows in view are laid out.

use std::collections::{BTreeMap, BTreeSet};

use bevy_egui::egui::{self, Button, RichText, ScrollArea, Ui};
use warhive_scenario::{Rank, Side, UnitId};
use warhive_sim::Battle;
use warhive_story::capitalised;

use super::theme;
use crate::session::Session;

const ROW: f32 = 20.0;

/// The rows are made afresh at most at this many units a tick, which matters in a large battle.
const UNITS_A_TICK: usize = 1_000;

#[derive(Default)]
pub struct CommandTree {
    /// The captains whose troops are listed.
    unfolded: BTreeSet<UnitId>,
    rows: Vec<(UnitId, u8, usize)>,
    /// The battle, its number of units, and the spell of ticks that the rows are of.
    made_for: Option<(u32, usize, u32)>,
}

impl CommandTree {
    /// Each living unit with its depth, and how many report to it.
    fn rows(&self, battle: &Battle, side: Side) -> Vec<(UnitId, u8, usize)> {
        let living = || battle.units().filter(|unit| unit.side == side && unit.is_on_field());
        let mut troops = BTreeMap::<_, Vec<_>>::new();
        for unit in living().filter(|unit| unit.rank == Rank::Private) {
            let is_captain = |id: &UnitId| {
                battle.unit(*id).rank == Rank::Captain && battle.unit(*id).is_on_field()
            };
            troops.entry(battle.superior_of(unit.id).filter(is_captain)).or_default().push(unit.id);
        }
        let is_officer =
            |id: &UnitId| battle.unit(*id).is_on_field() && !battle.unit(*id).commands_side;
        let mut under = BTreeMap::<_, Vec<_>>::new();
        for unit in living().filter(|unit| unit.rank != Rank::Private && !unit.commands_side) {
            let superior = battle.superior_of(unit.id).filter(is_officer);
            under
                .entry(superior.filter(|&it| battle.unit(it).level < unit.level))
                .or_default()
                .push(unit);
        }
        let top = under.remove(&None).unwrap_or_default().into_iter().rev().map(|it| (it, 1));
        let mut waiting: Vec<_> =
            top.chain(living().filter(|it| it.commands_side).map(|it| (it, 0u8))).collect();
        let mut rows = Vec::new();
        while let Some((officer, depth)) = waiting.pop() {
            let own = troops.remove(&Some(officer.id)).unwrap_or_default();
            let juniors = under.remove(&Some(officer.id)).unwrap_or_default();
            waiting.extend(juniors.into_iter().rev().map(|it| (it, depth.saturating_add(1))));
            rows.push((officer.id, depth, own.len()));
            rows.extend(
                own.into_iter()
                    .filter(|_| self.unfolded.contains(&officer.id))
                    .map(|id| (id, depth.saturating_add(1), 0)),
            );
        }
        rows.extend(troops.into_values().flatten().map(|id| (id, 1, 0)));
        rows
    }

    /// Returns the unit that was clicked, if one was.
    pub fn show(&mut self, ui: &mut Ui, session: &Session) -> Option<UnitId> {
        let (battle, picked) = (&session.battle, session.picked());
        let units = battle.units().len();
        let now = (session.number, units, battle.tick() / units.div_ceil(UNITS_A_TICK) as u32);
        if self.made_for.replace(now) != Some(now) {
            self.rows = Side::BOTH.map(|side| self.rows(battle, side)).concat();
        }
        let rows = &self.rows;
        let mut clicked = None;
        let spacing = ui.spacing_mut();
        (spacing.interact_size.y, spacing.item_spacing.y, spacing.button_padding) =
            (ROW, 1.0, egui::vec2(4.0, 1.0));
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, rows.len(), |ui, shown| {
            for &(id, depth, troops) in &rows[shown] {
                let unit = battle.unit(id);
                ui.horizontal(|ui| {
                    ui.add_space(14.0 * f32::from(depth));
                    let fold = Button::new(if self.unfolded.contains(&id) { "−" } else { "+" })
                        .min_size(egui::Vec2::splat(ROW));
                    if ui.add_visible(troops > 0, fold.frame(false)).clicked() {
                        self.made_for = None;
                        if !self.unfolded.remove(&id) {
                            self.unfolded.insert(id);
                        }
                    }
                    let count = if troops > 0 { format!(", with {troops}") } else { String::new() };
                    let plight = if unit.state.is_flight() {
                        ", in flight"
                    } else if unit.is_injured {
                        ", injured"
                    } else {
                        ""
                    };
                    let name =
                        RichText::new(format!("{}{count}{plight}", capitalised(unit.name())));
                    let row = Button::selectable(
                        picked == Some(id),
                        name.color(theme::colour_of(battle, Some(unit.side))),
                    );
                    clicked = ui.add(row.truncate()).clicked().then_some(id).or(clicked);
                });
            }
        });
        clicked
    }
}
