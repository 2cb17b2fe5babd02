//! The camera. It follows the action and its turning points until the user takes it over.

use bevy::{math::StableInterpolate, prelude::*};
use warhive_scenario::{BUILDING_SIZE, Opening, OrderKind, Side, State, UnitId};
use warhive_sim::Battle;
use warhive_terrain::centre_of;

use crate::{fog::Fog, frame_order::FrameSet, playback::Playback, session::Session};

/// The closest zoom, in logical pixels for each metre.
const CLOSEST: f32 = 60.0;

/// Following shows at least this much ground, and leaves this margin, in metres.
const LEAST_SHOWN: Vec2 = vec2(50.0, 32.0);
const MARGIN: f32 = 7.0;

/// The share of the units at each edge of the action that following may leave out.
const STRAGGLER_SHARE: f32 = 0.04;

/// It leaves out at most this many.
const MOST_STRAGGLERS: usize = 3;

/// A turning point is shown with at least this share of the whole action round it.
const CLOSE_UP: f32 = 0.6;

/// In a larger battle, following goes by a sample of this many units.
const MOST_FOLLOWED: usize = 1_500;

/// For how many simulated seconds a scenario's terrain is shown whole.
const SURVEY_SECONDS: f64 = 8.0;

/// How quickly following closes on its aim at normal speed, a second.
const EASING: f32 = 1.1;

/// The staff map comes on below this zoom. Foragers are no bodies, so in a `Forage` battle it
/// waits for half of this, and of the next.
const MAP_ON_ZOOM: f32 = 4.6;

/// It goes off above this.
const MAP_OFF_ZOOM: f32 = 5.2;

/// The seconds that it takes to fade.
const FADE: f32 = 0.4;

/// Following leaves this many logical pixels round named bodies, for their labels.
const FOR_LABELS: Vec2 = vec2(90.0, 26.0);

/// It keeps the middle of the melee within this share of the view from its centre.
const MELEE_WITHIN: f32 = 0.3;

#[derive(Clone, Copy, PartialEq)]
pub enum Framing {
    Action,
    WholeField,
    Unit(UnitId),
    ByHand,
}

#[derive(Resource)]
pub struct Viewport {
    pub framing: Framing,
    pub shows_grid: bool,
    pub shows_contours: bool,
    /// How far the staff map has taken the place of the soldiers, from 0 to 1.
    pub map: f32,
    /// Whether it is wanted, or not, whatever the zoom.
    pub insists_on_map: Option<bool>,
    is_far: bool,
    /// The point on the ground at the middle of `pan_zoom`.
    centre: Vec2,
    /// Logical pixels for each metre.
    pub zoom: f32,
    /// The part of the window that the panels leave, in logical pixels from its top left.
    field: Rect,
    window: Vec2,
    /// The battle and the field that it last jumped for. When either changes it does not glide.
    jumped_for: Option<(u32, Rect)>,
}

impl Default for Viewport {
    fn default() -> Self {
        Self {
            framing: Framing::Action,
            shows_grid: false,
            shows_contours: true,
            map: 0.0,
            insists_on_map: None,
            is_far: false,
            centre: Vec2::ZERO,
            zoom: 1.0,
            field: Rect::from_corners(Vec2::ZERO, SIZE.as_vec2()),
            window: SIZE.as_vec2(),
            jumped_for: None,
        }
    }
}

impl Viewport {
    pub fn set_field(&mut self, field: Rect, window: Vec2) {
        if field.size().min_element() >= 1.0 {
            (self.field, self.window) = (field, window);
        }
    }

    pub fn to_screen(&self, ground: Vec2) -> Vec2 {
        self.field.center() + (ground - self.centre) * vec2(self.zoom, -self.zoom)
    }

    pub fn to_ground(&self, screen: Vec2) -> Vec2 {
        self.centre + (screen - self.field.center()) / vec2(self.zoom, -self.zoom)
    }

    /// The ground that is in view.
    pub fn view(&self) -> Rect {
        Rect::from_center_size(self.centre, self.field.size() / self.zoom)
    }

    pub fn switch_map(&mut self) {
        let wanted = !self.insists_on_map.unwrap_or(self.is_far);
        self.insists_on_map = (wanted != self.is_far).then_some(wanted);
    }

    pub fn look_at(&mut self, ground: Vec2) {
        (self.centre, self.framing) = (ground, Framing::ByHand);
    }

    /// Drags the ground by this many logical pixels.
    pub fn pan(&mut self, pixels: Vec2) {
        if pixels != Vec2::ZERO {
            self.centre = self.to_ground(self.field.center() - pixels);
            self.framing = Framing::ByHand;
        }
    }

    /// Zooms, keeping the ground under `anchor` (or else the middle) where it is.
    pub fn zoom_by(&mut self, factor: f32, anchor: Option<Vec2>, map: Vec2) {
        if factor != 1.0 {
            let anchor = anchor.unwrap_or(self.field.center());
            let ground = self.to_ground(anchor);
            self.zoom = (self.zoom * factor).max(0.7 * self.zoom_to_fit(map)).min(CLOSEST);
            if !matches!(self.framing, Framing::Unit(_)) {
                self.centre += ground - self.to_ground(anchor);
                self.framing = Framing::ByHand;
            }
        }
    }

