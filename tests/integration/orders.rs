//! Who gets an order, in what state, and whether they obey; and a person in an agent's place.

use bevy::math::{Vec2, vec2};
use warhive::{
    Address, Battle, Event, EventKind, Input, Pad, Refusal, Scenario, Side, State, UnitId,
};

use crate::support::{built_in, defenders, each_seed, events_of, parse, run_for, stage};

/// The General, and two groups of ten that stand still unless told otherwise.
fn two_wings(plan: &str, captain_plan: &str, more: &str) -> Scenario {
    let wing = |name, y, captain| {
        format!(
            "(name: {name}, units: [(role: Militia, count: 10)], at: (100, {y}), captains: [{captain}])"
        )
    };
    let army = format!(
        "units: [(role: Militia)], general: (at: (70, 100), plan: [{plan}, KeepPlace]), groups: [{}, {}]",
        wing("Left", 130, format!("(name: Wat, plan: {captain_plan})")),
        wing("Right", 70, "Hob".into()),
    );
    parse(&stage("", &army, &format!("messages: (loss: 0), {more}")))
}

/// The numbers of the units that obeyed a scripted order.
fn obeyed(events: &[Event]) -> Vec<u32> {
    let obeyed = events
        .iter()
        .filter(|it| matches!(&it.kind, EventKind::OrderObeyed { order, .. } if order.scripted));
    let mut numbers: Vec<_> = obeyed.map(|event| event.unit.unwrap().0 + 1).collect();
    numbers.sort();
    numbers
}

#[test]
fn an_order_goes_to_one_unit_a_captains_troops_a_group_or_the_side() {
    let to = |general: &str, captain: &str| {
        let order = |to: &str| {
            if to.is_empty() { "Wait(0)".into() } else { format!("Order({to}, Wait(9), 5)") }
        };
        let scenario = two_wings(&order(general), &format!("[{}, KeepPlace]", order(captain)), "");
        obeyed(&run_for(&mut Battle::new(&scenario, 1), 3.0))
    };
    assert_eq!(to("Unit(3)", ""), [3]);
    assert_eq!(to("Hob", ""), [16]);
    assert_eq!(to("TroopsOf(Hob)", ""), [12, 13, 14, 15, 16]);
    assert_eq!(to("Right", ""), Vec::from_iter(12..=21));
    assert_eq!(to("Side", ""), Vec::from_iter(2..=21));
    assert_eq!(to("", "Troops"), [2, 3, 4, 5]);
    assert_eq!(to("", "Nearby(2.2)"), [4]);
    assert_eq!(to("", "Right"), Vec::from_iter(12..=21));
}

#[test]
fn a_blurred_order_takes_a_unit_as_far_astray_as_its_event_says() {
    for metres in [50f32, 100.0, 200.0] {
        let army = format!(
            "units: [(role: Militia)], general: (at: (20, 30), plan: [Order(Post1, [MoveTo((150, 150), Run), KeepPlace], 5), KeepPlace]),
             groups: [(name: Post1, units: [(role: Militia)], at: ({}, 30), plan: KeepPlace)],
             messages: (delay: 3, loss: 0.2, blur: 9, silence: 200)",
            20.0 + metres
        );
        let scenario =
            parse(&stage("", &army, "formation: (charge_speed: 20), unit: (run_speed: 20),"));
        let fates = each_seed(1..=8, |seed| {
            let mut battle = Battle::new(&scenario, seed);
            let events = run_for(&mut battle, 24.0);
            let fate = |event: &Event| match &event.kind {
                EventKind::OrderLost { order, .. } if order.scripted => Some(None),
                EventKind::OrderObeyed { order, error, .. } if order.scripted => Some(Some(*error)),
                _ => None,
            };
            let missed_by = battle.unit(UnitId(1)).position.distance(Vec2::splat(150.0));
            events.iter().find_map(fate).expect("every order has a fate").inspect(|error| {
                assert!(
                    (missed_by - error).abs() < 0.5,
                    "seed {seed}: {missed_by} m, recorded as {error}"
                );
            })
        });
        assert!(fates.into_iter().flatten().any(|error| error > 1.0), "{metres} m");
    }
}

