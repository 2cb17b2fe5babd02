//! The words that plans are written in. `docs/reference/plans.md` says what each means.

use warhive_terrain::Shape;

use super::{
    added_words::{AddedWordCall, Argument},
    place::{Place, Register},
    scope::Scope,
    step_id::StepId,
};
use crate::{
    address::Address,
    format::{Diagnostics, Named, Node, Setting, Value, choose, name_in},
    names,
    settings::{OrderKind, State},
};

/// An action that cannot be resolved into smaller ones by the library.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Axiom {
    // Effectors
    GoTo(Place, Pace),
    MoveTo(Place, Pace),
    Follow(Place),
    Face(Place),
    Form(Shape),
    KeepPlace,
    RunAway,
    CloseOn(f32),
    Strike,
    Guard(f32),
    Collect,
    Unload,
    Recover,
    Shoot,
    Salvage,
    Tend,
    Wait(f32),
    // Register operators
    SelectSite,
    SelectSpareSite,
    SelectUnvisited,
    SelectEnemy,
    SelectNearThreat(f32),
    SelectAwayFromThreat(f32),
    SelectTowards(Place, f32),
    Mark(Register, Place),
    Set(Register, f32),
    Add(Register, f32),
    Forget(u8),
    /// No plan spells this. The expander puts it at the start of an action that has registers.
    Clear(Register),
    // Communicators
    WaggleDance(f32),
    RaiseAlarm,
    Order {
        to: Address,
        action: StepId,
        priority: f32,
    },
    Signal(Address, u8),
    Command(OrderKind),
    // State changers
    Become(State),
    Resume,
}

names! {
    pub enum Pace as "pace" {
        Walk,
        Run,
    }
}

/// Something that a unit may have been told.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum News {
    Signal(u8),
    Order(OrderKind),
}

/// A question that a unit can answer from its blackboards.
#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
    EnemyInSight,
    EnemyWithin(f32),
    EnemiesNear { place: Place, metres: f32, count: u32 },
    EnemyFlees(f32),
    Alarmed,
    HealthBelow(f32),
    StaminaBelow(f32),
    AmmunitionBelow(f32),
    TroopsBelow(f32),
    After(f32),
    Received(News),
    Arrived(Place),
    Near(Place, f32),
    AtLeast(Register, f32),
    Leads,
    AtHome,
    Laden,
    KnowsSite,
    KnowsRemains,
    KnowsPatient,
    LineArrived,
    Regrouping,
    InRanks,
    Engaged(u8),
    Broken(u8),
    HasArrived(u8),
    FlankOpen(f32),
    Added(Box<AddedWordCall>),
}

/// How to spell one word, and how to build it from its arguments.
pub(super) struct Word<T> {
    pub usage: &'static str,
    build: fn(&mut WordArguments) -> Option<T>,
}

const fn word<T>(usage: &'static str, build: fn(&mut WordArguments) -> Option<T>) -> Word<T> {
    Word { usage, build }
}

