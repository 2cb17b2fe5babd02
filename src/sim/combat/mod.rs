//! Combat. A blow lands only through a pair that the `SyncManager` has formed; a missile needs none.

pub mod exchange;
pub mod harm;
pub mod missiles;
pub mod sync;
