//! What never changes during a battle: the settings, the ground, and what follows from them.

use std::{collections::BTreeMap, ops::Deref, sync::Arc};

use bevy::prelude::*;
use warhive_scenario::{
    Army, Doctrine, LEAST_YARD, MdpAction, Mode, Named, OrderKind, PerSide, Scenario, Settings,
    Side, State, StepId, UnitKind,
};
use warhive_tactics::{BodyTask, FieldRules, RandomStreams, StaffNotes, TacticalPicture};
use warhive_terrain::Drill;

use super::{
    clock::Clock,
    mechanism::{Mechanism, RuleChanges},
    terrain::Terrain,
    unit::Identity,
};

/// The ground is common knowledge, so any system may read this. Resource sites are not here.
#[derive(Resource, Clone)]
pub struct Rules(Arc<RulesData>);

pub struct RulesData {
    pub scenario: Scenario,
    pub settings: Arc<Settings>,
    pub rng: RandomStreams,
    pub terrain: Terrain,
    pub drill: Drill,
    /// Between places in a formation.
    pub spacing: PerSide<f32>,
    /// The entries of each side's `units` and groups.
    pub kinds: PerSide<Vec<UnitKind>>,
    pub group_names: PerSide<Vec<Arc<str>>>,
    /// The MDP's actions, each with its plan.
    pub reactions: Vec<(MdpAction, StepId)>,
    /// The radius of the widest unit on either side.
    pub widest_radius: f32,
    /// The cosine of the widest angle from its facing at which a unit can strike or parry.
    pub front: f32,
    /// Ticks between one look and the next.
    pub think_period: u32,
    /// The most that a unit turns in a tick, as a rotation.
    pub widest_turn: Vec2,
    /// Whether a side's men may be dormant while they have nothing to decide.
    pub has_dormancy: PerSide<bool>,
    /// Whether bodies fight in bouts. Their men are then dormant throughout, and by other rules.
    pub has_bouts: bool,
    switched_off: Vec<Mechanism>,
    doctrines: PerSide<Option<Doctrine>>,
    /// That of the slowest in each group.
    paces: PerSide<Vec<f32>>,

    behaviours: Vec<Option<StepId>>,
    orders: PerSide<Vec<(StepId, f32)>>,
    order_names: Vec<Arc<str>>,
}

impl Deref for Rules {
    type Target = RulesData;

    fn deref(&self) -> &RulesData {
        &self.0
    }
}

impl Rules {
    pub fn new(
        scenario: &Scenario,
        rng: RandomStreams,
        terrain: Terrain,
        changes: &RuleChanges,
    ) -> Self {
        let settings = scenario.settings.clone();
        let action = |plan| scenario.library.plan(None, plan);

        let data = RulesData {
            scenario: scenario.clone(),
            rng,
            drill: Drill::default(),
            spacing: PerSide::from_fn(|side| settings.army(side).spacing()),
            kinds: PerSide::from_fn(|side| settings.army(side).kinds().cloned().collect()),
            group_names: PerSide::from_fn(|side| scenario.groups(side).map(Arc::from).collect()),
            order_names: OrderKind::ALL.iter().map(|kind| kind.name().into()).collect(),
            terrain,
            reactions: (settings.mdp.actions.values())
                .map(|reaction| (reaction.clone(), action(&reaction.plan)))
                .collect(),
            widest_radius: settings.widest_radius(),
            widest_turn: Vec2::from_angle(
                (settings.bodies.turn_rate * (1.0 / settings.tick_rate as f32))
                    .min(180.0)
                    .to_radians(),
            ),
            has_dormancy: PerSide::from_fn(|side| {
                settings.army(side).formation.dormancy
                    && !settings.has_bouts()
                    && settings.is_drilled(side)
                    && settings.army(side).command.mode != Mode::Random
                    && scenario.library.allows_dormancy
                    && changes.allow_dormancy()
            }),
            has_bouts: settings.has_bouts(),
            switched_off: changes.switched_off.clone(),
            front: bevy::math::ops::cos(settings.bodies.front_arc.to_radians() / 2.0),
            doctrines: PerSide::from_fn(|side| settings.doctrine(side).cloned()),
            paces: PerSide::from_fn(|side| {
                let (deployed, kinds) =
                    (&scenario.orders_of_battle[side], Vec::from_iter(settings.army(side).kinds()));
                let mut paces = vec![f32::MAX; deployed.groups.len()];
                for unit in &deployed.units {
                    if let Some(pace) = unit.group.map(|group| &mut paces[usize::from(group)]) {
                        *pace = pace.min(kinds[usize::from(unit.kind)].pace);
                    }
                }
                paces
            }),
            think_period: ((settings.tick_rate as f32 / settings.senses.think_rate) as u32).max(1),
            behaviours: (State::ALL.iter())
                .map(|&state| settings.behaviours.get(state).map(action))
                .collect(),
            orders: PerSide::from_fn(|side| {
                let orders = settings.army(side).command.orders.iter();
                orders
                    .map(|(_, order)| {
                        (scenario.library.plan(Some(side), &order.action), order.priority)
                    })
                    .collect()
            }),
            settings: settings.clone(),
        };
        Self(Arc::new(data))
    }
}

