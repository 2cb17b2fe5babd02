//! Who each of a side's units is, whom it answers to, and where it starts.

use std::{collections::BTreeMap, ops::Range};

use bevy::math::Vec2;

use super::{
    Army, Battlefield, ChainOfCommand, Group, Name, OfficerSettings, Opening, Rank, Settings, Side,
    UnitId, UnitKind,
    division::divide,
    format::{Diagnostics, Node},
    mixing::deal_body,
    places::Places,
};
use crate::geometry::{Block, Shape};

/// A General's guard is at most this many, and at most this share of the body that it is drawn from.
const MOST_GUARDS: (usize, f32) = (30, 0.25);

/// One unit before the battle.
#[derive(Clone, Copy, Debug)]
pub struct DeployedUnit {
    /// Its place among the army's [`kinds`](Army::kinds).
    pub kind: u8,
    pub rank: Rank,
    pub captain: Option<UnitId>,
    /// The officer between a captain and the General, and how far below the General an officer is.
    pub superior: Option<UnitId>,
    pub level: u8,
    /// Its group, and its place in that group's block if it has one.
    pub group: Option<u8>,
    pub place: Option<u32>,
    /// Where it stands and the way that it faces. With none, it starts in the yard.
    pub stand: Option<(Vec2, Vec2)>,
}

/// A named group, or the main body, as it starts.
#[derive(Clone, Debug)]
pub struct DeployedGroup {
    pub name: String,
    pub block: Block,
    pub centre: Vec2,
    pub facing: Vec2,
    pub leader: UnitId,
}

#[derive(Debug)]
pub struct OrderOfBattle {
    pub first_id: u32,
    pub units: Vec<DeployedUnit>,
    /// The army's `groups`, and then any that its `units` were divided into.
    pub groups: Vec<DeployedGroup>,
    /// Those in no group, if they start in line.
    main_body: Option<DeployedGroup>,
    pub names: BTreeMap<UnitId, Name>,
    /// Officers' own plans.
    pub plans: BTreeMap<UnitId, Node>,
    pub chain: ChainOfCommand,
    /// The men who stay with a General who plans, and carry his orders.
    pub guard: Vec<UnitId>,
    /// The way from its base to the enemy's.
    pub facing: Vec2,
}

/// Where one of a General's guard stands, from him.
pub fn guards_place(place: usize) -> Vec2 {
    Vec2::from_angle(2.4 * place as f32) * (4.0 + 1.2 * place as f32).sqrt()
}

struct Deployer<'a> {
    army: &'a Army,
    kinds: Vec<&'a UnitKind>,
    side: Side,
    field: &'a Battlefield,
    places: Places<'a>,
    order: OrderOfBattle,
    /// The group that the General's guard is drawn from.
    guard_from: Option<u8>,
    is_pitched: bool,
    diagnostics: &'a mut Diagnostics,
}

impl OrderOfBattle {
    pub fn read(
        settings: &Settings,
        tree: &Node,
        field: &Battlefield,
        side: Side,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        let army = settings.army(side);
        let (home, enemy) = (field.bases[side].yard, field.bases[side.enemy()].yard);
        let facing = (enemy - home).normalize();
        let order = Self {
            first_id: if side == Side::Defenders { 0 } else { settings.defenders.size() },
            units: Vec::new(),
            groups: Vec::new(),
            main_body: None,
            names: BTreeMap::new(),
            plans: BTreeMap::new(),
            chain: ChainOfCommand::default(),
            guard: Vec::new(),
            facing,
        };
        let places = Places { named: &settings.map.places, size: field.land.size };
        let mut deployer = Deployer {
            army,
            kinds: army.kinds().collect(),
            side,
            field,
            places,
            order,
            guard_from: None,
            is_pitched: settings.opening == Opening::Pitched,
            diagnostics,
        };

        let front = home.midpoint(enemy) - facing * settings.map.line_gap / 2.0;
        let (written, mut divisions) = (tree.nearest(&[side.key(), "units"]), Vec::new());
        let main_body = deployer.enlist(&army.units, 0, None, 0);
        if settings.opening == Opening::Pitched {
            deployer.draw_up_line(main_body, front, written);
        }
        // Where one line of them all has room, its divisions make do with the same ground.
        let plans = settings.doctrine(side).is_some();
        if plans {
            (deployer.order.units, deployer.order.main_body) = (Vec::new(), None);
            divisions = deployer.draw_up_divisions(front);
            if settings.opening == Opening::Forage {
                deployer.order.units.iter_mut().for_each(|unit| unit.stand = None);
            }
        }
        deployer.appoint_captains(0..deployer.order.units.len(), &army.captains);
        let mut first_kind = army.units.len();
        let groups = army.groups.iter().zip(0..).map(|(group, index)| {
            let members = deployer.enlist(&group.units, first_kind, Some(index), 0);
            first_kind += group.units.len();
            deployer.draw_up_group(members, group)
        });
        groups.collect::<Vec<_>>().into_iter().collect::<Option<()>>()?;
        deployer.order.groups.extend(divisions);
        deployer.appoint(0, &army.general);
        deployer.check_general(&army.general);
        if plans {
            deployer.post_guard();
            deployer.order.form_chain_of_command(army, deployer.diagnostics);
        }
        Some(deployer.order)
    }

