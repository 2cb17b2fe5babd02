//! The map of one chapter.

use bevy_math::{Rect, Vec2, vec2};
use warhive_scenario::Side;
use warhive_sim::{Battle, BodyAim, EventKind};
use warhive_story::{Armies, BodyId, ListedBody, RecordedBody};
use warhive_terrain::{Contour, Footprint};

use super::{blocks::Symbol, text_sizes::LABEL};
use crate::{
    inks::Inks,
    labels::{LEADING, LabelPositions},
    scenes::{Scene, id_of, is_formed},
    sheet::{Label, Mark, Rgba, Sheet},
    svg::width_of,
    text_column::shortened,
};

/// The pixels of the longest name on a map.
const LONGEST_NAME: f32 = 125.0;
/// Only so many of the bodies in a caption have their names beside their tags.
const MOST_NAMED: usize = 4;
/// A move gets an arrow if it is so many pixels long: that of a body in the caption, and of any other.
const LEAST_MOVE: [f32; 2] = [12.0, 30.0];
/// A body that the caption does not name has a tag and an arrow if it is this share of its army, and does not shoot.
const LARGE: f32 = 0.07;
/// A crowd is shown by at most so many dots.
const MOST_DOTS: usize = 40;
const MOST_HEIGHTS: usize = 4;

pub struct Panel<'a> {
    pub sheet: Sheet,
    pub battle: &'a Battle,
    pub armies: &'a Armies<'a>,
    pub scene: &'a Scene<'a>,
    /// Those that the order of battle lists.
    pub listed: &'a [&'a ListedBody],
    pub blocks: Vec<(BodyId, Footprint)>,
}

impl Sheet {
    pub(super) fn move_arrow(
        &mut self,
        points: Vec<Vec2>,
        inks: Inks,
        width: f32,
        is_flight: bool,
    ) {
        match is_flight {
            true => self.arrow(points, 1.6, inks.line, true),
            false => self.rimmed_arrow(points, width + 1.0, inks.fill, inks.line),
        }
    }

    /// With a white rim, so that it shows on a dark block.
    pub(super) fn blow(&mut self, tip: Vec2, way: Vec2) {
        self.arrow(vec![tip - way * 27.5, tip + way * 2.5], 4.6, Rgba::WHITE, false);
        self.arrow(vec![tip - way * 26.0, tip], 2.6, Rgba::BLACK, false);
    }

    pub(super) fn man(&mut self, at: Vec2, inks: Inks, is_running: bool) {
        let fill = if is_running { Rgba::WHITE } else { inks.fill };
        self.marks.push(Mark::Dot {
            at,
            radius: if is_running { 1.5 } else { 2.2 },
            fill,
            outline: inks.line,
        });
        self.crossed.push(at);
    }
}