#[test]
fn a_low_priority_order_is_refused_in_mid_fight_and_a_high_one_is_obeyed() {
    let fates = |side: &str, priority| {
        let plan = format!(
            "{side}.general.plan=[Command(Charge), WaitUntil(After(25)), Order(Side, KeepPlace, {priority}), KeepPlace]"
        );
        let scenario =
            built_in("pitched", &[&plan, "time_limit=27", "command.orders.Charge.priority=3"]);
        // On any one seed the General may have fallen by then.
        let events = each_seed(1..=4, |seed| events_of(&scenario, seed)).concat();
        let is_fighting = |event: &&Event| matches!(&event.kind, EventKind::OrderRefused { order, why: Refusal::Busy, state: State::Attack, .. } if order.scripted);
        (events.iter().filter(is_fighting).count(), obeyed(&events).len())
    };
    for side in ["defenders", "aggressors"] {
        let ((refused, obeyed), urgent) = (fates(side, 3), fates(side, 4));
        assert!(refused > 0 && obeyed > 0, "{refused} {obeyed}");
        assert!(urgent.0 == 0 && urgent.1 > obeyed, "{urgent:?}");
    }
}

#[test]
fn a_generals_order_overrides_a_captains_and_a_captains_does_not_override_his() {
    let order = |at: u32, to, place| {
        format!("[Wait({at}), Order({to}, Hold({place}, East), 5), KeepPlace]")
    };
    for (generals_turn, captains_turn) in [(4, 1), (1, 4)] {
        let (general, captain) = (
            order(generals_turn, "Unit(2)", "(130, 130)"),
            order(captains_turn, "Troops", "(100, 170)"),
        );
        let mut battle = Battle::new(&two_wings(&general, &captain, ""), 1);
        let events = run_for(&mut battle, 45.0);
        let is_outranked = |it: &Event| {
            matches!(it.kind, EventKind::OrderRefused { why: Refusal::HoldsWeightierOrder, .. })
        };
        assert_eq!(events.iter().any(is_outranked), generals_turn < captains_turn);
        assert!(battle.unit(UnitId(1)).position.distance(vec2(130.0, 130.0)) < 2.0);
        assert!(battle.unit(UnitId(2)).position.distance(vec2(100.0, 170.0)) < 4.0);
    }
}

#[test]
fn every_order_that_is_sent_has_one_fate_on_record_for_each_receiver() {
    let events = events_of(&built_in("raid", &["messages.loss=0.3"]), 1);
    let mut kinds = [0; 3];
    for sent in events.iter().filter(|event| event.tick + 100 < events[events.len() - 1].tick) {
        let EventKind::OrderSent { order: note, to, receivers, .. } = &sent.kind else { continue };
        let fates = events.iter().filter_map(|event| match &event.kind {
            EventKind::OrderLost { order, .. } if order == note => Some((0, event.unit)),
            EventKind::OrderRefused { order, .. } if order == note => Some((1, event.unit)),
            EventKind::OrderObeyed { order, .. } if order == note => Some((2, event.unit)),
            _ => None,
        });
        let fates: Vec<_> = fates.collect();
        fates.iter().for_each(|(kind, _)| kinds[*kind] += 1);
        let units: std::collections::BTreeSet<_> = fates.iter().map(|(_, unit)| unit).collect();
        // The commander only believes that he knows how many he has, and a roll call reaches newcomers.
        let allowance = if &**to == "the whole side" { 5 } else { 0 };
        assert!(units.len() as u32 + allowance >= *receivers, "{sent:?}: {fates:?}");
        assert_eq!(
            fates.iter().collect::<std::collections::BTreeSet<_>>().len(),
            fates.len(),
            "{fates:?}"
        );
    }
    assert!(kinds.iter().all(|&count| count > 0), "{kinds:?}");
}

#[test]
fn no_order_gets_out_from_a_general_who_is_cut_off() {
    let cut = "interventions: [(at: 1, side: defenders, unit: 1, deed: CutMessages),
        (at: 4, side: defenders, unit: 1, deed: RestoreMessages)],";
    let scenario = two_wings(
        "Wait(2), Order(Left, KeepPlace, 5), Wait(3), Order(Right, KeepPlace, 5)",
        "None",
        cut,
    );
    let events = run_for(&mut Battle::new(&scenario, 1), 8.0);
    assert_eq!(obeyed(&events), Vec::from_iter(12..=21));
    assert_eq!(
        events
            .iter()
            .filter(|it| matches!(it.kind, EventKind::OrderLost { why: warhive::Loss::CutOff, .. }))
            .count(),
        10
    );
}

