//! A battle as a plate for a lesson or a paper: numbered phases on the staff map, with captions.

use std::path::Path;

use bevy_math::{Rect, Vec2, vec2};
use maud::{Markup, html};
use warhive_scenario::Side;
use warhive_sim::{Battle, BodyAim};
use warhive_story::{
    BattlePhase, History, LogEntry, RecordedFrame, clock_time, phases, result_in_words, side_title,
    why_it_broke,
};

use crate::{
    drawing::side_rgba,
    ground_image::ground_svg,
    labels::{LEADING, LabelPositions},
    legend::legend,
    sheet::{Mark, Rgba, Sheet},
    svg::{document, markup, paint, pixels, width_of},
};

pub const USUAL_PHASES: u8 = 4;

/// In pixels: one phase's map, the room round the troops in it, and the gap between two.
const PANEL: Vec2 = vec2(680.0, 480.0);
const SURROUND: Vec2 = vec2(130.0, 50.0);
const GAP: f32 = 20.0;

const TEXT: f32 = 14.0;

/// A PNG has this many pixels for each of the SVG's.
const SHARPNESS: f32 = 2.0;

/// The ground that every phase shows.
struct PlateView {
    centre: Vec2,
    /// Pixels for each metre.
    scale: f32,
}

#[derive(Clone, Copy)]
pub enum PlateFormat {
    Svg,
    Png,
}

impl PlateFormat {
    pub fn of(path: &Path) -> Result<Self, String> {
        match path.extension().map(|it| it.to_ascii_lowercase()) {
            Some(it) if it == "svg" => Ok(Self::Svg),
            Some(it) if it == "png" => Ok(Self::Png),
            _ => Err(format!(
                "a plate's name must end in .svg or .png, and {} does not",
                path.display()
            )),
        }
    }
}

/// The battle as far as it has gone.
pub struct Plate<'a> {
    battle: &'a Battle,
    history: &'a History,
    phases: Vec<BattlePhase<'a>>,
}

/// Lines of text, one under another.
struct TextColumn {
    marks: Vec<Mark>,
    at: Vec2,
    width: f32,
}

impl TextColumn {
    fn write(&mut self, words: &str, size: f32, rgba: Rgba, indent: f32) {
        let mut lines = vec![String::new()];
        for word in words.split_whitespace() {
            lines.extend(
                lines
                    .last()
                    .filter(|it| {
                        !it.is_empty()
                            && width_of(&format!("{it}{word}"), size) > self.width - indent
                    })
                    .map(|_| String::new()),
            );
            lines.last_mut().into_iter().for_each(|line| line.extend([word, " "]));
        }
        for line in lines {
            self.marks.push(Mark::Text {
                at: self.at + Vec2::X * indent,
                words: line.trim_end().into(),
                size,
                rgba,
            });
            self.at.y += LEADING * size + 2.0;
        }
    }

    fn beside(&mut self, rgba: Rgba, words: &str) {
        self.marks.push(Mark::Dot {
            at: self.at + vec2(6.0, 9.0),
            radius: 5.0,
            fill: rgba,
            outline: Rgba::BLACK,
        });
        self.write(words, TEXT, Rgba::BLACK, 18.0);
    }
}

impl<'a> Plate<'a> {
    pub fn new(battle: &'a Battle, history: &'a History, count: u8) -> Self {
        Self {
            battle,
            history,
            phases: phases(history.log(), battle.tick(), battle.tick_rate(), count.into()),
        }
    }

