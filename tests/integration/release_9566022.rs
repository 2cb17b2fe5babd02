//! A program written against release 9566022. It names every public item of that release, with its
//! type, so a change that would break a user's program fails to compile here. Never change it to
//! follow the library: a later release gets a file of its own.

use std::{
    error::Error,
    fmt::{Debug, Display},
    hash::Hash,
    panic::{RefUnwindSafe, UnwindSafe},
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use serde::{Serialize, de::DeserializeOwned};
use warhive::{
    Address, Base, Battle, Beliefs, BlowResult, Deed, Ending, Event, EventKind, Input, Line, Loss,
    Narrator, OrderKind, OrderNote, Outcome, Pad, Rank, Refusal, Response, RetreatCondition,
    RetreatScope, RunResult, Scenario, ScenarioError, ScenarioSource, Side, SideStatus, Site,
    Snapshot, State, Strain, Tally, Terrain, Unit, UnitId, Vec2,
};

#[test]
fn the_first_releases_program_runs() -> Result<(), Box<dyn Error>> {
    let source = ScenarioSource::built_in("pitched").with(["morale.enabled=true"]);
    let scenario = Scenario::parse("copy", source.load()?.to_ron(), &["seed=3".into()])?;
    let mut battle = Battle::new(&scenario, scenario.seed());
    let (opening, mut narrator, mut lines) = (battle.snapshot(), Narrator::default(), Vec::new());

    let mut pad = Pad::default();
    pad.stick = Vec2::X;
    let charge =
        scenario.orders(Side::Defenders).position(|it| it == "Charge").ok_or("no Charge")?;
    let inputs = [
        Input::Drive(UnitId(1), pad),
        Input::Release(UnitId(1)),
        Input::Intervene(UnitId(2), Deed::Wound),
        Input::Order {
            officer: UnitId(0),
            order: charge,
            to: Address::Side,
            priority: 5.0,
            place: None,
        },
    ];
    inputs.into_iter().try_for_each(|input| battle.input(input))?;
    while battle.outcome().is_none() {
        battle.step();
        lines.extend(battle.events().iter().filter_map(|event| narrator.narrate(&battle, event)));
    }
    assert!(lines.iter().any(|line| line.is_key));
    let result = RunResult::of(&battle, Duration::ZERO);
    let tally = result.tally(Side::Defenders);
    assert_eq!(tally.deployed + tally.recruited, tally.dead + tally.captured + tally.standing);

    let mut again = Battle::from(&opening);
    inputs.into_iter().try_for_each(|input| again.input(input))?;
    assert_eq!((again.finish().winner, again.state_hash()), (result.winner, battle.state_hash()));
    Ok(())
}

// The rest need only compile.

fn _functions() {
    let _: fn(&Scenario, u64) -> Battle = Battle::new;
    let _: fn(&mut Battle, usize) = Battle::use_threads;
    let _: fn(&mut Battle) = Battle::step;
    let _: fn(&mut Battle) -> Outcome = Battle::finish;
    let _: fn(&Battle) -> Snapshot = Battle::snapshot;
    let _: fn(&mut Battle, &Snapshot) = Battle::restore;
    let _: fn(&Battle) -> u64 = Battle::state_hash;
    let _: fn(&mut Battle, Input) -> Result<(), &'static str> = Battle::input;
    let _: fn(&Battle) -> &Scenario = Battle::scenario;
    let _: fn(&Battle) -> u64 = Battle::seed;
    let _: fn(&Battle) -> u32 = Battle::tick;
    let _: fn(&Battle) -> u32 = Battle::tick_rate;
    let _: fn(&Battle) -> f64 = Battle::seconds;
    let _: fn(&Battle) -> &[Event] = Battle::events;
    let _: fn(&Battle) -> Option<Outcome> = Battle::outcome;
    let _: fn(&Battle) -> u64 = Battle::agent_steps;
    let _: fn(&Battle) -> &Terrain = Battle::terrain;
    let _: fn(&Battle) -> &[Site] = Battle::sites;
    let _: fn(&Battle) -> &[Site] = Battle::remains;
    let _: fn(&Battle, Side) -> Vec<(Strain, u32)> = Battle::causes_of_routs;
    let _: fn(&Battle, UnitId) -> Unit = Battle::unit;
    let _: fn(&Battle, Side) -> SideStatus = Battle::side;
    let _: fn(&str, &str, &[String]) -> Result<Scenario, ScenarioError> = Scenario::parse;
    let _: fn(&Scenario) -> &str = Scenario::to_ron;
    let _: fn(&Scenario) -> &str = Scenario::name;
    let _: fn(&Scenario) -> &str = Scenario::briefing;
    let _: fn(&Scenario) -> &[String] = Scenario::sources;
    let _: fn(&Scenario) -> Option<(&str, &str)> = Scenario::what_if;
    let _: fn(&Scenario) -> u32 = Scenario::men_per_unit;
    let _: fn(&Scenario, Side) -> &str = Scenario::side_name;
    let _: fn(&Scenario) -> u64 = Scenario::seed;
    let _: fn(&Scenario, Side) -> u32 = Scenario::army_size;
    let _: fn(&Scenario) -> u64 = Scenario::hash;
    let _: fn(PathBuf) -> ScenarioSource = ScenarioSource::new;
    let _: fn(&str) -> ScenarioSource = ScenarioSource::built_in;
    let _: fn(ScenarioSource, Vec<String>) -> ScenarioSource = ScenarioSource::with;
    let _: fn(ScenarioSource, &str) -> ScenarioSource = ScenarioSource::with_what_if;
    let _: fn() -> Vec<&'static str> = ScenarioSource::built_in_names;
    let _: fn(&ScenarioSource) -> &Path = ScenarioSource::location;
    let _: fn(&ScenarioSource) -> Result<Scenario, ScenarioError> = ScenarioSource::load;
    let _: [Side; 2] = Side::BOTH;
    let _: fn(Side) -> Side = Side::enemy;
    let _: fn(Side) -> &'static str = Side::key;
    let _: fn(Side) -> &'static str = Side::title;
    let _: fn(UnitId) -> usize = UnitId::index;
    let _: fn(u32) -> UnitId = UnitId;
    let _: fn(&Base) -> Vec2 = Base::building;
    let _: fn(&Base) -> Vec2 = Base::gate;
    let _: fn(&Base, Vec2) -> bool = Base::contains;
    let _: fn(&Terrain) -> Vec2 = Terrain::size;
    let _: fn(&Terrain, Side) -> &Base = Terrain::base;
    let _: fn(&Terrain, Vec2) -> f32 = Terrain::clearance;
    let _: f32 = Site::RADIUS;
    let _: fn(&Tally) -> f64 = Tally::loss;
    let _: fn(&mut Narrator, &Battle, &Event) -> Option<Line> = Narrator::narrate;
    let _: fn(&Battle, Duration) -> RunResult = RunResult::of;
    let _: fn(&RunResult, Side) -> Tally = RunResult::tally;
}

fn _iterators(battle: &Battle, scenario: &Scenario) {
    fn exact<T>(_: impl ExactSizeIterator<Item = T>) {}
    exact::<Unit>(battle.units());
    exact::<(&str, &str)>(scenario.what_ifs());
    exact::<&str>(scenario.groups(Side::Defenders));
    exact::<&str>(scenario.orders(Side::Defenders));
    let _: Option<(&str, bevy::math::Vec2)> = scenario.places().next();
}

fn _unit(it: Unit) {
    let _: UnitId = it.id;
    let _: Side = it.side;
    let _: Rank = it.rank;
    let _: u32 = it.number;
    let _: Option<&str> = it.given_name;
    let _: Option<&str> = it.group;
    let _: Option<&str> = it.order;
    let _: bool = it.commands_side;
    let _: bool = it.is_driven;
    let _: &str = it.role;
    let _: bool = it.fights;
    let _: State = it.state;
    let _: Vec2 = it.position;
    let _: Vec2 = it.last_position;
    let _: Vec2 = it.facing;
    let _: Vec2 = it.last_facing;
    let _: f32 = it.radius;
    let _: f32 = it.reach;
    let _: f32 = it.health;
    let _: bool = it.is_injured;
    let _: f32 = it.stamina;
    let _: f32 = it.load;
    let _: u32 = it.ammunition;
    let _: Option<u32> = it.last_strike;
    let _: Option<u32> = it.last_wound;
    let _: Option<u32> = it.fell;
    let _: String = it.name();
}

fn _side_status(it: SideStatus) {
    let _: Tally = it.tally;
    let _: u32 = it.fighters;
    let _: u32 = it.injured;
    let _: u32 = it.withdrawn;
    let _: u32 = it.routed;
    let _: u32 = it.detached;
    let _: f32 = it.stock;
    let _: OrderKind = it.standing_order;
    let _: bool = it.retreating;
    let _: bool = it.surrendered;
}

fn _tally(it: Tally) {
    let _: u32 = it.deployed;
    let _: u32 = it.recruited;
    let _: u32 = it.dead;
    let _: u32 = it.captured;
    let _: u32 = it.standing;
    let _: u32 = it.retreats;
    let _: u32 = it.routs;
    let _: u32 = it.rallies;
}

fn _beliefs(it: Beliefs) {
    let _: u32 = it.troops;
    let _: u32 = it.enemy_troops;
    let _: u32 = it.troops_injured;
    let _: u32 = it.enemy_injured;
    let _: u32 = it.subordinates;
    let _: u32 = it.subordinates_injured;
    let _: bool = it.general_dead;
    let _: Option<u32> = it.captains;
    let _: Option<u32> = it.harvesters;
}

fn _outcome(it: Outcome) {
    let _: Option<Side> = it.winner;
    let _: Ending = it.ending;
}

fn _base(it: Base) {
    let _: Vec2 = it.yard;
    let _: f32 = it.radius;
    let _: Vec2 = it.forward;
}

fn _site(it: Site) {
    let _: Vec2 = it.position;
    let _: f32 = it.amount;
    let _: f32 = it.initial;
}

fn _pad(it: Pad) {
    let _: Vec2 = it.stick;
    let _: bool = it.strike;
    let _: bool = it.strike_hard;
    let _: bool = it.guard;
    let _: bool = it.work;
}

fn _event(it: Event) {
    let _: u32 = it.tick;
    let _: EventKind = it.kind;
    let _: Option<Side> = it.side;
    let _: Option<UnitId> = it.unit;
    let _: Option<Rank> = it.rank;
}

fn _order_note(it: OrderNote) {
    let _: UnitId = it.sender;
    let _: u32 = it.number;
    let _: Arc<str> = it.action;
    let _: bool = it.scripted;
}

fn _line(it: Line) {
    let _: f64 = it.seconds;
    let _: Option<Side> = it.side;
    let _: String = it.side_title;
    let _: String = it.text;
    let _: bool = it.is_key;
}

fn _run_result(it: RunResult) {
    let _: u32 = it.format;
    let _: String = it.release;
    let _: String = it.scenario;
    let _: String = it.scenario_hash;
    let _: u64 = it.seed;
    let _: Option<String> = it.what_if;
    let _: Option<Side> = it.winner;
    let _: Ending = it.ending;
    let _: u32 = it.ticks;
    let _: f64 = it.seconds;
    let _: String = it.state_hash;
    let _: u64 = it.agent_steps;
    let _: f64 = it.wall_seconds;
    let _: Tally = it.defenders;
    let _: Tally = it.aggressors;
}

// These three are exhaustive, so they may gain no variant.

fn _side(it: Side) {
    match it {
        Side::Defenders | Side::Aggressors => {}
    }
}

fn _rank(it: Rank) {
    match it {
        Rank::Private | Rank::Captain | Rank::General => {}
    }
}

fn _retreat_condition(it: RetreatCondition) {
    match it {
        RetreatCondition::C1
        | RetreatCondition::C2
        | RetreatCondition::C3
        | RetreatCondition::C4
        | RetreatCondition::C5 => {}
    }
}

fn _state() -> [State; 27] {
    use State::*;
    [
        SetUp,
        Search,
        Collect,
        Return,
        Report,
        Rest,
        Alert,
        CallToArms,
        Flock,
        Charge,
        Attack,
        Defend,
        Hunt,
        Flee,
        Manoeuvre,
        Ambush,
        Withdraw,
        Shoot,
        Scavenge,
        Tend,
        Convalesce,
        Waver,
        Routed,
        Retreating,
        Surrendered,
        Captured,
        Dead,
    ]
}

fn _order_kind() -> [OrderKind; 11] {
    use OrderKind::*;
    [Forage, Engage, Gather, Muster, Advance, Charge, Regroup, Retreat, Rally, Rejoin, Plan]
}

fn _deed() -> [Deed; 6] {
    use Deed::*;
    [Kill, Wound, CutMessages, RestoreMessages, Reinforce(1u32), Command(OrderKind::Charge)]
}

fn _address() -> [Address; 6] {
    use Address::*;
    [Side, Troops, Nearby(1f32), TroopsOf(UnitId(0)), Group(1u8), Unit(UnitId(0))]
}

fn _ending() -> [Ending; 4] {
    use Ending::*;
    [Surrender, Annihilation, TimeLimit, Stopped]
}

fn _strain() -> [Strain; 8] {
    use Strain::*;
    [Losses, Wounds, Flank, Flight, Fatigue, CaptainLost, GeneralLost, Shaken]
}

fn _loss() -> [Loss; 3] {
    use Loss::*;
    [OnTheWay, Dead, CutOff]
}

fn _refusal() -> [Refusal; 3] {
    use Refusal::*;
    [Busy, HoldsWeightierOrder, Driven]
}

fn _response() -> [Response; 4] {
    use Response::*;
    [Engage, Gather, Pass, Track]
}

fn _blow_result() -> [BlowResult; 5] {
    use BlowResult::*;
    [Parried, Missed, Hit, Killed, Captured]
}

fn _retreat_scope() -> [RetreatScope; 3] {
    use RetreatScope::*;
    [Skirmish, Troops, Side]
}

/// Each variant is built with all its fields, so none may gain one.
fn _event_kind() -> Vec<EventKind> {
    fn any<T>() -> T {
        unreachable!("this is never called")
    }
    use EventKind::*;
    vec![
        Sighting { position: any::<Vec2>() },
        BaseFound,
        Response { response: any::<warhive::Response>(), enemies: any::<u32>() },
        Alarm,
        WaggleDance { site: any::<u32>(), amount: any::<f32>(), news: any::<bool>() },
        Recruit,
        CallToArms,
        Advance,
        Charge,
        StandDown,
        OrderSent {
            order: any::<OrderNote>(),
            to: any::<Arc<str>>(),
            priority: any::<Option<f32>>(),
            receivers: any::<u32>(),
        },
        OrderLost { order: any::<OrderNote>(), why: any::<Loss>(), range: any::<f32>() },
        OrderRefused {
            order: any::<OrderNote>(),
            why: any::<Refusal>(),
            weight: any::<f32>(),
            threshold: any::<f32>(),
            state: any::<State>(),
        },
        OrderObeyed {
            order: any::<OrderNote>(),
            weight: any::<f32>(),
            threshold: any::<f32>(),
            range: any::<f32>(),
            error: any::<f32>(),
            delay: any::<f32>(),
        },
        SignalHeard { order: any::<OrderNote>() },
        PlanFailed {
            action: any::<Arc<str>>(),
            step: any::<Arc<str>>(),
            why: any::<&'static str>(),
        },
        PlanCutOff { action: any::<Arc<str>>() },
        Blow { target: any::<UnitId>(), result: any::<BlowResult>(), damage: any::<f32>() },
        Shot { position: any::<Vec2>() },
        MissileHit { target: any::<UnitId>(), result: any::<BlowResult>(), damage: any::<f32>() },
        FirstBlood,
        Death { killer: any::<Option<UnitId>>() },
        Capture { captor: any::<UnitId>() },
        Healed { nurse: any::<UnitId>() },
        Salvage { amount: any::<f32>() },
        Waver { cause: any::<Strain>() },
        Rout { cause: any::<Strain>() },
        Rallied,
        Intervention { deed: any::<Deed>() },
        Abscond,
        Succession,
        Retreat {
            condition: any::<RetreatCondition>(),
            scope: any::<RetreatScope>(),
            beliefs: any::<Beliefs>(),
        },
        Recall { scope: any::<RetreatScope>() },
        Withdrawal,
        Collapse { troops: any::<u32>(), mustered: any::<u32>() },
        Rally,
        Surrender,
        End { winner: any::<Option<Side>>(), ending: any::<Ending>() },
    ]
}

fn _traits() {
    macro_rules! all_are {
        ($($kind:ty),+: $($bounds:tt)+) => {{
            fn check<T: $($bounds)+>() {}
            $(check::<$kind>();)+
        }};
    }
    all_are!(UnitId, Side, Rank, State, OrderKind: Copy + Debug + Ord + Hash + Serialize);
    all_are!(Beliefs, BlowResult, Ending, Loss, Outcome, Refusal, Response: Copy + Debug + Eq + Serialize);
    all_are!(RetreatCondition, RetreatScope, Strain, Tally: Copy + Debug + Eq + Serialize);
    all_are!(Address, Deed, Input, Pad: Copy + Debug + PartialEq + Serialize);
    all_are!(Event, EventKind, OrderNote: Clone + Debug + PartialEq + Serialize);
    all_are!(Base, SideStatus, Site, Unit: Copy + Debug);
    all_are!(Narrator, RunResult, Scenario, ScenarioError, Terrain: Clone + Debug);
    all_are!(Line, ScenarioSource: Clone + Debug + PartialEq + Display);
    all_are!(RunResult, Site: Serialize);
    all_are!(Ending, RunResult, Side, Tally: DeserializeOwned);
    all_are!(Beliefs, Narrator, Pad, Tally: Default);
    all_are!(ScenarioError: Error);
    all_are!(Snapshot: Clone);
    all_are!(Battle: for<'a> From<&'a Snapshot>);
    all_are!(Battle, Event, Input, Line, Narrator, RunResult, Scenario: Send + Sync + Unpin);
    all_are!(ScenarioError, ScenarioSource, Snapshot, Terrain, Unit: Send + Sync + Unpin);
    all_are!(Event, Narrator, Scenario, ScenarioSource, Snapshot, Terrain: UnwindSafe + RefUnwindSafe);
}
