//! Expands each plan that a scenario names, through the compounds that it calls, down to axioms.

mod goals;

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Action, COUNTERS, Instruction, Library, MenuItem, Step,
    added_words::AddedWordCall,
    definition::fill_in,
    network::Network,
    place::Register,
    scope::Scope,
    step_id::StepId,
    vocabulary::{AXIOMS, Axiom, Condition},
};
use crate::{
    format::{Diagnostics, Named, Node, Setting, Value, choose, is_same_name, name_in},
    merge::overload,
    settings::{Definition, Movement, OrderKind, Side},
};

/// The words that hold other actions, each with the ways to write it.
pub(super) const CONTROLS: [&[&str]; 9] = [
    &["If(condition, action)", "If(condition, action, otherwise)"],
    &["Until(condition, action)"],
    &["For(seconds, action)"],
    &["Repeat(action)", "Repeat(times, action)"],
    &["Try(action)"],
    &["Order(to, action, priority)"],
    &["Either([actions])"],
    &["Repair(action, remedy)"],
    &["Achieve(goal)"],
];

/// How many words all the plans together may expand to, and how deeply they may nest.
const MOST_WORDS: usize = 200_000;
const DEEPEST: usize = 64;

const LONGEST_LABEL: usize = 60;

/// A compound that is being expanded.
struct OpenCompound<'a> {
    name: &'a str,
    /// The place of the one whose text called it.
    caller: Option<usize>,
}

/// The controls' names, and then the built-in axioms'.
pub fn action_words<'a>() -> impl Iterator<Item = &'a str> {
    let usages = CONTROLS.iter().map(|usages| usages[0]).chain(AXIOMS.iter().map(|it| it.usage));
    usages.map(name_in)
}

struct Expander<'a> {
    scope: Scope<'a>,
    /// The compounds' names, then the controls', the built-in axioms' and the added ones'.
    names: Vec<&'a str>,
    compounds: usize,
    library: Library,
    /// The compounds now being expanded, outermost first.
    within: Vec<OpenCompound<'a>>,
    cycles: BTreeSet<BTreeSet<&'a str>>,
    /// Each register's number, by its action and its name.
    registers: BTreeMap<(&'a str, &'a str), usize>,
    depth: usize,
    counters: u8,
    budget: usize,
    has_given_up: bool,
    /// The outermost plan, which is blamed for one that grows too large.
    plan: Option<Node>,
    diagnostics: &'a mut Diagnostics,
}

impl Library {
    pub fn expand<'a>(scope: Scope<'a>, diagnostics: &'a mut Diagnostics) -> Self {
        let (settings, orders_of_battle) = (scope.settings, scope.orders_of_battle);
        let added = scope.added_words.axioms.iter().map(|usage| name_in(usage));
        let words: Vec<_> = action_words().chain(added).collect();
        let compounds =
            settings.actions.keys().map(String::as_str).filter(|name| !name.contains('/'));
        let shadowing =
            compounds.clone().filter(|name| action_words().any(|it| is_same_name(it, name)));
        let shadowed = super::shadowing::ShadowedWords(
            shadowing.chain(scope.shadowing_names()).map(String::from).collect(),
        );
        if !shadowed.0.is_empty() {
            shadowed.refuse_mixed_plans(scope.tree, diagnostics);
        }
        let mut expander = Expander {
            scope,
            compounds: compounds.clone().count(),
            names: compounds.chain(words).collect(),
            library: Self { shadowed, ..Self::default() },
            within: Vec::new(),
            cycles: BTreeSet::new(),
            registers: BTreeMap::new(),
            depth: 0,
            counters: 0,
            budget: MOST_WORDS,
            has_given_up: false,
            plan: None,
            diagnostics,
        };
        for (name, definition) in
            settings.actions.iter().filter(|(_, it)| !it.written.is_built_in())
        {
            expander.check_definition(name, definition);
        }
        let behaviours = settings.behaviours.iter().map(|(_, plan)| plan);
        for plan in behaviours.chain(settings.mdp.actions.values().map(|action| &action.plan)) {
            expander.named_plan(plan);
        }
        expander.read_network();
        expander.read_movements();
        for side in Side::BOTH {
            let army = settings.army(side);
            expander.scope.side = Some(side);
            expander.list_built_in_orders(side);
            let orders = army.command.orders.iter().map(|(_, order)| &order.action);
            let groups = army.groups.iter().filter_map(|group| group.plan.as_ref());
            for plan in orders.chain(groups).chain(orders_of_battle[side].plans.values()) {
                expander.named_plan(plan);
            }
        }
        expander.library
    }
}

