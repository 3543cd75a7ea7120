//! Searches a whole tree on all threads. A busy worker hands its untried subtrees to an idle one.

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::agenda::{Agenda, Task};
use super::walker::{Pause, Stint, Walker};
use super::{Crew, Flow, Score, Solution, Stretch, Tally, Tree};
use crate::base::fault::Fault;
use crate::base::host::{HOST, Instant};

/// How long a worker should go without looking at the agenda and the watch.
const STINT: Duration = Duration::from_micros(400);
/// A task that is a larger part of the tree than this is cut now and then, so that progress can be estimated.
const FINE_SHARE: f64 = 1e-4;
const PROGRESS_CUT: Duration = Duration::from_millis(50);

const LONE_STINT_NODES: u64 = 256;
/// Paths to all that a deeper worker has left would take too much room, so it does not pause.
const DEEPEST_PAUSE: usize = 1000;

/// Visits every solution that scores at least `floor`, or as many as the tally needs.
pub struct Search<'a, T> {
    pub tree: &'a dyn Tree,
    pub crew: &'a Crew,
    pub floor: Score,
    /// The floor under which a thread makes its way to a subtree. With `floor` itself, the order of the solutions
    /// can't depend on where the tree is cut, but one may be met twice. With `NO_FLOOR`, none is.
    pub replay_floor: Score,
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
        let Search { tree, crew, .. } = *self;
        self.staffed(stretches, |shared, lead| {
            if !lead.work(Some(HOST.now() + crew.head_start())) {
                crew.together(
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
                lead.stint_nodes = (allowed - shared.nodes.load(Relaxed)).min(LONE_STINT_NODES);
                match lead.stint(&task, &mut tally) {
                    Ok(Pause::OutOfNodes) if lead.stint_nodes > 0 => {}
                    Ok(Pause::OutOfNodes) | Err(Fault::Stopped(_)) => {
                        return shared.agenda().abandon(task, tally);
                    }
                    ended => return shared.agenda().finish(task, tally, ended.err()),
                }
            }
        })
    }

    fn staffed(
        &self,
        stretches: Vec<Stretch<T>>,
        work: impl for<'s> FnOnce(&'s Shared<'s, T>, &mut Worker<'s, T>),
    ) -> Searched<T> {
        let Search { tree, crew, .. } = *self;
        let shared = Shared {
            search: self,
            agenda: Mutex::new(Agenda::new(stretches)),
            changed: Condvar::new(),
            idle: AtomicUsize::new(0),
            is_pausing: AtomicBool::new(false),
            nodes: AtomicU64::new(0),
        };
        work(&shared, &mut Worker::new(&shared, tree.walker()));
        let agenda = shared.agenda.into_inner().unwrap_or_else(PoisonError::into_inner);
        let (is_finished, is_resumable) = (agenda.is_finished(), agenda.is_resumable());
        let stopped = crew.watch.check().err().filter(|_| !is_finished).map(Fault::Stopped);
        let (stretches, mistake) = agenda.into_stretches();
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
    agenda: Mutex<Agenda<T>>,
    changed: Condvar,
    idle: AtomicUsize,
    is_pausing: AtomicBool,
    nodes: AtomicU64,
}

impl<T: Tally> Shared<'_, T> {
    fn agenda(&self) -> MutexGuard<'_, Agenda<T>> {
        self.agenda.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for a task. `None` when the search is over.
    fn next_task(&self) -> Option<Task> {
        let mut agenda = self.agenda();
        while !agenda.is_finished()
            && !self.is_pausing.load(Relaxed)
            && self.search.crew.watch.check().is_ok()
        {
            if let Some(task) = agenda.take() {
                return Some(task);
            }
            self.idle.fetch_add(1, Relaxed);
            let woken = self.changed.wait_timeout(agenda, Duration::from_millis(20));
            agenda = woken.unwrap_or_else(PoisonError::into_inner).0;
            self.idle.fetch_sub(1, Relaxed);
        }
        None
    }
}

struct Worker<'a, T> {
    shared: &'a Shared<'a, T>,
    walker: Box<dyn Walker>,
    held: Option<(Task, T)>,
    /// Follows the cost of a node, so that a stint takes about `STINT`.
    stint_nodes: u64,
    last_cut: Instant,
    buffer: Vec<i64>,
}

impl<'a, T: Tally> Worker<'a, T> {
    fn new(shared: &'a Shared<'a, T>, walker: Box<dyn Walker>) -> Self {
        Worker {
            shared,
            walker,
            held: None,
            stint_nodes: 3,
            last_cut: HOST.now(),
            buffer: Vec::new(),
        }
    }

