//! Wings as written: commands between the General and his bodies.

use super::{groups::Group, names_and_titles::Name};
use crate::format::{Diagnostics, Node, is_same_name, settings};

const MOST_WINGS: usize = 100;

/// No army has more groups and wings than this.
const MOST_LED: usize = 400;

settings! {
    pub struct WingSettings {
        name: Name,
        over: Vec<Name>,
        captain: Option<Name>,
    }
}

/// The place of the wing that is over a name.
pub fn wing_over(wings: &[WingSettings], name: &str) -> Option<usize> {
    wings.iter().position(|wing| wing.over.iter().any(|it| is_same_name(&it.text, name)))
}

pub(super) fn check_wings(
    wings: &[WingSettings],
    groups: &[Group],
    written: &Node,
    diagnostics: &mut Diagnostics,
) {
    if wings.len() > MOST_WINGS {
        let message = format!("an army may have at most {MOST_WINGS} wings");
        return diagnostics.0.push(written.error(message));
    }
    let mut led: Vec<&Name> = Vec::new();
    for ((index, wing), node) in wings.iter().enumerate().zip(written.items()) {
        let earlier = wings[..index].iter().map(|it| &it.name);
        let mut others = groups.iter().map(|it| &it.name).chain(earlier);
        let is_new = !others.any(|it| is_same_name(&it.text, &wing.name.text));
        diagnostics.require(is_new, &wing.name.written, "a group or another wing has this name");
        let message = "a wing must be over at least one group or wing";
        diagnostics.require(!wing.over.is_empty(), node.nearest(&["over"]), message);
        for name in &wing.over {
            let is_free = !led.iter().any(|it| is_same_name(&it.text, &name.text));
            let message = format!("`{}` is under a wing already, and can obey only one", name.text);
            diagnostics.require(is_free, &name.written, &message);
            if led.len() > MOST_LED {
                return diagnostics.0.push(node.error("this is more than an army can have"));
            }
            led.push(name);
        }
    }
    let above = |&it: &usize| wing_over(wings, &wings[it].name.text);
    for index in 0..wings.len() {
        let way_up: Vec<_> =
            std::iter::successors(above(&index), above).take(wings.len()).collect();
        if let Some(last) = way_up.iter().position(|&it| it == index) {
            let circle = [index].into_iter().chain(way_up[..=last].iter().copied());
            let names: Vec<_> = circle.map(|it| format!("`{}`", wings[it].name.text)).collect();
            let message = format!("this is a circle of command: {}", names.join(" is under "));
            return diagnostics.0.push(wings[index].name.written.error(message));
        }
    }
}