impl<'a> Expander<'a> {
    /// Finds the mistakes in a definition, even one that nothing uses, with a blank for each parameter.
    fn check_definition(&mut self, name: &'a str, definition: &'a Definition) {
        let (steps, blank) = (self.library.steps.len(), Node::blank());
        self.plan = Some(definition.written.clone());
        self.compound(
            name,
            definition,
            &definition.written,
            &vec![blank.clone(); definition.takes.len()],
            None,
        );
        self.diagnostics.0.retain(|diagnostic| !diagnostic.is_at(&blank.origin));
        self.library.steps.truncate(steps);
        self.library.labels.split_off(&StepId(steps as u32));
    }

    fn read_network(&mut self) {
        let states = self.scope.settings.states.values();
        let plans = states.map(|state| self.named_plan(&state.plan)).collect();
        self.library.network = Network::read(&self.scope, plans, self.diagnostics);
        self.library.allows_dormancy =
            self.library.network.allows_dormancy() && self.scope.added_words.conditions.is_empty();
    }

    fn read_movements(&mut self) {
        let (settings, tree) = (self.scope.settings, self.scope.tree.nearest(&["movements"]));
        let registers = ["place", "target"].map(|name| (name, self.register("", name, tree)));
        self.library.movement_registers =
            registers.iter().filter_map(|(_, node)| Register::of(node)).collect();
        for &movement in Movement::ALL {
            let plan = settings
                .movements
                .get(movement)
                .and_then(|it| fill_in(it, &registers, &mut self.budget));
            let Some(plan) = plan else {
                return self
                    .diagnostics
                    .0
                    .push(tree.error(format!("the movement `{}` needs a plan", movement.name())));
            };
            self.plan = Some(plan.clone());
            let plan = self.whole_plan(&plan);
            self.library.labels.insert(plan, movement.name().into());
            self.library.movements.push(plan);
        }
    }

    fn list_built_in_orders(&mut self, side: Side) {
        let settings = self.scope.settings;
        let kinds = OrderKind::ALL
            .iter()
            .zip(OrderKind::NAMES)
            .filter(|(kind, _)| **kind != OrderKind::Plan);
        let commands = kinds.map(|(&kind, &name)| (name, Instruction::Command(kind)));
        let signals = settings
            .signals
            .iter()
            .zip(0..)
            .map(|(it, index)| (&*it.text, Instruction::Signal(index)));
        let items = commands
            .chain(signals)
            .map(|(label, instruction)| MenuItem { label: label.into(), instruction });
        self.library.menus[side].extend(items);
        for order in &settings.army(side).command.menu {
            let plan = self.named_plan(order);
            self.list(plan);
        }
    }

    /// Puts an action on its side's menu.
    fn list(&mut self, plan: StepId) {
        let label = self.library.labels[&plan].clone();
        let menu = self.scope.side.map(|side| &mut self.library.menus[side]);
        if let Some(menu) = menu.filter(|menu| menu.iter().all(|item| item.label != label)) {
            menu.push(MenuItem { label, instruction: Instruction::Action(plan) });
        }
    }

    fn named_plan(&mut self, node: &Node) -> StepId {
        let key = (self.scope.side, self.library.shadowed.meaning_of(node));
        self.library.roots.get(&key).copied().unwrap_or_else(|| {
            self.plan = Some(node.clone());
            let plan = self.whole_plan(node);
            self.library.roots.insert(key, plan);
            plan
        })
    }

    fn whole_plan(&mut self, node: &Node) -> StepId {
        let (plan, counters) = (self.next_id(), std::mem::take(&mut self.counters));
        self.step(node, None);
        self.counters = counters;
        self.library.labels.insert(plan, label(node).into());
        plan
    }

    /// After a mistake it goes on, to find the rest. The library is then thrown away.
    fn step(&mut self, node: &Node, parent: Option<StepId>) {
        if self.diagnostics.is_full() {
            return;
        }
        self.depth += 1;
        if self.depth > DEEPEST {
            self.give_up();
        } else if let Value::List(parts) = &node.value {
            self.holding(parent, Action::Compound { possible: None, complete: None }, parts);
        } else {
            self.word(node, parent);
        }
        self.depth -= 1;
    }

    fn give_up(&mut self) {
        let message =
            format!("plans may nest {DEEPEST} deep, and expand to {MOST_WORDS} words in all");
        if !std::mem::replace(&mut self.has_given_up, true) {
            self.diagnostics.0.extend(self.plan.as_ref().map(|plan| plan.error(message)));
        }
        self.budget = 0;
    }

