//! The paper's five conditions for retreat, as one function of what an officer believes.

use serde::Serialize;

use crate::scenario::Retreat;

/// Why an officer retreats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum RetreatCondition {
    /// The troops are outnumbered.
    C1,
    /// Too many of the troops are injured.
    C2,
    /// The General is dead.
    C3,
    /// All the captains are dead.
    C4,
    /// All the harvesters are dead.
    C5,
}

impl RetreatCondition {
    pub(crate) const ALL: [Self; 5] = [Self::C1, Self::C2, Self::C3, Self::C4, Self::C5];
}

/// The counts that an officer goes by. They may be stale, or wrong.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Beliefs {
    /// Our fighters in the officer's conflict, the officer included. A captain's conflict is the
    /// fight around him, and the General's is the whole field.
    pub troops: u32,
    /// The enemy's fighters in the same conflict.
    pub enemy_troops: u32,
    /// How many of `troops` are injured.
    pub troops_injured: u32,
    /// How many of `enemy_troops` are injured.
    pub enemy_injured: u32,
    /// The living fighters that answer to this officer.
    pub subordinates: u32,
    /// How many of `subordinates` are injured.
    pub subordinates_injured: u32,
    /// Whether a captain believes the General dead.
    pub general_dead: bool,
    /// Living captains. Only the General of a side that has had some counts them.
    pub captains: Option<u32>,
    /// Living harvesters. Only the General of a side that has had some counts them.
    pub harvesters: Option<u32>,
}

impl Beliefs {
    /// The first condition that holds and is turned on.
    pub(crate) fn cause(&self, rules: &Retreat) -> Option<RetreatCondition> {
        // Shares are compared in millionths, so that 9 against 20 is exactly 45%, and not under.
        let scaled =
            |count: u32, share: f32| u64::from(count) * (f64::from(share) * 1e6).round() as u64;
        let is_outnumbered =
            scaled(self.troops, 1.0) < scaled(self.enemy_troops, rules.outnumbered_share);
        let is_bloodied = match rules.c2_as_printed {
            true => {
                scaled(self.troops_injured, 1.0) < scaled(self.enemy_injured, rules.injured_share)
            }
            false => {
                scaled(self.subordinates_injured, 1.0)
                    > scaled(self.subordinates, rules.injured_share)
            }
        };
        let conditions = [
            (RetreatCondition::C1, rules.c1 && is_outnumbered),
            (RetreatCondition::C2, rules.c2 && is_bloodied && self.enemy_troops > 0),
            (RetreatCondition::C3, rules.c3 && self.general_dead),
            (RetreatCondition::C4, rules.c4 && self.captains == Some(0)),
            (RetreatCondition::C5, rules.c5 && self.harvesters == Some(0)),
        ];
        conditions.into_iter().find_map(|(condition, holds)| holds.then_some(condition))
    }
}

#[cfg(test)]
mod tests {
    use super::{RetreatCondition::*, *};
    use crate::sim::testing::scenario;

    fn cause(settings: &str, beliefs: Beliefs) -> Option<RetreatCondition> {
        beliefs.cause(&scenario(&format!("(retreat: ({settings}))")).settings.defenders.retreat)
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
