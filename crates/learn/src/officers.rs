//! An officer as an agent. He sees his own picture of the field, and what he orders goes by voice,
//! horn or courier.

use bevy_math::Vec2;
use warhive_scenario::{
    Address, Gait, Input, Instruction, Named, OrderKind, Post, Scenario, Side, UnitId,
};
use warhive_sim::{Battle, Briefing, KnownField, KnownFriend};
use warhive_tactics::KnownBody;

use crate::{
    agents::PlayedUnit,
    features::{Features, SideFrame},
};

/// He is shown this many of the enemy's bodies, the nearest first.
const ENEMIES: usize = 12;
/// How far one order moves a body, in metres.
const MARCH: f32 = 25.0;
/// Ages are in this many seconds, and velocities in this many metres a second.
const AGE: f32 = 30.0;
const SPEED: f32 = 5.0;

const CALLS: [OrderKind; 5] = [
    OrderKind::Muster,
    OrderKind::Advance,
    OrderKind::Charge,
    OrderKind::Retreat,
    OrderKind::Rally,
];

/// Each with the way that it goes, as the side faces.
const MOVES: [(&str, Gait, Vec2); 6] = [
    ("hold", Gait::March, Vec2::ZERO),
    ("attack", Gait::Attack, Vec2::ZERO),
    ("forward", Gait::March, Vec2::X),
    ("back", Gait::March, Vec2::NEG_X),
    ("left", Gait::March, Vec2::Y),
    ("right", Gait::March, Vec2::NEG_Y),
];

#[derive(Clone, Copy)]
enum OfficerAction {
    CarryOn,
    /// A subordinate goes back to following his superior's orders.
    Obey,
    Call(OrderKind),
    Manoeuvre(usize),
    /// A body by its slot, and a place in [`MOVES`].
    Move(usize, usize),
}

pub struct Officers {
    /// The slots for friendly bodies: one for each group, and a last for the troops who are in none.
    bodies: usize,
    actions: Vec<OfficerAction>,
}

pub fn call_to_the_side(battle: &Battle, officer: UnitId, kind: OrderKind) -> Option<Input> {
    let menu = &battle.scenario().library.menus[battle.unit(officer).side];
    let order = menu
        .iter()
        .position(|it| matches!(it.instruction, Instruction::Command(it) if it == kind))?;
    Some(Input::Order { officer, order, to: Address::Troops, priority: 0.0, place: None })
}

/// All that one officer goes by.
struct OfficerView<'a> {
    battle: &'a Battle,
    id: UnitId,
    side: Side,
    bearings: SideFrame,
    /// The dead have none.
    field: Option<KnownField>,
    briefing: Briefing,
    is_commander: bool,
}

impl<'a> OfficerView<'a> {
    fn of(battle: &'a Battle, &PlayedUnit { id, side, .. }: &PlayedUnit) -> Self {
        let own = battle.unit(id);
        let field = own.is_on_field().then(|| battle.field_known_to(id)).flatten();
        Self {
            battle,
            id,
            side,
            bearings: SideFrame::of(battle, side),
            briefing: field.as_ref().map(|_| battle.briefing(id)).unwrap_or_default(),
            field,
            is_commander: own.commands_side,
        }
    }

    fn call(&self, kind: OrderKind) -> Option<Input> {
        let is_in_retreat = self.briefing.standing == Some(OrderKind::Retreat);
        call_to_the_side(self.battle, self.id, kind)
            .filter(|_| self.is_commander && is_in_retreat == (kind == OrderKind::Rally))
    }

    fn send(&self, body: &KnownBody, (_, gait, way): (&str, Gait, Vec2)) -> Option<Input> {
        let distance = |it: &Vec2| it.distance_squared(body.centre);
        let enemies = self.field.as_ref()?.enemies.iter().map(|it| it.centre);
        let enemy = enemies.min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let forward = self.bearings.on_map(Vec2::X);
        let facing = enemy.map_or(forward, |it| (it - body.centre).normalize_or(forward));
        let at = match gait {
            // Troops in no group have no officer of their own to find the enemy for them.
            Gait::Attack if body.group.is_none() => enemy?,
            _ => body.centre + MARCH * self.bearings.on_map(way),
        };
        let post = Post::new(at, facing).with_gait(gait);
        Some(Input::Place { officer: self.id, group: body.group, post })
    }

    fn body(&self, features: &mut Features, body: &KnownBody, from: Vec2) {
        let bearings = self.bearings;
        features.vector("offset", bearings.way(body.centre - from) / bearings.scale);
        features.vector("facing", bearings.way(body.facing));
        features.number("depth", 2.0 * body.half.x / bearings.scale);
        features.number("frontage", 2.0 * body.half.y / bearings.scale);
        features.number("count", body.count / self.battle.scenario().army_size(self.side) as f32);
        features.number("injured", body.injured);
        features.number("engaged", body.is_engaged);
        features.number("age", body.age / AGE);
        features.one_of("arm_", Some(body.arm()));
    }
}

impl Officers {
    pub fn of(scenario: &Scenario, sides: &[Side]) -> Self {
        let bodies = sides.iter().map(|&side| scenario.groups(side).len()).max().unwrap_or(0) + 1;
        let moves = (0..bodies)
            .flat_map(|body| (0..MOVES.len()).map(move |it| OfficerAction::Move(body, it)));
        let actions = [OfficerAction::CarryOn, OfficerAction::Obey]
            .into_iter()
            .chain(CALLS.map(OfficerAction::Call))
            .chain((0..scenario.manoeuvres().len()).map(OfficerAction::Manoeuvre))
            .chain(moves);
        Self { bodies, actions: actions.collect() }
    }

