//! Threads that are started when they are first wanted, and again after a fork.

use rayon::{ThreadPool, ThreadPoolBuilder};

/// With the id of the process that started them.
#[derive(Default)]
pub struct LazyPool(Option<(u32, ThreadPool)>);

impl LazyPool {
    /// With no threads wanted, or none that the system can give, there is no pool.
    pub fn resize(&mut self, threads: usize) {
        // Python's multiprocessing forks. The child has none of the threads, and may not touch their locks.
        std::mem::forget(self.0.take_if(|it| it.0 != std::process::id()));
        if threads != self.get().map_or(0, ThreadPool::current_num_threads) {
            let start = || ThreadPoolBuilder::new().num_threads(threads).build().ok();
            self.0 = (threads > 0).then(start).flatten().map(|it| (std::process::id(), it));
        }
    }

    pub fn get(&self) -> Option<&ThreadPool> {
        self.0.as_ref().map(|(_, pool)| pool)
    }
}