    pub fn id(&self, index: usize) -> UnitId {
        UnitId(self.first_id + index as u32)
    }

    /// A group, or with none, the main body.
    pub fn body(&self, group: Option<u8>) -> Option<&DeployedGroup> {
        group.map_or(self.main_body.as_ref(), |group| self.groups.get(usize::from(group)))
    }

    /// `None` for a recruit, and for a unit of the other side.
    pub fn deployed_unit(&self, id: UnitId) -> Option<&DeployedUnit> {
        self.units.get(id.0.checked_sub(self.first_id)? as usize)
    }
}

impl Deployer<'_> {
    /// Adds a body of troops, which goes on counting off captains from `counted`. Its privates
    /// start under its next captain, or else its last.
    fn enlist(
        &mut self,
        kinds: &[UnitKind],
        first_kind: usize,
        group: Option<u8>,
        counted: usize,
    ) -> Range<usize> {
        let first = self.order.units.len();
        let size: usize = kinds.iter().map(|kind| kind.count as usize).sum();
        let squad = self.army.command.troops_per_captain as usize + 1;
        let rank = |index: usize| match index + 1 {
            1 if first == 0 => Rank::General,
            number if (counted + number).is_multiple_of(squad) => Rank::Captain,
            // However small a named group is, someone leads it.
            number if number == size && counted % squad + size < squad && group.is_some() => {
                Rank::Captain
            }
            _ => Rank::Private,
        };
        let ranks: Vec<_> = (0..size).map(rank).collect();
        let last_captain = ranks.iter().rposition(|&rank| rank == Rank::Captain);
        for (index, kind) in deal_body(kinds, &ranks).into_iter().enumerate() {
            let captain = last_captain.filter(|_| ranks[index] == Rank::Private);
            let next = (counted + index + 1).next_multiple_of(squad) - counted - 1;
            let captain = captain.map(|last| last.min(next));
            self.order.units.push(DeployedUnit {
                kind: (first_kind + kind) as u8,
                rank: ranks[index],
                captain: captain.map(|captain| self.order.id(first + captain)),
                superior: None,
                level: u8::from(ranks[index] != Rank::General),
                group,
                place: None,
                stand: None,
            });
        }
        first..first + size
    }

    fn kind(&self, index: usize) -> &UnitKind {
        self.kinds[usize::from(self.order.units[index].kind)]
    }

    /// Leaves out a General who keeps behind, and returns whether there was one.
    fn leave_out_general(&self, members: &mut Vec<usize>) -> bool {
        let keeps_back = members.len() > 1 && members[0] == 0 && !self.army.command.general_leads;
        members.retain(|&index| index > 0 || !keeps_back);
        keeps_back
    }

    fn leave_out_guard(&mut self, members: &mut Vec<usize>) {
        let command = &self.army.command;
        if self.order.units[members[0]].group != self.guard_from
            || command.general_leads
            || !self.is_pitched
        {
            return;
        }
        let wanted = (command.guard * self.army.size() as f32).round();
        let count = (wanted.min(MOST_GUARDS.1 * members.len() as f32) as usize).min(MOST_GUARDS.0);
        let suits =
            |it: &usize| self.order.units[*it].rank == Rank::Private && self.kind(*it).fights;
        let privates: Vec<_> = members.iter().copied().filter(suits).collect();
        // From all along the line, so that no captain loses his whole squad.
        let every = (privates.len() / count.max(1)).max(1);
        let guard: Vec<_> = privates.into_iter().step_by(every).take(count).collect();
        members.retain(|it| !guard.contains(it));
        self.order.guard = guard.iter().map(|&it| self.order.id(it)).collect();
    }

    fn post_guard(&mut self) {
        for (place, id) in self.order.guard.clone().into_iter().enumerate() {
            let index = (id.0 - self.order.first_id) as usize;
            let stand =
                self.order.units[0].stand.map(|(at, facing)| (at + guards_place(place), facing));
            (self.order.units[index].stand, self.order.units[index].captain) = (stand, None);
            self.step_aside(index);
        }
    }

    /// Moves a man off bad ground. If that leaves him cut off, he starts in the yard.
    fn step_aside(&mut self, index: usize) {
        let radius = self.kind(index).radius;
        if let Some((position, _)) = &mut self.order.units[index].stand {
            *position = self.field.land.nearest_open(*position, radius);
        }
        if !self.can_get_home(index) {
            self.order.units[index].stand = None;
        }
    }

    fn draw_up_line(&mut self, body: Range<usize>, front: Vec2, written: &Node) {
        let mut fighters: Vec<_> = body.filter(|&index| self.kind(index).fights).collect();
        let has_general = self.leave_out_general(&mut fighters);
        if !fighters.is_empty() {
            let block = self.army.block(Shape::Line, fighters.len() as u32, None);
            let centre = front - self.order.facing * block.place(0).0.x * self.army.spacing();
            self.draw_up(&fighters, has_general, block, centre, self.order.facing);
            self.check_ground(&fighters, centre, written);
            let (facing, leader) = (self.order.facing, self.order.id(fighters[fighters.len() / 2]));
            self.order.main_body =
                Some(DeployedGroup { name: String::new(), block, centre, facing, leader });
        }
    }

    fn draw_up_divisions(&mut self, front: Vec2) -> Vec<DeployedGroup> {
        let (army, facing) = (self.army, self.order.facing);
        let (mut groups, mut rear) = (Vec::new(), 0f32);
        let divisions = divide(army);
        let size = |units: &[UnitKind]| {
            units.iter().filter(|it| it.fights).map(|it| it.count).sum::<u32>()
        };
        let named = army.groups.iter().map(|it| it.plan.is_none().then(|| size(&it.units)));
        let sizes = named.chain(divisions.iter().map(|it| Some(it.count()))).zip(0..);
        self.guard_from = sizes.filter(|it| it.0.is_some()).max_by_key(|it| it.0).map(|it| it.1);
        for (division, index) in divisions.into_iter().zip(army.groups.len() as u8..) {
            let body = self.enlist(&division.kinds, 0, Some(index), self.order.units.len());
            let captains = self.appoint_captains(body.clone(), &[]);
            let mut members: Vec<_> = body.collect();
            if self.leave_out_general(&mut members) {
                self.order.units[0].group = None;
            }
            self.leave_out_guard(&mut members);
            let block = army.block(Shape::Line, members.len() as u32, Some(division.files));
            let offset = division.front - Vec2::X * block.place(0).0.x;
            let centre = front + facing.rotate(offset) * army.spacing();
            self.draw_up(&members, false, block, centre, facing);
            members.iter().for_each(|&index| self.step_aside(index));
            rear = rear.max((block.place(0).0.x - offset.x) * army.spacing());
            let leader = self.order.id(captains.first().copied().unwrap_or(members[0]));
            groups.push(DeployedGroup { name: division.name, block, centre, facing, leader });
        }
        if self.order.units.first().is_some_and(|general| general.stand.is_none()) {
            let behind = front - facing * (rear + army.command.general_behind.max(army.spacing()));
            self.order.units[0].stand =
                Some((self.field.land.nearest_open(behind, self.kind(0).radius), facing));
        }
        let others = army
            .units
            .iter()
            .map(|it| UnitKind { count: if it.fights { 0 } else { it.count }, ..it.clone() });
        self.enlist(&others.collect::<Vec<_>>(), 0, None, self.order.units.len());
        groups
    }

    fn draw_up_group(&mut self, body: Range<usize>, group: &Group) -> Option<()> {
        let captains = self.appoint_captains(body.clone(), &[]);
        let centre = self.places.point(&group.at, self.diagnostics)?;
        let facing = match &group.facing {
            Some(facing) => self.places.direction(facing, centre, self.diagnostics)?,
            None => self.order.facing,
        };
        let mut members: Vec<_> = body.clone().collect();
        let has_general = self.leave_out_general(&mut members);
        if has_general {
            self.order.units[0].group = None;
        }
        self.leave_out_guard(&mut members);
        let block = self.army.block(
            group.formation.unwrap_or(Shape::Line),
            members.len() as u32,
            group.files,
        );
        self.draw_up(&members, has_general, block, centre, facing);
        self.check_ground(&members, centre, &group.at);
        self.appoint_captains(body, group.captains.as_deref().unwrap_or_default());
        let leader = self.order.id(captains.first().copied().unwrap_or(members[0]));
        self.order.groups.push(DeployedGroup {
            name: group.name.text.clone(),
            block,
            centre,
            facing,
            leader,
        });
        Some(())
    }

    fn draw_up(
        &mut self,
        members: &[usize],
        has_general: bool,
        block: Block,
        centre: Vec2,
        facing: Vec2,
    ) {
        let (spacing, mut rear) = (self.army.spacing(), 0f32);
        for (&index, place) in members.iter().zip(0..) {
            let (offset, turn) = block.place(place);
            let position = centre + facing.rotate(offset) * spacing;
            rear = rear.max(-offset.x * spacing);
            let deployed_unit = &mut self.order.units[index];
            (deployed_unit.place, deployed_unit.stand) =
                (Some(place), Some((position, facing.rotate(turn))));
        }
        if has_general {
            let behind = centre - facing * (rear + self.army.command.general_behind.max(spacing));
            let position = self.field.land.nearest_open(behind, self.kind(0).radius);
            self.order.units[0].stand = Some((position, facing));
        }
    }

    fn check_ground(&mut self, members: &[usize], centre: Vec2, written: &Node) {
        let blocked = members.iter().filter_map(|&index| {
            let (position, _) = self.order.units[index].stand?;
            let is_elsewhere = index == 0 && self.army.general.0.at.is_some();
            (!is_elsewhere && !self.field.land.is_open(position, self.kind(index).radius))
                .then_some(position)
        });
        let blocked: Vec<_> = blocked.collect();
        let Vec2 { x, y } = centre.round();
        let fault = match blocked.len() {
            0 if members.iter().all(|&index| self.can_get_home(index)) => return,
            0 => format!("these troops, drawn up at ({x}, {y}), have no way to their base"),
            count => format!(
                "{count} of these {} troops, drawn up at ({x}, {y}), would stand in an obstacle or off the map{}",
                members.len(),
                self.field.unseen_obstacle(&blocked)
            ),
        };
        self.diagnostics.0.push(written.error(fault));
    }

    fn can_get_home(&self, index: usize) -> bool {
        let stand = self.order.units[index].stand;
        stand.is_none_or(|(position, _)| {
            self.field.leads_home(position, self.side, self.kind(index).radius)
        })
    }

    /// Names a body's captains from its middle outwards, and returns them in that order.
    fn appoint_captains(
        &mut self,
        body: Range<usize>,
        commanders: &[OfficerSettings],
    ) -> Vec<usize> {
        let middle = body.start.midpoint(body.end);
        let mut captains: Vec<_> =
            body.filter(|&index| self.order.units[index].rank == Rank::Captain).collect();
        captains.sort_by_key(|index| index.abs_diff(middle));
        for (&index, commander) in captains.iter().zip(commanders) {
            self.appoint(index, commander);
        }
        if let Some(OfficerSettings(_, extra)) = commanders.get(captains.len()) {
            self.diagnostics.0.push(extra.error(format!(
                "there are only enough troops here for {} of these captains; add some, or lower `troops_per_captain`",
                captains.len()
            )));
        }
        captains
    }

    fn appoint(&mut self, index: usize, OfficerSettings(commander, _): &OfficerSettings) {
        let id = self.order.id(index);
        self.order.names.extend(commander.name.clone().map(|name| (id, name)));
        self.order.plans.extend(commander.plan.clone().map(|plan| (id, plan)));
        let Some(at) = &commander.at else { return };
        let Some(position) = self.places.point(at, self.diagnostics) else { return };
        let stand = &mut self.order.units[index].stand;
        *stand = Some((position, stand.map_or(self.order.facing, |(_, facing)| facing)));
        if !self.field.land.is_open(position, self.kind(index).radius) {
            let building = self.field.unseen_obstacle(&[position]);
            self.diagnostics
                .0
                .push(at.error(format!("this officer would stand in an obstacle{building}")));
        } else if !self.can_get_home(index) {
            self.diagnostics.0.push(at.error("this officer would have no way to his base"));
        }
    }

    /// Behind his troops may be across a river from them.
    fn check_general(&mut self, OfficerSettings(general, _): &OfficerSettings) {
        if general.at.is_none() && !self.can_get_home(0) {
            self.order.units[0].stand = None;
        }
    }
}