/// All but `Order`, which holds an action and so is read by the expander.
pub(super) const AXIOMS: &[Word<Axiom>] = &[
    word("GoTo(place, pace)", |it| Some(Axiom::GoTo(it.place()?, it.name()?))),
    word("MoveTo(place, pace)", |it| Some(Axiom::MoveTo(it.place()?, it.name()?))),
    word("Follow(place)", |it| it.place().map(Axiom::Follow)),
    word("Face(place)", |it| it.place().map(Axiom::Face)),
    word("Form(formation)", |it| it.name().map(Axiom::Form)),
    word("KeepPlace", |_| Some(Axiom::KeepPlace)),
    word("RunAway", |_| Some(Axiom::RunAway)),
    word("CloseOn(seconds)", |it| it.amount().map(Axiom::CloseOn)),
    word("Strike", |_| Some(Axiom::Strike)),
    word("Guard(seconds)", |it| it.amount().map(Axiom::Guard)),
    word("Collect", |_| Some(Axiom::Collect)),
    word("Unload", |_| Some(Axiom::Unload)),
    word("Recover", |_| Some(Axiom::Recover)),
    word("Shoot", |_| Some(Axiom::Shoot)),
    word("Salvage", |_| Some(Axiom::Salvage)),
    word("Tend", |_| Some(Axiom::Tend)),
    word("Wait(seconds)", |it| it.amount().map(Axiom::Wait)),
    word("SelectSite", |_| Some(Axiom::SelectSite)),
    word("SelectSpareSite", |_| Some(Axiom::SelectSpareSite)),
    word("SelectUnvisited", |_| Some(Axiom::SelectUnvisited)),
    word("SelectEnemy", |_| Some(Axiom::SelectEnemy)),
    word("SelectNearThreat(metres)", |it| it.amount().map(Axiom::SelectNearThreat)),
    word("SelectAwayFromThreat(metres)", |it| it.amount().map(Axiom::SelectAwayFromThreat)),
    word("SelectTowards(place, metres)", |it| {
        Some(Axiom::SelectTowards(it.place()?, it.amount()?))
    }),
    word("Mark(register, place)", |it| Some(Axiom::Mark(it.register()?, it.place()?))),
    word("Set(register, number)", |it| Some(Axiom::Set(it.register()?, it.number()?))),
    word("Add(register, number)", |it| Some(Axiom::Add(it.register()?, it.number()?))),
    word("Forget(signal)", |it| it.signal().map(Axiom::Forget)),
    word("WaggleDance(seconds)", |it| it.amount().map(Axiom::WaggleDance)),
    word("RaiseAlarm", |_| Some(Axiom::RaiseAlarm)),
    word("Signal(to, signal)", |it| Some(Axiom::Signal(it.address()?, it.signal()?))),
    word("Command(order)", |it| it.command().map(Axiom::Command)),
    word("Become(state)", |it| it.active_state().map(Axiom::Become)),
    word("Resume", |_| Some(Axiom::Resume)),
];

const CONDITIONS: &[Word<Condition>] = &[
    word("Not(condition)", |it| Some(Condition::Not(Box::new(it.condition()?)))),
    word("All([conditions])", |it| it.conditions().map(Condition::All)),
    word("Any([conditions])", |it| it.conditions().map(Condition::Any)),
    word("EnemyInSight", |_| Some(Condition::EnemyInSight)),
    word("EnemyWithin(metres)", |it| it.amount().map(Condition::EnemyWithin)),
    word("EnemiesNear(place, metres, count)", |it| {
        Some(Condition::EnemiesNear {
            place: it.place()?,
            metres: it.amount()?,
            count: it.count()?,
        })
    }),
    word("EnemyFlees(metres)", |it| it.amount().map(Condition::EnemyFlees)),
    word("Alarmed", |_| Some(Condition::Alarmed)),
    word("HealthBelow(share)", |it| it.share().map(Condition::HealthBelow)),
    word("StaminaBelow(share)", |it| it.share().map(Condition::StaminaBelow)),
    word("AmmunitionBelow(share)", |it| it.share().map(Condition::AmmunitionBelow)),
    word("TroopsBelow(share)", |it| it.share().map(Condition::TroopsBelow)),
    word("After(seconds)", |it| it.amount().map(Condition::After)),
    word("Received(signal or order)", |it| it.news().map(Condition::Received)),
    word("Arrived(place)", |it| it.place().map(Condition::Arrived)),
    word("Near(place, metres)", |it| Some(Condition::Near(it.place()?, it.amount()?))),
    word("AtLeast(register, number)", |it| Some(Condition::AtLeast(it.register()?, it.number()?))),
    word("Leads", |_| Some(Condition::Leads)),
    word("AtHome", |_| Some(Condition::AtHome)),
    word("Laden", |_| Some(Condition::Laden)),
    word("KnowsSite", |_| Some(Condition::KnowsSite)),
    word("KnowsRemains", |_| Some(Condition::KnowsRemains)),
    word("KnowsPatient", |_| Some(Condition::KnowsPatient)),
    word("LineArrived", |_| Some(Condition::LineArrived)),
    word("Regrouping", |_| Some(Condition::Regrouping)),
    word("InRanks", |_| Some(Condition::InRanks)),
    word("Engaged(group)", |it| it.group().map(Condition::Engaged)),
    word("Broken(group)", |it| it.group().map(Condition::Broken)),
    word("HasArrived(group)", |it| it.group().map(Condition::HasArrived)),
    word("FlankOpen(metres)", |it| it.amount().map(Condition::FlankOpen)),
];

