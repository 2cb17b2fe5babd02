//! The narrator's sentences, against the events that they cite.

use std::collections::BTreeSet;

use warhive::{Battle, Event, EventKind, ScenarioSource, Side};
use warhive_lab::league::{Armies as Drawn, Entrant, Game};
use warhive_story::{Armies, Chapter, History, Sentence, Story};

use crate::support::assert_mentions;

struct Told {
    battle: Battle,
    /// All that the battle reported, and what an onlooker added to the log.
    events: Vec<Event>,
    chapters: Vec<Chapter>,
}

fn told(mut battle: Battle, most: usize) -> Told {
    let (mut history, mut events) = (History::new(&battle), Vec::new());
    while battle.outcome().is_none() {
        let aims = history.step(&mut battle).into_iter().map(|it| it.event);
        events.extend(aims.filter(|it| matches!(it.kind, EventKind::Aim { .. })));
        events.extend(
            battle.events().iter().filter(|it| !matches!(it.kind, EventKind::Shot { .. })).cloned(),
        );
    }
    let chapters = Story::of(&battle, &Armies::of(battle.scenario()), history.log()).chapters(most);
    Told { battle, events, chapters }
}

fn built_in(name: &str, overrides: &[&str], seed: u64) -> Battle {
    Battle::new(
        &ScenarioSource::built_in(name).with(overrides.iter().copied()).load().unwrap(),
        seed,
    )
}

impl Told {
    fn text(&self) -> String {
        self.chapters.iter().map(|it| format!("{}: {}\n", it.title, it.text())).collect()
    }

    fn group_of(&self, side: Side, place: Option<u8>) -> Option<String> {
        self.battle.scenario().groups(side).nth(place?.into()).map(String::from)
    }

    /// The groups that an event is about, with its own first.
    fn groups_in(&self, event: &Event) -> Vec<(Side, Option<String>)> {
        let (Some(side), of_unit) = (event.side, |id| self.battle.unit(id).group.map(String::from))
        else {
            return Vec::new();
        };
        let own = event.group.as_deref().map(String::from).or(event.unit.and_then(of_unit));
        match &event.kind {
            EventKind::Aim { body, foe, .. } => {
                let foe = foe.map(|it| (side.enemy(), self.group_of(side.enemy(), it)));
                [(side, self.group_of(side, *body))].into_iter().chain(foe).collect()
            }
            EventKind::Outflanked { by, .. } => {
                vec![(side, own), (side.enemy(), Some(by.to_string()))]
            }
            EventKind::CourierArrived { to, .. } | EventKind::CourierLost { to, .. } => {
                vec![(side, of_unit(*to))]
            }
            _ => vec![(side, own)],
        }
    }

    /// The numbers in a sentence that are in no name and no quotation, each with the word after it.
    fn figures(&self, text: &str) -> Vec<(f64, String)> {
        let mut text: String = text.split(['“', '”']).step_by(2).collect();
        let groups =
            Side::BOTH.iter().flat_map(|&it| self.battle.scenario().groups(it)).map(String::from);
        let mut names: Vec<_> = groups.chain(self.battle.units().map(|it| it.name())).collect();
        names.sort_by_key(|it| std::cmp::Reverse(it.len()));
        for name in names.iter().filter(|it| it.contains(|it: char| it.is_ascii_digit())) {
            text = text.replace(name, "_");
        }
        let text = text.replace(',', "").replace('%', " percent");
        let words: Vec<_> = text.split([' ', '.', ':']).chain([""]).collect();
        words
            .windows(2)
            .filter_map(|it| Some((it[0].parse::<u64>().ok()? as f64, it[1].into())))
            .collect()
    }

