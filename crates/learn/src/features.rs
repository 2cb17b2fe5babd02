//! Writes named numbers into a flat array. The code that writes the values also gives the names, so
//! the two cannot fall out of step.

use bevy_math::Vec2;
use warhive_scenario::{Named, Side};
use warhive_sim::Battle;

/// No number is larger than this either way.
pub const BOUND: f32 = 4.0;

/// The map as one side sees it: `x` is towards the enemy's end, and `y` is to the left. So one policy
/// can play either side.
#[derive(Clone, Copy)]
pub struct SideFrame {
    forward: Vec2,
    middle: Vec2,
    /// Half of the map's longer side, in metres.
    pub scale: f32,
}

impl SideFrame {
    pub fn of(battle: &Battle, side: Side) -> Self {
        let (terrain, size) = (battle.terrain(), battle.terrain().size());
        Self {
            forward: terrain.base(side).forward,
            middle: size / 2.0,
            scale: size.max_element() / 2.0,
        }
    }

    pub fn way(self, on_map: Vec2) -> Vec2 {
        Vec2::new(self.forward.dot(on_map), self.forward.perp_dot(on_map))
    }

    pub fn on_map(self, way: Vec2) -> Vec2 {
        self.forward.rotate(way)
    }

    pub fn place(self, point: Vec2) -> Vec2 {
        self.way(point - self.middle) / self.scale
    }
}

pub struct Features<'a> {
    values: &'a mut Vec<f32>,
    /// Only while the names are being gathered: those so far, and what the next begin with.
    names: Option<(&'a mut Vec<String>, String)>,
}

impl<'a> Features<'a> {
    pub fn new(values: &'a mut Vec<f32>) -> Self {
        Self { values, names: None }
    }

    pub fn names_of(write: impl FnOnce(&mut Features)) -> Vec<String> {
        let (mut values, mut names) = (Vec::new(), Vec::new());
        write(&mut Features { values: &mut values, names: Some((&mut names, String::new())) });
        names
    }

    fn put(&mut self, name: [&str; 2], value: f32) {
        self.values.push(value.clamp(-BOUND, BOUND));
        if let Some((names, prefix)) = &mut self.names {
            names.push([prefix, name[0], name[1]].concat());
        }
    }

    pub fn number(&mut self, name: &str, value: impl Into<f32>) {
        self.put([name, ""], value.into());
    }

    pub fn vector(&mut self, name: &str, value: Vec2) {
        self.put([name, "_x"], value.x);
        self.put([name, "_y"], value.y);
    }

    /// A 1 for the one that it is, and a 0 for each other.
    pub fn one_of<T: Named>(&mut self, name: &str, value: Option<T>) {
        self.one_among(name, T::NAMES, value.map(|it| it.index()));
    }

    pub fn one_among(&mut self, name: &str, variants: &[&str], chosen: Option<usize>) {
        for (index, variant) in variants.iter().enumerate() {
            self.put([name, variant], f32::from(chosen == Some(index)));
        }
    }

    #[cold]
    fn name_row(&mut self, name: (&str, usize), names: &[&str]) {
        self.slot(name, Some(()), |all, ()| names.iter().for_each(|it| all.number(it, 0.0)));
    }

    /// The same as [`slot`](Self::slot), and several times as quick, for an army's worth of them.
    #[inline(always)]
    pub fn row<const N: usize>(
        &mut self,
        name: (&str, usize),
        names: [&str; N],
        values: Option<[f32; N]>,
    ) {
        match values {
            _ if self.names.is_some() => self.name_row(name, &names),
            Some(values) => {
                self.values.push(1.0);
                self.values.extend_from_slice(&values.map(|it| it.clamp(-BOUND, BOUND)));
            }
            None => self.values.resize(self.values.len() + 1 + N, 0.0),
        }
    }

    /// Writes one of several like things. With no `item`, it is all zeros.
    pub fn slot<T: Default>(
        &mut self,
        (name, number): (&str, usize),
        item: Option<T>,
        write: impl FnOnce(&mut Self, T),
    ) {
        if let Some((_, prefix)) = &mut self.names {
            *prefix = format!("{name}_{number}.");
        }
        let (start, is_there) = (self.values.len(), item.is_some());
        self.number("known", true);
        write(self, item.unwrap_or_default());
        if !is_there {
            self.values[start..].fill(0.0);
        }
        self.names.iter_mut().for_each(|(_, prefix)| prefix.clear());
    }
}
