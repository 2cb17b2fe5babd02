//! The names of places, groups, wings and officers, and what refers to them.

use warhive_scenario::{Node, Side, is_same_name, path_parts};

use super::{
    edited_scenario::{EditedScenario, MapItem},
    ron_text::{Path, keys, quoted},
};

/// A word under one of these keys, however far down, may be such a name.
const REFERRING: [&str; 10] =
    ["at", "base", "facing", "terrain", "plan", "over", "captain", "actions", "shown_by", "remove"];

/// In a what-if's path, a part that follows one of these is such a name.
const NAMING: [&str; 4] = ["groups", "places", "labels", "wings"];

/// A dotted path with one name changed, if it has that name.
fn path_renamed(path: &str, old: &str, new: &str) -> Option<String> {
    let mut parts: Vec<_> = path.split('.').collect();
    let is_it =
        |it: &[&str]| NAMING.iter().any(|key| is_same_name(key, it[0])) && is_same_name(it[1], old);
    let place = parts.windows(2).position(is_it)?;
    parts[place + 1] = new;
    Some(quoted(&parts.join(".")))
}

impl EditedScenario {
    /// Bare if it is plainly a word, as a role's name mostly is.
    pub fn word_to_ron(word: &str) -> String {
        let is_plain = word.starts_with(|it: char| it.is_ascii_uppercase())
            && word.chars().all(|it| it.is_ascii_alphabetic())
            && !["None", "Some", "NaN"].contains(&word);
        if is_plain { word.into() } else { quoted(word) }
    }

    /// An officer is written as a name, or as fields that include one.
    pub fn officers_name_path(&self, officer: &[String]) -> Path {
        let is_fields = self.ron.get(officer).is_some_and(|it| it.word().is_none());
        if is_fields { keys!(officer; ["name"]) } else { officer.into() }
    }

    pub fn name(&self, item: &MapItem) -> Option<String> {
        match item {
            MapItem::Place { name, .. } => Some(name.clone()),
            MapItem::Body(..) | MapItem::General(_) => {
                self.word(&self.officers_name_path(&item.path())).map(Into::into)
            }
            _ => None,
        }
    }

    fn times_given(&self, name: &str) -> usize {
        let mut given: Vec<_> = self.map_items().iter().filter_map(|it| self.name(it)).collect();
        for side in Side::BOTH {
            given.extend(self.wings(side).into_iter().map(|it| it.name));
            let bodies = self.bodies(side).map(|it| it.path()).chain([keys!([side.key()])]);
            for list in bodies.map(|it| keys!(it; ["captains"])) {
                let captains =
                    (0..self.count(&list)).map(|it| self.officers_name_path(&keys!(list; [it])));
                given.extend(captains.filter_map(|it| self.word(&it).map(Into::into)));
            }
        }
        given.iter().filter(|it| is_same_name(it, name)).count()
    }

    /// As in "Archer 2".
    pub(super) fn free_name(&self, like: &str) -> String {
        let stem: String = like
            .trim_end_matches(|it: char| it.is_ascii_digit() || it == ' ')
            .chars()
            .take(50)
            .collect();
        (1..)
            .map(|it| format!("{stem} {it}"))
            .find(|it| self.times_given(it) == 0)
            .unwrap_or_default()
    }

    /// Writes `new` wherever a name is used, unless two things have it.
    pub(super) fn replace_uses(&mut self, name: &str, new: &str) {
        let refers = |node: &Node| {
            let mut keys = path_parts(&node.origin.path);
            node.word().is_some_and(|it| is_same_name(it, name))
                && keys.any(|key| REFERRING.iter().any(|it| is_same_name(it, key)))
        };
        let mut changes = Vec::new();
        if let Some(root) = self.ron.get(&[]).filter(|_| self.times_given(name) == 1) {
            root.visit(&mut |node| {
                changes.extend(refers(node).then(|| (node.origin.bytes.clone(), new.to_owned())))
            });
        }
        self.ron.splice(&changes);
    }

    /// A name that is taken is written all the same, so that the mistake is shown. Its uses then stay.
    /// A what-if's path cannot hold a name with a dot, and has its `place` in its list instead.
    fn rename_uses(&mut self, old: &str, new: &str, place: Option<&str>) {
        if self.times_given(new) == 0 {
            self.rename_in_what_ifs(
                old,
                place.filter(|_| !path_parts(new).eq([new.trim()])).unwrap_or(new),
            );
            self.replace_uses(old, &quoted(new));
        }
    }

    fn rename_in_what_ifs(&mut self, old: &str, new: &str) {
        let what_ifs = self.ron.get(&keys!(["what_ifs"])).filter(|_| self.times_given(old) == 1);
        let mut changes = Vec::new();
        for change in what_ifs.iter().flat_map(|it| it.fields()).flat_map(|it| it.node.fields()) {
            let keys = change
                .node
                .fields()
                .iter()
                .map(|it| (Some(it.key.as_str()), it.key_origin.bytes.clone()));
            let listed = change.node.items().iter().map(|it| (it.word(), it.origin.bytes.clone()));
            let renamed =
                |(path, bytes): (Option<&str>, _)| Some((bytes, path_renamed(path?, old, new)?));
            changes.extend(keys.chain(listed).filter_map(renamed));
        }
        self.ron.splice(&changes);
    }

    /// Gives the name at a path to a group, a wing or an officer. An empty one takes an officer's away.
    pub fn set_name(&mut self, path: &[String], new: &str) {
        if new.is_empty() {
            return self.unset(path);
        }
        if let Some(old) = self.word(path).map(str::to_owned) {
            self.rename_uses(&old, new, path.iter().nth_back(1).map(String::as_str));
        }
        self.set(path, &quoted(new));
    }

    /// A body that still has the name that it was made with is renamed for its present role.
    pub fn name_after_role(&mut self, body: &MapItem) {
        let (name, role) =
            (self.name(body).unwrap_or_default(), keys!(body.path(); ["units", 0, "role"]));
        let stem = name
            .rsplit_once(' ')
            .filter(|(_, number)| number.parse::<u32>().is_ok())
            .map(|(stem, _)| stem);
        let is_stale = |role: &&str| {
            stem.is_some_and(|stem| stem != *role && self.roles().iter().any(|it| it == stem))
        };
        if let Some(new) = self.word(&role).filter(is_stale).map(|it| self.free_name(it)) {
            self.set_name(&keys!(body.path(); ["name"]), &new);
        }
    }

    /// `None` if the list that holds it has the new name already.
    pub fn rename_place(&mut self, place: &MapItem, new: &str) -> Option<MapItem> {
        let (MapItem::Place { name, is_label }, path) = (place, place.path()) else { return None };
        let renamed = MapItem::Place { name: new.into(), is_label: *is_label };
        if !is_same_name(name, new) && self.ron.get(&renamed.path()).is_some() {
            return None;
        }
        self.rename_uses(name, new, None);
        self.ron.rename_key(&path[..2], name, new);
        Some(renamed)
    }
}
