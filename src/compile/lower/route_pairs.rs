//! Rules about each two moves or stops of a route, the earlier first, as one table over its hops.

use std::sync::Arc;

use itertools::Itertools;

use super::generators::remainder;
use super::{Lowering, ensure};
use crate::compile::builder::{Gap, Lowered, combine, total};
use crate::compile::shape::{Part, Shape};
use crate::model::{HopId, Linear, Literal, Reading, StructureId};
use crate::tree::{Builtin, Clause, Collect, Comprehension, Pattern, Term};
use crate::value::{RouteKind, Value};

/// The most pairs of hops in a table.
const MOST_ENTRIES: usize = 5_000_000;
/// The most hops whose lines are compared.
const MOST_LINES: usize = 20_000;

impl Lowering<'_> {
    /// A fold that walks a route by index or in pairs, in a better form than its generators would give.
    pub(super) fn fold_over_route(&mut self, whole: &Comprehension) -> Lowered<Shape> {
        let is_fold =
            matches!(whole.collect, Collect::All | Collect::Any | Collect::Count | Collect::Sum);
        ensure(is_fold && !self.structures.is_empty())?;
        let mark = self.conditions.len();
        let fold = match self.without_indices(whole) {
            Ok((whole, true)) => self.over_pairs(&whole, true),
            Ok((whole, false)) => self
                .over_pairs(&whole, false)
                .or_else(|_| self.comprehension(&whole, whole.collect)),
            Err(_) => self.over_pairs(whole, false),
        };
        fold.inspect_err(|_| self.conditions.truncate(mark))
    }

    fn over_pairs(&mut self, whole: &Comprehension, skips_neighbours: bool) -> Lowered<Shape> {
        let [Clause::For(pattern, source), rest @ ..] = &whole.clauses[..] else {
            return Err(Gap::NoForm);
        };
        let list = &source.call_of(Builtin::Pairs).ok_or(Gap::NoForm)?[0];
        list.call_of(Builtin::Stops).or(list.call_of(Builtin::Moves)).ok_or(Gap::NoForm)?;
        let Shape::Along(id, part) = self.shape(list)? else { return Err(Gap::NoForm) };
        let (route, inner, names) = (self.route(id)?, remainder(whole, rest), pattern.locals());
        let (locals, varies) = self.reads(&inner);
        ensure(
            !varies && locals.iter().all(|local| names.contains(local) || self.load(&[*local])),
        )?;
        // An undefined source makes an `any` false only if it comes before what makes it true.
        ensure(
            whole.collect != Collect::Any
                || !rest.iter().any(|it| self.problem.can_be_undefined(it.term())),
        )?;
        // A bag in which nothing repeats needs no table.
        let has_start = self.has_start(id);
        let (items, may_repeat) = match part {
            Part::Moves if has_start || route.domain.kind == RouteKind::Walk => (
                route.hop_ids().map(|hop| Value::Move(route.step(hop))).collect(),
                route.domain.kind == RouteKind::Walk,
            ),
            Part::Stops if !route.domain.closed || !has_start && !route.is_path() => {
                (route.domain.graph.nodes().to_vec(), !route.is_path())
            }
            _ => return Err(Gap::NoForm),
        };
        ensure(route.hops.len().max(items.len()).pow(2) <= MOST_ENTRIES)?;
        let mut weights = Vec::new();
        for ((a, one), (b, other)) in
            items.iter().enumerate().cartesian_product(items.iter().enumerate())
        {
            let is_met = (a != b || may_repeat) && (has_start || a <= b);
            let pair = Value::tuple([one.clone(), other.clone()]);
            weights.push(if is_met {
                self.weigh(pattern, pair, &inner, whole.collect)?
            } else {
                0
            });
        }
        // Of an open route's stops, the earlier is where a hop sets out, and the later where that or a later one arrives.
        let weight = |earlier: HopId, later: HopId| {
            let (a, b) = match part {
                Part::Moves => (earlier, later),
                _ if has_start => (route.link(earlier).from, route.link(later).to),
                _ => (route.link(earlier).to, route.link(later).to),
            };
            let (a, b) = if has_start { (a, b) } else { (a.min(b), a.max(b)) };
            weights[a as usize * items.len() + b as usize]
        };
        let table =
            route.hop_ids().cartesian_product(route.hop_ids()).map(|(a, b)| (a, b, weight(a, b)));
        let mut parts = vec![self.pair_table(id, table.filter(|entry| entry.2 != 0).collect())?];
        for hop in route.hop_ids().filter(|&hop| {
            part == Part::Stops && has_start && !skips_neighbours && weight(hop, hop) != 0
        }) {
            parts.push(combine([(weight(hop, hop), &self.read(id, Reading::Uses(hop))?)])?);
        }
        if let Collect::Count | Collect::Sum = whole.collect {
            return total(&parts).map(Shape::number);
        }
        let witnesses: Vec<Literal> =
            parts.iter().map(|part| self.builder.positive(part)).try_collect()?;
        let is_found = self.builder.any(witnesses)?;
        Ok(if whole.collect == Collect::Any { is_found } else { !is_found }.into())
    }

    /// What one choice adds to a fold. Under `all`, one that breaks the rule weighs 1.
    fn weigh(
        &mut self,
        pattern: &Pattern,
        item: Value,
        inner: &Term,
        collect: Collect,
    ) -> Lowered<i64> {
        self.problem.token().check()?;
        match self.evaluator.bind(pattern, item).and_then(|()| self.evaluator.value(inner)) {
            Ok(Value::Bool(truth)) => Ok((truth == (collect == Collect::Any)).into()),
            Ok(number) => {
                number.as_i64().filter(|weight| weight.unsigned_abs() < 1 << 36).ok_or(Gap::NoForm)
            }
            Err(_) => Err(Gap::NoForm),
        }
    }

    fn pair_table(
        &mut self,
        id: StructureId,
        table: Arc<[(HopId, HopId, i64)]>,
    ) -> Lowered<Linear> {
        if table.is_empty() { Ok(Linear::default()) } else { self.read(id, Reading::Pairs(table)) }
    }

    /// With no loops, a route that crosses nowhere meets itself only where it stops twice.
    pub(super) fn uncrossed(&mut self, id: StructureId) -> Lowered<Literal> {
        let route = self.route(id)?;
        let graph = &route.domain.graph;
        ensure(
            route.hops.len() <= MOST_LINES && graph.links().iter().all(|link| link.from != link.to),
        )?;
        let line = |hop| route.step(hop).drawing().map(|line| (hop, line)).map_err(|_| Gap::NoForm);
        let mut lines: Vec<_> = route.hop_ids().map(line).try_collect()?;
        // Only lines that overlap along the board's longest axis are compared.
        let places = |axis| lines.iter().map(|(_, line)| line.extent(axis)).unique().count();
        let axis = (0..3).max_by_key(|&axis| places(axis)).unwrap_or(0);
        lines.sort_by_key(|(_, line)| line.extent(axis));
        let (wraps, mut table) = (!graph.wrap().is_none(), Vec::new());
        for (place, (one, line)) in lines.iter().enumerate() {
            self.spend(1)?;
            ensure(table.len() <= MOST_ENTRIES)?;
            let near = lines[place..]
                .iter()
                .take_while(|(_, other)| wraps || other.extent(axis).0 <= line.extent(axis).1);
            for (other, _) in near.filter(|(_, other)| line.crosses(other)) {
                table.extend([(*one, *other, 1), (*other, *one, 1)]);
            }
        }
        let crossings =
            self.pair_table(id, table.into_iter().sorted_unstable().dedup().collect())?;
        let mut parts = vec![!self.builder.positive(&crossings)?];
        for node in graph.node_ids().filter(|_| !route.is_path()) {
            let stops = self.read(id, Reading::Stops(node))?;
            parts.push(self.builder.at_most(&stops, &Linear::constant(1))?);
        }
        self.builder.all(parts)
    }
}