fn pad(set: impl FnOnce(&mut Pad)) -> Pad {
    let mut pad = Pad::default();
    set(&mut pad);
    pad
}

#[test]
fn a_driven_unit_is_bound_by_its_body_obeys_no_orders_and_can_be_handed_back() {
    let mut battle = Battle::new(&built_in("pitched", &["command.doctrine=Paper"]), 1);
    let (id, start) = (UnitId(3), battle.unit(UnitId(3)).position);
    battle.input(Input::Drive(id, pad(|pad| pad.stick = vec2(-50.0, 0.0)))).unwrap();
    let events = run_for(&mut battle, 6.0);
    let metres = start.x - battle.unit(id).position.x;
    assert!((22.0..24.0).contains(&metres) && battle.unit(id).stamina < 1.0, "{metres}");
    assert!(
        events
            .iter()
            .any(|it| matches!(it.kind, EventKind::OrderRefused { why: Refusal::Driven, .. }))
    );

    battle.input(Input::Release(id)).unwrap();
    run_for(&mut battle, 0.5);
    assert!(!battle.unit(id).is_driven && battle.unit(id).order == Some("Advance"));
}

#[test]
fn a_driven_unit_strikes_only_when_the_button_is_held() {
    let hardest_blow = |pad| {
        let mut battle = Battle::new(&crate::support::pitched(1, 1), 1);
        battle.input(Input::Drive(UnitId(0), pad)).unwrap();
        let events = run_for(&mut battle, 60.0);
        let own = events.iter().filter(|event| event.side == Some(Side::Defenders));
        own.filter_map(|it| {
            if let EventKind::Blow { damage, .. } = it.kind { Some(damage) } else { None }
        })
        .reduce(f32::max)
    };
    assert_eq!(hardest_blow(Pad::default()), None);
    assert_eq!(hardest_blow(pad(|pad| pad.strike = true)), Some(6.0));
    assert_eq!(hardest_blow(pad(|pad| pad.strike_hard = true)), Some(21.0));
}

fn order(battle: &Battle, officer: u32, label: &str, to: Address, place: Option<Vec2>) -> Input {
    let order = battle.scenario().orders(Side::Defenders).position(|it| it == label).expect(label);
    Input::Order { officer: UnitId(officer), order, to, priority: 5.0, place }
}

#[test]
fn a_person_gives_the_generals_orders_and_they_take_time_to_arrive() {
    let mut battle = Battle::new(
        &built_in(
            "pitched",
            &["map.line_gap=150", "defenders.messages.delay=10", "command.doctrine=Paper"],
        ),
        1,
    );
    battle.input(Input::Drive(UnitId(0), Pad::default())).unwrap();
    run_for(&mut battle, 10.0);
    let holding =
        |battle: &Battle, label| defenders(battle).filter(|unit| unit.order == Some(label)).count();
    assert_eq!(holding(&battle, "Muster"), 49);

    for label in ["Advance", "Assault(Ordered)", "Retreat"] {
        battle.input(order(&battle, 0, label, Address::Side, Some(vec2(100.0, 40.0)))).unwrap();
        run_for(&mut battle, 0.5);
        assert_eq!(holding(&battle, label), 0, "{label}");
        run_for(&mut battle, 5.0);
        assert!(holding(&battle, label) >= 45, "{label}");
    }
    assert!(battle.side(Side::Defenders).retreating);
    assert!(battle.input(order(&battle, 1, "Retreat", Address::Side, None)).is_err());
    assert!(battle.input(Input::Release(UnitId(9_999))).is_err());
}

#[test]
fn a_battle_with_a_person_in_it_is_as_repeatable_as_any() {
    let mut battle = Battle::new(&built_in("ambush", &[]), 1);
    run_for(&mut battle, 20.0);
    battle.input(Input::Drive(UnitId(0), pad(|pad| pad.stick = Vec2::Y))).unwrap();
    battle.input(order(&battle, 0, "Horn", Address::Group(1), None)).unwrap();
    let mut copy = Battle::from(&battle.snapshot());
    assert_eq!(run_for(&mut battle, 30.0), run_for(&mut copy, 30.0));
    assert_eq!(battle.state_hash(), copy.state_hash());
}