    /// Whether the sentence's own events bear a figure out.
    fn bears_out(&self, sentence: &Sentence, figure: f64, unit: &str) -> bool {
        let (events, scenario) = (&sentence.events, self.battle.scenario());
        let (rate, men) = (f64::from(self.battle.tick_rate()), f64::from(scenario.men_per_unit()));
        let mut spans = events.iter().flat_map(|it| match it.kind {
            EventKind::CourierArrived { delay, .. } => Some(f64::from(delay)),
            _ => Some(f64::from(events[0].tick.checked_sub(it.tick)?) / rate),
        });
        let alike = events.iter().take_while(|it| {
            std::mem::discriminant(&it.kind) == std::mem::discriminant(&events[0].kind)
        });
        let is_about = |count: u32| (figure - men * f64::from(count)).abs() <= 0.05 * figure;
        match (unit, events.first().map(|it| &it.kind)) {
            (_, None) => Side::BOTH
                .iter()
                .any(|&it| figure == men * f64::from(self.battle.side(it).tally.deployed)),
            ("second" | "seconds", _) => spans.any(|it| it.floor() == figure),
            ("minute" | "minutes", _) => {
                spans.any(|it| [(it / 60.0).floor(), (it / 60.0 % 60.0).floor()].contains(&figure))
            }
            ("hours", _) => spans.any(|it| (it / 3_600.0).floor() == figure),
            ("new", _) => figure == alike.count() as f64,
            ("more", Some(EventKind::Retreat { .. })) => figure + 1.0 == alike.count() as f64,
            ("more", _) => Side::BOTH.iter().any(|&side| {
                let groups =
                    events.iter().flat_map(|it| self.groups_in(it)).filter(|it| it.0 == side);
                figure + 2.0 <= BTreeSet::from_iter(groups).len() as f64
            }),
            ("percent", Some(EventKind::Decision { chance, .. })) => {
                (figure - 100.0 * f64::from(*chance)).abs() <= 0.501
            }
            (_, Some(EventKind::Decision { enemies, .. })) => is_about(*enemies),
            (_, Some(EventKind::Collapse { troops, .. })) => is_about(*troops),
            (_, Some(EventKind::Retreat { beliefs: it, .. })) => {
                let counts = [it.troops, it.enemy_troops, it.subordinates, it.subordinates_injured];
                counts.iter().any(|&it| figure == men * f64::from(it))
            }
            _ => {
                let is_its_subject = |it: &&Event| {
                    it.side == sentence.side
                        && !matches!(it.kind, EventKind::Aim { aim, .. } if aim != warhive_sim::BodyAim::Routs)
                };
                let groups: BTreeSet<_> = alike
                    .filter(is_its_subject)
                    .filter(|it| it.tick >= events[0].tick)
                    .map(|it| self.groups_in(it).remove(0))
                    .collect();
                let result = warhive::RunResult::of(&self.battle, Default::default());
                let tallies = result
                    .groups
                    .iter()
                    .filter(|it| groups.contains(&(it.side, Some(it.name.clone()))));
                let side = sentence.side.expect("someone did it");
                let grouped: u32 =
                    result.groups.iter().filter(|it| it.side == side).map(|it| it.deployed).sum();
                let rest = u32::from(groups.contains(&(side, None)))
                    * (result.tally(side).deployed - grouped);
                let deployed = men * f64::from(rest + tallies.map(|it| it.deployed).sum::<u32>());
                // A General and his guard of six are in one count, and not in the other.
                (figure - deployed).abs() <= 7.0 * men
            }
        }
    }

    /// Against all of the battle's events, and not only those that it cites.
    fn check_causes(&self, sentence: &Sentence, place: &str) {
        let first = sentence.events.first();
        if let Some((figure, unit)) =
            self.figures(&sentence.text).pop().filter(|_| sentence.text.contains(" of retreat, "))
        {
            let own = self.events.iter().filter(|it| it.side == sentence.side);
            let since_a_rally = own.rev().take_while(|it| it.kind != EventKind::Rally);
            let began = since_a_rally.filter(|it| it.kind.takes_the_side()).last().unwrap().tick;
            let seconds = f64::from((first.unwrap().tick - began) / self.battle.tick_rate());
            let (told, slack) =
                if unit.starts_with("second") { (figure, 2.0) } else { (60.0 * figure, 62.0) };
            assert!(seconds >= 7_200.0 || (seconds - told).abs() <= slack, "{seconds} s: {place}");
        }
        let named = |side| {
            sentence
                .bodies
                .iter()
                .filter(move |it| it.0 == side)
                .filter_map(|it| self.group_of(it.0, it.1))
        };
        let is_rout = matches!(first.map(|it| &it.kind), Some(EventKind::Rout { .. }));
        if let Some(first) =
            first.filter(|_| is_rout && sentence.text.contains("having been struck"))
        {
            let side = first.side.unwrap();
            for event in
                self.events.iter().filter(|it| it.tick <= first.tick && it.side == Some(side))
            {
                if let EventKind::Outflanked { by, .. } = &event.kind
                    && named(side).any(|it| event.group.as_deref() == Some(&it))
                {
                    assert!(named(side.enemy()).any(|it| it == **by), "{by} is left out: {place}");
                }
            }
        }
    }