pub fn condition_words<'a>() -> impl Iterator<Item = &'a str> {
    CONDITIONS.iter().map(|word| -> &str { word.name() })
}

impl<T> Word<T> {
    pub fn name(&self) -> &'static str {
        name_in(self.usage)
    }

    pub fn read(&self, node: &Node, scope: &Scope, diagnostics: &mut Diagnostics) -> Option<T> {
        (self.build)(&mut WordArguments::of(self.usage, node, scope, diagnostics)?)
    }
}

pub(super) struct WordArguments<'a> {
    nodes: std::slice::Iter<'a, Node>,
    scope: &'a Scope<'a>,
    diagnostics: &'a mut Diagnostics,
}

impl<'a> WordArguments<'a> {
    /// Those of a call, if it has as many as `usage`.
    pub fn of(
        usage: &str,
        node: &'a Node,
        scope: &'a Scope,
        diagnostics: &'a mut Diagnostics,
    ) -> Option<Self> {
        let given = node.call().map_or(&[][..], |(_, arguments)| arguments);
        if given.len() != usage.matches(['(', ',']).count() {
            return diagnostics.expected(node, &format!("`{usage}`"));
        }
        Some(Self { nodes: given.iter(), scope, diagnostics })
    }

    fn read<T: Setting>(&mut self, allowed: T::Allowed) -> Option<T> {
        T::read(self.nodes.next()?, &allowed, self.diagnostics)
    }

    fn name<T: Setting<Allowed = ()>>(&mut self) -> Option<T> {
        self.read(())
    }

    fn amount(&mut self) -> Option<f32> {
        self.read(0.0..=86_400.0)
    }

    pub fn number(&mut self) -> Option<f32> {
        self.read(-1e6..=1e6)
    }

    fn share(&mut self) -> Option<f32> {
        self.read(0.0..=1.0)
    }

    fn count(&mut self) -> Option<u32> {
        self.read(1..=1_000_000)
    }

    pub fn place(&mut self) -> Option<Place> {
        self.scope.place(self.nodes.next()?, self.diagnostics)
    }

    fn address(&mut self) -> Option<Address> {
        self.scope.address(self.nodes.next()?, self.diagnostics)
    }

    fn group(&mut self) -> Option<u8> {
        let node = self.nodes.next()?;
        match self.scope.address(node, self.diagnostics)? {
            Address::Group(group) => Some(group),
            _ => self.diagnostics.expected(node, "the name of one of this side's groups"),
        }
    }

    fn register(&mut self) -> Option<Register> {
        self.scope.register(self.nodes.next()?, self.diagnostics)
    }

    fn condition(&mut self) -> Option<Condition> {
        Condition::read(self.nodes.next()?, self.scope, self.diagnostics)
    }

    fn conditions(&mut self) -> Option<Vec<Condition>> {
        let node = self.nodes.next()?;
        let Value::List(items) = &node.value else {
            return self.diagnostics.expected(node, "a list of conditions in square brackets");
        };
        items.iter().map(|item| Condition::read(item, self.scope, self.diagnostics)).collect()
    }

