//! What a unit expects of one action in a melee, worked out from the rules in `combat::pairing`.
//! It cannot know its enemy's stats, so it supposes them to be its own.

use warhive_scenario::{MdpAction, Settings, State, Strike, UnitKind};

/// How long the model takes any action but a strike to last, in seconds.
const ACTION_SECONDS: f32 = 1.0;

/// Whether the enemy will be able to parry the unit's next blow.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub enum EnemyGuard {
    Up,
    /// He has just parried, and will not be ready again in time.
    Recovering,
    /// He is facing elsewhere, or running.
    Away,
}

impl EnemyGuard {
    pub const ALL: [Self; 3] = [Self::Up, Self::Recovering, Self::Away];
}

/// The chance in each second that an enemy who is facing away turns round.
const TURNS: f32 = 0.3;

pub fn seconds_of(action: &MdpAction) -> f32 {
    action.strike.as_ref().map_or(ACTION_SECONDS, |strike| strike.recovery)
}

pub struct ExpectedExchange {
    /// In health points.
    pub dealt: f32,
    pub taken: f32,
    /// The stamina that its own parries cost.
    pub parrying: f32,
    /// The odds of each of [`EnemyGuard::ALL`] afterwards.
    pub guards: [f32; 3],
}

impl ExpectedExchange {
    /// Out of contact nothing is dealt or taken.
    pub const NONE: Self = Self { dealt: 0.0, taken: 0.0, parrying: 0.0, guards: [1.0, 0.0, 0.0] };

    /// `is_spent` is the chance that the unit is left with too little stamina to parry.
    pub fn expected(
        settings: &Settings,
        kind: &UnitKind,
        action: &MdpAction,
        guard: EnemyGuard,
        is_spent: f32,
    ) -> Self {
        let (bodies, seconds) = (&settings.bodies, seconds_of(action));
        let wound = |strike: &Strike| strike.damage * kind.strength * (1.0 - kind.armour);

        let his_parry = if guard == EnemyGuard::Up { kind.parry } else { 0.0 };
        let strike = action.strike.as_ref();
        let dealt = strike.map_or(0.0, |it| it.chance * (1.0 - his_parry) * wound(it));
        let is_quick = |it: &&Strike| it.recovery < kind.parry_recovery;
        let opens = strike.filter(is_quick).map_or(0.0, |it| it.chance * his_parry);
        let stays_away =
            if guard == EnemyGuard::Away { (1.0 - TURNS * seconds).max(0.0) } else { 0.0 };

        // He may make any of the strikes, unless he is facing elsewhere.
        let strikes =
            settings.mdp.actions.values().filter(|it| it.enabled && guard != EnemyGuard::Away);
        let strikes = strikes.filter_map(|it| it.strike.as_ref());
        let share = seconds / strikes.clone().count().max(1) as f32;
        let own_parry = (1.0 - is_spent)
            * match action.state {
                State::Defend | State::Alert if kind.fights => bodies.braced_parry.max(kind.parry),
                State::Defend | State::Alert | State::Attack => kind.parry,
                _ => 0.0,
            };
        let (mut taken, mut parries) = (0.0, 0.0);
        for strike in strikes {
            // After a parry, the next of a run of quick blows cannot be met.
            let stopped = match is_quick(&strike) {
                true => own_parry / (1.0 + own_parry * strike.chance),
                false => own_parry,
            };
            let on_target = share * strike.chance / strike.recovery;
            taken += on_target * (1.0 - stopped) * wound(strike);
            parries += on_target * stopped;
        }
        let guards = [1.0 - opens - stays_away, opens, stays_away];
        Self { dealt, taken, parrying: parries * bodies.parry_cost, guards }
    }
}
