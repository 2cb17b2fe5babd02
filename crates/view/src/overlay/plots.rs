//! Each side's strength, injured and stock over time, with the retreats marked.

use bevy_egui::egui::{RichText, Ui};
use egui_plot::{Line, LineStyle, Plot, Points, VLine};
use warhive_scenario::Side;
use warhive_sim::SideStatus;
use warhive_story::{clock_time, standing};

use super::{retreat_panel::is_explained, theme};
use crate::session::Session;

pub fn show(ui: &mut Ui, session: &Session) {
    let seconds = |tick: u32| f64::from(tick) / f64::from(session.battle.tick_rate());
    let samples = session.history.samples();
    let men = f64::from(session.battle.scenario().men_per_unit());
    let measures: [(&str, &dyn Fn(&SideStatus) -> f64); 4] = [
        ("Standing", &|side| men * f64::from(standing(side))),
        ("Injured", &|side| men * f64::from(side.injured)),
        ("Running", &|side| men * f64::from(side.routed)),
        ("Stock", &|side| side.stock.floor().into()),
    ];
    // Only the first two are shown while they are still empty.
    let has_any = |measure: &dyn Fn(&SideStatus) -> f64| {
        samples.iter().flat_map(|(_, sides)| sides).any(|side| measure(side) > 0.0)
    };
    let measures: Vec<_> = measures
        .into_iter()
        .zip(0..)
        .filter(|&((_, measure), index)| index < 2 || has_any(measure))
        .map(|it| it.0)
        .collect();
    theme::note(ui, "A dot is a retreat or a panic. The dashes are now.");
    let height = (ui.available_height() / measures.len() as f32 - 28.0).clamp(40.0, 260.0);
    for (title, measure) in measures {
        ui.label(RichText::new(title).color(theme::ACCENT));
        let plot = Plot::new(title)
            .height(height)
            .include_x(0.0)
            .include_x(30.0)
            .include_y(0.0)
            .include_y(5.0);
        let plot = plot
            .allow_drag(false)
            .allow_zoom(false)
            .allow_scroll(false)
            .allow_boxed_zoom(false)
            .allow_axis_zoom_drag(false);
        let plot = plot
            .y_axis_min_width(30.0)
            .show_x(false)
            .show_y(false)
            .grid_color(theme::QUIET.gamma_multiply(0.3));
        plot.x_axis_formatter(|mark, _| clock_time(mark.value)).show(ui, |plot| {
            for side in Side::BOTH {
                let point = |(tick, sides): &(u32, [SideStatus; 2])| {
                    [seconds(*tick), measure(&sides[side as usize])]
                };
                let colour = theme::colour_of(&session.battle, Some(side));
                plot.line(
                    Line::new(side.key(), samples.iter().map(point).collect::<Vec<_>>())
                        .color(colour)
                        .width(1.8),
                );
                let events = session.history.log().iter().map(|entry| &entry.event);
                let retreats = events.filter(|it| {
                    it.side == Some(side) && is_explained(it) && !it.kind.is_giving_up()
                });
                let mut marks: Vec<_> = retreats
                    .map(|it| samples.partition_point(|(at, _)| *at <= it.tick) - 1)
                    .collect();
                marks.dedup();
                let marks: Vec<_> = marks.into_iter().map(|index| point(&samples[index])).collect();
                plot.points(Points::new("Retreats", marks).color(colour).radius(3.5));
            }
            plot.vline(
                VLine::new("Now", session.battle.seconds())
                    .color(theme::QUIET)
                    .style(LineStyle::dashed_dense()),
            );
        });
    }
}
