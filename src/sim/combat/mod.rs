//! Paired combat. A blow lands only through a pair that the `SyncManager` has formed.

pub mod exchange;
pub mod sync;
