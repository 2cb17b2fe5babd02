//! Adding, moving, removing and copying whole things.

use bevy::math::Vec2;

use super::{
    edited_scenario::{EditedScenario, MapItem},
    ron_text::{RonText, keys, point_to_ron, quoted},
};

/// A thing that has been copied, with its named points written out.
#[derive(Clone, Debug)]
pub struct CopiedItem {
    was: MapItem,
    text: String,
}

impl EditedScenario {
    /// A map with no size follows its armies, and would shift under what is placed on it.
    pub fn fix_the_size(&mut self) {
        if self.written(&keys!(["map", "size"])).is_none() {
            self.set(&keys!(["map", "size"]), &point_to_ron(self.size()));
        }
    }

    pub fn add_place(&mut self, name: Option<&str>, is_label: bool, at: Vec2) -> MapItem {
        let name = name.map_or_else(|| self.free_name("Place"), Into::into);
        let place = MapItem::Place { name: name.clone(), is_label };
        self.ron.add_named(&place.path()[..2], &name, &point_to_ron(at));
        place
    }

    /// Only a `Forage` battle has any use for one.
    pub fn add_site(&mut self, at: Vec2) -> MapItem {
        MapItem::Site(self.ron.push(
            &keys!(["map", "sites"]),
            &format!("(at: {})", point_to_ron(at)),
            true,
        ))
    }

    /// A body's plan stays where it is, but for any point at its start.
    pub fn shift(&mut self, item: &MapItem, by: Vec2) {
        if let MapItem::Shape(index) = *item {
            let Some(outline) = self.outline(index) else { return };
            let nodes = self
                .corner_paths(index, outline.kind)
                .into_iter()
                .filter_map(|it| self.ron.get(&it));
            let moved = nodes
                .zip(outline.points)
                .map(|(node, point)| (node.origin.bytes.clone(), point_to_ron(point + by)));
            return self.ron.splice(&moved.collect::<Vec<_>>());
        }
        let Some(from) = self.position(item) else { return };
        if let Some(name) = self.word(&item.path()).filter(|_| matches!(item, MapItem::General(_)))
        {
            self.set(&item.path(), &format!("(name: {})", quoted(name)));
        }
        for (_, path) in self.waypoints(item).iter().filter(|it| it.0 == from) {
            self.set(path, &point_to_ron(from + by));
        }
        self.set(&item.point_path(), &point_to_ron(from + by));
    }

    /// A base or a General goes back to where it would be by default.
    pub fn remove(&mut self, item: &MapItem) {
        match (item, self.name(item), self.position(item)) {
            (MapItem::General(_), ..) => return self.unset(&item.point_path()),
            (MapItem::Place { .. }, Some(name), Some(at)) => {
                self.replace_uses(&name, &point_to_ron(at))
            }
            (&MapItem::Body(side, _), Some(name), _) => self.detach(side, &name),
            _ => {}
        }
        self.unset(&item.path());
    }

    pub fn copy(&self, item: &MapItem) -> Option<CopiedItem> {
        let mut document = self.clone();
        document.shift(item, Vec2::ZERO);
        let text = document.written(&item.path())?.into();
        (!matches!(item, MapItem::Base(_) | MapItem::General(_)))
            .then(|| CopiedItem { was: item.clone(), text })
    }

    /// A body gets a new name, and has no named officers.
    pub fn paste(&mut self, CopiedItem { was, text }: &CopiedItem, at: Vec2) -> Option<MapItem> {
        let item = match *was {
            MapItem::Shape(_) => {
                MapItem::Shape(self.ron.push(&keys!(["map", "terrain"]), text, true))
            }
            MapItem::Site(_) => MapItem::Site(self.ron.push(&keys!(["map", "sites"]), text, true)),
            MapItem::Place { ref name, is_label } => {
                self.add_place(Some(&self.free_name(name)), is_label, at)
            }
            MapItem::Body(side, _) => {
                let mut group = RonText::parse(text)?;
                let name = self.free_name(group.get(&keys!(["name"]))?.word()?);
                group.set(&keys!(["name"]), &quoted(&name));
                group.remove(&keys!(["captains"]));
                MapItem::Body(
                    side,
                    self.ron.push(&keys!([side.key(), "groups"]), group.text(), true),
                )
            }
            MapItem::Base(_) | MapItem::General(_) => return None,
        };
        self.shift(&item, (at - self.position(&item)?).round());
        Some(item)
    }
}
