//! The battles of the benchmark's tasks. The Python package's tests play them.

use std::collections::BTreeSet;

use warhive::Side;
use warhive_learn::{Dials, TASKS, TaskBattles};

/// A change to any of these is another version of that task.
const PINNED: [&str; 8] = [
    "37857d67", "b882b4be", "18f008de", "75dac0e7", "49f88cee", "228cacef", "500177ec", "3aea35d1",
];

fn battles(task: &str, split: &str) -> TaskBattles {
    TaskBattles::new(task, split, &Side::BOTH, [Dials::default(); 2], &[]).unwrap()
}

#[test]
fn every_task_keeps_its_battles_and_tests_on_none_that_it_trains_on() {
    let found = TASKS.each_ref().map(|task| {
        let texts = ["train", "test"].map(|split| {
            let battles = battles(task.name, split);
            Vec::from_iter((0..18).map(|seed| battles.source(seed).load().unwrap()))
        });
        assert!(
            texts
                .iter()
                .flatten()
                .all(|it| Side::BOTH.iter().all(|&side| it.groups(side).len() <= 16))
        );
        assert_eq!(
            BTreeSet::from_iter(texts.iter().flatten().map(|it| it.hash())).len(),
            36,
            "{}",
            task.name
        );
        let text: String = texts.iter().flatten().map(|it| it.to_ron()).collect();
        format!(
            "{:08x}",
            text.bytes().fold(0u32, |sum, it| sum.wrapping_mul(31).wrapping_add(it.into()))
        )
    });
    assert_eq!(found, PINNED);
}

#[test]
fn the_atlas_is_divided_between_training_and_testing() {
    let [train, test] = ["train", "test"].map(|split| {
        let battles = battles("atlas-v1", split);
        BTreeSet::from_iter((0..9).map(|seed| battles.source(seed).location().to_owned()))
    });
    assert_eq!(train.union(&test).count(), 18);
}
