//! Finds the actions, places and signals that nothing uses, and the parts of plans that never run.

use std::collections::BTreeSet;

use super::value_usage::{ValueUsage, no_effect};
use crate::{
    format::{Field, Node, Value, is_same_name, near_miss, shortened},
    library::ShadowedWords,
    library::{Axiom, News},
    merge::DEFAULTS,
    scenario::Scenario,
    settings::Side,
};

/// How alike two names must be, from 0 to 1, for one to be taken as a slip for the other.
const NEAR: f64 = 0.7;

/// "; did you mean …?", if a known name is nearly this one.
pub fn suggestion<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let known: Vec<_> = known.collect();
    let is_known = known.iter().any(|it| is_same_name(it, name));
    let near = near_miss(name, &known, NEAR).filter(|_| !is_known);
    near.map_or(String::new(), |near| format!("; did you mean `{near}`?"))
}

fn keys(node: &Node) -> impl Iterator<Item = &str> {
    node.fields().iter().map(|field| field.key.as_str())
}

/// Every name within a value, in lower case.
/// A built-in plan that says a shadowed word makes no use of the scenario's own.
fn words_in(node: &Node, shadowed: &ShadowedWords, words: &mut BTreeSet<String>) {
    node.visit(&mut |part| {
        let call = part.call().filter(|_| !shadowed.is_built_in_use(part));
        words.extend(call.map(|(name, _)| name.to_lowercase()));
    });
}

/// The plans that a battle starts from. Every other is called by one of these.
fn root_plans(scenario: &Scenario) -> Vec<&Node> {
    let settings = &*scenario.settings;
    let mut plans: Vec<_> = settings.behaviours.iter().map(|(_, plan)| plan).collect();
    plans.extend(settings.mdp.actions.values().map(|action| &action.plan));
    plans.extend(settings.states.values().map(|state| &state.plan));
    for side in Side::BOTH {
        let army = settings.army(side);
        plans.extend(army.command.orders.iter().map(|(_, order)| &order.action));
        plans.extend(&army.command.menu);
        plans.extend(army.groups.iter().filter_map(|group| group.plan.as_ref()));
        plans.extend(scenario.orders_of_battle[side].plans.values());
    }
    plans
}

/// The names in those plans, and in the actions that they come to call.
fn words_in_use(roots: &[&Node], actions: &[Field], shadowed: &ShadowedWords) -> BTreeSet<String> {
    let mut words = BTreeSet::new();
    roots.iter().for_each(|plan| words_in(plan, shadowed, &mut words));
    // A built-in action that a scenario's has replaced is kept as `Name/2`.
    let name = |action: &Field| action.key.split('/').next().unwrap_or("").to_lowercase();
    let mut uncalled: Vec<_> = actions.iter().map(|action| (name(action), &action.node)).collect();
    loop {
        // `Achieve` calls an action by what it ends in.
        let is_a_way = |action: &Node| {
            let goal = action.get("complete").and_then(Node::call);
            words.contains("achieve")
                && goal.is_some_and(|(name, _)| words.contains(&name.to_lowercase()))
        };
        let called: Vec<_> = uncalled
            .extract_if(.., |(name, action)| words.contains(name) || is_a_way(action))
            .collect();
        if called.is_empty() {
            return words;
        }
        for (name, action) in called {
            words.insert(name);
            words_in(action, shadowed, &mut words);
        }
    }
}

pub fn find_unused_names(scenario: &Scenario, written: &Node, findings: &mut ValueUsage) {
    let (roots, actions) = (root_plans(scenario), written.nearest(&["actions"]).fields());
    let shadowed = &scenario.library.shadowed;
    let mut words = words_in_use(&roots, actions, shadowed);
    for action in actions {
        let Some(changed) = action.node.find(|part| !part.is_built_in()) else { continue };
        let is_used = words.contains(&action.key.to_lowercase());
        let cause = (!is_used).then(|| {
            let hint = suggestion(&action.key, keys(DEFAULTS.nearest(&["actions"])));
            no_effect(&format!("no plan uses the action `{}`{hint}", shortened(&action.key)))
        });
        findings.note(&changed.origin, cause);
        find_unused_parameters(&action.node, findings);
    }
    let plans = roots.iter().copied().chain(actions.iter().map(|action| &action.node));
    plans.for_each(|plan| find_unreachable_steps(plan, &scenario.library.shadowed, findings));

    words_in(written.nearest(&["arcs"]), shadowed, &mut words);
    // `Ford(…)` is a kind of ground, and no use of a place called Ford.
    let terrain = written.nearest(&["map", "terrain"]);
    terrain.visit(&mut |part| words.extend(part.word().map(str::to_lowercase)));
    for holder in [written.nearest(&["map"])]
        .into_iter()
        .chain(Side::BOTH.map(|it| written.nearest(&[it.key()])))
    {
        holder.visit(&mut |part| {
            let points = ["at", "facing", "base"].into_iter().filter_map(|key| part.get(key));
            points.for_each(|point| words_in(point, shadowed, &mut words));
        });
    }
    for place in written.nearest(&["map", "places"]).fields() {
        let cause = (!words.contains(&place.key.to_lowercase())).then(|| {
            "nothing uses this place. To keep it only as a name on the map, move it to `map.labels`"
                .into()
        });
        findings.note(&place.node.origin, cause);
    }
    find_unused_signals(scenario, findings);
    find_unused_mdp_actions(written, findings);
}

