//! Whatever the loader is given, it refuses it at a named place or the battle runs.
//!
//! These are seeded, and quick. `PROPTEST_CASES=20000 cargo test fuzz` goes on for longer.

use crate::scenario_reference;
use proptest::{prelude::*, sample::select};
use warhive::{Battle, Narrator, Scenario, Side};

use crate::support::{EVERYTHING, slow_cases};

const SAMPLES: [&str; 9] = [
    EVERYTHING,
    include_str!("../../scenarios/ambush.ron"),
    include_str!("../../scenarios/field-hospital.ron"),
    include_str!("../../assets/starter.ron"),
    include_str!("../../assets/tactics.ron"),
    include_str!("../../assets/defaults.ron"),
    include_str!("../../assets/roles.ron"),
    include_str!("../../assets/mdp.ron"),
    include_str!("../../assets/actions.ron"),
];

/// Two handfuls who are at blows within seconds.
const BRAWL: &str = "(opening: Pitched, map: (line_gap: 4), morale: (enabled: true), signals: [Horn],
    defenders: (units: [(role: Militia, count: 5), (role: Archer), (role: Nurse), (role: Scavenger)],
        groups: [(name: Van, units: [(role: Skirmisher, count: 4)], at: (55, 20))]),
    aggressors: (units: [(role: Attacker, count: 5), (role: Cavalry), (role: Spearman)]))";

/// A larger army than this is only loaded, to keep the test quick.
const MOST_UNITS_RUN: u32 = 2_000;

fn is_refused_or_runs(text: &str, overrides: &[String], ticks: u32) -> Result<(), TestCaseError> {
    let scenario = match Scenario::parse("test.ron", text, overrides) {
        Ok(scenario) => scenario,
        Err(error) => {
            let error = error.to_string();
            let is_placed = ["test.ron:", "--set:", "assets/"].iter().any(|it| error.contains(it));
            prop_assert!(is_placed, "{error}");
            return Ok(());
        }
    };
    let written = Scenario::parse("written", scenario.to_ron(), &[]).map_err(|it| it.to_string());
    prop_assert_eq!(written.map(|it| it.hash()), Ok(scenario.hash()), "{}", scenario.to_ron());
    if Side::BOTH.iter().all(|&side| scenario.army_size(side) <= MOST_UNITS_RUN) {
        let (mut battle, mut narrator) = (Battle::new(&scenario, 1), Narrator::default());
        for _ in 0..ticks {
            battle.step();
            battle.events().iter().for_each(|event| drop(narrator.narrate(&battle, event)));
        }
        prop_assert!(battle.units().all(|it| it.position.is_finite() && it.health.is_finite()));
    }
    Ok(())
}

/// Each field of the reference, at each end of its range.
fn extremes() -> Vec<String> {
    let ends = scenario_reference::rows().flat_map(|row| {
        let ends = match (row.range, row.default) {
            (Some((least, most)), _) if row.default.starts_with('(') || row.path == "map.size" => {
                [least, most].map(|end| format!("({end}, {end})")).into()
            }
            (Some((least, most)), _) => vec![least.into(), most.into()],
            (None, "true" | "false") => vec!["true".into(), "false".into()],
            _ => Vec::new(),
        };
        ends.into_iter().map(move |end: String| format!("{}={end}", row.path))
    });
    let modes =
        ["command.mode=Random", "command.mode=Leaderless", "opening=Forage", "opening=Pitched"];
    ends.chain(modes.map(Into::into)).collect()
}

/// The words of the manual's tables under one heading, each with the names of its arguments.
fn vocabulary(heading: &str) -> Vec<(&'static str, Vec<&'static str>)> {
    let page = include_str!("../../docs/reference/plans.md");
    let section = page.split("\n## ").find(|it| it.starts_with(heading)).unwrap();
    let usages = section.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next());
    let parts =
        usages.map(|it| it.split(['(', ',', ')']).map(str::trim).filter(|it| !it.is_empty()));
    parts.map(|mut parts| (parts.next().unwrap(), parts.collect())).collect()
}

fn word(heading: &'static str, depth: u32) -> BoxedStrategy<String> {
    let nests = |name: &&str| {
        ["condition", "action", "otherwise", "[conditions]", "[actions]"].contains(name)
    };
    let mut words = vocabulary(heading);
    words.retain(|(_, arguments)| depth > 0 || !arguments.iter().any(nests));
    let call = move |(name, arguments): (&'static str, Vec<&'static str>)| {
        let arguments: Vec<_> =
            arguments.iter().map(|it| argument(it, depth.saturating_sub(1))).collect();
        arguments.prop_map(move |it| match it.is_empty() {
            true => name.to_owned(),
            false => format!("{name}({})", it.join(", ")),
        })
    };
    select(words).prop_flat_map(call).boxed()
}