    /// Works until the search is over, and says so, or until that moment.
    fn work(&mut self, until: Option<Instant>) -> bool {
        loop {
            let Some((mut task, mut tally)) = self.held.take().or_else(|| self.begin()) else {
                return true;
            };
            let began = HOST.now();
            let ended = self.stint(&task, &mut tally);
            let shared = self.shared;
            if shared.search.should_pause.is_some_and(|should_pause| should_pause(&tally)) {
                shared.is_pausing.store(true, Relaxed);
            }
            let can_pause =
                shared.search.should_pause.is_some() && self.walker.depth() <= DEEPEST_PAUSE;
            match ended {
                Err(Fault::Stopped(stop)) => {
                    shared.search.crew.watch.stop(stop);
                    if can_pause {
                        self.release(task, tally)
                    } else {
                        shared.agenda().abandon(task, tally)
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
                    shared.agenda().finish(task, tally, ended.err());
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
        self.walker.go_to(
            &task.subtree.path,
            task.subtree.is_root_alone,
            self.shared.search.replay_floor,
        );
        let tally = (self.shared.search.fresh)(task.subtree.origin);
        Some((task, tally))
    }

    /// Ends the task here, and files all that is left of it as new ones.
    fn release(&mut self, mut task: Task, tally: T) {
        let mut agenda = self.shared.agenda();
        if agenda.wants(&task.label) {
            while self.cut(&mut agenda, &mut task) {}
            agenda.cut(&mut task, self.walker.give_up_node());
            agenda.finish(task, tally, None);
        }
        self.shared.changed.notify_all();
    }

    /// Files the untried subtrees nearest the task's root. False if there are none.
    fn cut(&mut self, agenda: &mut Agenda<T>, task: &mut Task) -> bool {
        let parts: Vec<_> = self.walker.split().into_iter().map(|path| (path, false)).collect();
        let has_any = !parts.is_empty();
        agenda.cut(task, parts);
        has_any
    }

    fn stint(&mut self, task: &Task, tally: &mut T) -> Result<Pause, Fault> {
        let shared = self.shared;
        let floor = shared.agenda().floor(&task.label).max(shared.search.floor);
        let mut stint =
            Stint { floor, adding: tally.only_adds(), nodes_left: self.stint_nodes, weights: 0 };
        let ended = self.visit_solutions(task, tally, &mut stint);
        tally.add(stint.weights);
        let nodes = self.stint_nodes - stint.nodes_left;
        shared.nodes.fetch_add(nodes, Relaxed);
        shared.search.crew.watch.report(|progress| progress.nodes += nodes);
        ended
    }

    fn visit_solutions(
        &mut self,
        task: &Task,
        tally: &mut T,
        stint: &mut Stint,
    ) -> Result<Pause, Fault> {
        loop {
            self.shared.search.crew.watch.check()?;
            let pause = self.walker.walk(stint);
            if pause != Pause::AtSolution {
                return Ok(pause);
            }
            let visited =
                tally.visit(&mut Solution { walker: &mut *self.walker, buffer: &mut self.buffer });
            let flow = visited.inspect_err(|_| self.walker.unvisit())?;
            if let Flow::Beat(score) = flow {
                stint.floor = score + 1;
                self.shared.agenda().reach(score, &task.label);
            }
            if tally.has_enough() {
                return Ok(Pause::Finished);
            }
        }
    }

    fn pace(&mut self, taken: Duration) {
        if taken < STINT / 2 && !self.shared.search.crew.splinters {
            self.stint_nodes *= 2;
        } else if taken > STINT * 2 {
            self.stint_nodes = self.stint_nodes.div_ceil(2);
        }
    }

    /// Cuts the task if that is of use. False if the task itself is no longer wanted.
    fn offer_work(&mut self, task: &mut Task, now: Instant) -> bool {
        let shared = self.shared;
        let mut agenda = shared.agenda();
        if !agenda.wants(&task.label) {
            return false;
        }
        let needed = shared.idle.load(Relaxed) > 0 && !agenda.has_waiting();
        let coarse = task.subtree.share > FINE_SHARE && now > self.last_cut + PROGRESS_CUT;
        if needed || coarse || shared.search.crew.splinters {
            self.cut(&mut agenda, task);
            self.last_cut = now;
            shared.changed.notify_all();
        }
        shared.search.crew.watch.report(|progress| progress.share_done = Some(agenda.share_done));
        true
    }
}
