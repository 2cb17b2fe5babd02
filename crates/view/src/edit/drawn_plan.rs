//! The plans that can be drawn: waypoints, a wait for a cue, and a tactic at the last point.

use bevy::math::Vec2;
use warhive_scenario::{Named, Node, Value, choose, is_same_name, names, parse_override};

use super::{
    edited_scenario::{EditedScenario, MapItem, number_in},
    ron_text::{Path, keys, point_to_ron},
};

names! {
    /// What a body does at the last point. Some also use the point before it.
    #[derive(Default)]
    pub enum Tactic as "tactic" {
        #[default]
        Assault,
        Hold,
        Ambush,
        Patrol,
        Feint,
        FightingWithdrawal,
        March,
    }
}

names! {
    pub enum Cue as "cue" {
        After,
        EnemyWithin,
    }
}

/// In metres. An ambush with no cue is sprung from this far, and a feint turns at it.
const CLOSE: &str = "20";

#[derive(Clone, Debug, PartialEq)]
pub struct Waypoint {
    pub at: Vec2,
    /// As the plan has it: coordinates, or the name of a place.
    pub written: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DrawnPlan {
    /// Each as it is written, which may be a place's name.
    pub points: Vec<Waypoint>,
    pub tactic: Tactic,
    pub cue: Option<(Cue, f64)>,
}

impl Tactic {
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Assault => "Run at the last point, and charge",
            Self::Hold => "Stand at the last point, facing the enemy",
            Self::Ambush => "Hide at the last point but one, then fall on the last",
            Self::Patrol => "March to and fro between the last two points",
            Self::Feint => "March on the last point, then run back to the one before",
            Self::FightingWithdrawal => "Give ground to the last point, fighting",
            Self::March => "March there, and then take the General's orders",
        }
    }

    /// Which of its arguments are points, in the order that they are drawn.
    fn points(self) -> &'static [usize] {
        match self {
            Self::Ambush | Self::Patrol => &[0, 1],
            Self::Feint => &[2, 0],
            _ => &[0],
        }
    }
}

impl DrawnPlan {
    pub fn add(&mut self, point: Vec2) {
        self.points.push(Waypoint { at: point, written: point_to_ron(point) });
    }

    /// Where it waits for its cue, and the point that it then goes to.
    pub fn wait(&self, start: Vec2) -> Option<[Vec2; 2]> {
        let before = self
            .points
            .len()
            .checked_sub(if matches!(self.tactic, Tactic::Patrol | Tactic::Feint) { 3 } else { 2 });
        Some([before.map_or(start, |it| self.points[it].at), self.points.last()?.at])
    }

    /// `start` stands in for the point before the only one.
    fn to_ron(&self, start: &str) -> Option<String> {
        let mut points: Vec<_> = self.points.iter().map(|it| it.written.as_str()).collect();
        let last = points.pop()?;
        let before =
            if self.tactic.points().len() == 2 { points.pop().unwrap_or(start) } else { "" };
        let mut cue = self.cue.map(|(cue, figure)| format!("{}({figure})", cue.name()));
        let arguments = match self.tactic {
            Tactic::Hold => format!("{last}, Enemy"),
            Tactic::Ambush => format!(
                "{before}, {last}, {}",
                cue.take().unwrap_or(format!("EnemyWithin({CLOSE})"))
            ),
            Tactic::Patrol => format!("{before}, {last}"),
            Tactic::Feint => format!("{last}, {CLOSE}, {before}"),
            _ => last.into(),
        };
        let steps = points.iter().map(|it| format!("March({it})"));
        let steps = steps.chain(cue.map(|it| format!("WaitUntil({it})")));
        let steps: Vec<_> = steps.chain([format!("{}({arguments})", self.tactic.name())]).collect();
        Some(format!("[{}]", steps.join(", ")))
    }
}

fn cue_in(node: &Node) -> Option<(Cue, f64)> {
    let (name, [figure]) = node.call()? else { return None };
    Some((Cue::ALL[choose(name, Cue::NAMES, "").ok()?], number_in(figure)?))
}

