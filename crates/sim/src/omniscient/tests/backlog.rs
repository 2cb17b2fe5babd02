//! Slow messages do not pile up, and are not taken for silence.

use warhive_scenario::Side;

use super::battle;
use crate::{
    core::{Clock, EventKind},
    knowledge::Officer,
    omniscient::{messaging::MessageQueue, runtime::Battle},
};

/// Forty who stand out of their General's sight, some 150 m from him, and an enemy who keeps away.
fn standing_apart(messages: &str, generals_plan: &str, more: &str) -> Battle {
    battle(&format!(
        "(opening: Pitched, time_limit: 9000, map: (size: (400, 200)), messages: (loss: 0, {messages}),
          retreat: (c3: false, c4: false), {more}
          defenders: (general: (at: (60, 100), plan: {generals_plan}),
                      groups: [(name: Host, units: [(role: Militia, count: 40)], at: (210, 100), plan: KeepPlace)]),
          aggressors: (units: [(role: Attacker)], general: (at: (395, 195), plan: KeepPlace)))"
    ))
}

#[test]
fn messages_in_flight_follow_the_army_and_not_the_delay() {
    let nagging = "Repeat([Order(Host, KeepPlace, 5), Wait(0.5)])";
    for (messages, plan) in [
        ("delay: 600", "KeepPlace"),
        ("delay: 600, interval: 0.2", "KeepPlace"),
        ("delay: 600", nagging),
    ] {
        let mut battle = standing_apart(messages, plan, "");
        battle.run_for(400.0);
        let in_flight = battle.world.resource::<MessageQueue>().sides[Side::Defenders].count();
        assert!((40..=15 * 40).contains(&in_flight), "{messages}, {plan}: {in_flight}");
    }
}

#[test]
fn a_slow_channel_still_tells_who_lives_and_who_has_died() {
    let kill = "interventions: [(at: 170, side: defenders, unit: 7, deed: Kill)],";
    let mut battle = standing_apart("delay: 100", "KeepPlace", kill);
    let believed_alive = |battle: &Battle| {
        let situation = battle.part::<Officer>(battle.id(Side::Defenders, 1)).situation.as_ref();
        situation.unwrap().subordinates.living(*battle.world.resource::<Clock>(), 24.0).count()
    };
    // A report takes 150 s, so one is kept every 50 s: twice the silence that means death.
    battle.run_for(175.0);
    for _ in 0..25 {
        let events = battle.run_for(5.0);
        assert!(events.iter().all(|event| event.kind != EventKind::Succession));
        assert_eq!(believed_alive(&battle), 40, "at {}", battle.seconds());
    }
    battle.run_for(100.0);
    assert_eq!(believed_alive(&battle), 39);
}
