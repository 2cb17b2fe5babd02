//! The men who are taken out of the line to stay with a General who plans.

use bevy_math::Vec2;

use super::Deployer;
use crate::ranks::Rank;

/// A General's guard is at most this many.
const MOST_GUARDS: usize = 30;

/// It is at most this share of the body that it is drawn from.
const GREATEST_GUARD_SHARE: f32 = 0.25;

/// Where one of a General's guard stands, from him.
pub fn guards_place(place: usize) -> Vec2 {
    Vec2::from_angle(2.4 * place as f32) * (4.0 + 1.2 * place as f32).sqrt()
}

impl Deployer<'_> {
    pub(super) fn leave_out_guard(&mut self, members: &mut Vec<usize>) {
        let command = &self.army.command;
        if self.order.units[members[0]].group != self.guard_from
            || command.general_leads
            || !self.is_pitched
        {
            return;
        }
        let wanted = (command.guard * self.army.size() as f32).round();
        let count =
            (wanted.min(GREATEST_GUARD_SHARE * members.len() as f32) as usize).min(MOST_GUARDS);
        let suits =
            |it: &usize| self.order.units[*it].rank == Rank::Private && self.kind(*it).fights;
        let privates: Vec<_> = members.iter().copied().filter(suits).collect();
        // From all along the line, so that no captain loses his whole squad.
        let every = (privates.len() / count.max(1)).max(1);
        let guard: Vec<_> = privates.into_iter().step_by(every).take(count).collect();
        members.retain(|it| !guard.contains(it));
        self.order.guard = guard.iter().map(|&it| self.order.id(it)).collect();
    }

    pub(super) fn post_guard(&mut self) {
        for (place, id) in self.order.guard.clone().into_iter().enumerate() {
            let index = (id.0 - self.order.first_id) as usize;
            let stand =
                self.order.units[0].stand.map(|(at, facing)| (at + guards_place(place), facing));
            (self.order.units[index].stand, self.order.units[index].captain) = (stand, None);
            self.step_aside(index);
        }
    }
}
