//! The scenario file format: parsing, defaults, overrides and validation.

mod added_word_names;
mod address;
mod built_ins;
pub mod elevation_paths;
mod format;
mod ground;
mod inheritance;
mod input;
mod library;
mod mechanisms;
mod merge;
mod no_effect;
mod order_of_battle;
mod overrides;
mod ranks;
mod saved_battle;
mod scale;
mod scenario;
mod settings;
mod source;
mod what_if;

pub use address::Address;
pub use built_ins::ATLAS;
pub use elevation_paths::file_name_only;
pub use format::{
    Diagnostics, LARGEST_FILE_BYTES, Named, Node, Remark, ScenarioError, ScenarioWarning, Setting,
    TokenKind, Value, choose, is_same_name, looks_like_a_scenario, parse_file, parse_override,
    path_parts, tokens,
};
pub use ground::{
    BUILDING_SIZE, Base, COMPASS, Elevation, LEAST_YARD, MOST_POINTS, Places, SITE_RADIUS, Shapes,
    bearing, compass_point, read_terrain, relief_of,
};
pub use input::{Gait, Input, Pad, Post, TaskKind, TaskOrder};
pub use library::{
    Action, AddedWordCall, AddedWords, ArcTarget, Argument, Axiom, COUNTERS, Condition,
    Instruction, Library, MOST_ARGUMENTS, MenuItem, News, Pace, Percept, Place, Register, Sense,
    SenseSet, StepId,
};
pub use merge::{DEFAULTS, ScenarioFile};
pub use order_of_battle::{
    BODY_INTERVAL, ChainOfCommand, DeployedGroup, OrderOfBattle, guards_place, next_kind,
};
pub use overrides::{canonical_value, is_a_path, paths_overlap};
pub use ranks::{Rank, UnitId};
pub use saved_battle::{LARGEST_SAVED_BYTES, PlayedBattle, StateChange, scenario_part};
pub use scenario::Scenario;
pub use settings::{
    Anchor, AnchoredPoint, Arm, Army, BodyCount, BodySettings, Building, Colour, Combat,
    CommandSettings, Cues, Deed, Doctrine, EconomySettings, ElevationSettings, Exchange,
    FightSettings, Flocking, ForagingTask, FormationSettings, GroundSettings, LARGEST_MAP,
    LengthUnit, Look, MOST_STEPS, Manoeuvre, ManoeuvreCondition, ManoeuvrePart, ManoeuvreStep,
    MapSettings, Mdp, MdpAction, MessageSettings, MissileKind, Mode, Moment, MomentKind,
    MoraleSettings, Movement, Name, North, Opening, OrderKind, PairHalf, ParentState, PerSide,
    Phase, PolicyKind, Quality, RealBattle, RetreatSettings, SHOULDERS, SMALLEST_MAP, Settings,
    Side, Sites, State, Stimulus, Strike, TaskPurpose, UnitKind, WOUNDS_REMEMBERED, Wing,
};
pub use source::{OpenSource, ScenarioSource, decode};
