//! What `run` writes for a person with no window: the track, the map, and losses by group.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::{
    sandbox::Sandbox,
    support::{assert_mentions, result_of},
};

const BATTLE: &str = r#"(name: "<b>&", opening: Pitched, map: (size: (200, 120), places: { Mill: (100, 100) }),
    morale: (enabled: true), retreat: (c1: false, c2: false), command: (doctrine: Paper),
    defenders: (groups: [
        (name: Left, units: [(role: Militia, count: 12)], at: (70, 68)),
        (name: Right, units: [(role: Spearman, count: 9)], at: (70, 52)),
    ]),
    aggressors: (units: [(role: Attacker, count: 24, strength: 2)]))"#;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("s.ron", BATTLE);
    sandbox
}

#[test]
fn the_track_has_each_unit_on_the_field_at_each_interval_and_at_the_end() {
    let sandbox = sandbox();
    let result = result_of(sandbox.command("run s.ron --json --track t.csv --every 5"));
    assert_eq!(
        result["state_hash"].as_str().unwrap(),
        result_of(sandbox.command("run s.ron --json"))["state_hash"]
    );

    let text = sandbox.read("t.csv");
    assert!(text.starts_with("tick,unit,side,x,y,state,health,"));
    let mut counts = BTreeMap::<u64, u64>::new();
    for row in csv::Reader::from_reader(text.as_bytes()).records() {
        *counts.entry(row.unwrap()[0].parse().unwrap()).or_default() += 1;
    }
    let (last, left) = counts.pop_last().unwrap();
    let on_field = |side: &str| {
        result[side]["standing"].as_u64().unwrap() - result[side]["fled"].as_u64().unwrap()
    };
    assert_eq!(
        (last, left),
        (result["ticks"].as_u64().unwrap(), on_field("defenders") + on_field("aggressors"))
    );
    assert_eq!(counts[&0], 45);
    assert!(counts.len() > 3 && counts.keys().zip(0..).all(|(&tick, index)| tick == 100 * index));
}

#[test]
fn losses_by_group_agree_with_the_events_and_are_in_the_account() {
    let sandbox = sandbox();
    let result = result_of(sandbox.command("run s.ron --json --events e.jsonl"));
    let events: Vec<Value> =
        sandbox.read("e.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    for kind in ["blow", "death", "rout"] {
        let ours: Vec<_> =
            events.iter().filter(|it| it["kind"] == kind && it["side"] == "defenders").collect();
        assert!(!ours.is_empty(), "{kind}");
        assert!(ours.iter().all(|it| it["position"][1].is_f64()), "{kind}");
        assert!(ours.iter().any(|it| it["group"] == "Left"), "{kind}");
    }
    let groups = result["groups"].as_array().unwrap();
    assert_eq!(groups.iter().map(|it| &it["name"]).collect::<Vec<_>>(), ["Left", "Right"]);
    for group in groups {
        let dead = events.iter().filter(|it| it["kind"] == "death" && it["group"] == group["name"]);
        assert_eq!(group["dead"], dead.count());
    }
    assert_mentions(&sandbox.run("run s.ron"), &["  Left", "  Right", "fled"]);
}

#[test]
fn the_map_has_a_track_for_each_body_and_keeps_names_as_text() {
    let sandbox = sandbox();
    sandbox.run("run s.ron --map m.svg");
    let svg = sandbox.read("m.svg");
    assert_eq!(svg.matches(r#"class="track""#).count(), 3);
    assert_mentions(&svg, &["&lt;b&gt;&amp;", ">Left<", ">Right<", ">Mill<"]);
    assert!(!svg.contains("<b>") && !svg.contains("NaN"));
}

#[test]
fn outputs_that_would_lose_something_are_refused() {
    let sandbox = sandbox();
    sandbox.refuses("run s.ron --track a --map ./a", "two outputs");
    sandbox.refuses("run s.ron --track s.ron", "s.ron");
    sandbox.refuses("run s.ron --map s.ron", "s.ron");
    sandbox.refuses("run s.ron --track t.csv --every 0", "--every");
    sandbox.refuses("run s.ron --every 2", "--track");
}
