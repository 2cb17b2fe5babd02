//! Each side inherits the shared settings, each unit its role, and each MDP action and doctrine the blank one.

use crate::{
    format::{Diagnostics, Field, Node, Setting, Value, choose},
    settings::{
        CommandSettings, Doctrine, FormationSettings, MdpAction, MessageSettings, MoraleSettings,
        RetreatSettings, Side, UnitKind,
    },
};

const MOST_ROLES: usize = 110;

/// Two armies of the most entries copy under half of this many values.
const MOST_COPIED: usize = 200_000;

/// In each of its methods, `None` means that there is no going on.
struct Inheritor<'a> {
    budget: usize,
    diagnostics: &'a mut Diagnostics,
}

/// Copies each template into its heirs. Templates are checked here too, so that a mistake in
/// one is found even when no heir uses the value.
pub fn inherit(tree: &mut Node, diagnostics: &mut Diagnostics) -> Option<()> {
    let mut inheritor = Inheritor { budget: MOST_COPIED, diagnostics };
    inheritor.share::<FormationSettings>(tree, "formation")?;
    inheritor.share::<CommandSettings>(tree, "command")?;
    inheritor.share::<MessageSettings>(tree, "messages")?;
    inheritor.share::<RetreatSettings>(tree, "retreat")?;
    inheritor.share::<MoraleSettings>(tree, "morale")?;

    let unit = inheritor.template::<UnitKind>(tree, "unit")?;
    let roles = inheritor.roles(tree.nearest(&["roles"]), &unit)?;
    for side in Side::BOTH {
        let Some(army) = tree.get_mut(side.key()) else { continue };
        inheritor.fill_in_units(army, &roles, &unit)?;
        for group in children(army.get_mut("groups")) {
            inheritor.fill_in_units(group, &roles, &unit)?;
        }
    }

    let usual = inheritor.template::<Doctrine>(tree, "doctrine_defaults")?;
    children(tree.get_mut("doctrines"))
        .into_iter()
        .try_for_each(|it| inheritor.copy_into(&usual, it))?;

    let blank = inheritor.template::<MdpAction>(tree, "mdp_action")?;
    let actions = children(tree.get_mut("mdp").and_then(|mdp| mdp.get_mut("actions")));
    actions.into_iter().try_for_each(|action| inheritor.copy_into(&blank, action))
}

fn children(node: Option<&mut Node>) -> Vec<&mut Node> {
    node.map_or_else(Vec::new, Node::children_mut)
}

impl Inheritor<'_> {
    fn copy_into(&mut self, template: &Node, heir: &mut Node) -> Option<()> {
        let Some(left) = self.budget.checked_sub(template.weight()) else {
            let message = format!(
                "there are too many of these: what they inherit may come to {MOST_COPIED} values in all"
            );
            return self.diagnostics.add(heir.error(message));
        };
        self.budget = left;
        heir.inherit(template);
        Some(())
    }

    fn template<T: Setting<Allowed = ()>>(&mut self, tree: &Node, key: &str) -> Option<Node> {
        let node = tree.nearest(&[key]);
        T::read(node, &(), self.diagnostics);
        // Otherwise each heir would be told of every field that it lacks.
        matches!(node.value, Value::Fields(_)).then(|| node.clone())
    }

    fn share<T: Setting<Allowed = ()>>(&mut self, tree: &mut Node, key: &str) -> Option<()> {
        let shared = self.template::<T>(tree, key)?;
        for side in Side::BOTH {
            if let Some(own) = tree.get_mut(side.key()).and_then(|army| army.get_mut(key)) {
                self.copy_into(&shared, own)?;
            }
        }
        Some(())
    }

    fn roles(&mut self, written: &Node, unit: &Node) -> Option<Vec<Field>> {
        if !matches!(written.value, Value::Fields(_)) {
            self.diagnostics.expected::<()>(written, "named roles, as in { Pikeman: (reach: 2) }");
        }
        if let Some(extra) = written.fields().get(MOST_ROLES) {
            return self
                .diagnostics
                .add(extra.node.error(format!("there may be at most {MOST_ROLES} roles")));
        }
        let mut roles = Vec::new();
        for mut role in written.fields().iter().cloned() {
            // A role may start from one before it, so there can be no circle.
            let parent =
                role.node.get("role").is_some().then(|| self.role_of(&mut role.node, &roles));
            self.copy_into(parent.flatten().unwrap_or(unit), &mut role.node)?;
            UnitKind::read(&role.node, &(), self.diagnostics);
            roles.push(role);
        }
        Some(roles)
    }

    fn fill_in_units(&mut self, body: &mut Node, roles: &[Field], unit: &Node) -> Option<()> {
        children(body.get_mut("units")).into_iter().try_for_each(|entry| {
            let role = self.role_of(entry, roles);
            self.copy_into(role.unwrap_or(unit), entry)
        })
    }

    /// The role that an entry names. The name is respelt as the role has it.
    fn role_of<'a>(&mut self, entry: &mut Node, roles: &'a [Field]) -> Option<&'a Node> {
        if !matches!(entry.value, Value::Fields(_)) || self.diagnostics.is_full() {
            return None;
        }
        let names: Vec<_> = roles.iter().map(|role| role.key.as_str()).collect();
        let Some(written) = entry.get_mut("role") else {
            let message = format!("the field `role` is missing. Roles: {}", names.join(", "));
            return self.diagnostics.add(entry.error(message));
        };
        match choose(written.word()?, &names, "role") {
            Ok(index) => {
                written.value = Value::Name(names[index].into(), Vec::new());
                Some(&roles[index].node)
            }
            Err(message) => self.diagnostics.add(written.error(message)),
        }
    }
}
