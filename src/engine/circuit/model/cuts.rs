//! The cut nodes of a graph.

use super::Node;

/// How many parts are left when each node is taken out; or else a node that is not joined to the first.
pub fn parts_without(neighbours: &[Vec<Node>]) -> Result<Vec<u32>, Node> {
    const UNSEEN: usize = usize::MAX;
    let (mut depths, mut parts) = (vec![UNSEEN; neighbours.len()], vec![1; neighbours.len()]);
    (depths[0], parts[0]) = (0, 0);
    // A depth-first walk: each node, its untried neighbours, and the least depth reached from below it.
    let mut stack = vec![(0, neighbours[0].iter(), 0)];
    while let Some((_, untried, reach)) = stack.last_mut() {
        match untried.next().map(|&next| next as usize) {
            Some(next) if depths[next] == UNSEEN => {
                depths[next] = stack.len();
                stack.push((next, neighbours[next].iter(), depths[next]));
            }
            Some(next) => *reach = depths[next].min(*reach),
            None => {
                let below = *reach;
                stack.pop();
                if let Some((parent, _, reach)) = stack.last_mut() {
                    parts[*parent] += u32::from(below >= depths[*parent]);
                    *reach = below.min(*reach);
                }
            }
        }
    }
    depths.iter().position(|&depth| depth == UNSEEN).map_or(Ok(parts), |node| Err(node as Node))
}
