//! A battle as one page that plays it as an animated map, in chapters. It needs nothing from outside.

mod film;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde::Serialize;
use warhive_scenario::{Side, State};
use warhive_sim::Battle;
use warhive_story::{Armies, History, Losses, Story, capitalised, number, span};

use crate::{
    ground_image::{CONTOUR, GROUNDS, printed_area, printed_ground},
    inks::Inks,
    scenes::{Scene, scenes},
    svg::paint,
};
use film::{Film, last_alike};

const STYLE: &str = include_str!("../../../../web/lesson/style.css");
const SCRIPTS: [&str; 2] = [
    include_str!("../../../../web/lesson/map.js"),
    include_str!("../../../../web/lesson/player.js"),
];
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

const MOST_CHAPTERS: usize = 9;
/// The ground is drawn this many pixels long, and then scaled.
const GROUND_PIXELS: f32 = 3_000.0;

/// How some seeds of one version ended.
#[derive(Clone, Copy, Debug)]
pub struct SeedsWon {
    /// The defenders', and the aggressors'.
    pub wins: [u32; 2],
    pub battles: u32,
}

/// One way that the battle went.
pub struct LessonVersion<'a> {
    battle: &'a Battle,
    history: &'a History,
    odds: Option<SeedsWon>,
    armies: Armies<'a>,
    scenes: Vec<Scene<'a>>,
}

#[derive(Serialize)]
struct Data {
    films: Vec<Film>,
    /// The second until which the two are one battle, if they begin as one.
    parting: Option<f32>,
}

impl<'a> LessonVersion<'a> {
    pub fn new(battle: &'a Battle, history: &'a History, odds: Option<SeedsWon>) -> Self {
        let armies = Armies::of(battle.scenario()).with_tags();
        let chapters = Story::of(battle, &armies, history.log()).chapters(MOST_CHAPTERS);
        Self { battle, history, odds, scenes: scenes(battle, history, chapters), armies }
    }

    fn title(&self) -> String {
        self.battle
            .scenario()
            .what_if()
            .map_or("As written".into(), |(_, title)| format!("What if: {title}"))
    }

    fn general(&self, side: Side) -> String {
        let general = self.battle.unit(self.battle.scenario().orders_of_battle[side].id(0));
        let name = general
            .given_name
            .map_or(format!("the General of {}", self.armies.side(side)), String::from);
        name + if general.is_on_field() || general.state == State::Fled {
            ""
        } else {
            " or his successor"
        }
    }

    fn inks(&self, side: Side) -> String {
        let Inks { fill, on_fill, .. } = Inks::of(self.battle.scenario(), side);
        format!("background:{};color:{}", paint(fill), paint(on_fill))
    }

    fn army(&self, side: Side) -> Markup {
        let scenario = self.battle.scenario();
        html! {
            table {
                caption { (capitalised(self.armies.side(side))) ": " (warhive_story::men(self.armies.in_men(scenario.army_size(side)))) }
                @for body in self.armies.bodies.iter().filter(|it| it.id.0 == side) {
                    tr { td { span.tag style=(self.inks(side)) { (body.tag) } } th scope="row" { (body.name) } td.count { (number(body.men)) } td { (body.role) } }
                }
            }
        }
    }

    fn stage(&self, has_a_twin: bool) -> Markup {
        let land = &self.battle.terrain().land;
        let scale = GROUND_PIXELS / land.size.max_element();
        html! {
            section.stage {
                @if has_a_twin { h2.version { (self.title()) } }
                .map {
                    svg aria-hidden="true" { g.ground data-scale=(scale) data-north=(land.size.y) { (printed_ground(land, scale)) } }
                    canvas role="img" aria-label="The map of the battle" {}
                }
                .caption aria-live="polite" tabindex="0" { h3 {} p {} }
            }
        }
    }

