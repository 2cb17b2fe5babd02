//! A league in which Python functions command, fought on other threads while this one watches for Ctrl-C.

use std::{
    ops::ControlFlow,
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
};

use numpy::PyArray1;
use pyo3::prelude::*;
use serde_json::{Value, json};
use warhive::{
    Gait, General, Post, Vec2,
    general::{Decision, KnownBody, Order, Situation, Task},
};
use warhive_lab::{
    league::{Entrant, League},
    machine::battles_at_once,
    validation::MOST_UNITS,
};

use warhive_learn::PolicyGeneral;

use crate::{
    json::from_json,
    scenario::exception,
    signals::{BETWEEN_SIGNALS, in_turns},
};

/// A function from the situation, as JSON, to a list of orders, as JSON.
#[derive(Clone)]
struct Policy {
    function: Arc<Py<PyAny>>,
    /// Why each of its last answers was no order at all.
    malformed: Vec<String>,
}

fn body(situation: &Situation, body: &KnownBody) -> Value {
    json!({
        "body": body.group, "name": body.group.map(|it| situation.name_of(it)), "arm": format!("{:?}", body.arm()),
        "men": body.count, "centre": body.centre, "facing": body.facing, "velocity": body.velocity,
        "frontage": body.frontage(), "depth": 2.0 * body.half.x, "engaged": body.is_engaged, "age": body.age, "guess": body.is_guess,
    })
}

fn point(value: &Value) -> Option<Vec2> {
    serde_json::from_value(value.clone()).ok()
}

fn order(order: &Value) -> Result<Order, &'static str> {
    const KEYS: [&str; 5] = ["body", "to", "facing", "frontage", "gait"];
    let fields = order.as_object().ok_or("an order is a dict")?;
    match (&order["manoeuvre"], &order["retreat"]) {
        (Value::String(name), _) if fields.len() == 1 => return Ok(Order::Manoeuvre(name.clone())),
        (_, Value::Bool(true)) if fields.len() == 1 => return Ok(Order::Retreat),
        _ if fields.keys().all(|it| KEYS.contains(&it.as_str())) => {}
        _ => {
            return Err(
                "an order has only `manoeuvre`, or only `retreat`, or some of `body`, `to`, `facing`, `frontage` and `gait`",
            );
        }
    }
    let group =
        serde_json::from_value(order["body"].clone()).map_err(|_| "`body` is a body's number")?;
    let optional = |key: &str, why| fields.get(key).map(|it| point(it).ok_or(why)).transpose();
    let (to, facing) =
        (optional("to", "`to` is (x, y)")?, optional("facing", "`facing` is (x, y)")?);
    let gait = match fields.get("gait").map_or(Some("march"), Value::as_str) {
        Some("march") => Gait::March,
        Some("run") => Gait::Run,
        Some("attack") => Gait::Attack,
        _ => return Err("`gait` is \"march\", \"run\" or \"attack\""),
    };
    let mut task = match (to, gait) {
        (Some(to), _) => Post::new(to, Vec2::ZERO).with_gait(gait).into(),
        (None, Gait::Attack) => Task::new().attack(),
        (None, _) => Task::new().stand(),
    };
    if let Some(metres) = fields.get("frontage") {
        task =
            task.with_frontage(metres.as_f64().ok_or("`frontage` is a number of metres")? as f32);
    }
    Ok(Order::Body(group, task.facing(facing.unwrap_or_default())))
}

impl General for Policy {
    fn command(&mut self, situation: &Situation) -> Decision {
        let bodies =
            |bodies: &[KnownBody]| Vec::from_iter(bodies.iter().map(|it| body(situation, it)));
        let asked = json!({
            "side": situation.side, "seconds": situation.seconds, "map_size": situation.map_size(),
            "friends": bodies(situation.friends), "enemies": bodies(situation.enemies),
            "refusals": ([situation.refusals, &std::mem::take(&mut self.malformed)].concat()),
        });
        let answer = Python::attach(|py| {
            let answer = self
                .function
                .call1(py, (asked.to_string(),))
                .and_then(|it| it.extract::<String>(py));
            answer.map_err(|error| format!("he raised {error}"))
        });
        let orders = answer
            .and_then(|it| serde_json::from_str::<Vec<Value>>(&it).map_err(|it| it.to_string()));
        let orders = match orders {
            Ok(orders) => orders,
            Err(why) => return Decision::new([Order::Resign(why)], ""),
        };
        let is_an_order = |it: &Value| {
            order(it).map_err(|why| self.malformed.push(format!("{it} was not given: {why}"))).ok()
        };
        Decision::new(orders.iter().filter_map(is_an_order), "")
    }
}

/// A function from an observation and a mask to an action, which is asked once in so many seconds.
fn of_arrays(name: String, function: Py<PyAny>, seconds: f32) -> Entrant {
    let function = Arc::new(function);
    let ask = move |observation: &[f32], mask: &[i8]| {
        Python::attach(|py| {
            let arrays = (PyArray1::from_slice(py, observation), PyArray1::from_slice(py, mask));
            let action = function.call1(py, arrays).and_then(|it| it.extract::<Vec<i64>>(py));
            action.map_err(|error| format!("he raised {error}"))
        })
    };
    Entrant::new(name, PolicyGeneral::new(ask, seconds))
}

/// An entrant with no function is a built-in one, and one with seconds takes arrays. Returns the ratings.
#[pyfunction]
pub fn league<'py>(
    py: Python<'py>,
    entrants: Vec<(String, Option<Py<PyAny>>, Option<f32>)>,
    battles: u64,
    out: Option<PathBuf>,
    threads: Option<u16>,
) -> PyResult<Bound<'py, PyAny>> {
    let entrant =
        |(name, function, seconds): (String, Option<Py<PyAny>>, _)| match (function, seconds) {
            (Some(function), Some(seconds)) => Ok(of_arrays(name, function, seconds)),
            (Some(function), None) => {
                Ok(Entrant::new(name, Policy { function: function.into(), malformed: Vec::new() }))
            }
            (None, _) => Entrant::built_in(&name),
        };
    let mut league = League::new(
        entrants.into_iter().map(entrant).collect::<Result<Vec<_>, _>>().map_err(exception)?,
    );
    (league.battles, league.folder) = (battles, out);
    league.threads = battles_at_once(threads, MOST_UNITS, |note| eprintln!("{note}"));
    let is_stopped = AtomicBool::new(false);
    let (waited, standings) = thread::scope(|scope| {
        let go_on = |_| {
            if is_stopped.load(Relaxed) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let worker = scope.spawn(move || league.run_with(&mut { go_on }));
        let waited = in_turns(py, || {
            thread::sleep(BETWEEN_SIGNALS);
            worker.is_finished()
        });
        is_stopped.store(true, Relaxed);
        (waited, py.detach(|| worker.join()))
    });
    waited?;
    let standings =
        standings.unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map_err(exception)?;
    from_json(py, serde_json::to_string(&standings.ratings))
}
