//! Searches a whole tree on all threads. A busy worker hands its untried subtrees to an idle one.

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::queue::{Task, WorkQueue};
use super::walker::{Pause, Slice, Walker};
use super::{Flow, Score, Solution, Stretch, Tally, ThreadPool, Tree};
use crate::base::{Fault, HOST, Instant};

/// How long a worker should go without looking at the queue and the stop token.
const SLICE: Duration = Duration::from_micros(400);
/// A task that is a larger part of the tree than this is cut now and then, so that progress can be estimated.
const FINE_SHARE: f64 = 1e-4;
const PROGRESS_CUT: Duration = Duration::from_millis(50);

const LONE_SLICE_NODES: u64 = 256;
/// Paths to all that a deeper worker has left would take too much room, so it does not pause.
const DEEPEST_PAUSE: usize = 1000;

/// Visits every solution that scores at least `floor`, or as many as the tally needs.
pub struct Search<'a, T> {
    pub tree: &'a dyn Tree,
    pub pool: &'a ThreadPool,
    pub floor: Score,
    /// The floor under which a thread makes its way to a subtree. With `floor` itself, the order of the solutions
    /// can't depend on where the tree is cut, but one may be met twice. With `NO_FLOOR`, none is.
    pub replay_floor: Score,
    /// See `Slice::is_shown`.
    pub is_shown: bool,
    /// Makes the tally of a subtree, given its origin.
    pub fresh: &'a (dyn Fn(u64) -> T + Sync),
    /// Asked now and then of the tally at hand. With it, a stopped search can be resumed too.
    pub should_pause: Option<&'a (dyn Fn(&T) -> bool + Sync)>,
}

pub struct Searched<T> {
    /// Even if there is a fault.
    pub stretches: Vec<Stretch<T>>,
    pub is_finished: bool,
    /// Whether searching the stretches would finish the work.
    pub is_resumable: bool,
    pub fault: Option<Fault>,
    pub nodes: u64,
}

impl<T: Tally> Search<'_, T> {
    /// Searches the open stretches, to the end or to a pause.
    pub fn run(&self, stretches: Vec<Stretch<T>>) -> Searched<T> {
        let Search { tree, pool, .. } = *self;
        self.staffed(stretches, |shared, lead| {
            if !lead.work(Some(HOST.now() + pool.head_start())) {
                pool.together(
                    || lead.work(None),
                    || _ = Worker::new(shared, tree.walker()).work(None),
                );
            }
        })
    }

    /// Searches the whole tree on this thread and in one piece, for at most that many nodes.
    pub fn run_alone(&self, allowed: u64) -> Searched<T> {
        self.staffed(Stretch::whole(), |shared, lead| {
            let Some((task, mut tally)) = lead.begin() else { return };
            loop {
                lead.slice_nodes = (allowed - shared.nodes.load(Relaxed)).min(LONE_SLICE_NODES);
                match lead.slice(&task, &mut tally) {
                    Ok(Pause::OutOfNodes) if lead.slice_nodes > 0 => {}
                    Ok(Pause::OutOfNodes) | Err(Fault::Stopped(_)) => {
                        return shared.queue().abandon(task, tally);
                    }
                    ended => return shared.queue().finish(task, tally, ended.err()),
                }
            }
        })
    }

    fn staffed(
        &self,
        stretches: Vec<Stretch<T>>,
        work: impl for<'s> FnOnce(&'s Shared<'s, T>, &mut Worker<'s, T>),
    ) -> Searched<T> {
        let Search { tree, pool, .. } = *self;
        let shared = Shared {
            search: self,
            queue: Mutex::new(WorkQueue::new(stretches)),
            changed: Condvar::new(),
            idle: AtomicUsize::new(0),
            is_pausing: AtomicBool::new(false),
            nodes: AtomicU64::new(0),
        };
        work(&shared, &mut Worker::new(&shared, tree.walker()));
        let queue = shared.queue.into_inner().unwrap_or_else(PoisonError::into_inner);
        let (is_finished, is_resumable) = (queue.is_finished(), queue.is_resumable());
        let stopped = pool.token.check().err().filter(|_| !is_finished).map(Fault::Stopped);
        let (stretches, mistake) = queue.into_stretches();
        // A pause would forget the mistake, so it is reported at once.
        Searched {
            stretches,
            is_finished,
            is_resumable: is_resumable && mistake.is_none(),
            fault: mistake.or(stopped),
            nodes: shared.nodes.into_inner(),
        }
    }
}

struct Shared<'a, T> {
    search: &'a Search<'a, T>,
    queue: Mutex<WorkQueue<T>>,
    changed: Condvar,
    idle: AtomicUsize,
    is_pausing: AtomicBool,
    nodes: AtomicU64,
}

impl<T: Tally> Shared<'_, T> {
    fn queue(&self) -> MutexGuard<'_, WorkQueue<T>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for a task. `None` when the search is over.
    fn next_task(&self) -> Option<Task> {
        let mut queue = self.queue();
        while !queue.is_finished()
            && !self.is_pausing.load(Relaxed)
            && self.search.pool.token.check().is_ok()
        {
            if let Some(task) = queue.take() {
                return Some(task);
            }
            self.idle.fetch_add(1, Relaxed);
            let woken = self.changed.wait_timeout(queue, Duration::from_millis(20));
            queue = woken.unwrap_or_else(PoisonError::into_inner).0;
            self.idle.fetch_sub(1, Relaxed);
        }
        None
    }
}

struct Worker<'a, T> {
    shared: &'a Shared<'a, T>,
    walker: Box<dyn Walker>,
    held: Option<(Task, T)>,
    /// Follows the cost of a node, so that a slice takes about `SLICE`.
    slice_nodes: u64,
    last_cut: Instant,
    buffer: Vec<i64>,
}