    fn reckoning(&self, has_a_twin: bool) -> Markup {
        html! {
            section {
                @if has_a_twin { h3 { (self.title()) } }
                @for side in Side::BOTH {
                    @let losses = Losses::of(self.battle, side);
                    p { (losses.in_words(&self.armies.side(side))) }
                    .bar { div style={ (self.inks(side)) ";width:" (100 * losses.lost / losses.served.max(1)) "%" } {} }
                }
                @if let Some(SeedsWon { wins, battles }) = self.odds {
                    p.odds {
                        "That was one seed. Of " (battles) " seeds, " (self.armies.side(Side::Defenders)) " win " (wins[0])
                        " and " (self.armies.side(Side::Aggressors)) " win " (wins[1]) "."
                    }
                }
                details {
                    summary { "The whole story" }
                    @for Scene { chapter, .. } in &self.scenes {
                        h4 { (chapter.title) @if chapter.tick > 0 { ", after " (span(f64::from(chapter.tick / self.battle.tick_rate()))) } }
                        p { (chapter.text()) }
                    }
                }
            }
        }
    }
}

fn key(versions: &[LessonVersion]) -> Markup {
    let lands = || versions.iter().map(|it| &it.battle.terrain().land);
    let grounds = GROUNDS
        .iter()
        .filter(|style| lands().any(|it| it.features.iter().any(|it| it.ground == style.ground)));
    html! {
        h3 { "The map" }
        p {
            "A block is a body of troops, to scale, with a heavy line for its front. Horse have a slash, and missile troops have dots, and are pale unless the caption names them.  "
            "Hollow dots are men running, and a star is a General. Dashed outlines show where those in the caption stood before. "
            "When you see what a General believed, the enemy is where he thinks, and is fainter as his word of it is older."
        }
        p.grounds {
            @for style in grounds { span { svg width="24" height="12" { (printed_area(style, "M0 0h24v12h-24Z")) } " " (style.name) } " " }
            @if lands().any(|it| it.relief.is_some()) {
                span { svg width="24" height="12" { path d="M0 6h24" stroke=(paint(CONTOUR)) {} } " contour: darker ground is higher" }
            }
        }
    }
}

/// With two versions, it plays them side by side.
pub fn lesson(versions: &[LessonVersion]) -> String {
    let (first, has_a_twin) = (&versions[0], versions.len() > 1);
    let scenario = first.battle.scenario();
    let data = Data {
        films: versions.iter().map(|it| Film::of(it.battle, &it.armies, &it.scenes)).collect(),
        parting: (versions.get(1).and_then(|it| last_alike([first.history, it.history])))
            .map(|it| it as f32 / first.battle.tick_rate() as f32),
    };
    // No name can then close the element that holds it.
    let data = serde_json::to_string(&data).expect("it is plain data").replace('<', "\\u003c");
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { (scenario.name()) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                header {
                    h1 { (scenario.name()) }
                    label {
                        "Show "
                        select #belief {
                            option value="" { "What happened" }
                            @for side in Side::BOTH { option value=(side as usize) { "What " (first.general(side)) " believed" } }
                        }
                    }
                }
                main {
                    #armies.page tabindex="0" {
                        p { (scenario.briefing()) }
                        @for version in versions {
                            h2 { @if has_a_twin { (version.title()) } @else { "The armies" } }
                            .pair { @for side in Side::BOTH { (version.army(side)) } }
                        }
                        (key(versions))
                        p.note { "Space plays and pauses. The arrow keys go from chapter to chapter. B shows what each General believed, and F fills the screen." }
                    }
                    #stages { @for version in versions { (version.stage(has_a_twin)) } }
                    #reckoning.page tabindex="0" {
                        h2 { "The losses" }
                        .pair { @for version in versions { (version.reckoning(has_a_twin)) } }
                        p.note { "This is the battle as Warhive fought it, on seed " (first.battle.seed()) ". It is a model, and another seed goes another way." }
                    }
                }
                nav aria-label="Playback" {
                    button #back { "Back" }
                    button #play { "Play" }
                    button #next { "Next" }
                    input #scrubber type="range" min="0" step="any" value="0" aria-label="Place in the battle";
                    span #clock {}
                }
                script #data type="application/json" { (PreEscaped(data)) }
                @for script in SCRIPTS { script { (PreEscaped(script)) } }
            }
        }
    };
    page.into_string() + "\n"
}
