//! Which groups an officer who plans may move, and which of them take orders through his staff.

use warhive_scenario::Side;

use crate::{
    core::{Identity, Rules},
    knowledge::Officer,
};

/// Whether a group is the General's to move: one with a plan of its own is not.
pub fn may_move_group(rules: &Rules, side: Side, group: Option<u8>) -> bool {
    group.is_some_and(|it| {
        rules.army(side).groups.get(usize::from(it)).is_none_or(|it| it.plan.is_none())
    })
}

/// Whether an order for a group is a task, which goes by voice, horn or courier.
pub fn is_ordered_through_staff(
    rules: &Rules,
    unit: &Identity,
    officer: &Officer,
    group: u8,
) -> bool {
    rules.doctrine(unit.side).is_some()
        && may_move_group(rules, unit.side, Some(group))
        && (officer.situation.is_some() || unit.group != Some(group))
}
