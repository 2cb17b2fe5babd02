//! Adding, moving, removing and copying whole things.

use bevy::math::Vec2;

use super::{
    ron_text::{RonText, keys, quoted, spell},
    sketch::{Sketch, Thing},
};

/// A thing that has been copied, with its named points written out.
#[derive(Clone, Debug)]
pub struct Clipping {
    was: Thing,
    text: String,
}

impl Sketch {
    /// A map with no size follows its armies, and would shift under what is placed on it.
    pub fn fix_the_size(&mut self) {
        if self.written(&keys!(["map", "size"])).is_none() {
            self.set(&keys!(["map", "size"]), &spell(self.size()));
        }
    }

    pub fn add_place(&mut self, name: Option<&str>, is_label: bool, at: Vec2) -> Thing {
        let name = name.map_or_else(|| self.free_name("Place"), Into::into);
        let place = Thing::Place { name: name.clone(), is_label };
        self.ron.add_named(&place.path()[..2], &name, &spell(at));
        place
    }

    /// Only a `Forage` battle has any use for one.
    pub fn add_site(&mut self, at: Vec2) -> Thing {
        Thing::Site(self.ron.push(&keys!(["map", "sites"]), &format!("(at: {})", spell(at)), true))
    }

    /// A body's plan stays where it is, but for any point at its start.
    pub fn shift(&mut self, thing: &Thing, by: Vec2) {
        if let Thing::Shape(index) = *thing {
            let Some(outline) = self.outline(index) else { return };
            let nodes = self
                .corner_paths(index, outline.kind)
                .into_iter()
                .filter_map(|it| self.ron.get(&it));
            let moved = nodes
                .zip(outline.points)
                .map(|(node, point)| (node.origin.bytes.clone(), spell(point + by)));
            return self.ron.splice(&moved.collect::<Vec<_>>());
        }
        let Some(from) = self.position(thing) else { return };
        if let Some(name) = self.word(&thing.path()).filter(|_| matches!(thing, Thing::General(_)))
        {
            self.set(&thing.path(), &format!("(name: {})", quoted(name)));
        }
        for (_, path) in self.waypoints(thing).iter().filter(|it| it.0 == from) {
            self.set(path, &spell(from + by));
        }
        self.set(&thing.point_path(), &spell(from + by));
    }

    /// A base or a General goes back to where it would be by default.
    pub fn remove(&mut self, thing: &Thing) {
        match (thing, self.name(thing), self.position(thing)) {
            (Thing::General(_), ..) => return self.unset(&thing.point_path()),
            (Thing::Place { .. }, Some(name), Some(at)) => self.replace_uses(&name, &spell(at)),
            (&Thing::Body(side, _), Some(name), _) => self.detach(side, &name),
            _ => {}
        }
        self.unset(&thing.path());
    }

    pub fn copy(&self, thing: &Thing) -> Option<Clipping> {
        let mut sketch = self.clone();
        sketch.shift(thing, Vec2::ZERO);
        let text = sketch.written(&thing.path())?.into();
        (!matches!(thing, Thing::Base(_) | Thing::General(_)))
            .then(|| Clipping { was: thing.clone(), text })
    }

    /// A body gets a new name, and has no named officers.
    pub fn paste(&mut self, Clipping { was, text }: &Clipping, at: Vec2) -> Option<Thing> {
        let thing = match *was {
            Thing::Shape(_) => Thing::Shape(self.ron.push(&keys!(["map", "terrain"]), text, true)),
            Thing::Site(_) => Thing::Site(self.ron.push(&keys!(["map", "sites"]), text, true)),
            Thing::Place { ref name, is_label } => {
                self.add_place(Some(&self.free_name(name)), is_label, at)
            }
            Thing::Body(side, _) => {
                let mut group = RonText::parse(text)?;
                let name = self.free_name(group.get(&keys!(["name"]))?.word()?);
                group.set(&keys!(["name"]), &quoted(&name));
                group.remove(&keys!(["captains"]));
                Thing::Body(side, self.ron.push(&keys!([side.key(), "groups"]), group.text(), true))
            }
            Thing::Base(_) | Thing::General(_) => return None,
        };
        self.shift(&thing, (at - self.position(&thing)?).round());
        Some(thing)
    }
}