impl<'a, T: Tally> Worker<'a, T> {
    fn new(shared: &'a Shared<'a, T>, walker: Box<dyn Walker>) -> Self {
        let last_cut = HOST.now();
        Worker { shared, walker, held: None, slice_nodes: 3, last_cut, buffer: Vec::new() }
    }

    /// Works until the search is over, and says so, or until that moment.
    fn work(&mut self, until: Option<Instant>) -> bool {
        loop {
            let Some((mut task, mut tally)) = self.held.take().or_else(|| self.begin()) else {
                return true;
            };
            let began = HOST.now();
            let ended = self.slice(&task, &mut tally);
            let shared = self.shared;
            if shared.search.should_pause.is_some_and(|should_pause| should_pause(&tally)) {
                shared.is_pausing.store(true, Relaxed);
            }
            let can_pause =
                shared.search.should_pause.is_some() && self.walker.depth() <= DEEPEST_PAUSE;
            match ended {
                Err(Fault::Stopped(stop)) => {
                    shared.search.pool.token.stop(stop);
                    if can_pause {
                        self.release(task, tally)
                    } else {
                        shared.queue().abandon(task, tally)
                    }
                }
                Ok(Pause::OutOfNodes) if can_pause && shared.is_pausing.load(Relaxed) => {
                    self.release(task, tally)
                }
                Ok(Pause::OutOfNodes) => {
                    self.pace(HOST.since(began));
                    if self.offer_work(&mut task, began) {
                        self.held = Some((task, tally));
                    }
                }
                ended => {
                    shared.queue().finish(task, tally, ended.err());
                    shared.changed.notify_all();
                }
            }
            if until.is_some_and(|moment| began >= moment) {
                return false;
            }
        }
    }

    fn begin(&mut self) -> Option<(Task, T)> {
        let task = self.shared.next_task()?;
        let (subtree, search) = (&task.subtree, self.shared.search);
        self.walker.go_to(&subtree.path, subtree.is_root_alone, search.replay_floor);
        let tally = (search.fresh)(subtree.origin);
        Some((task, tally))
    }

    /// Ends the task here, and files all that is left of it as new ones.
    fn release(&mut self, mut task: Task, tally: T) {
        let mut queue = self.shared.queue();
        if queue.wants(&task.label) {
            while self.cut(&mut queue, &mut task) {}
            queue.cut(&mut task, self.walker.give_up_node());
            queue.finish(task, tally, None);
        }
        self.shared.changed.notify_all();
    }

    /// Files the untried subtrees nearest the task's root. False if there are none.
    fn cut(&mut self, queue: &mut WorkQueue<T>, task: &mut Task) -> bool {
        let parts: Vec<_> = self.walker.split().into_iter().map(|path| (path, false)).collect();
        let has_any = !parts.is_empty();
        queue.cut(task, parts);
        has_any
    }

    fn slice(&mut self, task: &Task, tally: &mut T) -> Result<Pause, Fault> {
        let shared = self.shared;
        let floor = shared.queue().floor(&task.label).max(shared.search.floor);
        let mut slice = Slice {
            floor,
            adding: tally.only_adds(),
            is_shown: shared.search.is_shown,
            nodes_left: self.slice_nodes,
            weights: 0,
        };
        let ended = self.visit_solutions(task, tally, &mut slice);
        tally.add(slice.weights);
        let nodes = self.slice_nodes - slice.nodes_left;
        shared.nodes.fetch_add(nodes, Relaxed);
        shared.search.pool.token.report(|progress| progress.nodes += nodes);
        ended
    }

    fn visit_solutions(
        &mut self,
        task: &Task,
        tally: &mut T,
        slice: &mut Slice,
    ) -> Result<Pause, Fault> {
        loop {
            self.shared.search.pool.token.check()?;
            let pause = self.walker.walk(slice);
            if pause != Pause::AtSolution {
                return Ok(pause);
            }
            let visited =
                tally.visit(&mut Solution { walker: &mut *self.walker, buffer: &mut self.buffer });
            let flow = visited.inspect_err(|_| self.walker.unvisit())?;
            if let Flow::Beat(score) = flow {
                slice.floor = score + 1;
                self.shared.queue().reach(score, &task.label);
            }
            if tally.has_enough() {
                return Ok(Pause::Finished);
            }
        }
    }

    fn pace(&mut self, taken: Duration) {
        if taken < SLICE / 2 && !self.shared.search.pool.splinters {
            self.slice_nodes = self.slice_nodes.saturating_mul(2);
        } else if taken > SLICE * 2 {
            self.slice_nodes = self.slice_nodes.div_ceil(2);
        }
    }

    /// Cuts the task if that is of use. False if the task itself is no longer wanted.
    fn offer_work(&mut self, task: &mut Task, now: Instant) -> bool {
        let shared = self.shared;
        let mut queue = shared.queue();
        if !queue.wants(&task.label) {
            return false;
        }
        let needed = shared.idle.load(Relaxed) > 0 && !queue.has_waiting();
        let coarse = task.subtree.share > FINE_SHARE
            && self.walker.is_cheap_to_cut()
            && now > self.last_cut + PROGRESS_CUT;
        if needed || coarse || shared.search.pool.splinters {
            self.cut(&mut queue, task);
            self.last_cut = now;
            shared.changed.notify_all();
        }
        let share_done = self.walker.is_cheap_to_cut().then_some(queue.share_done);
        shared.search.pool.token.report(|progress| progress.share_done = share_done);
        true
    }
}
