//! The chain of command as it is written: which wing each group and each wing is under.

use warhive_scenario::{Side, is_same_name};

use super::{
    edited_scenario::EditedScenario,
    ron_text::{keys, quoted},
};

pub struct WingEntry {
    pub name: String,
    pub over: Vec<String>,
}

impl EditedScenario {
    pub fn wings(&self, side: Side) -> Vec<WingEntry> {
        let wings = keys!([side.key(), "wings"]);
        let word = |path: &[String]| self.word(path).unwrap_or_default().to_owned();
        let wing = |index: usize| {
            let over = keys!(wings; [index, "over"]);
            let over = (0..self.count(&over)).map(|it| word(&keys!(over; [it]))).collect();
            WingEntry { name: word(&keys!(wings; [index, "name"])), over }
        };
        (0..self.count(&wings)).map(wing).collect()
    }

    /// The number of the wing that a name is under, and its place in that wing's list.
    pub fn wing_over(&self, side: Side, name: &str) -> Option<(usize, usize)> {
        let place = |wing: &WingEntry| wing.over.iter().position(|it| is_same_name(it, name));
        self.wings(side).iter().enumerate().find_map(|(index, wing)| Some((index, place(wing)?)))
    }

    /// Puts a group or a wing straight under the General. A wing that is left with nobody goes.
    pub fn detach(&mut self, side: Side, name: &str) {
        let Some((wing, place)) = self.wing_over(side, name) else { return };
        let WingEntry { name, over } = self.wings(side).swap_remove(wing);
        if over.len() > 1 {
            return self.unset(&keys!([side.key(), "wings", wing, "over", place]));
        }
        self.unset(&keys!([side.key(), "wings", wing]));
        self.detach(side, &name);
    }

    /// Puts `name` under the wing `other`. If `other` is a group, the two become a new wing, in its place.
    pub fn join(&mut self, side: Side, name: &str, other: &str) {
        let wings = self.wings(side);
        let above = |it: &&str| Some(wings[self.wing_over(side, it)?.0].name.as_str());
        let mut way_up = std::iter::successors(Some(other), above).take(wings.len() + 1);
        if way_up.any(|it| is_same_name(it, name)) {
            return;
        }
        // It is held by a stand-in meanwhile, so that the wing that it leaves is tidied last.
        let (list, stand_in) = (keys!([side.key(), "wings"]), self.free_name("Leaving"));
        if let Some((wing, place)) = self.wing_over(side, name) {
            self.set(&keys!(list; [wing, "over", place]), &quoted(&stand_in));
        }
        if let Some(wing) = wings.iter().position(|it| is_same_name(&it.name, other)) {
            self.push(&keys!(list; [wing, "over"]), &quoted(name));
        } else {
            let new = quoted(&self.free_name("Wing"));
            if let Some((wing, place)) = self.wing_over(side, other) {
                self.set(&keys!(list; [wing, "over", place]), &new);
            }
            self.ron.push(
                &list,
                &format!("(name: {new}, over: [{}, {}])", quoted(other), quoted(name)),
                true,
            );
        }
        self.detach(side, &stand_in);
    }
}
