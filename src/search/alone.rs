//! Searches on the calling thread, in the tree's order.

use super::walker::{Pause, Slice, Walker};
use super::{NO_FLOOR, ThreadPool, Tree};
use crate::base::Outcome;

const SLICE_NODES: u64 = 64;

/// Hands each solution to `visit`, and `None` now and then, until it answers false. Gives the nodes taken.
pub fn each(
    tree: &dyn Tree,
    pool: &ThreadPool,
    visit: &mut dyn FnMut(Option<&[i64]>) -> Outcome<bool>,
) -> Outcome<u64> {
    let (mut walker, mut nodes) = (tree.walker(), 0);
    loop {
        let (pause, taken) =
            walk_alone(&mut *walker, pool, 16 * SLICE_NODES, &|| true, &mut |read| {
                visit(Some(read))
            })?;
        nodes += taken;
        if pause != Pause::OutOfNodes || !visit(None)? {
            return Ok(nodes);
        }
    }
}

/// The number of solutions, if the whole tree has no more nodes than that.
pub fn count_within(tree: &dyn Tree, pool: &ThreadPool, nodes: u64) -> Outcome<Option<u64>> {
    let mut count = 0;
    let (pause, _) = walk_alone(&mut *tree.walker(), pool, nodes, &|| true, &mut |_| {
        count += 1;
        Ok(true)
    })?;
    Ok((pause == Pause::Finished).then_some(count))
}

/// Walks on this thread for at most `allowed` nodes, while `wanted` and `visit` say to go on.
pub(super) fn walk_alone(
    walker: &mut dyn Walker,
    pool: &ThreadPool,
    allowed: u64,
    wanted: &dyn Fn() -> bool,
    visit: &mut dyn FnMut(&[i64]) -> Outcome<bool>,
) -> Outcome<(Pause, u64)> {
    let (mut taken, mut solution) = (0, Vec::new());
    while taken < allowed && wanted() {
        pool.token.check()?;
        let nodes = SLICE_NODES.min(allowed - taken);
        let mut slice =
            Slice { floor: NO_FLOOR, adding: false, is_shown: true, nodes_left: nodes, weights: 0 };
        let pause = walker.walk(&mut slice);
        taken += nodes - slice.nodes_left;
        pool.token.report(|progress| progress.nodes += nodes - slice.nodes_left);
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