    /// The index of one of the scenario's signals, or of one of `others` after them.
    fn signal_or(&mut self, others: &[&str], noun: &str) -> Option<usize> {
        let node = self.nodes.next()?;
        let signals = self.scope.settings.signals.iter().map(|signal| signal.text.as_str());
        let names: Vec<_> = signals.chain(others.iter().copied()).collect();
        match choose(&String::read(node, &(), self.diagnostics)?, &names, noun) {
            Ok(index) => Some(index),
            Err(message) => self
                .diagnostics
                .add(node.error(format!("{message}. Signals are declared in `signals`"))),
        }
    }

    fn signal(&mut self) -> Option<u8> {
        self.signal_or(&[], "signal").map(|index| index as u8)
    }

    fn news(&mut self) -> Option<News> {
        let index = self.signal_or(OrderKind::NAMES, "signal or order")?;
        Some(match index.checked_sub(self.scope.settings.signals.len()) {
            Some(kind) => News::Order(OrderKind::ALL[kind]),
            None => News::Signal(index as u8),
        })
    }

    fn name_where<T: Named>(&mut self, fits: fn(T) -> bool) -> Option<T> {
        let node = self.nodes.next()?;
        let allowed =
            T::ALL.iter().copied().zip(T::NAMES.iter().copied()).filter(|(it, _)| fits(*it));
        let (values, names): (Vec<_>, Vec<_>) = allowed.unzip();
        match choose(&String::read(node, &(), self.diagnostics)?, &names, T::NOUN) {
            Ok(index) => Some(values[index]),
            Err(message) => self.diagnostics.add(node.error(message)),
        }
    }

    fn command(&mut self) -> Option<OrderKind> {
        self.name_where(|kind| kind != OrderKind::Plan)
    }

    fn active_state(&mut self) -> Option<State> {
        self.name_where(|state: State| state.runs_a_plan() && !state.is_interrupt())
    }
}

impl Condition {
    pub(super) fn read(node: &Node, scope: &Scope, diagnostics: &mut Diagnostics) -> Option<Self> {
        let Some((name, _)) = node.call() else {
            return diagnostics.expected(node, "a condition, such as EnemyWithin(20)");
        };
        let added = &scope.added_words.conditions;
        let names: Vec<_> = condition_words().chain(added.iter().map(|it| name_in(it))).collect();
        match choose(name, &names, "condition") {
            Ok(index) => match index.checked_sub(CONDITIONS.len()) {
                None => CONDITIONS[index].read(node, scope, diagnostics),
                Some(word) => Some(Self::Added(
                    AddedWordCall::read(added, word, node, scope, diagnostics)?.into(),
                )),
            },
            Err(message) => diagnostics.add(node.error(message)),
        }
    }
}

impl AddedWordCall {
    /// A parameter called `place` takes a place, and any other a number.
    pub(super) fn read(
        usages: &[String],
        word: usize,
        node: &Node,
        scope: &Scope,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        let mut given = WordArguments::of(&usages[word], node, scope, diagnostics)?;
        let arguments = parameters(&usages[word]).map(|parameter| match parameter {
            "place" => given.place().map(Argument::Place),
            _ => given.number().map(Argument::Number),
        });
        Some(Self { word, arguments: arguments.collect::<Option<_>>()? })
    }
}

fn parameters(usage: &str) -> impl Iterator<Item = &str> {
    usage.split(['(', ',', ')']).skip(1).map(str::trim).filter(|it| !it.is_empty())
}

#[cfg(test)]
mod tests {
    use super::{
        super::{expand::CONTROLS, scope},
        *,
    };

    #[test]
    fn the_manual_lists_every_word() {
        let manual = include_str!("../../../../docs/reference/plans.md");
        let usages = (AXIOMS.iter().map(|word| word.usage))
            .chain(CONDITIONS.iter().map(|word| word.usage))
            .chain(CONTROLS.into_iter().flatten().copied())
            .chain(scope::PLACES.map(|(name, _)| name))
            .chain(scope::ADDRESSES);
        for usage in usages {
            assert!(manual.contains(&format!("| `{usage}` |")), "{usage} is missing");
        }
    }
}
