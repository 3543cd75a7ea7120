//! Branch and bound under a Lagrangian relaxation, for an optimum whose rules and objective are all linear.

mod kernel;
mod program;

use super::{Engine, Offer, Plan, Planned, Task};
use crate::compile::Aim;
use crate::search::tree;
use kernel::Relaxation;
use program::Program;

pub struct Relax;

impl Engine for Relax {
    fn plan(&self, task: &Task) -> Offer {
        const NOT_LINEAR: &str =
            "takes only an optimum whose objective and rules add up weights of single unknowns";
        let is_optimum = task.request.aim == Aim::One && task.request.objective.is_some();
        let graph = is_optimum.then(|| task.flat_graph()).transpose()?.flatten();
        let graph = graph.filter(|graph| graph.is_whole && !graph.builder.is_refuted);
        let Some((graph, program)) = graph.and_then(|graph| Some((graph, Program::of(graph)?)))
        else {
            task.token().check()?;
            return Ok(Err(NOT_LINEAR));
        };
        if !task.is_forced && !program.is_weighted() {
            return Ok(Err("has no better bound than the others where all weigh alike"));
        }
        let sentence = format!(
            "It bounds the optimum by pricing each of {} linear rules (a Lagrangian relaxation), and drops the values that cost too much.",
            program.limits.len()
        );
        let decoder = graph.decoder();
        let decode = move |read: &[i64]| decoder.values(read.iter().copied().enumerate(), None);
        let method = [vec![sentence], graph.method.clone()].concat();
        Ok(Ok(Planned::Search(Plan {
            scored: true,
            forms: graph.account.forms("linear"),
            ..Plan::new(tree(Relaxation::new(program)), Box::new(decode), method)
        })))
    }
}
