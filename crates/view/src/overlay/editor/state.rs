//! What the editor remembers between frames, and what it can ask of the window.

use bevy::platform::time::Instant;
use warhive_scenario::{Scenario, ScenarioSource};

use super::{canvas, gestures, ground, tools, tracing};
use crate::{
    camera::Viewport,
    draft::Draft,
    edit::{Checked, Clipping, Sketch, Thing},
    overlay::odds::OddsPanel,
};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tab {
    #[default]
    Picked,
    Armies,
    Map,
}

pub struct Editor {
    pub is_open: bool,
    pub(super) draft: Draft,
    /// The text as things, unless it is not RON. What is edited in a frame is edited here.
    pub(super) sketch: Option<Sketch>,
    pub(super) known: Scenario,
    /// With the text that it is of.
    pub(super) checked: (Option<String>, Checked),
    pub(super) picked: Option<Thing>,
    pub(super) clipping: Option<Clipping>,
    pub(super) tools: tools::Tools,
    pub(super) gestures: gestures::Gestures,
    pub(super) canvas: canvas::Canvas,
    pub(super) ground: ground::GroundPanel,
    pub(super) tracing: tracing::Tracing,
    pub(super) dialog: Option<Dialog>,
    pub(super) odds: OddsPanel,
    pub(super) tab: Tab,
    pub(super) viewport: Viewport,
    pub(super) looked: Instant,
}

/// What the editor asks of the rest of the window.
pub enum Wish {
    Fight(ScenarioSource),
    Leave(Leaving),
}

#[derive(Clone)]
pub enum Leaving {
    ToQuit,
    ToEdit(ScenarioSource),
}

pub enum Dialog {
    /// With why the last try failed.
    SaveAs(String, Option<String>),
    Unsaved(Leaving),
}
