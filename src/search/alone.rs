//! Searches on the calling thread, in the tree's order.

use super::walker::{Pause, Stint, Walker};
use super::{Crew, NO_FLOOR, Tree};
use crate::base::fault::Outcome;

const STINT_NODES: u64 = 64;

/// Hands each solution to `visit`, and `None` now and then, until it answers false. Gives the nodes taken.
pub fn each(
    tree: &dyn Tree,
    crew: &Crew,
    visit: &mut dyn FnMut(Option<&[i64]>) -> Outcome<bool>,
) -> Outcome<u64> {
    let (mut walker, mut nodes) = (tree.walker(), 0);
    loop {
        let (pause, taken) =
            walk_alone(&mut *walker, crew, 16 * STINT_NODES, &|| true, &mut |read| {
                visit(Some(read))
            })?;
        nodes += taken;
        if pause != Pause::OutOfNodes || !visit(None)? {
            return Ok(nodes);
        }
    }
}

/// The number of solutions, if the whole tree has no more nodes than that.
pub fn count_within(tree: &dyn Tree, crew: &Crew, nodes: u64) -> Outcome<Option<u64>> {
    let mut count = 0;
    let (pause, _) = walk_alone(&mut *tree.walker(), crew, nodes, &|| true, &mut |_| {
        count += 1;
        Ok(true)
    })?;
    Ok((pause == Pause::Finished).then_some(count))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    First,
    Best,
    All,
}

/// Whether a search reaches its goal within so many nodes.
pub fn ends_within(tree: &dyn Tree, crew: &Crew, goal: Goal, nodes: u64) -> Outcome<bool> {
    let (mut walker, mut stint) = (
        tree.walker(),
        Stint { floor: NO_FLOOR, adding: goal == Goal::All, nodes_left: 0, weights: 0 },
    );
    for _ in 0..nodes.div_ceil(STINT_NODES) {
        crew.watch.check()?;
        stint.nodes_left = STINT_NODES;
        loop {
            match walker.walk(&mut stint) {
                Pause::AtSolution if goal == Goal::Best => stint.floor = walker.score() + 1,
                Pause::AtSolution | Pause::Finished => return Ok(true),
                Pause::OutOfNodes => break,
            }
        }
    }
    Ok(false)
}

/// Walks on this thread for at most `allowed` nodes, while `wanted` and `visit` say to go on.
pub(super) fn walk_alone(
    walker: &mut dyn Walker,
    crew: &Crew,
    allowed: u64,
    wanted: &dyn Fn() -> bool,
    visit: &mut dyn FnMut(&[i64]) -> Outcome<bool>,
) -> Outcome<(Pause, u64)> {
    let (mut taken, mut solution) = (0, Vec::new());
    while taken < allowed && wanted() {
        crew.watch.check()?;
        let nodes = STINT_NODES.min(allowed - taken);
        let mut stint = Stint { floor: NO_FLOOR, adding: false, nodes_left: nodes, weights: 0 };
        let pause = walker.walk(&mut stint);
        taken += nodes - stint.nodes_left;
        crew.watch.report(|progress| progress.nodes += nodes - stint.nodes_left);
        if pause == Pause::AtSolution {
            solution.clear();
            walker.read(&mut solution);
        }
        if pause == Pause::Finished || (pause == Pause::AtSolution && !visit(&solution)?) {
            return Ok((pause, taken));
        }
    }
    Ok((Pause::OutOfNodes, taken))
}
