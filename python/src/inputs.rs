//! What a person does to a battle, with groups, orders and manoeuvres by name.

use pyo3::{exceptions::PyValueError, prelude::*};
use warhive::{Address, Battle, Deed, Gait, Input, Pad, Post, TaskKind, TaskOrder, UnitId};
use warhive_scenario::choose;

/// Python's side gives a dict, which is the first of these whose keys it has.
#[derive(FromPyObject)]
pub enum NamedInput {
    #[pyo3(from_item_all)]
    Place {
        group: Option<String>,
        at: [f32; 2],
        facing: [f32; 2],
        frontage: Option<f32>,
        gait: String,
    },
    #[pyo3(from_item_all)]
    Order { order: String, group: Option<String>, place: Option<[f32; 2]>, priority: f32 },
    #[pyo3(from_item_all)]
    Task { task: String, group: String, facing: [f32; 2], frontage: Option<f32> },
    #[pyo3(from_item_all)]
    Manoeuvre { manoeuvre: String },
    #[pyo3(from_item_all)]
    Intervene { deed: String, count: u32 },
    #[pyo3(from_item_all)]
    Drive { stick: [f32; 2], buttons: [bool; 4] },
    #[pyo3(from_item_all)]
    Command { is_taken: bool },
}

fn place_among<'a>(
    word: &str,
    names: impl Iterator<Item = &'a str>,
    noun: &str,
) -> PyResult<usize> {
    choose(word, &Vec::from_iter(names), noun).map_err(PyValueError::new_err)
}

fn value_among<T: Copy>(word: &str, values: &[(&str, T)], noun: &str) -> PyResult<T> {
    Ok(values[place_among(word, values.iter().map(|it| it.0), noun)?].1)
}

impl NamedInput {
    /// The unit must be one of the battle's.
    pub fn resolve(self, battle: &Battle, officer: UnitId) -> PyResult<Input> {
        let (scenario, side) = (battle.scenario(), battle.unit(officer).side);
        let number = |group: Option<String>| {
            group
                .map(|it| place_among(&it, scenario.groups(side), "group").map(|it| it as u8))
                .transpose()
        };
        Ok(match self {
            Self::Place { group, at, facing, frontage, gait } => {
                let gaits = [("march", Gait::March), ("run", Gait::Run), ("attack", Gait::Attack)];
                let mut post = Post::new(at.into(), facing.into())
                    .with_gait(value_among(&gait, &gaits, "gait")?);
                post.frontage = frontage;
                Input::Place { officer, group: number(group)?, post }
            }
            Self::Order { order, group, place, priority } => Input::Order {
                officer,
                order: place_among(&order, scenario.orders(side), "order")?,
                to: number(group)?.map_or(Address::Troops, Address::Group),
                priority,
                place: place.map(Into::into),
            },
            Self::Task { task, group, facing, frontage } => {
                let kinds = [
                    ("stand", TaskKind::Stand),
                    ("attack", TaskKind::Attack),
                    ("rush", TaskKind::Rush),
                    ("await_clash", TaskKind::AwaitClash),
                    ("envelop_left", TaskKind::EnvelopLeft),
                    ("envelop_right", TaskKind::EnvelopRight),
                ];
                let mut task = TaskOrder::new(value_among(&task, &kinds, "task")?, facing.into());
                task.frontage = frontage;
                Input::Task {
                    officer,
                    group: place_among(&group, scenario.groups(side), "group")? as u8,
                    task,
                }
            }
            Self::Manoeuvre { manoeuvre } => Input::Manoeuvre {
                officer,
                manoeuvre: place_among(&manoeuvre, scenario.manoeuvres(), "manoeuvre")?,
            },
            Self::Intervene { deed, count } => {
                let deeds = [
                    ("Kill", Deed::Kill),
                    ("Wound", Deed::Wound),
                    ("CutMessages", Deed::CutMessages),
                    ("RestoreMessages", Deed::RestoreMessages),
                    ("Reinforce", Deed::Reinforce(count)),
                ];
                Input::Intervene(officer, value_among(&deed, &deeds, "deed")?)
            }
            Self::Drive { stick, buttons } => {
                let mut pad = Pad::steering(stick.into());
                [pad.strike, pad.strike_hard, pad.guard, pad.work] = buttons;
                Input::Drive(officer, pad)
            }
            Self::Command { is_taken: true } => Input::TakeCommand(officer),
            Self::Command { is_taken: false } => Input::Release(officer),
        })
    }
}

/// The tick and the hash before that tick's inputs, which is what a replay comes to.
#[derive(Clone, Default)]
pub struct Settled(Option<(u32, String)>);

impl Settled {
    pub fn give(&mut self, battle: &mut Battle, input: Input) -> Result<(), &'static str> {
        self.0 = Some(self.reached(battle));
        battle.input(input)
    }

    pub fn reached(&self, battle: &Battle) -> (u32, String) {
        let settled = self.0.clone().filter(|it| it.0 == battle.tick());
        settled.unwrap_or_else(|| (battle.tick(), format!("{:016x}", battle.state_hash())))
    }
}
