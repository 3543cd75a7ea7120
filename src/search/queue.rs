//! The stretches of a tree, in order: those still to search, and the results of the rest.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound::{Excluded, Unbounded};

use itertools::Itertools;

use super::stretch::{Stretch, Subtree};
use super::{Choice, NO_FLOOR, Score, Tally};
use crate::base::Fault;

/// Labels sort as their stretches lie in the tree.
pub type Label = Vec<u32>;

/// A subtree that one worker holds.
pub struct Task {
    pub label: Label,
    pub subtree: Subtree,
    /// The last number of the next label cut from this one. It falls, since each cut lies before the last.
    next_cut: u32,
}

pub struct WorkQueue<T> {
    waiting: BTreeMap<Label, Task>,
    unfinished: BTreeSet<Label>,
    results: BTreeMap<Label, T>,
    /// Nothing after this label matters; with the mistake that was met there, if that is why.
    cutoff: Option<(Label, Option<Fault>)>,
    best: Option<(Score, Label)>,
    pub share_done: f64,
}

impl<T: Tally> WorkQueue<T> {
    pub fn new(stretches: Vec<Stretch<T>>) -> WorkQueue<T> {
        let (waiting, unfinished, results) = Default::default();
        let mut queue =
            WorkQueue { waiting, unfinished, results, cutoff: None, best: None, share_done: 1.0 };
        for (place, stretch) in (0..).zip(stretches) {
            match stretch {
                Stretch::Open(subtree) => {
                    queue.share_done -= subtree.share;
                    queue.file(vec![place], subtree);
                }
                Stretch::Done(tally) => {
                    tally.to_beat().into_iter().for_each(|score| queue.reach(score, &vec![place]));
                    queue.results.insert(vec![place], tally);
                }
            }
        }
        queue
    }

    fn file(&mut self, label: Label, subtree: Subtree) {
        self.unfinished.insert(label.clone());
        self.waiting.insert(label.clone(), Task { label, subtree, next_cut: u32::MAX });
    }

    pub fn take(&mut self) -> Option<Task> {
        self.waiting.pop_first().map(|(_, task)| task)
    }

    pub fn has_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    pub fn is_finished(&self) -> bool {
        self.unfinished.is_empty()
    }

    pub fn wants(&self, label: &Label) -> bool {
        self.unfinished.contains(label)
    }

    /// Files subtrees that were cut from the end of `task`.
    pub fn cut(&mut self, task: &mut Task, parts: Vec<(Vec<Choice>, bool)>) {
        task.subtree.share /= parts.len() as f64 + 1.0;
        let Subtree { share, origin, .. } = task.subtree;
        for (path, is_root_alone) in parts.into_iter().rev() {
            let label = [&task.label[..], &[task.next_cut]].concat();
            task.next_cut -= 1;
            self.file(label, Subtree { path, is_root_alone, share, origin });
        }
    }

    /// The least score worth finding at that label. A tie is worth it before the best so far, so that
    /// the first best solution of the tree wins whichever thread comes to it first.
    pub fn floor(&self, label: &Label) -> Score {
        self.best.as_ref().map_or(NO_FLOOR, |(score, at)| score + Score::from(at <= label))
    }

    pub fn reach(&mut self, score: Score, label: &Label) {
        if score >= self.floor(label) {
            self.best = Some((score, label.clone()));
        }
    }

    /// Files what a task found, joined to the finished stretches on either side.
    pub fn finish(&mut self, task: Task, mut tally: T, fault: Option<Fault>) {
        if !self.unfinished.remove(&task.label) {
            return;
        }
        self.share_done += task.subtree.share;
        let mut label = task.label;
        if fault.is_some() && !tally.has_enough() {
            self.cut_off(&label, fault);
        }
        let next_gap =
            self.unfinished.range::<Label, _>(&label..).next().map_or(Unbounded, Excluded);
        let first_in =
            |range| self.results.range::<Label, _>(range).next().map(|(at, _)| at.clone());
        let after = first_in((Excluded(&label), next_gap));
        let last_gap =
            self.unfinished.range::<Label, _>(..&label).next_back().map_or(Unbounded, Excluded);
        let before = first_in((last_gap, Excluded(&label)));
        if let Some(later) = after.and_then(|at| self.results.remove(&at)) {
            tally.append(later);
        }
        if let Some((at, mut earlier)) = before.and_then(|at| self.results.remove_entry(&at)) {
            earlier.append(tally);
            (label, tally) = (at, earlier);
        }
        if tally.has_enough() {
            self.cut_off(&label, None);
        }
        self.results.insert(label, tally);
    }

    fn cut_off(&mut self, label: &Label, fault: Option<Fault>) {
        self.waiting.split_off(label);
        self.unfinished.split_off(label);
        self.results.split_off(label);
        self.cutoff = Some((label.clone(), fault));
    }

    /// Files what a task had found when the run was stopped.
    pub fn abandon(&mut self, task: Task, tally: T) {
        if self.wants(&task.label) {
            self.results.insert(task.label, tally);
        }
    }

    /// Whether the stretches hold all that is done and all that is not: no task was abandoned.
    pub fn is_resumable(&self) -> bool {
        self.waiting.len() == self.unfinished.len()
    }

    /// The stretches in order, and the first mistake met.
    pub fn into_stretches(self) -> (Vec<Stretch<T>>, Option<Fault>) {
        let done = self.results.into_iter().map(|(label, tally)| (label, Stretch::Done(tally)));
        let open =
            self.waiting.into_iter().map(|(label, task)| (label, Stretch::Open(task.subtree)));
        let stretches = done.merge_by(open, |a, b| a.0 < b.0).map(|(_, stretch)| stretch);
        (stretches.collect(), self.cutoff.and_then(|(_, fault)| fault))
    }
}