    /// For a map with no battle on it. It is shown whole until the user moves the view.
    pub fn keep_to(&mut self, map: Vec2) {
        if self.framing != Framing::ByHand {
            (self.centre, self.zoom) = (map / 2.0, 0.92 * self.zoom_to_fit(map));
        }
        self.centre = self.centre.clamp(Vec2::ZERO, map);
    }

    fn zoom_to_fit(&self, size: Vec2) -> f32 {
        (self.field.size() / size).min_element()
    }
}

/// Both sides' fighters once either is called to arms; in a rout, those who run and their base.
fn action(battle: &Battle) -> Option<Rect> {
    let sides = Side::BOTH.map(|side| battle.side(side));
    // Ground that was laid out by hand is part of the story, so it is shown first.
    let is_opening = battle.scenario().field.has_terrain && battle.seconds() < SURVEY_SECONDS;
    if is_opening
        || sides.iter().all(|side| side.standing_order == OrderKind::Forage && !side.retreating)
    {
        return None;
    }
    let beaten = Side::BOTH.into_iter().find(|&side| sides[side as usize].surrendered);
    let beaten = beaten.or(Side::BOTH.into_iter().find(|&side| sides[side as usize].retreating));
    let beaten = beaten.filter(|&side| sides[side as usize].tally.standing > 0);

    let map = Rect::from_corners(Vec2::ZERO, battle.terrain().size());
    let sample: Vec<_> = battle.units_in(map, MOST_FOLLOWED).collect();
    let mut bounds = Rect::EMPTY;
    for side in Side::BOTH.into_iter().filter(|&side| beaten.is_none_or(|beaten| beaten == side)) {
        let units = sample.iter().filter(|unit| unit.side == side && unit.is_on_field());
        let units = units.filter(|unit| {
            beaten.is_some()
                || (unit.fights && !matches!(unit.state, State::Retreating | State::Routed))
        });
        let (xs, ys): (Vec<_>, Vec<_>) =
            units.map(|unit| (unit.position.x, unit.position.y)).unzip();
        if let (Some((west, east)), Some((south, north))) = (span(xs), span(ys)) {
            bounds = bounds.union(Rect::new(west, south, east, north));
        }
        // A General keeps back, and so would pass for a straggler.
        let general = battle.unit(battle.scenario().orders_of_battle[side].id(0));
        if general.is_on_field() && beaten.is_none() {
            bounds = bounds.union_point(general.position);
        }
    }
    // In bouts they make for the edge of the map, and their base may be kilometres off.
    if let Some(side) = beaten.filter(|_| !battle.scenario().settings.has_bouts()) {
        bounds = bounds.union(Rect::from_center_size(
            battle.terrain().base(side).building(),
            Vec2::splat(BUILDING_SIZE),
        ));
    }
    let fighting = sample
        .iter()
        .filter(|it| beaten.is_none() && matches!(it.state, State::Attack | State::Defend));
    (bounds != Rect::EMPTY).then(|| about(bounds, centre_of(fighting.map(|it| it.position))))
}

/// Some ground with a margin, and with more if that would leave the melee at its edge.
fn about(bounds: Rect, melee: Option<Vec2>) -> Rect {
    let shown =
        Rect::from_center_size(bounds.center(), (bounds.size() + 2.0 * MARGIN).max(LEAST_SHOWN));
    let room = melee.map(|it| Rect::from_center_half_size(it, (0.5 - MELEE_WITHIN) * shown.size()));
    room.map_or(shown, |room| shown.union(room))
}

/// What an officer knows of, with the ground ahead of him.
fn known_action(fog: &Fog, battle: &Battle) -> Rect {
    let bodies = fog.field.friends.iter().map(|it| &it.shape).chain(&fog.field.enemies);
    let rooms = bodies.map(|it| Rect::from_center_half_size(it.centre, Vec2::splat(it.half.y)));
    let ahead = fog.position.move_towards(battle.terrain().size() / 2.0, 150.0);
    about(
        rooms.fold(Rect::from_corners(fog.position, ahead), |all, it| all.union(it)).inflate(40.0),
        None,
    )
}

/// The least and greatest value, leaving out the stragglers.
fn span(mut values: Vec<f32>) -> Option<(f32, f32)> {
    let last = values.len().checked_sub(1)?;
    let skipped = ((values.len() as f32 * STRAGGLER_SHARE) as usize).min(MOST_STRAGGLERS);
    let mut nth = |index| *values.select_nth_unstable_by(index, f32::total_cmp).1;
    Some((nth(skipped), nth(last - skipped)))
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Viewport>().add_systems(Update, aim.in_set(FrameSet::Aim));
}

