//! What a scenario's text puts on the map. It is read leniently, so that a mistake can be seen and mended.

use bevy::math::{Vec2, vec2};
use warhive_scenario::{Node, Scenario, Side, Value, is_same_name, path_parts};

use super::ron_text::{Path, RonText, keys};

/// Something that can be picked on the map.
#[derive(Clone, Debug, PartialEq)]
pub enum MapItem {
    Shape(usize),
    /// One of `map.places`, or else of `map.labels`.
    Place {
        name: String,
        is_label: bool,
    },
    Site(usize),
    Base(Side),
    General(Side),
    Body(Side, usize),
}

impl MapItem {
    pub fn path(&self) -> Path {
        match self {
            Self::Shape(index) => keys!(["map", "terrain", index]),
            Self::Place { name, is_label } => {
                keys!(["map", if *is_label { "labels" } else { "places" }, name])
            }
            Self::Site(index) => keys!(["map", "sites", index]),
            Self::Base(side) => keys!([side.key(), "base"]),
            Self::General(side) => keys!([side.key(), "general"]),
            Self::Body(side, index) => keys!([side.key(), "groups", index]),
        }
    }

    /// That of its point. A shape has several.
    pub(super) fn point_path(&self) -> Path {
        match self {
            Self::Site(_) | Self::General(_) | Self::Body(..) => keys!(self.path(); ["at"]),
            _ => self.path(),
        }
    }

    /// Whether a mistake's dotted path is within it.
    pub fn is_subject_of(&self, dotted: &str) -> bool {
        let (own, mut blamed) = (self.path().join("."), path_parts(dotted));
        path_parts(&own).all(|part| blamed.next().is_some_and(|it| is_same_name(it, part)))
    }
}

#[derive(Clone)]
pub struct EditedScenario {
    pub(super) ron: RonText,
    /// The last version that loaded. It supplies what the text leaves to defaults.
    pub known: Scenario,
}

pub(super) fn number_in(node: &Node) -> Option<f64> {
    match node.value {
        Value::Whole(value) => Some(value as f64),
        Value::Real(value) => Some(value).filter(|it| it.abs() < 1e9),
        _ => None,
    }
}

fn pair_in(node: &Node) -> Option<Vec2> {
    let [x, y] = node.items() else { return None };
    let pair = vec2(number_in(x)? as f32, number_in(y)? as f32);
    Some(pair).filter(|it| node.is_pair() && it.abs().max_element() < 1e5)
}

impl EditedScenario {
    /// `None` if the text is not RON.
    pub fn read(text: &str, known: &Scenario) -> Option<Self> {
        Some(Self { ron: RonText::parse(text)?, known: known.clone() })
    }

    pub fn text(&self) -> &str {
        self.ron.text()
    }

    pub fn set(&mut self, path: &[String], value: &str) {
        self.ron.set(path, value);
    }

    pub fn unset(&mut self, path: &[String]) {
        self.ron.remove(path);
    }

    pub fn push(&mut self, path: &[String], item: &str) {
        self.ron.push(path, item, false);
    }

    /// A value as it was typed, unless it is left out.
    pub fn written(&self, path: &[String]) -> Option<&str> {
        self.ron.get(path).filter(|it| !it.is_none()).map(|it| self.ron.written(it))
    }

    pub fn word(&self, path: &[String]) -> Option<&str> {
        self.ron.get(path).filter(|it| !it.is_none())?.word()
    }

    pub fn number(&self, path: &[String]) -> Option<f64> {
        number_in(self.ron.get(path)?)
    }

    pub fn count(&self, path: &[String]) -> usize {
        self.ron.get(path).map_or(0, |it| it.items().len())
    }

    pub(super) fn point_in(&self, node: &Node) -> Option<Vec2> {
        match node.word() {
            Some(name) => pair_in(self.ron.get(&keys!(["map", "places", name]))?),
            None => pair_in(node),
        }
    }

