//! Whether an order is lost, delayed and blurred as its settings say, at each range.

use warhive_scenario::Scenario;
use warhive_sim::{Battle, EventKind};

use super::{
    figure::{FigureUnit, Finding, Findings, Measurement, Reference},
    runner::{Runner, SeedCounts},
};
use crate::statistics::Estimate;

const ORDER: &str = include_str!("../../../../assets/validation/order.ron");

/// Where the file's General stands, in metres from the west.
const GENERAL: f64 = 20.0;

/// In seconds, and in metres.
#[derive(Clone)]
struct Arrival {
    delay: f64,
    error: f64,
}

/// `None` if the order is lost.
fn arrival(mut battle: Battle) -> Option<Arrival> {
    while battle.outcome().is_none() {
        battle.step();
        for event in battle.events() {
            match &event.kind {
                EventKind::OrderLost { order, .. } if order.scripted => return None,
                &EventKind::OrderObeyed { ref order, delay, error, .. } if order.scripted => {
                    return Some(Arrival { delay: delay.into(), error: error.into() });
                }
                _ => {}
            }
        }
    }
    None
}

pub fn check(runner: &mut Runner) -> Findings {
    let mut findings = Vec::new();
    for metres in [50.0, 100.0, 200.0] {
        let post = format!("map.places.Picket=({}, 30)", GENERAL + metres);
        let scenario = Scenario::parse("order.ron", ORDER, &[post])?;
        let (settings, hundreds) = (scenario.settings.defenders.messages.clone(), metres / 100.0);
        let seeds = SeedCounts { full: 600, quick: 150 };
        let fates = runner.measure(&format!("{metres} m"), &[scenario], seeds, arrival);
        let mean = |of: fn(&Arrival) -> f64| Estimate::of(fates.iter().flatten().map(of)).into();
        let finding = |what: &str, measurement, reference| {
            Finding::new(format!("{metres} m: {what}"), measurement, reference)
        };
        let near = |amount: f64, within: f64| {
            let [least, most] = [-within, within].map(|it| (100.0 * (amount + it)).round() / 100.0);
            Reference::amounts(least, most)
        };
        let loss = 1.0 - (1.0 - f64::from(settings.loss)).powf(hundreds);
        // A point spread evenly over a disc is on average two thirds of the way out.
        let error = 2.0 / 3.0 * f64::from(settings.blur) * hundreds;
        let lost = Measurement::share(&fates, Option::is_none);
        findings.extend([
            finding("lost", lost, Reference::between(loss - 0.05, loss + 0.05)),
            finding("delay", mean(|it| it.delay), near(f64::from(settings.delay) * hundreds, 0.1))
                .in_unit(FigureUnit::Seconds),
            finding("mean error in position", mean(|it| it.error), near(error, 0.06 * error))
                .in_unit(FigureUnit::Metres),
        ]);
    }
    Ok(findings)
}
