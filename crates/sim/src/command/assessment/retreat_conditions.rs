//! C1 to C5: the paper's five conditions for retreat, as one function of what an officer believes.

use warhive_scenario::RetreatSettings;

use crate::core::{Beliefs, RetreatCondition};

/// The first condition that holds and is turned on.
pub fn retreat_condition(beliefs: &Beliefs, rules: &RetreatSettings) -> Option<RetreatCondition> {
    // Shares are compared in millionths, so that 9 against 20 is exactly 45%, and not under.
    let scaled =
        |count: u32, share: f32| u64::from(count) * (f64::from(share) * 1e6).round() as u64;
    let is_outnumbered =
        scaled(beliefs.troops, 1.0) < scaled(beliefs.enemy_troops, rules.outnumbered_share);
    let is_bloodied = match rules.c2_as_printed {
        true => {
            scaled(beliefs.troops_injured, 1.0) < scaled(beliefs.enemy_injured, rules.injured_share)
        }
        false => {
            scaled(beliefs.subordinates_injured, 1.0)
                > scaled(beliefs.subordinates, rules.injured_share)
        }
    };
    let conditions = [
        (RetreatCondition::C1, rules.c1 && is_outnumbered),
        (RetreatCondition::C2, rules.c2 && is_bloodied && beliefs.enemy_troops > 0),
        (RetreatCondition::C3, rules.c3 && beliefs.general_dead),
        (RetreatCondition::C4, rules.c4 && beliefs.captains == Some(0)),
        (RetreatCondition::C5, rules.c5 && beliefs.harvesters == Some(0)),
    ];
    conditions.into_iter().find_map(|(condition, holds)| holds.then_some(condition))
}

#[cfg(test)]
mod tests {
    use super::{RetreatCondition::*, *};
    use warhive_scenario::Scenario;

    fn cause(settings: &str, beliefs: Beliefs) -> Option<RetreatCondition> {
        retreat_condition(
            &beliefs,
            &Scenario::parse("test", &format!("(retreat: ({settings}))"), &[])
                .unwrap()
                .settings
                .defenders
                .retreat,
        )
    }

    fn fight(troops: u32, enemy_troops: u32) -> Beliefs {
        Beliefs { troops, enemy_troops, ..Beliefs::default() }
    }

    #[test]
    fn c1_needs_strictly_fewer_than_the_share() {
        assert_eq!(cause("", fight(4, 11)), Some(C1));
        assert_eq!(cause("", fight(8, 20)), Some(C1));
        assert_eq!(cause("", fight(9, 20)), None);
        assert_eq!(cause("outnumbered_share: 0.5", fight(9, 20)), Some(C1));
        assert_eq!(cause("", fight(0, 0)), None);
    }

    #[test]
    fn c2_needs_more_than_half_injured_and_an_enemy() {
        let injured = |count, enemies| Beliefs {
            subordinates: 4,
            subordinates_injured: count,
            ..fight(5, enemies)
        };
        assert_eq!(cause("", injured(3, 5)), Some(C2));
        assert_eq!(cause("", injured(2, 5)), None);
        assert_eq!(cause("", injured(4, 0)), None);
    }

    #[test]
    fn c2_as_printed_sends_the_winning_side_home() {
        let winning = Beliefs { troops_injured: 1, enemy_injured: 4, ..fight(5, 5) };
        assert_eq!(cause("c2_as_printed: true", winning), Some(C2));
        assert_eq!(cause("", winning), None);
    }

    #[test]
    fn every_condition_can_be_turned_off() {
        let all = Beliefs {
            subordinates: 1,
            subordinates_injured: 1,
            general_dead: true,
            captains: Some(0),
            harvesters: Some(0),
            ..fight(2, 9)
        };
        let mut off = String::new();
        for (condition, name) in [(C1, "c1"), (C2, "c2"), (C3, "c3"), (C4, "c4"), (C5, "c5")] {
            assert_eq!(cause(&off, all), Some(condition));
            off += &format!("{name}: false,");
        }
        assert_eq!(cause(&off, all), None);
    }
}
