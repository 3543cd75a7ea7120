//! A run, as another thread sees it.

use crate::base::{Progress, Stop, StopToken};

/// Follows and cancels an [`Interpreter`](crate::Interpreter) from any thread.
#[derive(Clone, Debug)]
pub struct Handle(pub(super) StopToken);

impl Handle {
    /// Stops the run, whose answers then give what was proven so far.
    ///
    /// It holds until [`resume`](Self::resume), so it is not lost if the run has yet to begin.
    pub fn cancel(&self) {
        self.0.stop(Stop::Interrupted);
    }

    /// Lets the next run go ahead. Call it between runs.
    pub fn resume(&self) {
        self.0.clear();
    }

    /// Why the run at hand, or the last one, was stopped.
    pub fn stopped(&self) -> Option<Stop> {
        self.0.check().err()
    }

    /// How far the search at hand has come.
    pub fn progress(&self) -> Progress {
        self.0.progress()
    }
}
