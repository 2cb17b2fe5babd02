//! What the editor remembers between frames, and what it can ask of the window.

use bevy::platform::time::Instant;
use warhive_scenario::{Scenario, ScenarioSource};

use super::{gestures, ground, map_drawing, tools, tracing};
use crate::{
    camera::Viewport,
    draft::Draft,
    edit::{CheckResult, CopiedItem, EditedScenario, MapItem},
    overlay::odds::OddsPanel,
};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum EditorTab {
    #[default]
    Picked,
    Armies,
    Map,
}

pub struct Editor {
    pub is_open: bool,
    pub(crate) draft: Draft,
    /// The text as things, unless it is not RON. What is edited in a frame is edited here.
    pub(super) document: Option<EditedScenario>,
    pub(super) known: Scenario,
    /// The text that `checked` is of.
    pub(super) checked_text: Option<String>,
    pub(super) checked: CheckResult,
    pub(super) picked: Option<MapItem>,
    pub(super) clipping: Option<CopiedItem>,
    pub(super) tools: tools::Tools,
    pub(super) gestures: gestures::Gestures,
    pub(super) canvas: map_drawing::EditorMap,
    pub(super) ground: ground::GroundPanel,
    pub(super) tracing: tracing::TracingImage,
    pub(super) dialog: Option<Dialog>,
    pub(super) odds: OddsPanel,
    pub(super) tab: EditorTab,
    pub(super) viewport: Viewport,
    pub(super) looked: Instant,
}

/// What the editor asks of the rest of the window.
pub enum EditorRequest {
    Fight(ScenarioSource),
    Leave(LeaveReason),
}

#[derive(Clone)]
pub enum LeaveReason {
    ToQuit,
    ToEdit(ScenarioSource),
}

pub enum Dialog {
    /// With why the last try failed.
    SaveAs(String, Option<String>),
    Unsaved(LeaveReason),
}