fn argument(name: &str, depth: u32) -> BoxedStrategy<String> {
    let one_of =
        |words: &str| select(words.split(' ').map(String::from).collect::<Vec<_>>()).boxed();
    match name {
        "[actions]" => argument("action", depth).prop_map(|it| format!("[{it}, Strike]")).boxed(),
        "goal" => one_of("KnowsSite Laden KnowsPatient LineArrived"),
        "action" | "otherwise" | "remedy" if depth == 0 => word("Axioms", 0),
        "action" | "otherwise" | "remedy" => {
            let step = prop_oneof![word("Axioms", depth), word("Choosing", depth)];
            prop::collection::vec(step, 0..4).prop_map(|it| format!("[{}]", it.join(", "))).boxed()
        }
        "condition" => word("Conditions", depth),
        "[conditions]" => word("Conditions", depth).prop_map(|it| format!("[{it}]")).boxed(),
        "place" => prop_oneof![word("Places", 0), one_of("(0,0) (60,40) North 123 mark")].boxed(),
        "to" => word("Addresses", 0),
        "pace" => one_of("Walk Run"),
        "formation" => one_of("Line Column Wedge Ring Square Open"),
        "register" => one_of("mark"),
        "group" => one_of("Van"),
        "signal" | "signal or order" => one_of("Horn"),
        "order" => {
            one_of("Forage Engage Gather Muster Advance Charge Regroup Retreat Rally Rejoin")
        }
        "state" => one_of(
            "Search Collect Report Rest Flock Charge Attack Hunt Flee Ambush Withdraw Retreating",
        ),
        "share" => one_of("0 0.5 1"),
        "captain" | "count" | "times" | "number" => one_of("5"),
        _ => one_of("0 0.3 9 1000"),
    }
}

proptest! {
    #![proptest_config(slow_cases(200))]

    #[test]
    fn damaged_text(
        sample in select(&SAMPLES[..]),
        edits in prop::collection::vec((
            any::<prop::sample::Index>(),
            0usize..6,
            "([-\\[\\](){},:\"'/*#.0-9é×%“\\\\\n\r]|inf|None|Some|r#|b'|\\.\\.){0,3}",
        ), 1..3),
    ) {
        let mut text: Vec<char> = sample.chars().collect();
        for (at, removed, inserted) in edits {
            let at = at.index(text.len());
            text.splice(at..(at + removed).min(text.len()), inserted.chars());
        }
        is_refused_or_runs(&String::from_iter(text), &[], 10)?;
    }

    #[test]
    fn values_of_the_wrong_kind(
        path in select(scenario_reference::rows().map(|row| row.path).collect::<Vec<_>>()),
        within in select(&["", "", ".0", ".0.0", ".Search", ".Quiet", ".Charge", ".Jab"][..]),
        value in select(&["None", "()", "[]", "[()]", "{}", "0", "\"\"", "true", "Home", "A(1)", "(0, 0)", "[[]]"][..]),
    ) {
        is_refused_or_runs(EVERYTHING, &[format!("{path}{within}={value}")], 40)?;
    }

    #[test]
    fn settings_at_their_limits(
        sample in select(&[BRAWL, BRAWL, EVERYTHING][..]),
        overrides in prop::collection::vec(select(extremes()), 1..12),
    ) {
        // One that is refused would hide what the rest do.
        let is_taken = |it: &String| Scenario::parse("", sample, std::slice::from_ref(it)).is_ok();
        is_refused_or_runs(sample, &overrides.into_iter().filter(is_taken).collect::<Vec<_>>(), 200)?;
    }

    #[test]
    fn any_plan(
        steps in argument("action", 3),
        holder in select(&[
            "defenders.general.plan", "behaviours.Flock", "behaviours.Routed", "command.orders.Plan.action",
            "command.orders.Charge.action", "mdp.actions.Cut.plan",
        ][..]),
        is_passed_on in any::<bool>(),
    ) {
        let call = if is_passed_on { "[Order(Side, Any, 9), Any]" } else { "Any" };
        let overrides = [format!("actions.Any=(registers: [mark], steps: {steps})"), format!("{holder}={call}")];
        let refusal = Scenario::parse("", BRAWL, &overrides).err().map(|it| it.to_string());
        // A plan that both sides run cannot name a group of one.
        let is_shared = !holder.starts_with("defenders");
        let is_fair = |it: &String| it.contains("within one another") || (is_shared && it.contains("`Van`"));
        prop_assert!(refusal.as_ref().is_none_or(is_fair), "{refusal:?}");
        is_refused_or_runs(BRAWL, &overrides, 200)?;
    }
}