impl EditedScenario {
    pub fn written_plan(&self, item: &MapItem) -> Option<&str> {
        self.written(&keys!(item.path(); ["plan"]))
    }

    /// The plan with the path of each point, if drawing it would give just what is written.
    fn read_plan(&self, item: &MapItem) -> Option<(DrawnPlan, Vec<Path>)> {
        let root = keys!(item.path(); ["plan"]);
        let Some(node) = self.ron.get(&root).filter(|it| !it.is_none()) else {
            return Some(Default::default());
        };
        let steps: Vec<_> = match &node.value {
            Value::List(steps) => {
                steps.iter().zip(0..).map(|(it, index)| (it, keys!(root; [index]))).collect()
            }
            _ => vec![(node, root)],
        };
        let (mut plan, mut paths) = (DrawnPlan::default(), Vec::new());
        for (step, path) in &steps {
            let (name, arguments) = step.call()?;
            if is_same_name(name, "WaitUntil") {
                plan.cue = cue_in(arguments.first()?);
                continue;
            }
            plan.tactic = Tactic::ALL[choose(name, Tactic::NAMES, "").ok()?];
            plan.cue = plan.cue.or(arguments.get(2).and_then(cue_in));
            for &index in plan.tactic.points() {
                let point = arguments.get(index)?;
                plan.points.push(Waypoint {
                    at: self.point_in(point)?,
                    written: self.ron.written(point).into(),
                });
                paths.push(keys!(path; [index]));
            }
        }
        let redrawn = parse_override(&format!("plan={}", plan.to_ron("")?)).ok()?.1;
        let is_same =
            redrawn.items().iter().map(Node::to_string).eq(steps.iter().map(|it| it.0.to_string()));
        // To write it again would lose a comment.
        (is_same && !self.ron.written(node).contains('/')).then_some((plan, paths))
    }

    /// `None` if the plan is too rich to be drawn. With no plan, it has no points.
    pub fn drawn_plan(&self, item: &MapItem) -> Option<DrawnPlan> {
        self.read_plan(item).map(|it| it.0)
    }

    pub(super) fn waypoints(&self, item: &MapItem) -> Vec<(Vec2, Path)> {
        let (plan, paths) = self.read_plan(item).unwrap_or_default();
        plan.points.into_iter().map(|it| it.at).zip(paths).collect()
    }

    /// The places that a plan goes by. Of a rich one, they are all that it names.
    pub fn route(&self, item: &MapItem) -> Vec<Vec2> {
        let mut route: Vec<_> = self.waypoints(item).into_iter().map(|it| it.0).collect();
        if let Some(plan) = self.ron.get(&keys!(item.path(); ["plan"])).filter(|_| route.is_empty())
        {
            plan.visit(&mut |node| route.extend(self.point_in(node)));
        }
        route
    }

    /// Whether a body that waits for the enemy could see one at its last point.
    pub fn sees_its_mark(&self, item: &MapItem) -> Option<bool> {
        let (&MapItem::Body(side, index), plan) = (item, self.drawn_plan(item)?) else {
            return None;
        };
        let ([eye, mark], land) = (plan.wait(self.position(item)?)?, &self.known.field.land);
        let sight = self.known.settings.army(side).groups.get(index)?.units.first()?.sight;
        let sight = land.sight_from(eye, sight);
        Some(eye.distance(mark) <= sight && land.is_visible(eye, sight, mark))
    }

    /// A plan that is too rich to be drawn is kept as it is.
    pub fn set_plan(&mut self, item: &MapItem, plan: &DrawnPlan) {
        let Some(start) = self.position(item).filter(|_| self.drawn_plan(item).is_some()) else {
            return;
        };
        let path = keys!(item.path(); ["plan"]);
        match plan.to_ron(&point_to_ron(start)) {
            Some(text) => self.set(&path, &text),
            None => self.unset(&path),
        }
    }
}
