//! The settings that the "What if" tab has sliders for, and the values of each that a scenario can take.

use std::ops::RangeInclusive;

use warhive_scenario::{Army, Opening, Scenario, ScenarioSource, Side};

/// An end that does not load is brought halfway in, at most so many times.
const HALVINGS: u8 = 4;

pub struct Setting {
    pub side: Option<Side>,
    pub title: String,
    pub path: String,
    pub value: f64,
    pub range: RangeInclusive<f64>,
    pub step: f64,
}

impl Setting {
    pub fn decimals(&self) -> usize {
        if self.step == 1.0 { 0 } else { 2 }
    }

    pub fn set_to(&self, value: f64, source: &ScenarioSource) -> ScenarioSource {
        source.clone().tuned(format!("{}={value:.*}", self.path, self.decimals()))
    }

    /// The furthest value towards an end with which the scenario loads.
    fn furthest(&self, end: f64, source: &ScenarioSource) -> f64 {
        let values =
            (0..HALVINGS).map(|it| self.value + ((end - self.value) / f64::from(1 << it)).trunc());
        values.into_iter().find(|&it| self.set_to(it, source).load().is_ok()).unwrap_or(self.value)
    }
}

fn of_army(side: Side, army: &Army) -> Vec<Setting> {
    let (path, title, first) = match (army.units.first(), army.groups.first()) {
        (None, Some(group)) => {
            ("groups.0.units.0.count", Some(&group.name.text), group.units.first())
        }
        (first, _) => ("units.0.count", first.map(|it| &it.role), first),
    };
    let count = first.map_or(0.0, |kind| f64::from(kind.count));
    let (messages, retreat) = (&army.messages, &army.retreat);
    let settings = [
        (title.map_or("Troops", |it| it), path, count, 1.0..=(2.0 * count).max(200.0), 1.0),
        ("Delay, s per 100 m", "messages.delay", messages.delay.into(), 0.0..=20.0, 0.5),
        ("Loss per 100 m", "messages.loss", messages.loss.into(), 0.0..=1.0, 0.01),
        (
            "Retreat below odds of",
            "retreat.outnumbered_share",
            retreat.outnumbered_share.into(),
            0.0..=1.0,
            0.01,
        ),
        (
            "Retreat if share injured",
            "retreat.injured_share",
            retreat.injured_share.into(),
            0.0..=1.0,
            0.01,
        ),
        (
            "Troops a captain",
            "command.troops_per_captain",
            army.command.troops_per_captain.into(),
            1.0..=20.0,
            1.0,
        ),
    ];
    let setting = |(title, path, value, range, step): (&str, &str, f64, _, f64)| Setting {
        side: Some(side),
        title: title.into(),
        path: format!("{}.{path}", side.key()),
        value,
        range,
        step,
    };
    settings.map(setting).into()
}

/// Whether or not they have an effect.
pub fn all(scenario: &Scenario) -> Vec<Setting> {
    let settings = &scenario.settings;
    let cost = (settings.opening == Opening::Forage).then(|| Setting {
        side: None,
        title: "Cost of a recruit".into(),
        path: "economy.recruit_cost".into(),
        value: settings.economy.recruit_cost.into(),
        range: 1.0..=100.0,
        step: 1.0,
    });
    Side::BOTH.into_iter().flat_map(|side| of_army(side, settings.army(side))).chain(cost).collect()
}

/// Those that have an effect, each with the range in which the scenario loads. It takes a few loads.
pub fn offered(source: &ScenarioSource, scenario: &Scenario) -> Vec<Setting> {
    let mut settings = all(scenario);
    let probe = settings.iter().fold(source.clone(), |source, it| it.set_to(it.value, &source));
    let idle: Vec<_> = probe.warnings().iter().map(|it| it.remark().path).collect();
    settings.retain(|it| !idle.contains(&it.path));
    // Only a count can make an army that does not fit its ground, or its named officers.
    for setting in settings.iter_mut().filter(|it| it.step == 1.0) {
        let (least, most) = setting.range.clone().into_inner();
        setting.range = setting.furthest(least, source)..=setting.furthest(most, source);
    }
    settings.retain(|it| it.range.start() < it.range.end());
    settings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_slider_loads_without_a_warning_from_end_to_end() {
        for name in ["hastings", "raid", "generals"] {
            let source = ScenarioSource::built_in(name);
            let offered = offered(&source, &source.load().unwrap());
            assert!(offered.len() >= 4, "{name}");
            for setting in offered {
                let (least, most) = setting.range.clone().into_inner();
                for value in [least, least.midpoint(most), most] {
                    let tuned = setting.set_to(value, &source);
                    assert!(tuned.load().is_ok(), "{name}: {} at {value}", setting.path);
                }
                let warnings = setting.set_to(most, &source).warnings();
                assert!(warnings.is_empty(), "{name}: {}", warnings[0]);
            }
        }
    }
}