fn find_unused_parameters(action: &Node, findings: &mut ValueUsage) {
    let mut words = BTreeSet::new();
    let body = ["possible", "complete", "steps"].into_iter().filter_map(|key| action.get(key));
    body.for_each(|part| words_in(part, &Default::default(), &mut words));
    let declared = ["takes", "registers"].into_iter().filter_map(|key| action.get(key));
    for name in declared.flat_map(Node::items).filter(|it| !it.is_built_in()) {
        let unused = name.word().filter(|word| !words.contains(&word.to_lowercase()));
        let cause = |word| no_effect(&format!("the action never uses `{}`", shortened(word)));
        findings.note(&name.origin, unused.map(cause));
    }
}

/// Nothing comes after a step that never ends.
fn find_unreachable_steps(plan: &Node, shadowed: &ShadowedWords, findings: &mut ValueUsage) {
    let endless = |step: &Node| {
        let is_ours = |name: &str| !shadowed.contains(name);
        let (name, arguments) = step.call().filter(|(name, _)| is_ours(name))?;
        let mut known = [("KeepPlace", 0), ("Follow", 1), ("Repeat", 1)].into_iter();
        known
            .find(|&(known, count)| is_same_name(known, name) && count == arguments.len())
            .map(|(known, _)| known)
    };
    let mut choices = Vec::new();
    plan.visit(&mut |part| {
        // The items of `Either` are ways, and not steps.
        let is_choice = part.call().is_some_and(|(name, _)| is_same_name(name, "Either"));
        choices.extend(part.items().first().filter(|_| is_choice).map(std::ptr::from_ref));
        let Value::List(steps) = &part.value else { return };
        if choices.contains(&std::ptr::from_ref(part)) {
            return;
        }
        let after_the_end = steps.windows(2).find_map(|two| Some((endless(&two[0])?, &two[1])));
        if let Some((name, step)) = after_the_end.filter(|(_, step)| !step.is_built_in()) {
            let because = format!("the `{name}` before it never ends. `Until` or `For` can end it");
            findings.note(&step.origin, Some(no_effect(&because)));
        }
    });
}

fn find_unused_signals(scenario: &Scenario, findings: &mut ValueUsage) {
    let library = &scenario.library;
    for (signal, index) in scenario.settings.signals.iter().zip(0..) {
        let is_sent =
            library.axioms().any(|it| matches!(it, Axiom::Signal(_, sent) if *sent == index));
        let name = &signal.text;
        let cause = match library.listens_for(News::Signal(index)) {
            false => Some(no_effect(&format!("no plan asks for `Received({name})`"))),
            true if is_sent => None,
            true => Some(format!(
                "a plan waits for `{name}`, and none sends it. If a person is to send it, add \
                 `Signal(Side, {name})` to `command.menu`"
            )),
        };
        findings.note(&signal.written.origin, cause);
    }
}

/// A slip in the name of an MDP action makes a new one, and leaves the one that was meant as it was.
fn find_unused_mdp_actions(written: &Node, findings: &mut ValueUsage) {
    for action in written.nearest(&["mdp", "actions"]).fields() {
        let hint = suggestion(&action.key, keys(DEFAULTS.nearest(&["mdp", "actions"])));
        let is_meant = ["phase", "plan"].iter().any(|key| action.node.get(key).is_some());
        if !hint.is_empty() && !is_meant {
            let cause = format!("this adds a new MDP action, and changes no built-in one{hint}");
            findings.note(&action.key_origin, Some(cause));
        }
    }
}
