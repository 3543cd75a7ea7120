//! Folds that no table holds, written out over everything that their source might hold.

use itertools::Itertools;

use super::analysis::{Miss, Read, Reader, need};
use super::folds::Weigh;
use super::formulas::hits;
use crate::compile::residual::Residual;
use crate::engine::route::model::{Formula, Operation};
use crate::tree::{Clause, Collect, Comprehension, Kind, Operator, Pattern, Relation, Term};
use crate::value::{Set, Value};

/// Each may take a table over all the nodes.
const MOST_PIECES: usize = 2500;
/// What a piece costs to write out and to read, in evaluations.
const COST_OF_PIECE: usize = 100;
const MOST_BANNED_TRIPLES: usize = 20_000;

impl<'a> Reader<'a> {
    /// `all(f(c) for c in visited(r))` is `all(f(c) for c in nodes(g) if c in visited(r))`, whatever `f` reads.
    pub(super) fn unrolled(&mut self, whole: &Comprehension) -> Read<Formula> {
        let [Clause::For(Pattern::Name(local), source), rest @ ..] = &whole.clauses[..] else {
            return Err(Miss::NoForm);
        };
        let (span, is_truth) = (source.span, matches!(whole.collect, Collect::All | Collect::Any));
        let (candidates, relation, bound) = match &source.kind {
            Kind::Binary(Operator::Range, low, high) => {
                let low = low.constant().and_then(Value::as_i64).ok_or(Miss::NoForm)?;
                let most = self.past_length(high)?.saturating_add(self.model.longest as i64);
                need(most.saturating_sub(low) < MOST_PIECES as i64)?;
                (Set::from_sorted((low..=most).map(Value::from).collect()), Relation::AtMost, high)
            }
            _ if Self::is_call(source, "stops") && (is_truth || self.model.is_path()) => {
                (Set::from_sorted(self.domain.graph.nodes().to_vec()), Relation::In, source)
            }
            _ => (self.candidates(source)?, Relation::In, source),
        };
        need(candidates.len() <= MOST_PIECES)?;
        self.spend(candidates.len() * COST_OF_PIECE)?;
        let first = [
            Clause::For(Pattern::Name(*local), Kind::Chosen(Value::Set(candidates)).at(span)),
            Clause::If(
                Kind::Compare(relation, Kind::Local(*local).at(span), bound.clone()).at(span),
            ),
        ];
        let whole = Comprehension { clauses: [&first, rest].concat(), ..whole.clone() };
        let mut residual =
            Residual::new(&self.problem.environment, &self.problem.variables, self.next_local);
        let pieces = residual.term(&Kind::Comprehension(whole).at(span))?;
        self.next_local = residual.next_local;
        if is_truth { self.truth(&pieces) } else { self.number(&pieces) }
    }

    /// That no three stops weigh anything. The order in which they come must not matter.
    pub(super) fn none_of_triples(&mut self, list: &Term, weigh: Weigh<'_, 'a>) -> Read<Formula> {
        let is_set = Self::is_call(list, "visited");
        need(is_set || Self::is_call(list, "stops") && self.model.is_path())?;
        // Sets and bags ascend, as the numbers of nodes do.
        let orders = if is_set || !self.has_start() { 1 } else { 6 };
        let triples = self.model.node_count.saturating_pow(3) / 6;
        self.afford(triples * orders)?;
        let mut bans = Vec::new();
        for (a, b, c) in self.model.nodes().tuple_combinations() {
            let weights = [a, b, c].into_iter().permutations(3).take(orders).map(|order| {
                let stops = [0, 1, 2].map(|place| self.node_value(order[place]));
                weigh(self, Value::tuple(stops))
            });
            let weight = weights.process_results(|mut weights| weights.all_equal_value())?;
            if weight.map_err(|_| Miss::NoForm)? != 0 {
                let stops = [a, b, c].map(|node| hits(node, false).reaches(1));
                bans.push(Formula::all(stops).under(Operation::IsZero));
                need(bans.len() <= MOST_BANNED_TRIPLES)?;
            }
        }
        Ok(Formula::all(bans))
    }
}
