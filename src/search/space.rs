//! What the driver asks of a search tree.

/// A decision. It must describe itself ("arc 17", "variable 3 is not 5"), never be a place in a list
/// that depends on the floor: another thread replays it with a lower floor.
pub type Choice = u64;

/// The objective, always maximised.
pub type Score = i64;

/// The floor of a search that wants every solution. It is far enough from the edge for arithmetic.
pub const NO_FLOOR: Score = Score::MIN / 4;

/// What a decision led to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// No solution reaches the floor. The space is as it was before, so `leave` is not called.
    Dead,
    Open,
    /// A solution, with nothing below it.
    Solved,
    /// A solution that may be extended to others, as a path may.
    SolvedAndOpen,
}

impl Step {
    pub fn is_solved(self) -> bool {
        matches!(self, Step::Solved | Step::SolvedAndOpen)
    }

    pub fn is_open(self) -> bool {
        matches!(self, Step::Open | Step::SolvedAndOpen)
    }
}

/// A search tree, and a place in it. Each thread works on its own clone.
///
/// `choices`, `enter` and `leave`, and all that they call, should be `#[inline(always)]`: the driver's
/// loop is compiled once for each level of processor, and only inlined code gets its instructions.
pub trait Space: Clone + Send + Sync + 'static {
    type Choices: Iterator<Item = Choice> + Send;

    /// Whether the order of the solutions is the same under any floor. If not, an optimum is found
    /// again with the floor fixed, so that the one shown does not depend on timing.
    const STEADY: bool;

    /// Judges the root. Called once on each clone, before anything else.
    fn start(&mut self) -> Step;

    /// The decisions below an open node. They share no solution, and miss none.
    fn choices(&mut self) -> Self::Choices;

    /// Solutions that score less than `floor` may be cut off; the driver drops any that are not.
    fn enter(&mut self, choice: Choice, floor: Score) -> Step;

    /// Undoes the last `enter` that was not `Dead`.
    fn leave(&mut self);

    /// Writes the solution at hand into an empty vector, in the form that the plan decodes.
    fn read(&self, into: &mut Vec<i64>);

    /// The objective of the solution at hand.
    fn score(&self) -> Score {
        0
    }

    /// How many solutions the one at hand stands for, times the plan's divisor.
    fn weight(&mut self) -> u64 {
        1
    }

    /// After `start`: a score that no solution passes.
    fn ceiling(&self) -> Option<Score> {
        None
    }

    /// See `Walker::effort`.
    fn effort(&self, nodes: u64) -> u64 {
        100 * nodes
    }

    /// Before `start`: breaks ties by this seed, for a restart. False if the space has no use for restarts.
    fn shuffle(&mut self, _seed: u64) -> bool {
        false
    }

    /// The nodes allowed to restart number `attempt` (from 0). `None` ends the restarts, and the whole tree is searched.
    fn restart_nodes(&self, attempt: u64) -> Option<u64> {
        (attempt < 30).then(|| 300 << (attempt / 3))
    }
}

/// The same calls for use outside the driver's loop, so that a space's code is not compiled again at each place.
pub trait Aside: Space {
    #[inline(never)]
    fn choices_aside(&mut self) -> Self::Choices {
        self.choices()
    }

    fn enter_aside(&mut self, choice: Choice) -> Step {
        self.enter_under(choice, NO_FLOOR)
    }

    #[inline(never)]
    fn enter_under(&mut self, choice: Choice, floor: Score) -> Step {
        self.enter(choice, floor)
    }

    #[inline(never)]
    fn leave_aside(&mut self) {
        self.leave();
    }

    #[inline(never)]
    fn weight_aside(&mut self) -> u64 {
        self.weight()
    }
}

impl<S: Space> Aside for S {}