impl Panel<'_> {
    fn inks(&self, side: Side) -> Inks {
        Inks::of(self.battle.scenario(), side)
    }

    fn has_a_part(&self, id: BodyId) -> bool {
        let is_large =
            self.armies.body(id).is_some_and(|it| !it.shoots) && self.armies.share(&[id]) >= LARGE;
        is_large || self.scene.chapter.tick == 0 || self.scene.chapter.names(id)
    }

    fn pieces(&self, id: BodyId) -> impl Iterator<Item = Footprint> {
        self.blocks.iter().filter(move |it| it.0 == id).map(|it| it.1)
    }

    /// Its earlier place as an outline, and one arrow from there, bent where it strayed furthest from the straight line.
    fn movement(&mut self, body: &RecordedBody) {
        let (id, is_named) = (id_of(body), self.scene.chapter.names(id_of(body)));
        if !self.has_a_part(id) {
            return;
        }
        let past: Vec<_> = self.scene.frames.iter().filter_map(|it| it.body(id.0, id.1)).collect();
        // Flight is from where it last stood.
        let start =
            if is_formed(body) { Some(0) } else { past.iter().rposition(|it| is_formed(it)) };
        let is_flight = matches!(body.activity.aim, BodyAim::Routs | BodyAim::Retreats);
        let Some(past) = start
            .map(|it| &past[it..])
            .filter(|it| is_formed(it[0]) && (is_flight || is_formed(body)))
        else {
            return;
        };
        let track: Vec<_> = past.iter().map(|it| self.sheet.at(it.troops.shape.centre)).collect();
        let (from, to) = (track[0], track[track.len() - 1]);
        let detour = |it: &Vec2| it.distance(from) + it.distance(to);
        let bend =
            track.iter().copied().max_by(|a, b| detour(a).total_cmp(&detour(b))).unwrap_or(from);
        let (inks, has_moved) =
            (self.inks(id.0), from.distance(to) >= LEAST_MOVE[usize::from(!is_named)]);
        if has_moved || !is_formed(body) {
            for piece in self.sheet.pieces(past[0]) {
                self.sheet.outline(piece, 0.8, inks.line.faded(0.6), true);
            }
        }
        if has_moved {
            let bend = (detour(&bend) > 1.15 * from.distance(to)).then_some(bend);
            let depth = self.pieces(id).map(|it| it.half.x + 2.0).next().unwrap_or(0.0);
            let tip = to.move_towards(bend.unwrap_or(from), depth);
            let points = [Some(from), bend, Some(tip)].into_iter().flatten().collect();
            self.sheet.move_arrow(points, inks, if is_named { 3.0 } else { 1.2 }, is_flight);
        }
    }

    /// A short black arrow for each blow in a flank or a rear that the caption tells of.
    fn blows(&mut self) {
        for sentence in &self.scene.chapter.sentences {
            let is_blow = matches!(
                sentence.events.first().map(|it| &it.kind),
                Some(
                    EventKind::Outflanked { .. }
                        | EventKind::Aim { aim: BodyAim::StrikesFlank | BodyAim::StrikesRear, .. }
                )
            );
            let ([striker, victim, ..], true) = (&sentence.bodies[..], is_blow) else { continue };
            let reaches = self.pieces(*striker).flat_map(|own| {
                self.pieces(*victim).map(move |it| (own, it.nearest_point(own.centre)))
            });
            let nearest = reaches
                .min_by(|a, b| a.0.centre.distance(a.1).total_cmp(&b.0.centre.distance(b.1)));
            if let Some((own, mark)) = nearest {
                let way = (mark - own.centre).normalize_or(own.facing);
                self.sheet.blow(mark + way * 3.0, way);
            }
        }
    }

    fn troops(&mut self) {
        let now = self.scene.now();
        now.bodies.iter().for_each(|it| self.movement(it));
        for body in &now.bodies {
            let (inks, strays) = (self.inks(body.troops.side), &body.troops.strays);
            for stray in strays.iter().step_by(strays.len().div_ceil(MOST_DOTS).max(1)) {
                self.sheet.man(self.sheet.at(stray.at), inks, stray.is_running);
            }
        }
        for (id, block) in self.blocks.clone() {
            let symbol = self
                .armies
                .body(id)
                .map_or(Symbol::default(), |it| Symbol { rides: it.rides, shoots: it.shoots });
            self.sheet.printed_block(block, symbol, self.inks(id.0), !self.has_a_part(id));
        }
        self.blows();
        for general in &now.commanders {
            self.sheet.star(self.sheet.at(general.at), self.inks(general.side).fill);
        }
    }

    fn tag(&self, body: &ListedBody, has_name: bool) -> Option<Label> {
        let recorded = self.scene.now().body(body.id.0, body.id.1)?;
        let widest = self.pieces(body.id).max_by(|a, b| a.half.y.total_cmp(&b.half.y));
        // A crowd's tag is by the man nearest to its middle.
        let middle = recorded.troops.shape.centre;
        let man = recorded
            .troops
            .strays
            .iter()
            .min_by(|a, b| a.at.distance(middle).total_cmp(&b.at.distance(middle)));
        let block =
            widest.or(man.map(|it| Footprint::new(self.sheet.at(it.at), Vec2::Y, Vec2::ONE)))?;
        let (inks, name) = (self.inks(body.id.0), shortened(&body.name, LABEL, LONGEST_NAME));
        let words = if has_name { format!("{} {name}", body.tag) } else { body.tag.clone() };
        Some(Label {
            key: (body.id.0 as u8, body.id.1.map_or(u32::MAX, u32::from)),
            anchor: block.centre,
            facing: block.facing,
            half: block.half + 1.0,
            lines: vec![(words, LABEL, inks.on_fill)],
            plate: (inks.fill, inks.line),
        })
    }

    /// Heights are written on their contours, where there is room.
    fn heights(&mut self) -> Vec<Mark> {
        let (land, mut marks) = (&self.battle.terrain().land, Vec::new());
        let inner = self.sheet.bounds.inflate(-16.0);
        let in_view = |contour: &Contour| {
            let points = contour.lines(land.size).flatten().map(|&it| self.sheet.at(it));
            Some((contour.height, points.filter(|&it| inner.contains(it)).collect::<Vec<_>>()))
                .filter(|it| it.1.len() > 3)
        };
        let levels: Vec<_> =
            land.relief.iter().flat_map(|it| it.contours()).filter_map(in_view).collect();
        for (height, points) in
            levels.iter().rev().step_by(levels.len().div_ceil(MOST_HEIGHTS).max(1))
        {
            let words = format!("{}", (10.0 * height * self.sheet.shrink).round() / 10.0);
            let size = vec2(width_of(&words, LABEL - 1.0) + 2.0, LEADING * LABEL);
            let mut rooms = points
                .iter()
                .cycle()
                .skip(points.len() / 2)
                .take(points.len())
                .map(|&it| Rect::from_center_size(it, size));
            if let Some(room) = rooms.find(|&it| self.sheet.is_clear(it.inflate(4.0))) {
                self.sheet.keep_clear(room);
                marks.push(Mark::rectangle(room, Rgba::WHITE.faded(0.6), Rgba::NONE));
                marks.push(Mark::Text {
                    at: room.min + 1.0,
                    words,
                    size: LABEL - 1.0,
                    rgba: Rgba::of(0x6E5420),
                });
            }
        }
        marks
    }

    /// All of its marks. `places` has where the last panel put each label.
    pub fn draw(mut self, places: &mut LabelPositions) -> Vec<Mark> {
        if !self.battle.scenario().settings.has_bouts() {
            Side::BOTH.into_iter().for_each(|side| self.sheet.base(self.battle, side));
        }
        self.troops();
        self.sheet.scale_bar();
        self.sheet.north();
        // First, so that nothing pushes a place's name from its place.
        self.sheet.label_ground(self.battle);
        let chapter = &self.scene.chapter;
        let chief = chapter.chief_bodies(2);
        let named: Vec<_> = chief.iter().take(MOST_NAMED).collect();
        let mut listed = self.listed.to_vec();
        listed.retain(|it| self.has_a_part(it.id));
        listed.sort_by_key(|it| (!named.contains(&&it.id), !chapter.names(it.id)));
        for label in
            Vec::from_iter(listed.iter().filter_map(|it| self.tag(it, named.contains(&&it.id))))
        {
            self.sheet.label(label);
        }

        let labels = self.sheet.place_labels(places, &width_of);
        let heights = self.heights();
        [self.sheet.marks, heights, labels].concat()
    }
}