    pub fn point(&self, path: &[String]) -> Option<Vec2> {
        self.point_in(self.ron.get(path)?)
    }

    pub fn size(&self) -> Vec2 {
        let size = self.point(&keys!(["map", "size"])).filter(|it| it.min_element() >= 1.0);
        size.unwrap_or(self.known.field.land.size)
    }

    /// The built-in roles, and the file's own.
    pub fn roles(&self) -> Vec<String> {
        self.keys_with_defaults("roles")
    }

    pub fn doctrines(&self) -> Vec<String> {
        [self.keys_with_defaults("doctrines"), vec!["Paper".into()]].concat()
    }

    fn keys_with_defaults(&self, key: &str) -> Vec<String> {
        let tables = [warhive_scenario::DEFAULTS.get(key), self.ron.get(&keys!([key]))];
        let mut keys: Vec<String> = Vec::new();
        for field in tables.into_iter().flatten().flat_map(Node::fields) {
            if !keys.iter().any(|it| is_same_name(it, &field.key)) {
                keys.push(field.key.clone());
            }
        }
        keys
    }

    pub fn bodies(&self, side: Side) -> impl Iterator<Item = MapItem> + use<> {
        (0..self.count(&keys!([side.key(), "groups"]))).map(move |it| MapItem::Body(side, it))
    }

    /// Each lies on top of those before it.
    pub fn map_items(&self) -> Vec<MapItem> {
        let listed = |key: &str| 0..self.count(&keys!(["map", key]));
        let mut items: Vec<_> = listed("terrain").map(MapItem::Shape).collect();
        items.extend(Side::BOTH.map(MapItem::Base));
        items.extend(listed("sites").map(MapItem::Site));
        items.extend(Side::BOTH.into_iter().flat_map(|side| self.bodies(side)));
        for (key, is_label) in [("places", false), ("labels", true)] {
            let fields = self.ron.get(&keys!(["map", key])).into_iter().flat_map(Node::fields);
            items.extend(fields.map(|it| MapItem::Place { name: it.key.clone(), is_label }));
        }
        items.extend(Side::BOTH.map(MapItem::General));
        items
    }

    pub fn position(&self, item: &MapItem) -> Option<Vec2> {
        self.point(&item.point_path()).or_else(|| match *item {
            MapItem::Shape(index) => Some(self.outline(index)?.middle()),
            MapItem::Base(side) => Some(self.known.field.bases[side].yard),
            MapItem::General(side) if self.has_troops(side) => {
                Some(self.known.orders_of_battle[side].units.first()?.stand?.0)
            }
            _ => None,
        })
    }

    pub fn has_troops(&self, side: Side) -> bool {
        let units = keys!([side.key(), "units"]);
        self.bodies(side).next().is_some()
            || self.written(&units).is_none()
            || self.count(&units) > 0
    }

    /// The topmost thing within `reach` metres. Of shapes, it is the smallest.
    pub fn item_at(&self, point: Vec2, reach: f32) -> Option<MapItem> {
        let is_near = |item: &MapItem, radius: f32| {
            self.position(item).is_some_and(|it| it.distance(point) <= radius.max(reach))
        };
        let mut items = self.map_items().into_iter().rev();
        let upper = items.clone().find(|item| match *item {
            MapItem::Shape(_) => false,
            MapItem::Body(..) => self.body(item).is_some_and(|it| it.is_within(point, reach)),
            MapItem::Base(side) => is_near(item, self.known.field.bases[side].radius),
            _ => is_near(item, 0.0),
        });
        let room = |item: MapItem| {
            let MapItem::Shape(index) = item else { return None };
            let area = self.outline(index)?.area();
            area.comes_within(point, reach).then(|| (area.bounds().size().element_product(), item))
        };
        upper.or_else(|| {
            items
                .by_ref()
                .filter_map(room)
                .min_by(|(a, _), (b, _)| a.total_cmp(b))
                .map(|(_, item)| item)
        })
    }
}