    fn word(&mut self, node: &Node, parent: Option<StepId>) -> Option<()> {
        let Some((word, arguments)) = node.call() else {
            return self.diagnostics.expected(node, "an action, such as Wait(2)");
        };
        let index = match choose(word, &self.names, "action") {
            Ok(index) => index,
            Err(message) => return self.diagnostics.add(node.error(message)),
        };
        // The scenario's actions come first, and shadow our words in every plan but our own.
        let is_named = |name: &&str| is_same_name(name, word);
        let index = match node.is_built_in() {
            true => self.names.iter().rposition(is_named),
            false => self.names.iter().position(is_named),
        }
        .unwrap_or(index);
        let (name, actions) = (self.names[index], &self.scope.settings.actions);
        match index.checked_sub(self.compounds) {
            None => {
                let own @ (_, own_definition) = actions.get_key_value(name)?;
                let overloaded = actions.get_key_value(&overload(name, arguments.len()));
                let (name, definition) = overloaded
                    .filter(|_| own_definition.takes.len() != arguments.len())
                    .unwrap_or(own);
                self.compound(name, definition, node, arguments, parent)
            }
            Some(control) if control < CONTROLS.len() => {
                self.control(name, CONTROLS[control], node, parent)
            }
            Some(word) => {
                let (word, added) = (word - CONTROLS.len(), &self.scope.added_words.axioms);
                let action = match word.checked_sub(AXIOMS.len()) {
                    None => {
                        Action::Axiom(AXIOMS[word].read(node, &self.scope, self.diagnostics)?)
                    }
                    Some(word) => Action::Added(
                        AddedWordCall::read(added, word, node, &self.scope, self.diagnostics)?
                            .into(),
                    ),
                };
                let id = self.holding(parent, action, &[]);
                self.library.labels.insert(id, label(node).into());
                Some(())
            }
        }
    }

    fn compound(
        &mut self,
        name: &'a str,
        definition: &'a Definition,
        call: &Node,
        arguments: &[Node],
        parent: Option<StepId>,
    ) -> Option<()> {
        if arguments.len() != definition.takes.len() {
            return match definition.takes.join(", ").as_str() {
                "" => self.diagnostics.expected(call, &format!("`{name}` with no arguments")),
                takes => self.diagnostics.expected(call, &format!("`{name}({takes})`")),
            };
        }
        // An argument may call the action that it is passed to, so the caller is whoever wrote the call.
        let actions = &self.scope.settings.actions;
        let caller = self
            .within
            .iter()
            .rposition(|outer| actions[outer.name].steps.iter().any(|it| it.encloses(call)));
        let callers = std::iter::successors(caller, |&frame| self.within[frame].caller);
        let mut cycle: Vec<_> = callers.map(|frame| self.within[frame].name).collect();
        if let Some(start) = cycle.iter().position(|&outer| outer == name) {
            cycle.truncate(start + 1);
            cycle.reverse();
            let message = format!(
                "these actions contain each other without end: {} > {name}",
                cycle.join(" > ")
            );
            let mut written =
                [call].into_iter().chain(cycle.iter().map(|&outer| &actions[outer].written));
            let blamed = written.find(|it| !it.is_built_in()).unwrap_or(call);
            if self.cycles.insert(cycle.iter().copied().collect()) {
                self.diagnostics.0.push(blamed.error(message));
            }
            return None;
        }

        let parameters = definition.takes.iter().map(String::as_str).zip(arguments.iter().cloned());
        let registers =
            definition.registers.iter().map(|own| (own.as_str(), self.register(name, own, call)));
        let bindings: Vec<_> = parameters.chain(registers).collect();
        let mut fill = |nodes: &[Node]| -> Option<Vec<Node>> {
            self.budget = self.budget.checked_sub(1 + definition.registers.len())?;
            nodes.iter().map(|node| fill_in(node, &bindings, &mut self.budget)).collect()
        };
        let parts =
            [definition.possible.as_slice(), definition.complete.as_slice(), &definition.steps];
        let [Some(possible), Some(complete), Some(steps)] = parts.map(&mut fill) else {
            self.give_up();
            return None;
        };
        let [possible, complete] = [possible, complete].map(|it| self.condition(it.first()?));
        self.within.push(OpenCompound { name, caller });
        let whole = self.holding(parent, Action::Compound { possible: None, complete: None }, &[]);
        // Each call starts with empty registers, before its conditions can read them.
        for register in
            bindings[arguments.len()..].iter().filter_map(|(_, node)| Register::of(node))
        {
            self.holding(Some(whole), Action::Axiom(Axiom::Clear(register)), &[]);
        }
        let body = match definition.registers.is_empty() {
            true => self.library.steps.pop().and(parent),
            false => Some(whole),
        };
        let body = self.holding(body, Action::Compound { possible, complete }, &steps);
        self.library.steps[whole.0 as usize].end = self.next_id();
        self.library.labels.insert(body, label(call).into());
        self.within.pop();
        Some(())
    }

