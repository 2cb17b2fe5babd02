//! All the bodies of a battle, and what they are fought under.

use bevy_math::Vec2;
use serde::Serialize;
use warhive_scenario::{PerSide, Settings};
use warhive_terrain::Land;

use super::{
    body::{FieldBody, HaltCause},
    contact::Contact,
    outline::Outline,
};
use crate::{
    laws::Strain,
    rng::{RandomStreams, RngPurpose},
};

/// What never changes during a battle.
#[derive(Clone, Copy)]
pub struct FieldRules<'a> {
    pub settings: &'a Settings,
    pub land: &'a Land,
    pub rng: RandomStreams,
    /// Each side's base, and the way that its army faced at the start.
    pub homes: [(Vec2, Vec2); 2],
}

impl FieldRules<'_> {
    /// From 0 up to 1.
    pub(super) fn lot(&self, key: [u32; 3]) -> f32 {
        self.rng.share(RngPurpose::Field, key)
    }
}

/// Something that a body did or suffered in a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FieldEvent {
    Arrived,
    /// It has come to blows, after a time apart.
    Clashed,
    Pierced,
    /// It has been driven well back in this fight.
    GaveGround,
    /// This body has come upon its flank, or if `true` its rear, for the first time.
    Outflanked(u16, bool),
    Wavered(Strain),
    Broke(Strain),
    Rallied,
    /// It has gone after a beaten enemy, whatever its orders.
    Pursued,
    OfficerFell,
    Halted(HaltCause),
    /// So many missiles, at a body.
    Shot(u16, f32),
}

#[derive(Clone, Default, Serialize)]
pub struct Field {
    /// The defenders' in the order of their groups, and then the aggressors'.
    pub bodies: Vec<FieldBody>,
    pub steps: u32,
    pub seconds: f32,
    /// Where each side's General is, while he lives and stands.
    pub generals: PerSide<Option<Vec2>>,
    /// Whether another program has switched off what wears men's nerve, and what kills them.
    #[serde(skip)]
    pub has_no_strain: bool,
    #[serde(skip)]
    pub has_no_wounds: bool,
    /// The missiles that each side has handed out from its baggage.
    pub(super) handed_out: PerSide<f32>,
    /// Those of the last step, each with its body.
    #[serde(skip)]
    pub events: Vec<(u16, FieldEvent)>,
    /// How each body stood before the step in hand, so that none gains by moving first.
    #[serde(skip)]
    pub(super) outlines: Vec<Outline>,
    #[serde(skip)]
    pub(super) contacts: Vec<Contact>,
}
