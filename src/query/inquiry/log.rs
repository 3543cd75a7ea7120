//! Keeps the bookmark of one survey, and follows it when a checkpoint is resumed.
//!
//! A survey is deterministic, so resuming runs it again: finished stages are skipped, and each walk starts from its stretches.

use super::portfolio::Begun;
use super::results::Results;
use super::searcher::Survey;
use crate::base::{Diagnostic, Fault, Outcome, Stop};
use crate::engine::{EngineName, Plan};
use crate::query::journal::records::{Bookmark, Finished, StoredSurvey, Walk};
use crate::query::journal::{Page, digest};
use crate::search::{Score, Stretch};

const BUILD: &str = env!("PUZ_BUILD");

pub struct Log {
    pub page: Page,
    mark: Bookmark,
    /// The levels of stages entered, and the walks begun in the stage at hand.
    depth: usize,
    walks: usize,
    /// Whether the bookmark is of other trees than this build makes.
    pub is_stale: bool,
    /// Whether it met a value that can't be stored.
    pub is_unstorable: bool,
}

/// All but certainly different for two plans whose trees differ.
pub fn signature(plan: Option<&Plan>) -> String {
    let numbers = plan.iter().flat_map(|plan| {
        let Plan { divisor, scored, counts_classes, .. } = **plan;
        let terms = [divisor, plan.unchecked.len() as u64, scored.into(), counts_classes.into()];
        plan.search.walker().signature().into_iter().chain(terms)
    });
    digest(&numbers.flat_map(u64::to_le_bytes).collect::<Vec<u8>>())
}

pub fn unreadable() -> Fault {
    Diagnostic::new("the saved results hold a value that puz did not write")
        .hint("run the search again")
        .into()
}

impl Survey {
    fn stored(&self, build: &str, nodes: u64) -> Option<StoredSurvey> {
        let Survey { is_staged, has_rows_apart, .. } = *self;
        let (rows, impossibility) = (self.results.stored()?, self.impossibility.clone());
        let build = build.into();
        Some(StoredSurvey { build, rows, is_staged, has_rows_apart, impossibility, nodes })
    }

    pub fn restored(stored: &StoredSurvey, room: usize) -> Outcome<Survey> {
        let StoredSurvey { is_staged, has_rows_apart, .. } = *stored;
        let results = Results::restored(&stored.rows, room).ok_or_else(unreadable)?;
        let impossibility = stored.impossibility.clone();
        Ok(Survey { results, is_staged, has_rows_apart, impossibility, ..Survey::new(room) })
    }
}

impl Log {
    /// `engine`: the one that the user named, which cuts a search in its own way, as another build may.
    pub fn new(page: Page, mark: Option<Bookmark>, engine: Option<EngineName>) -> Log {
        let build = engine.map_or(BUILD.into(), |engine| format!("{BUILD} {engine}"));
        let blank = || Bookmark {
            survey: StoredSurvey { build: build.clone(), ..Default::default() },
            ..Default::default()
        };
        let mark = mark.unwrap_or_else(blank);
        // The trees that a shard has yet to begin must be cut as the other shards cut them.
        let is_stale = page.journal.shard.is_some() && mark.survey.build != build;
        Log { page, mark, depth: 0, walks: 0, is_stale, is_unstorable: false }
    }

    /// What the finished stages found.
    pub fn so_far(&self) -> &StoredSurvey {
        &self.mark.survey
    }

    /// What it holds of the search that comes next.
    pub fn begun(&self) -> Begun {
        match self.mark.walks.get(self.walks) {
            _ if self.mark.stages.len() > self.depth => Begun::Stages,
            Some(walk) => Begun::Walk(walk.signature.clone()),
            None => Begun::Nothing,
        }
    }

    /// Ends the survey, so that it can begin afresh.
    fn stale<T>(&mut self) -> Outcome<T> {
        self.is_stale = true;
        Err(Stop::Enough.into())
    }

    /// Refuses a bookmark that goes into stages where this build has searched in one piece.
    pub fn check_unstaged(&mut self) -> Outcome<()> {
        if self.mark.stages.len() > self.depth { self.stale() } else { Ok(()) }
    }

    /// Begins a level of stages. Gives how many of them are finished already.
    pub fn enter_level(&mut self, signature: String) -> Outcome<u64> {
        self.depth += 1;
        match self.mark.stages.get(self.depth - 1) {
            Some((saved, finished)) if *saved == signature => Ok(*finished),
            None if self.walks == self.mark.walks.len() => {
                self.mark.stages.push((signature, 0));
                (self.mark.walks, self.walks) = (Vec::new(), 0);
                Ok(0)
            }
            _ => self.stale(),
        }
    }

    /// Notes that the first so many stages of the level at hand are finished.
    pub fn finish_stages(&mut self, finished: u64) {
        self.mark.stages.truncate(self.depth);
        self.mark.stages[self.depth - 1].1 = finished;
        (self.mark.walks, self.walks) = (Vec::new(), 0);
    }

    pub fn leave_level(&mut self) {
        self.depth -= 1;
    }

    /// Begins a walk. Gives its stretches and nodes, if it was begun before.
    pub fn begin_walk(
        &mut self,
        signature: String,
        floor: Score,
        room: usize,
    ) -> Outcome<Option<(Vec<Stretch<Results>>, u64)>> {
        self.check_unstaged()?;
        self.walks += 1;
        match self.mark.walks.get(self.walks - 1) {
            Some(walk) if walk.signature != signature || walk.floor != floor => self.stale(),
            Some(walk) if walk.stretches.is_empty() => Ok(None),
            Some(walk) => {
                let stretches = walk.stretches.iter();
                let stretches =
                    stretches.map(|stretch| stretch.try_map(|rows| Results::restored(rows, room)));
                Ok(Some((stretches.collect::<Option<_>>().ok_or_else(unreadable)?, walk.nodes)))
            }
            None => {
                self.mark.walks.push(Walk { signature, floor, nodes: 0, stretches: Vec::new() });
                Ok(None)
            }
        }
    }

    /// Notes how far the walk at hand has come.
    pub fn note_walk<T>(
        &mut self,
        stretches: &[Stretch<T>],
        results: impl Fn(&T) -> &Results,
        nodes: u64,
    ) {
        let stored = |stretch: &Stretch<T>| stretch.try_map(|tally| results(tally).stored());
        match stretches.iter().map(stored).collect() {
            Some(stretches) => {
                let walk = &mut self.mark.walks[self.walks - 1];
                (walk.stretches, walk.nodes) = (stretches, nodes);
            }
            None => self.is_unstorable = true,
        }
    }

    pub fn save(&mut self, survey: &Survey, nodes: u64) -> Outcome<()> {
        match survey.stored(&self.mark.survey.build, nodes).filter(|_| !self.is_unstorable) {
            Some(survey) => self.page.save_bookmark(Bookmark { survey, ..self.mark.clone() }),
            None => {
                self.is_unstorable = true;
                self.page.journal.save().map_err(Fault::from)
            }
        }
    }

    pub fn finish(&mut self, survey: &Survey, nodes: u64) -> Outcome<()> {
        let stored = survey.stored(&self.mark.survey.build, nodes);
        self.is_unstorable |= stored.is_none();
        stored.map_or(Ok(()), |stored| self.page.finish(Finished::Survey(stored)))
    }
}
