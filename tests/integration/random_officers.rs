//! Whatever their officers order, troops stay on the field.

use std::time::Duration;

use rand::{SeedableRng, seq::IteratorRandom};
use rand_chacha::ChaCha8Rng;
use warhive::{Scenario, Side};
use warhive_learn::{Actions, Arena, Battles, Control, Game, Setup};

use crate::support::{built_in, miniature};

/// Of five seconds each.
const STEPS: u32 = 60;

fn game(scenario: Scenario, control: Control) -> Game {
    let (battles, sides) = (Battles::One(scenario), Side::BOTH.into());
    Game::new(Setup { battles, control, sides, seconds: None, shaping: 0.0 }).unwrap()
}

fn play_at_random(scenario: Scenario, seed: u64) {
    let control = Control::Officers { levels: u8::MAX };
    let game = game(scenario, control);
    let (mut arena, mut rng) = (Arena::new(game, 1, 1), ChaCha8Rng::seed_from_u64(seed));
    arena.begin(&[Some(seed)], None).unwrap();
    for _ in 0..STEPS {
        while !arena.advance(Duration::from_secs(1)) {}
        let episode = arena.episodes().unwrap()[0];
        assert!(episode.battle.units().all(|it| it.position.is_finite()), "seed {seed}");
        let masks = episode.masks.chunks(arena.game.action_names.len());
        let open = |mask: &[i8]| (0..mask.len()).filter(|&it| mask[it] == 1).choose(&mut rng);
        let choices: Vec<_> = masks.map(open).map(|it| it.unwrap_or(0) as i64).collect();
        arena.begin(&[None], Some(Actions::Choices(&choices))).unwrap();
    }
}

#[test]
fn the_true_state_of_a_coarse_battle_has_a_place_for_each_unit() {
    let (scenario, control) =
        (built_in("generals", &["resolution=64"]), Control::Units { is_continuous: false });
    let game = game(scenario, control);
    let mut arena = Arena::new(game, 1, 1);
    arena.begin(&[Some(1)], None).unwrap();
    while !arena.advance(Duration::from_secs(1)) {}
    let units = arena.episodes().unwrap()[0].battle.units().len();
    assert_eq!(arena.state().unwrap().len(), 11 + 8 * units);
}

#[test]
fn officers_who_choose_at_random_break_nothing() {
    for scenario in
        [built_in("pitched", &["morale.enabled=true"]), built_in("generals", &[]), miniature(&[])]
    {
        (1..=6).for_each(|seed| play_at_random(scenario.clone(), seed));
    }
}
