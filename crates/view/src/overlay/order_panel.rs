//! Where a person who plays an officer writes orders, and learns what became of them.

use bevy::math::Vec2;
use bevy_egui::egui::{self, ComboBox, Label, RichText, Ui};
use warhive_scenario::{Address, Input, Instruction, MenuItem, OrderKind, Rank, UnitId};
use warhive_sim::{Battle, Unit};

use super::theme;
use crate::session::Session;

/// A large army has thousands of captains, and the list gives the nearest.
const MOST_CAPTAINS: usize = 12;

const FATES_SHOWN: usize = 2;

pub struct OrderPanel {
    /// Its place on the side's menu.
    order: Option<usize>,
    to_title: String,
    to: Address,
    priority: f32,
    is_picking_place: bool,
    complaint: Option<&'static str>,
}

impl Default for OrderPanel {
    fn default() -> Self {
        Self {
            order: None,
            to_title: "My troops".into(),
            to: Address::Troops,
            priority: 5.0,
            is_picking_place: false,
            complaint: None,
        }
    }
}

/// The side's commander has one set of built-in orders, and any other captain another.
fn can_send(officer: &Unit, item: &MenuItem) -> bool {
    use OrderKind::*;
    match item.instruction {
        Instruction::Command(Forage | Muster | Advance | Charge | Rally) => officer.commands_side,
        Instruction::Command(Engage | Gather | Regroup | Rejoin) => !officer.commands_side,
        _ => true,
    }
}

fn addresses(battle: &Battle, officer: &Unit) -> Vec<(String, Address)> {
    let near = battle.scenario().settings.army(officer.side).command.gather_range;
    let mut all = vec![
        ("My troops".into(), Address::Troops),
        (format!("My troops within {near} m"), Address::Nearby(near)),
        ("The whole side".into(), Address::Side),
    ];
    all.extend(
        battle
            .scenario()
            .groups(officer.side)
            .zip(0..)
            .map(|(name, it)| (name.into(), Address::Group(it))),
    );
    let is_other_captain = |unit: &Unit| {
        unit.side == officer.side && unit.rank == Rank::Captain && unit.id != officer.id
    };
    let mut captains: Vec<_> = battle.units().filter(is_other_captain).collect();
    captains.sort_by_key(|unit| {
        (unit.given_name.is_none(), unit.position.distance(officer.position) as u32)
    });
    captains.truncate(MOST_CAPTAINS);
    captains.sort_by_key(|unit| (unit.given_name.is_none(), unit.id));
    for captain in captains {
        all.push((format!("{} and his troops", captain.name()), Address::TroopsOf(captain.id)));
        all.push((format!("{} alone", captain.name()), Address::Unit(captain.id)));
    }
    all
}

impl OrderPanel {
    /// Returns whether there was anything to cancel.
    pub fn cancel(&mut self) -> bool {
        std::mem::take(&mut self.is_picking_place)
    }

    pub fn show(&mut self, ui: &mut Ui, id: UnitId, click: Option<Vec2>, session: &mut Session) {
        if let Some(input) = self.write(ui, &session.battle, id, click) {
            self.complaint = session.input(input).err();
        }
        if let Some(complaint) = self.complaint {
            ui.label(RichText::new(format!("Not sent: {complaint}.")).color(theme::ALERT));
        }
        let waiting =
            session.history.inputs().iter().rev().take_while(|it| it.0 == session.battle.tick());
        for &(_, input) in waiting.take(FATES_SHOWN) {
            if let Input::Order { order, .. } = input {
                let label = &session.battle.scenario().library.menus[session.battle.unit(id).side]
                    [order]
                    .label;
                theme::note(ui, &format!("{label} goes when you play on."));
            }
        }
        for entry in session.order_log.sent_by(id).take(FATES_SHOWN) {
            ui.add(
                Label::new(RichText::new(format!("{}, to {}", entry.action, entry.to)).small())
                    .truncate(),
            );
            ui.label(RichText::new(entry.fates()).small().color(theme::QUIET));
        }
    }

    fn write(
        &mut self,
        ui: &mut Ui,
        battle: &Battle,
        id: UnitId,
        click: Option<Vec2>,
    ) -> Option<Input> {
        let officer = battle.unit(id);
        let menu = &battle.scenario().library.menus[officer.side];
        let open = || menu.iter().enumerate().filter(|(_, item)| can_send(&officer, item));
        let first_plan =
            || menu.iter().position(|item| matches!(item.instruction, Instruction::Action(_)));
        let order = self.order.get_or_insert_with(|| first_plan().unwrap_or(0));
        if !can_send(&officer, &menu[*order]) {
            *order = open().next()?.0;
        }
        let list = |name| ComboBox::from_id_salt(name).width(190.0).height(320.0).truncate();
        egui::Grid::new("order form").min_col_width(54.0).max_col_width(200.0).show(ui, |ui| {
            ui.label("Order");
            list("order").selected_text(&*menu[*order].label).show_ui(ui, |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                open().for_each(|(index, item)| {
                    drop(ui.selectable_value(order, index, &*item.label))
                });
            });
            ui.end_row();
            if !matches!(menu[*order].instruction, Instruction::Command(_)) {
                ui.label("To");
                list("to").selected_text(&self.to_title).show_ui(ui, |ui| {
                    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                    for (title, address) in addresses(battle, &officer) {
                        let is_chosen = self.to == address && self.to_title == title;
                        if ui.selectable_label(is_chosen, &title).clicked() {
                            (self.to_title, self.to) = (title, address);
                        }
                    }
                });
                ui.end_row();
            }
            if matches!(menu[*order].instruction, Instruction::Action(_)) {
                ui.label("Priority");
                ui.add(
                    egui::Slider::new(&mut self.priority, 1.0..=10.0)
                        .step_by(1.0)
                        .fixed_decimals(0),
                );
                ui.end_row();
            }
        });

        let order = *order;
        let (needs_place, takes_place) = match menu[order].instruction {
            Instruction::Action(plan) => [battle.scenario().library.names_a_place(plan); 2].into(),
            Instruction::Command(kind) => (
                false,
                matches!(
                    kind,
                    OrderKind::Muster | OrderKind::Advance | OrderKind::Engage | OrderKind::Gather
                ),
            ),
            Instruction::Signal(_) => (false, false),
        };
        let mut sends = self.is_picking_place && click.is_some();
        self.is_picking_place &= takes_place && !sends;
        ui.horizontal(|ui| {
            sends |= !needs_place && ui.button("Send").clicked();
            let text =
                if self.is_picking_place { "Now click the field" } else { "Send to a place…" };
            self.is_picking_place ^= takes_place
                && ui.add(egui::Button::new(text).selected(self.is_picking_place)).clicked();
        });
        sends.then_some(Input::Order {
            officer: id,
            order,
            to: self.to,
            priority: self.priority,
            place: click,
        })
    }
}