    pub fn action_names(&self, scenario: &Scenario) -> Vec<String> {
        let manoeuvres: Vec<_> = scenario.manoeuvres().collect();
        let name = |action: &OfficerAction| match *action {
            OfficerAction::CarryOn => "carry_on".into(),
            OfficerAction::Obey => "obey".into(),
            OfficerAction::Call(kind) => format!("call.{}", kind.name()),
            OfficerAction::Manoeuvre(index) => format!("manoeuvre.{}", manoeuvres[index]),
            OfficerAction::Move(body, index) => format!("body_{body}.{}", MOVES[index].0),
        };
        self.actions.iter().map(name).collect()
    }

    fn friend<'a>(&self, view: &'a OfficerView, slot: usize) -> Option<&'a KnownFriend> {
        let friends = &view.field.as_ref()?.friends;
        friends.iter().find(|it| it.shape.group.map_or(self.bodies - 1, usize::from) == slot)
    }

    /// What an action comes to, if he can take it.
    fn input(&self, view: &OfficerView, action: OfficerAction) -> Option<Input> {
        let input = match action {
            OfficerAction::CarryOn => None,
            OfficerAction::Obey => {
                (view.briefing.is_played && !view.is_commander).then_some(Input::Release(view.id))
            }
            OfficerAction::Call(kind) => view.call(kind),
            OfficerAction::Manoeuvre(manoeuvre) => {
                (view.briefing.options.iter().any(|it| it.manoeuvre == manoeuvre))
                    .then_some(Input::Manoeuvre { officer: view.id, manoeuvre })
            }
            OfficerAction::Move(slot, index) => view.send(
                &self.friend(view, slot).filter(|it| it.is_under_his_command)?.shape,
                MOVES[index],
            ),
        };
        input.filter(|&it| view.battle.may_input(it).is_ok())
    }

    /// An action that is not open to him is to carry on.
    pub fn act(
        &self,
        battle: &Battle,
        agent: &PlayedUnit,
        action: usize,
    ) -> impl Iterator<Item = Input> + use<> {
        let view = OfficerView::of(battle, agent);
        // A commander has nobody to obey, so one who has come into the command is played from then on.
        let takes_command = view.is_commander && !view.briefing.is_played;
        let taking = takes_command.then_some(Input::TakeCommand(agent.id));
        taking.into_iter().chain(self.input(&view, self.actions[action]))
    }

    pub fn observe(
        &self,
        battle: &Battle,
        agent: &PlayedUnit,
        features: &mut Features,
        mask: &mut Vec<i8>,
    ) {
        let view = OfficerView::of(battle, agent);
        let is_open = |&it: &OfficerAction| {
            matches!(it, OfficerAction::CarryOn) || self.input(&view, it).is_some()
        };
        mask.extend(self.actions.iter().map(is_open).map(i8::from));

        let (own, scenario, briefing) = (battle.unit(agent.id), battle.scenario(), &view.briefing);
        let counts = view.field.as_ref().map(|_| battle.beliefs_of(agent.id).unwrap_or_default());
        let army = scenario.army_size(agent.side) as f32;
        features.slot(("self", 0), counts, |features, counts| {
            features.vector("place", view.bearings.place(own.position));
            features.number("health", own.health);
            features.number("time", battle.seconds() as f32 / scenario.settings.time_limit);
            features.number("commands_side", view.is_commander);
            features.number("obeys", !briefing.is_played);
            features.number("troops", counts.troops as f32 / army);
            features.number("troops_injured", counts.troops_injured as f32 / army);
            features.number("enemies", counts.enemy_troops as f32 / army);
            features.number("enemies_injured", counts.enemy_injured as f32 / army);
            features.one_of("standing_", briefing.standing);
            features.number("has_order", briefing.order_age.is_some());
            features.number("order_age", briefing.order_age.unwrap_or(0.0) / AGE);
            features.one_of("part_", briefing.part);
        });
        for index in 0..scenario.manoeuvres().len() {
            features.slot(("manoeuvre", index), counts, |features, _| {
                let option = briefing.options.iter().find(|it| it.manoeuvre == index);
                features.number("in_hand", briefing.in_hand == Some(index));
                features.number("ordered", briefing.told == Some(index));
                features.number("score", option.map_or(0.0, |it| it.score));
            });
        }
        for slot in 0..self.bodies {
            features.slot(("body", slot), self.friend(&view, slot).cloned(), |features, friend| {
                view.body(features, &friend.shape, own.position);
                let goal = friend
                    .order
                    .as_ref()
                    .and_then(|it| it.0.last())
                    .unwrap_or(&friend.shape.centre);
                features.number("is_his", friend.is_under_his_command);
                features.vector(
                    "to_go",
                    view.bearings.way(goal - friend.shape.centre) / view.bearings.scale,
                );
                features.number(
                    "unanswered",
                    friend.order.is_some_and(|(_, is_answered)| !is_answered),
                );
            });
        }
        let mut enemies = view.field.as_ref().map_or(Vec::new(), |it| it.enemies.clone());
        let distance = |it: &KnownBody| it.centre.distance_squared(own.position);
        enemies.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        for slot in 0..ENEMIES {
            features.slot(("enemy", slot), enemies.get(slot).copied(), |features, enemy| {
                view.body(features, &enemy, own.position);
                features.vector("velocity", view.bearings.way(enemy.velocity) / SPEED);
            });
        }
    }
}
