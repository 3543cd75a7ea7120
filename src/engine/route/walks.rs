//! A walk with no `within` is searched only if something else bounds it.

use super::kernel as grow;
use super::{Analysis, plan_search};
use crate::base::fault::{Diagnostic, Outcome};
use crate::base::limits::ELEMENTS;
use crate::compile::{Aim, ConstraintGraph, Request};
use crate::engine::route::model::{Formula, Interval, OptionRules, Quota, RouteModel};
use crate::engine::{Planned, Task};
use crate::search::NO_FLOOR;

/// The most that a formula can come to on a route of at least so many moves.
fn most_from(model: &RouteModel, formula: &Formula, moves: usize) -> i64 {
    let lengths = Interval { low: moves as i64, high: model.longest.max(moves) as i64 };
    formula.interval(&|reading| model.extent(reading, lengths)).high
}

/// Whether the objective sinks without end as the route grows.
pub(super) fn prefers_short(model: &RouteModel) -> bool {
    let objective = model.objective.as_ref();
    objective.is_some_and(|objective| {
        most_from(model, objective, ELEMENTS) < most_from(model, objective, ELEMENTS / 2)
    })
}

impl Analysis {
    /// The driver's scores are whole, so a best walk by an objective with fractions is found here, by a multiple of it.
    pub(super) fn best_by_fractions(
        &mut self,
        graph: &ConstraintGraph,
        task: &Task,
    ) -> Outcome<Option<Planned>> {
        let request = &task.request;
        let Some(model) =
            self.scaled.take().filter(|model| self.unchecked.is_empty() && prefers_short(model))
        else {
            return Ok(None);
        };
        let mut scaled = Analysis { model: *model, ..self.clone() };
        scaled.bound_walk(request)?;
        let plan = plan_search(graph, request, scaled)?;
        if task.is_dry_run {
            return Ok(Some(Planned::Search(plan)));
        }
        let best =
            grow::best(&*plan.search, plan.deepen_to.unwrap_or(NO_FLOOR), request.problem.token())?;
        Ok(Some(best.map_or(Planned::Impossible("no walk meets the rules".into()), |best| {
            Planned::Found((plan.decode)(&best))
        })))
    }

    pub(super) fn bound_walk(&mut self, request: &Request) -> Outcome<()> {
        let model = &mut self.model;
        if model.usable.is_clear() {
            model.longest = 0;
        }
        for stride in (0..=ELEMENTS.ilog2()).rev().map(|power| 1 << power) {
            let Some(shorter) = model.longest.checked_sub(stride) else { continue };
            if model
                .conditions
                .iter()
                .any(|condition| most_from(model, condition, shorter + 1) == 0)
            {
                model.longest = shorter;
            }
        }
        if model.longest < ELEMENTS {
            return Ok(());
        }
        if request.aim != Aim::One || !prefers_short(model) {
            let hint = "bound it, as in `walk of g within 12`, or ask to `minimize` its `length` or a sum of positive whole numbers or fractions over its moves";
            return Err(Diagnostic::new("these walks never end").hint(hint).into());
        }
        if self.unchecked.is_empty() {
            model.longest = model.longest.min(longest_best_walk(model).unwrap_or(ELEMENTS));
        }
        Ok(())
    }
}

/// A best walk takes no hop twice between two hits that a quota counts, or the round between could be cut out.
fn longest_best_walk(model: &RouteModel) -> Option<usize> {
    let counts_moves = model.sums.iter().all(|sum| {
        sum.once.is_empty() && sum.pairs.is_empty() && sum.weights().all(|weight| weight >= 0)
    });
    let is_plain = model.conditions.is_empty()
        && model.edge_orbits.is_empty()
        && model.options == OptionRules::default()
        && model
            .objective
            .as_ref()
            .is_some_and(|objective| objective.readings().len() == 1 && objective.is_linear());
    let counted_hits = 2
        * Quota::MANY as usize
        * model.quotas.iter().filter(|&&quota| quota != Quota::ANY).count();
    (counts_moves && is_plain).then(|| {
        (counted_hits + 2).saturating_mul(model.hops.len() + 1).saturating_add(model.shortest)
    })
}