    /// Returns how many figures it checked.
    fn check(&self, name: &str) -> usize {
        let (mut last, mut checked, text) = (0, 0, format!("{name}\n{}", self.text()));
        assert!(
            self.chapters.is_sorted_by_key(|it| it.tick) && self.chapters[0].tick == 0,
            "{text}"
        );
        for sentence in self.chapters.iter().flat_map(|it| &it.sentences) {
            let place = format!("“{}” in {text}", sentence.text);
            assert!(sentence.events.iter().all(|it| self.events.contains(it)), "{place}");
            let tick = sentence.events.first().map_or(last, |it| it.tick);
            assert!(tick >= std::mem::replace(&mut last, tick), "out of order: {place}");
            self.check_causes(sentence, &place);
            let cited: Vec<_> = sentence.events.iter().flat_map(|it| self.groups_in(it)).collect();
            for &(side, group) in &sentence.bodies {
                assert!(
                    cited.contains(&(side, self.group_of(side, group))),
                    "{group:?} is in no event: {place}"
                );
            }
            for (figure, unit) in self.figures(&sentence.text) {
                assert!(self.bears_out(sentence, figure, &unit), "{figure} {unit}: {place}");
                checked += 1;
            }
        }
        if let Some(winner) = self.battle.outcome().and_then(|it| it.winner) {
            let verdict =
                format!("The day went to the {}.\n", self.battle.scenario().side_name(winner));
            assert!(text.ends_with(&verdict), "{text}");
        }
        checked
    }
}

#[test]
fn in_140_drawn_battles_of_bouts_each_figure_body_and_sentence_follows_the_events() {
    // Generals with one manoeuvre are quick to decide, and between them do most things.
    let entrants = [
        "FlankAttack",
        "FrontalAttack",
        "FeignedFlight",
        "Stand",
        "DoubleEnvelopment",
        "Paper",
        "Harass",
    ];
    let entrants = entrants.map(|it| Entrant::built_in(it).unwrap());
    let checked = (0..140).map(|index| {
        let entrants = [index % 7, index / 7 % 5].map(|it| &entrants[it]);
        let game = Game { entrants, number: 2 * index as u64, armies: Drawn::Unlike };
        told(game.battle(), 3 + index % 7).check(&format!("battle {index}"))
    });
    assert!(checked.sum::<usize>() > 1_000);
}

#[test]
fn in_60_drawn_battles_of_blows_they_do_too() {
    let checked = (0..60).map(|seed| {
        let settings = [
            format!("men_per_unit={}", 1 + 9 * (seed % 3)),
            format!("morale.enabled={}", seed % 2 == 0),
            format!("aggressors.units.0.count={}", 8 + seed % 23),
        ];
        let name = ["pitched", "last-stand", "pitched", "pitched", "raid"][seed as usize % 5];
        told(built_in(name, &settings.each_ref().map(String::as_str), seed), 6)
            .check(&format!("{name}, seed {seed}"))
    });
    assert!(checked.sum::<usize>() > 200);
}

#[test]
fn the_raids_story_is_of_foraging_the_alarm_the_retreat_and_the_surrender() {
    let text = told(built_in("raid", &[], 3), 5).text();
    let places = ["foraged", "raised the alarm", "out of the fight, because", "surrendered"]
        .map(|it| text.find(it));
    assert!(places[0].is_some() && places.is_sorted(), "{text}");
}

#[test]
fn cannaes_story_follows_its_events_and_nurses_beat_nobody() {
    told(built_in("cannae", &[], 1), 9).check("cannae");
    let hospital = ScenarioSource::built_in("field-hospital").load().unwrap();
    let text = told(Battle::new(&hospital, hospital.seed()), 9).text();
    assert!(text.contains("broke and ran") && !text.contains("by the defenders' Nurses"), "{text}");
}

#[test]
fn a_story_says_when_history_went_the_other_way() {
    let says_so = |winner: &str| {
        let history = format!("history=(year: 1000, winner: {winner})");
        told(built_in("last-stand", &[&history], 1), 2).text().contains(", though in history the ")
    };
    assert_eq!(["Defenders", "Aggressors"].map(says_so), [true, false]);
}

#[test]
fn a_battle_in_which_nothing_happens_has_an_honest_short_story() {
    let told = told(built_in("raid", &["time_limit=3"], 3), 9);
    assert_eq!(told.chapters.len(), 2);
    assert_mentions(
        &told.text(),
        &["The armies never came to blows. No winner: time has run out."],
    );
}

#[test]
fn horse_who_only_draw_off_to_charge_again_are_not_said_to_feign_flight() {
    let mut battle = built_in("gaugamela", &[], 1);
    let mut history = History::new(&battle);
    while battle.seconds() < 900.0 {
        history.step(&mut battle);
    }
    let says = |words: &str| history.log().iter().any(|it| it.line.text.contains(words));
    assert!(says("horse: drawing back") && !says("as if beaten"));
}