    fn frame(&self, phase: &BattlePhase) -> &'a RecordedFrame {
        let past = self.history.staff().up_to(phase.tick);
        &past[past.len() - 1]
    }

    fn view(&self) -> PlateView {
        let map = Rect::from_corners(Vec2::ZERO, self.battle.terrain().size());
        let bodies = self.phases.iter().flat_map(|it| &self.frame(it).bodies);
        let bodies = bodies.filter(|it| {
            it.troops.is_compact && !matches!(it.activity.aim, BodyAim::Routs | BodyAim::Retreats)
        });
        let rooms = bodies.map(|it| it.troops.shape).map(|it| {
            Rect::from_center_half_size(it.centre, Vec2::AXES.map(|way| it.extent(way)).into())
        });
        let shown = rooms.reduce(|a, b| a.union(b)).unwrap_or(map);
        let fit = |room: Vec2, size: Vec2| (room / size).min_element();
        PlateView {
            centre: shown.center(),
            scale: fit(PANEL - 2.0 * SURROUND, shown.size()).min(6.0).max(fit(PANEL, map.size())),
        }
    }

    fn map(&self, phase: &BattlePhase, number: usize) -> Markup {
        let (PlateView { centre, scale }, now) = (self.view(), self.frame(phase));
        let past = self.history.staff().up_to(phase.tick);
        let mut sheet = Sheet::new(Rect::from_corners(Vec2::ZERO, PANEL), centre, scale);
        sheet.draw(self.battle, past, now);
        sheet.dot(vec2(24.0, 24.0), 16.0, Rgba::BLACK, Rgba::NONE);
        sheet.marks.push(Mark::Text {
            at: vec2(18.5, 12.0),
            words: number.to_string(),
            size: 20.0,
            rgba: Rgba::WHITE,
        });
        sheet.scale_bar();
        sheet.label_bodies(self.battle, now);
        sheet.label_ground(self.battle);
        let labels = sheet.place_labels(&mut LabelPositions::default(), &width_of);
        let corner = sheet.at(Vec2::Y * self.battle.terrain().size().y);
        html! {
            rect width=(PANEL.x) height=(PANEL.y) fill="#dcdcd0" {}
            use href="#ground" x=(corner.x) y=(corner.y) {}
            (markup(&sheet.marks)) (markup(&labels))
            rect width=(PANEL.x) height=(PANEL.y) fill="none" stroke=(paint(Rgba::GREY)) stroke-width="2" {}
        }
    }

    fn write_caption(&self, column: &mut TextColumn, lead: &str, LogEntry { line, .. }: &LogEntry) {
        let rgba = line.side.map_or(Rgba::GREY, |side| side_rgba(self.battle, side));
        column.beside(
            rgba,
            &format!("{lead}{} · {} · {}.", clock_time(line.seconds), line.side_title, line.text),
        );
    }

    fn verdict(&self, column: &mut TextColumn) {
        let (battle, scenario) = (self.battle, self.battle.scenario());
        let time = clock_time(battle.seconds());
        let result = battle.outcome().map(|it| {
            format!("{}, after {time}.", result_in_words(scenario, it.winner, it.ending))
        });
        column.write(
            &result.unwrap_or(format!("Not yet decided, after {time}.")),
            18.0,
            Rgba::BLACK,
            0.0,
        );
        let Some(loser) = battle.outcome().and_then(|it| Some(it.winner?.enemy())) else { return };
        let chain =
            why_it_broke(self.history.log(), loser, self.phases.last().map_or(0, |it| it.tick));
        if !chain.is_empty() {
            column.write(
                &format!("Why the {} lost:", scenario.side_name(loser)),
                TEXT,
                Rgba::GREY,
                0.0,
            );
        }
        chain
            .into_iter()
            .for_each(|(lead, entry)| self.write_caption(column, &format!("{lead}: "), entry));
    }

    fn svg(&self) -> String {
        let (battle, scenario) = (self.battle, self.battle.scenario());
        let width = 2.0 * PANEL.x + 3.0 * GAP;
        let mut page =
            TextColumn { marks: Vec::new(), at: vec2(GAP, 14.0), width: width - 2.0 * GAP };
        let what_if =
            scenario.what_if().map_or(String::new(), |(_, title)| format!(". What if: {title}"));
        page.write(
            &format!("{}, seed {}{what_if}", scenario.name(), battle.seed()),
            24.0,
            Rgba::BLACK,
            0.0,
        );
        for side in Side::BOTH {
            let (tally, general) =
                (battle.side(side).tally, battle.unit(scenario.orders_of_battle[side].id(0)));
            let [served, lost] = [tally.served(), tally.fallen()]
                .map(|it| u64::from(it) * u64::from(scenario.men_per_unit()));
            let under = general.given_name.map_or(String::new(), |it| format!(", under {it}"));
            page.beside(
                side_rgba(battle, side),
                &format!(
                    "{}{under}: {served} served, and {lost} fell or were taken.",
                    side_title(scenario, side)
                ),
            );
        }
        page.marks.extend(legend(
            Rect::from_corners(page.at, page.at + vec2(page.width, 30.0)),
            &width_of,
        ));
        page.at.y += 36.0;
        let mut maps = Vec::new();
        for row in self.phases.chunks(2) {
            let top = page.at.y;
            for (phase, left) in row.iter().zip([GAP, 2.0 * GAP + PANEL.x]) {
                maps.push((vec2(left, top), self.map(phase, maps.len() + 1)));
                let mut caption = TextColumn {
                    marks: Vec::new(),
                    at: vec2(left, top + PANEL.y + 6.0),
                    width: PANEL.x,
                };
                let time = clock_time(f64::from(phase.tick / battle.tick_rate()));
                caption.write(&format!("{}. At {time}", maps.len()), 16.0, Rgba::BLACK, 0.0);
                phase.told.iter().for_each(|entry| self.write_caption(&mut caption, "", entry));
                page.marks.append(&mut caption.marks);
                page.at.y = page.at.y.max(caption.at.y + GAP);
            }
        }
        self.verdict(&mut page);
        let height = (page.at.y + GAP).round();
        let content = html! {
            defs { g #ground { (ground_svg(&battle.terrain().land, self.view().scale)) } }
            @for (at, map) in maps { svg.phase x=(at.x) y=(at.y) width=(PANEL.x) height=(PANEL.y) { (map) } }
            (markup(&page.marks))
        };
        document(scenario.name(), vec2(width, height), content)
    }

    pub fn bytes(&self, format: PlateFormat) -> Result<Vec<u8>, String> {
        match format {
            PlateFormat::Svg => Ok(self.svg().into()),
            PlateFormat::Png => {
                pixels(&self.svg(), SHARPNESS)?.encode_png().map_err(|error| error.to_string())
            }
        }
    }
}