impl RulesData {
    pub fn army(&self, side: Side) -> &Army {
        self.settings.army(side)
    }

    #[inline]
    pub fn has(&self, mechanism: Mechanism) -> bool {
        !self.switched_off.contains(&mechanism)
    }

    /// What a distance or a time that suits a miniature is multiplied by.
    pub fn scale(&self) -> f32 {
        if self.has_bouts { warhive_tactics::TRUE_SCALE } else { 1.0 }
    }

    pub fn any_dormancy(&self) -> bool {
        Side::BOTH.into_iter().any(|side| self.has_dormancy[side])
    }

    /// Whether any unit may lack a mind of its own.
    pub fn has_dormant_men(&self) -> bool {
        self.has_bouts || self.any_dormancy()
    }

    /// Whether anyone's morale is his own, and not his body's.
    pub fn has_own_morale(&self, side: Side) -> bool {
        self.army(side).morale.enabled && !self.has_bouts
    }

    pub fn for_the_field(&self) -> FieldRules<'_> {
        let home =
            |side| (self.terrain.base(side).yard, self.scenario.orders_of_battle[side].facing);
        FieldRules {
            settings: &self.settings,
            land: &self.terrain.land,
            rng: self.rng,
            homes: Side::BOTH.map(home),
        }
    }

    /// For a commander who has no manoeuvre in hand, and whose orders take no time.
    pub fn staff_notes<'a>(
        &'a self,
        side: Side,
        picture: &'a TacticalPicture,
        tasks: &'a BTreeMap<u8, BodyTask>,
    ) -> StaffNotes<'a> {
        StaffNotes {
            settings: &self.settings,
            land: &self.terrain.land,
            order_of_battle: &self.scenario.orders_of_battle[side],
            rng: self.rng,
            picture,
            manoeuvre: None,
            tasks,
            is_subordinate: false,
            seconds_to_tell: &|_, _| 0.0,
            line: None,
        }
    }

    /// That of a side whose General plans.
    pub fn doctrine(&self, side: Side) -> Option<&Doctrine> {
        self.doctrines[side].as_ref()
    }

    pub fn mode(&self, side: Side) -> Mode {
        self.army(side).command.mode
    }

    /// Whether a side marches on the enemy's base once it is found.
    pub fn assaults(&self, side: Side) -> bool {
        self.settings.assaults(side)
    }

    #[inline]
    pub fn kind(&self, unit: &Identity) -> &UnitKind {
        &self.kinds[unit.side][usize::from(unit.kind)]
    }

    /// What a formation's speeds are multiplied by, for a unit under a plan.
    pub fn pace(&self, unit: &Identity) -> f32 {
        unit.group.map_or(self.kind(unit).pace, |group| self.paces[unit.side][usize::from(group)])
    }

    /// The plan that a state runs.
    pub fn behaviour(&self, state: State) -> Option<StepId> {
        self.behaviours[state.index()]
    }

    /// The action and priority that an order carries.
    pub fn order(&self, side: Side, kind: OrderKind) -> (StepId, f32) {
        self.orders[side][kind.index()]
    }

    /// What an order says: its plan as written, or the name of a built-in order.
    pub fn order_label(&self, kind: OrderKind, action: StepId) -> &Arc<str> {
        match kind {
            OrderKind::Plan => self.scenario.library.label(action),
            kind => &self.order_names[kind.index()],
        }
    }

    /// How far from its base a unit now searches and hunts.
    pub fn range(&self, unit: &Identity, clock: Clock) -> f32 {
        let kind = self.kind(unit);
        // A large army's yard is wider than its units' range.
        let wider_yard = self.terrain.base(unit.side).radius - LEAST_YARD;
        kind.range + kind.range_growth * clock.since(0) + wider_yard
    }

    #[inline]
    pub fn is_injured(&self, unit: &Identity, health: f32) -> bool {
        self.is_kind_injured(unit.side, unit.kind, health)
    }

    #[inline]
    pub fn is_kind_injured(&self, side: Side, kind: u8, health: f32) -> bool {
        health < self.army(side).retreat.injured_below * self.kinds[side][usize::from(kind)].health
    }
}