    fn register(&mut self, action: &'a str, name: &'a str, call: &Node) -> Node {
        let next = self.registers.len();
        let number = *self.registers.entry((action, name)).or_insert(next);
        let value = Value::Name(format!("{name}{}{number}", Node::TAG), Vec::new());
        Node { value, origin: call.origin.clone() }
    }

    fn condition(&mut self, node: &Node) -> Option<Condition> {
        Condition::read(node, &self.scope, self.diagnostics)
    }

    fn control(
        &mut self,
        name: &str,
        usages: &[&str],
        node: &Node,
        parent: Option<StepId>,
    ) -> Option<()> {
        let (_, arguments) = node.call()?;
        let counter = self.counters;
        let (action, parts) = match (name, arguments) {
            ("If", [condition, parts @ ..]) if matches!(parts.len(), 1 | 2) => {
                (self.condition(condition).map(Action::If), parts)
            }
            ("Until", [condition, _]) => (
                Some(Action::Compound { possible: None, complete: self.condition(condition) }),
                &arguments[1..],
            ),
            ("Try", [_]) => (Some(Action::Try), arguments),
            ("Repair", [_, _]) => (Some(Action::Repair), arguments),
            ("Either", [Node { value: Value::List(ways), .. }]) => {
                let id = self.holding(parent, Action::Either, ways);
                self.library.labels.insert(id, name.into());
                return Some(());
            }
            ("Achieve", [goal]) => return self.achieve(goal, node, parent, &mut Vec::new()),
            ("Repeat", [_]) => (Some(Action::Repeat(None)), arguments),
            ("Repeat", [times, _]) => {
                self.counters += 1;
                let times = u32::read(times, &(1..=1_000_000), self.diagnostics);
                (times.map(|times| Action::Repeat(Some((times, counter)))), &arguments[1..])
            }
            ("For", [seconds, _]) => {
                self.counters += 1;
                let seconds = f32::read(seconds, &(0.0..=86_400.0), self.diagnostics);
                (seconds.map(|seconds| Action::For(seconds, counter)), &arguments[1..])
            }
            ("Order", [to, action, priority]) => return self.order(to, action, priority, parent),
            _ => return self.diagnostics.expected(node, &format!("`{}`", usages.join("` or `"))),
        };
        if usize::from(self.counters) == COUNTERS + 1 && self.counters > counter {
            let message =
                format!("`For` and counted `Repeat` may lie at most {COUNTERS} within one another");
            let blamed = self.plan.as_ref().filter(|_| node.is_built_in());
            self.diagnostics.0.push(blamed.unwrap_or(node).error(message));
        }
        let id = self.holding(parent, action.unwrap_or(Action::Try), parts);
        let head = Value::Name(name.into(), arguments[..arguments.len() - parts.len()].into());
        self.library
            .labels
            .insert(id, label(&Node { value: head, origin: node.origin.clone() }).into());
        self.counters = counter;
        Some(())
    }

    /// The action that an order carries is a whole plan, lying within the order's step.
    fn order(
        &mut self,
        to: &Node,
        action: &Node,
        priority: &Node,
        parent: Option<StepId>,
    ) -> Option<()> {
        let (written, to) = (to, self.scope.address(to, self.diagnostics));
        let priority = f32::read(priority, &(0.0..=1_000.0), self.diagnostics);
        let id = self.holding(parent, Action::Try, &[]);
        let plan = self.whole_plan(action);
        let action_step =
            Action::Axiom(Axiom::Order { to: to?, action: plan, priority: priority? });
        self.library.steps[id.0 as usize] =
            Step { parent, end: self.next_id(), action: action_step };
        self.library
            .labels
            .insert(id, format!("Order({written}, {})", self.library.labels[&plan]).into());
        // A person has no registers to send with it.
        if !has_register(action) {
            self.list(plan);
        }
        Some(())
    }

    fn next_id(&self) -> StepId {
        StepId(self.library.steps.len() as u32)
    }

    fn holding(&mut self, parent: Option<StepId>, action: Action, parts: &[Node]) -> StepId {
        let id = self.next_id();
        self.library.steps.push(Step { parent, end: id.next(), action });
        parts.iter().for_each(|part| self.step(part, Some(id)));
        self.library.steps[id.0 as usize].end = self.next_id();
        id
    }
}

fn has_register(node: &Node) -> bool {
    match &node.value {
        Value::Name(_, parts) | Value::List(parts) => {
            Register::of(node).is_some() || parts.iter().any(has_register)
        }
        _ => false,
    }
}

fn label(node: &Node) -> String {
    let mut label = node.to_string();
    if let Some((end, _)) = label.char_indices().nth(LONGEST_LABEL) {
        label.replace_range(end.., "…");
    }
    label
}
