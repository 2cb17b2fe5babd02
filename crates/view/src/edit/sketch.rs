//! What a scenario's text puts on the map. It is read leniently, so that a mistake can be seen and mended.

use bevy::math::{Vec2, vec2};
use warhive_scenario::{Node, Scenario, Side, Value, is_same_name, path_parts};

use super::ron_text::{Path, RonText, keys};

/// Something that can be picked on the map.
#[derive(Clone, Debug, PartialEq)]
pub enum Thing {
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

impl Thing {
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
    pub fn is_blamed_by(&self, dotted: &str) -> bool {
        let (own, mut blamed) = (self.path().join("."), path_parts(dotted));
        path_parts(&own).all(|part| blamed.next().is_some_and(|it| is_same_name(it, part)))
    }
}

#[derive(Clone)]
pub struct Sketch {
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

impl Sketch {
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

    pub fn bodies(&self, side: Side) -> impl Iterator<Item = Thing> + use<> {
        (0..self.count(&keys!([side.key(), "groups"]))).map(move |it| Thing::Body(side, it))
    }

    /// Each lies on top of those before it.
    pub fn things(&self) -> Vec<Thing> {
        let listed = |key: &str| 0..self.count(&keys!(["map", key]));
        let mut things: Vec<_> = listed("terrain").map(Thing::Shape).collect();
        things.extend(Side::BOTH.map(Thing::Base));
        things.extend(listed("sites").map(Thing::Site));
        things.extend(Side::BOTH.into_iter().flat_map(|side| self.bodies(side)));
        for (key, is_label) in [("places", false), ("labels", true)] {
            let fields = self.ron.get(&keys!(["map", key])).into_iter().flat_map(Node::fields);
            things.extend(fields.map(|it| Thing::Place { name: it.key.clone(), is_label }));
        }
        things.extend(Side::BOTH.map(Thing::General));
        things
    }

    pub fn position(&self, thing: &Thing) -> Option<Vec2> {
        self.point(&thing.point_path()).or_else(|| match *thing {
            Thing::Shape(index) => Some(self.outline(index)?.middle()),
            Thing::Base(side) => Some(self.known.field.bases[side].yard),
            Thing::General(side) if self.has_troops(side) => {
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
    pub fn thing_at(&self, point: Vec2, reach: f32) -> Option<Thing> {
        let is_near = |thing: &Thing, radius: f32| {
            self.position(thing).is_some_and(|it| it.distance(point) <= radius.max(reach))
        };
        let mut things = self.things().into_iter().rev();
        let upper = things.clone().find(|thing| match *thing {
            Thing::Shape(_) => false,
            Thing::Body(..) => self.body(thing).is_some_and(|it| it.is_within(point, reach)),
            Thing::Base(side) => is_near(thing, self.known.field.bases[side].radius),
            _ => is_near(thing, 0.0),
        });
        let room = |thing: Thing| {
            let Thing::Shape(index) = thing else { return None };
            let area = self.outline(index)?.area();
            area.comes_within(point, reach).then(|| (area.bounds().size().element_product(), thing))
        };
        upper.or_else(|| {
            things.by_ref().filter_map(room).min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
        })
    }
}
