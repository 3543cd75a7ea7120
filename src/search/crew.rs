//! The threads of a run.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use rayon::ThreadPool;

use crate::base::host::HOST;
use crate::base::limits::Watch;

/// The calling thread and its helpers, which start only when a search has proved long.
#[derive(Clone)]
pub struct Crew {
    pub watch: Watch,
    /// By default, one for each core.
    threads: Option<usize>,
    /// Cut every tree after each few nodes, so that tests of small puzzles exercise the joining.
    pub splinters: bool,
    pool: Arc<OnceLock<Option<ThreadPool>>>,
}

impl Crew {
    pub fn new(threads: Option<usize>, splinters: bool, watch: Watch) -> Crew {
        Crew { watch, threads, splinters, pool: Arc::default() }
    }

    /// The same threads, stopped by another watch.
    pub fn watched_by(&self, watch: Watch) -> Crew {
        Crew { watch, ..self.clone() }
    }

    /// How long a search runs before it calls for help.
    pub fn head_start(&self) -> Duration {
        Duration::from_millis(if self.splinters { 0 } else { 2 })
    }

    pub fn has_helpers(&self) -> bool {
        self.pool().is_some()
    }

    /// Where the system refuses more threads, one does the work.
    fn pool(&self) -> Option<&ThreadPool> {
        self.pool.get_or_init(|| HOST.helpers(self.threads)).as_ref()
    }

    /// Runs `lead` on this thread, and `help` on each of the others.
    pub fn together<T>(&self, lead: impl FnOnce() -> T, help: impl Fn() + Sync) -> T {
        let Some(pool) = self.pool() else { return lead() };
        pool.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, _| help());
            lead()
        })
    }
}