fn aim(
    time: Res<Time<Real>>,
    session: Res<Session>,
    playback: Res<Playback>,
    mut viewport: ResMut<Viewport>,
    camera: Single<(&mut Transform, &mut Projection), With<Camera2d>>,
) {
    let map = Rect::from_corners(Vec2::ZERO, session.battle.terrain().size());
    let is_new = viewport.jumped_for.is_some_and(|(number, _)| number != session.number);
    let is_gone =
        matches!(viewport.framing, Framing::Unit(id) if id.index() >= session.battle.units().len());
    let is_hidden = matches!(viewport.framing, Framing::Unit(_)) && session.fog().is_some();
    if (is_new && !session.is_reload) || is_gone || is_hidden {
        viewport.framing = Framing::Action;
    }
    let subject = Some((session.number, viewport.field));
    let jumps = std::mem::replace(&mut viewport.jumped_for, subject) != subject;
    let whole_field = map.inflate(4.0);
    let wanted = match viewport.framing {
        Framing::Action => Some(match session.fog() {
            Some(fog) => known_action(fog, &session.battle).intersect(whole_field),
            None => {
                let action = action(&session.battle).unwrap_or(whole_field);
                let about = |it: Rect| {
                    it.union(Rect::from_center_size(it.center(), CLOSE_UP * action.size()))
                };
                session
                    .caption
                    .scene(&session.bodies)
                    .filter(|_| session.picked().is_none())
                    .map_or(action, |it| about(it).inflate(MARGIN))
            }
        }),
        Framing::WholeField => Some(whole_field),
        Framing::Unit(id) => {
            let position = session.battle.unit(id).position;
            viewport.centre.smooth_nudge(
                &position,
                4.0 * playback.speed.max(1.0),
                time.delta_secs(),
            );
            None
        }
        Framing::ByHand => None,
    };
    if let Some(wanted) = wanted {
        let has_names = Side::BOTH.iter().any(|&it| session.battle.scenario().groups(it).len() > 0);
        let room = viewport.field.size() - 2.0 * FOR_LABELS * f32::from(has_names);
        let zoom =
            (room / wanted.size()).min_element().max(viewport.zoom_to_fit(whole_field.size()));
        // It does not look past the map's edge when there is map to spare on the other side.
        let slack = ((whole_field.size() - viewport.field.size() / zoom) / 2.0).max(Vec2::ZERO);
        let centre = wanted.center().clamp(map.center() - slack, map.center() + slack);
        let is_eager = playback.is_paused || viewport.framing == Framing::WholeField;
        let pace = if is_eager { 5.0 } else { playback.speed.clamp(1.0, 8.0) };
        let (rate, seconds) = (EASING * pace, if jumps { 1e3 } else { time.delta_secs() });
        viewport.centre.smooth_nudge(&centre, rate, seconds);
        let mut metres_per_pixel = viewport.zoom.recip();
        metres_per_pixel.smooth_nudge(&zoom.recip(), rate, seconds);
        viewport.zoom = metres_per_pixel.recip();
    }
    viewport.centre = viewport.centre.clamp(map.min, map.max);
    let limit = if viewport.is_far && !jumps { MAP_OFF_ZOOM } else { MAP_ON_ZOOM };
    let is_pitched = session.battle.scenario().settings.opening == Opening::Pitched;
    viewport.is_far = viewport.zoom < if is_pitched { limit } else { limit / 2.0 };
    let change = if jumps { 1.0 } else { time.delta_secs() / FADE };
    viewport.map = match viewport.insists_on_map.unwrap_or(viewport.is_far) {
        _ if session.fog().is_some() => 1.0,
        true => (viewport.map + change).min(1.0),
        false => (viewport.map - change).max(0.0),
    };

    let (mut transform, mut projection) = camera.into_inner();
    transform.translation = viewport.to_ground(viewport.window / 2.0).extend(0.0);
    if let Projection::Orthographic(orthographic) = &mut *projection {
        orthographic.scaling_mode = bevy::camera::ScalingMode::Fixed {
            width: viewport.window.x,
            height: viewport.window.y,
        };
        orthographic.scale = viewport.zoom.recip();
    }
}

/// The size of a new window, and of a picture, in logical pixels.
pub const SIZE: UVec2 = uvec2(1280, 720);

#[cfg(test)]
mod tests {
    use super::*;
    use warhive_scenario::ScenarioSource;

    #[test]
    fn a_melee_at_the_edge_of_the_action_is_brought_in_from_it() {
        let melee = vec2(198.0, 3.0);
        let shown = about(Rect::new(0.0, 0.0, 200.0, 100.0), Some(melee));
        assert!(((melee - shown.center()) / shown.size()).abs().max_element() < 0.35);
    }

    #[test]
    fn every_built_in_opens_with_both_sides_in_view() {
        for name in ScenarioSource::built_in_names() {
            let battle = Battle::new(&ScenarioSource::built_in(name).load().unwrap(), 1);
            let shown =
                action(&battle).unwrap_or(Rect::from_corners(Vec2::ZERO, battle.terrain().size()));
            let hidden = battle.units().filter(|unit| !shown.inflate(1.0).contains(unit.position));
            assert_eq!(hidden.count(), 0, "{name}");
        }
    }
}
