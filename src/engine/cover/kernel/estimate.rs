//! The size of a tree, from an even sample of the nodes of each depth.

use crate::search::space::Aside;
use crate::search::{Choice, Space, Step};

/// A tree that passes either of these is taken to be endless, since judging it further would be slow.
const DEEPEST: usize = 100;
const PLENTY: f64 = 1e15;

#[derive(Clone, Copy, Default)]
pub struct Estimate {
    pub nodes: f64,
    pub solutions: f64,
    /// The nodes that were entered to find this out.
    pub work: usize,
}

/// The seed is fixed, so plans repeat.
pub fn estimate(mut space: impl Space, samples: usize) -> Estimate {
    let mut total = Estimate::default();
    if matches!(space.start(), Step::Dead | Step::Solved) {
        return total;
    }
    let mut random = fastrand::Rng::with_seed(1);
    // The sampled nodes that are open, and all their children, each of which stands for `weight` nodes.
    let mut parents: Vec<Vec<Choice>> = vec![Vec::new()];
    let mut children: Vec<(usize, Choice)> =
        space.choices_aside().map(|choice| (0, choice)).collect();
    let (mut weight, mut entered) = (1.0, Vec::new());
    while !children.is_empty() {
        total.nodes += weight * children.len() as f64;
        if parents[0].len() > DEEPEST || total.nodes > PLENTY {
            return Estimate { nodes: f64::INFINITY, solutions: f64::INFINITY, ..total };
        }
        let kept = samples.min(children.len());
        weight *= children.len() as f64 / kept as f64;
        let (mut open, mut next) = (Vec::new(), Vec::new());
        for sample in 0..kept {
            let (parent, choice) =
                children[(sample * children.len() + random.usize(..children.len())) / kept];
            total.work += go_to(&mut space, &mut entered, &parents[parent]) + 1;
            let step = space.enter_aside(choice);
            if matches!(step, Step::Solved | Step::SolvedAndOpen) {
                total.solutions += weight;
            }
            if step != Step::Dead {
                entered.push(choice);
                next.extend(space.choices_aside().map(|choice| (open.len(), choice)));
                open.push(entered.clone());
            }
        }
        (parents, children) = (open, next);
    }
    total
}

/// Gives the number of nodes entered.
fn go_to(space: &mut impl Space, entered: &mut Vec<Choice>, path: &[Choice]) -> usize {
    let shared = entered.iter().zip(path).take_while(|(one, other)| one == other).count();
    entered.drain(shared..).for_each(|_| space.leave_aside());
    for &choice in &path[shared..] {
        space.enter_aside(choice);
        entered.push(choice);
    }
    path.len() - shared
}
