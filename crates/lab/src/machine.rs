//! How much of the machine a command may use.

use sysinfo::{Process, ProcessRefreshKind, ProcessesToUpdate, System};

/// What one battle can come to, in bytes: its cache of routes, and each unit with its measures.
const PER_BATTLE: u64 = 80 << 20;
const PER_UNIT: u64 = 6 << 10;

/// As many as were asked for, or else one for each core.
pub fn threads(asked: Option<u16>) -> usize {
    asked.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from)
}

/// The same, but no more battles of this many units than the free memory will hold. `note` is told
/// if that is fewer.
pub fn battles_at_once(asked: Option<u16>, units: u64, note: impl FnOnce(&str)) -> usize {
    let (wanted, free) = (threads(asked), free_memory());
    let allowed = fitting(wanted, units, free);
    if allowed < wanted {
        note(&format!(
            "note: fighting {allowed} at once, and not {wanted}: each may need {} MB, and {} MB are free",
            (PER_BATTLE + PER_UNIT * units) >> 20,
            free.unwrap_or(0) >> 20
        ));
    }
    allowed
}

fn fitting(wanted: usize, units: u64, free: Option<u64>) -> usize {
    let room = free.map_or(u64::MAX, |free| free / (PER_BATTLE + PER_UNIT * units));
    room.clamp(1, wanted as u64) as usize
}

/// In bytes. Some systems do not say.
fn free_memory() -> Option<u64> {
    let (mut system, pid) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory();
    let only_ours = ProcessesToUpdate::Some(&[pid]);
    system.refresh_processes_specifics(only_ours, false, ProcessRefreshKind::nothing());
    // This process's own cgroup, since a Slurm job or a systemd scope does not limit the root one.
    let limits = system.process(pid).and_then(Process::cgroup_limits);
    let allowance = limits.map(|it| it.total_memory.saturating_sub(it.rss));
    let free = system.available_memory();
    (free > 0).then(|| free.min(allowance.unwrap_or(u64::MAX)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn as_many_battles_run_as_fit_and_always_one() {
        let gigabytes = |count: u64| Some(count << 30);
        assert_eq!(fitting(16, 100, gigabytes(8)), 16);
        assert_eq!(fitting(16, 400_000, gigabytes(8)), 3);
        assert_eq!(fitting(16, 400_000, gigabytes(1)), 1);
        assert_eq!(fitting(16, 400_000, None), 16);
    }
}
