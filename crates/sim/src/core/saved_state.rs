//! Registered state as a snapshot holds it, with its types erased.

use bevy::prelude::*;
use serde::Serialize;
use warhive_scenario::UnitId;

use super::unit::Roster;

/// Some bytes, with a piece of state appended for the hash.
pub type Encoded = postcard::Result<Vec<u8>>;

pub trait SavedResource: Send + Sync {
    fn restore(&self, world: &mut World);
}

impl<R: Resource + Clone> SavedResource for R {
    fn restore(&self, world: &mut World) {
        world.insert_resource(self.clone());
    }
}

/// A tuple of components. They are added to a unit together, which is quicker than one by one.
pub trait UnitState: Bundle + Clone + Serialize {
    fn of(entity: EntityRef) -> Option<Self>;
}

macro_rules! unit_states {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Component + Clone + Serialize, $($rest: Component + Clone + Serialize),*>
            UnitState for ($first, $($rest),*)
        {
            fn of(entity: EntityRef) -> Option<Self> {
                Some((entity.get::<$first>()?.clone(), $(entity.get::<$rest>()?.clone()),*))
            }
        }
        unit_states!($($rest)*);
    };
}
unit_states!(A B C D E F G H);

/// One [`UnitState`], of every unit that has it.
pub trait SavedColumn: Send + Sync {
    fn restore(&self, id: UnitId, entity: &mut EntityWorldMut);

    fn bytes(&self) -> usize;
}

/// In the order of ids.
impl<B: UnitState> SavedColumn for Vec<(UnitId, B)> {
    fn restore(&self, id: UnitId, entity: &mut EntityWorldMut) {
        // Most columns have every unit, and need no search.
        let place = match self.get(id.index()) {
            Some((found, _)) if *found == id => Ok(id.index()),
            _ => self.binary_search_by_key(&id, |(id, _)| *id),
        };
        if let Ok(place) = place {
            entity.insert(self[place].1.clone());
        }
    }

    fn bytes(&self) -> usize {
        size_of_val(&self[..])
    }
}

pub fn save_column<B: UnitState>(world: &World) -> Box<dyn SavedColumn> {
    let entities = &world.resource::<Roster>().0;
    let mut column = Vec::with_capacity(entities.len());
    let state = |(&entity, id)| Some((UnitId(id), B::of(world.entity(entity))?));
    column.extend(entities.iter().zip(0..).filter_map(state));
    column.shrink_to_fit();
    Box::new(column)
}
