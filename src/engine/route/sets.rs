//! Sets made of constants and of what a route hits. Whether an item is in one depends on that item's hits alone.

use itertools::Itertools;

use super::analysis::{Miss, Read, Reader, need};
use super::folds::{Weigh, argument};
use super::formulas::{FIRST_PART, hits};
use crate::engine::route::model::{Formula, Item, Operation, Sum};
use crate::tree::{self, Kind, Operator, Relation, Term};
use crate::value::{Edge, RouteKind, Set, Value};

/// The most comparisons of an item with an element that an equation of sets is written out as.
const MOST_MATCHES: usize = 1000;

/// All the nodes, or all the edges.
pub(super) struct Universe {
    values: Set,
    /// In the order of `values`.
    items: Vec<Item>,
}

#[derive(Clone, Copy, PartialEq)]
enum Gathered {
    Stops,
    Track,
    Edges,
}

fn gathered(term: &Term) -> Option<Gathered> {
    let is_set_of = |name| argument(term, "set").is_some_and(|list| Reader::is_call(list, name));
    match () {
        _ if Reader::is_call(term, "visited") || is_set_of("stops") => Some(Gathered::Stops),
        _ if is_set_of("track") => Some(Gathered::Track),
        _ => Reader::is_call(term, "edges").then_some(Gathered::Edges),
    }
}

/// Adds the gathered sets that a term is made of. False if it is made in any other way.
fn collect_parts(term: &Term, parts: &mut Vec<Gathered>) -> bool {
    match &term.kind {
        Kind::Binary(Operator::Union | Operator::Intersect | Operator::Subtract, left, right) => {
            collect_parts(left, parts) && collect_parts(right, parts)
        }
        _ => {
            matches!(term.constant(), Some(Value::Set(_)))
                || gathered(term).map(|part| parts.push(part)).is_some()
        }
    }
}

fn only_part(terms: &[&Term]) -> Read<Gathered> {
    let mut parts = Vec::new();
    need(terms.iter().all(|term| collect_parts(term, &mut parts)))?;
    parts.into_iter().all_equal_value().map_err(|_| Miss::NoForm)
}

impl<'a> Reader<'a> {
    pub(super) fn is_gathered(&self, term: &Term) -> bool {
        only_part(&[term]).is_ok()
    }

    fn universe(&self, part: Gathered) -> &Universe {
        let graph = &self.domain.graph;
        if part != Gathered::Edges {
            let all = || Universe {
                values: Set::from_sorted(graph.nodes().to_vec()),
                items: graph.node_ids().collect(),
            };
            return self.nodes.get_or_init(all);
        }
        self.edges.get_or_init(|| {
            let edge =
                |edge| (Value::Edge(Edge::new(graph.clone(), edge)), self.model.edge_item(edge));
            let (values, items) = graph.edge_ids().map(edge).sorted().unzip();
            Universe { values: Set::from_sorted(values), items }
        })
    }

    fn item(&self, part: Gathered, value: &Value) -> Option<Item> {
        let universe = self.universe(part);
        universe.values.position(value).map(|place| universe.items[place])
    }

    /// The term's value if the route hits nothing, and if it hits everything.
    fn extremes(&mut self, part: Gathered, term: &Term) -> Read<[Value; 2]> {
        let opened = tree::replace(term, &mut |inner| {
            gathered(inner).map(|_| Kind::Variable(FIRST_PART).at(inner.span))
        });
        let all = self.universe(part).values.clone();
        let sets = [Set::empty().with_wrap(all.wrap()), all];
        let [missed, hit] = sets.map(|set| {
            self.evaluator.assign(FIRST_PART, Value::Set(set));
            self.evaluator.value(&opened)
        });
        Ok([missed?, hit?])
    }

    fn extreme_sets(&mut self, part: Gathered, term: &Term) -> Read<[Set; 2]> {
        let [missed, hit] = self.extremes(part, term)?;
        Ok([missed.to_set()?.clone(), hit.to_set()?.clone()])
    }

    /// Everything that a gathered set might hold.
    pub(super) fn candidates(&mut self, term: &Term) -> Read<Set> {
        let [missed, hit] = self.extreme_sets(only_part(&[term])?, term)?;
        Ok(missed.union(&hit)?)
    }

    /// That each value of the first list is hit, and none of the second.
    fn hits_only(&self, part: Gathered, wanted: &[Value], shunned: &[Value]) -> Formula {
        let is_hit = |value| match self.item(part, value) {
            Some(item) => hits(item, part == Gathered::Track).reaches(1),
            None => Formula::Constant(0),
        };
        Formula::all(
            wanted
                .iter()
                .map(is_hit)
                .chain(shunned.iter().map(|value| is_hit(value).under(Operation::IsZero))),
        )
    }

    pub(super) fn set_comparison(
        &mut self,
        relation: Relation,
        left: &Term,
        right: &Term,
    ) -> Read<Formula> {
        if relation == Relation::In {
            return self.membership(left, right);
        }
        match (relation, &left.kind, &right.kind) {
            (Relation::Equal | Relation::AtMost, Kind::Set(items), _) => {
                return self.listed_within(items, right, relation == Relation::Equal);
            }
            (Relation::Equal | Relation::AtLeast, _, Kind::Set(items)) => {
                return self.listed_within(items, left, relation == Relation::Equal);
            }
            _ => {}
        }
        let part = only_part(&[left, right])?;
        // Unlike types are the evaluator's to refuse.
        self.extremes(part, &Kind::Compare(relation, left.clone(), right.clone()).at(left.span))?;
        let (lefts, rights) = (self.extreme_sets(part, left)?, self.extreme_sets(part, right)?);
        let mut offenders = Vec::new();
        for (left, right) in lefts.iter().zip(&rights) {
            offenders.push(match relation {
                Relation::AtMost => left.difference(right)?,
                Relation::AtLeast => right.difference(left)?,
                Relation::Equal | Relation::Unequal => {
                    left.difference(right)?.union(&right.difference(left)?)?
                }
                _ => return Err(Miss::NoForm),
            });
        }
        let holds = self.hits_only(part, offenders[0].items()?, offenders[1].items()?);
        Ok(if relation == Relation::Unequal { holds.under(Operation::IsZero) } else { holds })
    }

    /// That each item is in a constant set, as in `{r[1], r[4]} <= s`, and perhaps that they fill it.
    fn listed_within(&mut self, items: &[Term], set: &Term, fills: bool) -> Read<Formula> {
        let elements = set.constant().and_then(Value::as_set).ok_or(Miss::NoForm)?;
        let compared = |relation, item: &Term, other: &Term| {
            Kind::Compare(relation, item.clone(), other.clone()).at(item.span)
        };
        let mut parts = items.iter().map(|item| compared(Relation::In, item, set)).collect_vec();
        if fills {
            need(elements.len().saturating_mul(items.len()) <= MOST_MATCHES)?;
            for element in elements.items()? {
                let element = Kind::Chosen(element.clone()).at(set.span);
                let matches = items.iter().map(|item| compared(Relation::Equal, item, &element));
                parts.push(Kind::Or(matches.collect()).at(set.span));
            }
        }
        self.rationed(|reader| reader.truth(&Kind::And(parts).at(set.span)))
    }

    fn membership(&mut self, element: &Term, collection: &Term) -> Read<Formula> {
        let value = element.constant().ok_or(Miss::NoForm)?;
        if Self::is_call(collection, "stops") || Self::is_call(collection, "track") {
            let node = self.domain.graph.find(value).ok_or(Miss::NoForm)?;
            return Ok(hits(node, Self::is_call(collection, "track")).reaches(1));
        }
        let part = only_part(&[collection])?;
        let whole =
            Kind::Compare(Relation::In, element.clone(), collection.clone()).at(element.span);
        let [if_missed, if_hit] =
            self.extremes(part, &whole)?.map(|truth| truth == Value::Bool(true));
        let unless = |holds| if holds { &[] } else { std::slice::from_ref(value) };
        Ok(self.hits_only(part, unless(if_missed), unless(if_hit)))
    }

    /// That no element of the set weighs anything.
    pub(super) fn none_of_gathered(
        &mut self,
        source: &Term,
        weigh: Weigh<'_, 'a>,
    ) -> Read<Formula> {
        let part = only_part(&[source])?;
        let mut offenders = [Vec::new(), Vec::new()];
        for (set, offenders) in self.extreme_sets(part, source)?.iter().zip(&mut offenders) {
            for value in set.items()? {
                offenders.extend((weigh(self, value.clone())? != 0).then(|| value.clone()));
            }
        }
        Ok(self.hits_only(part, &offenders[0], &offenders[1]))
    }

    pub(super) fn over_gathered(&mut self, source: &Term, weigh: Weigh<'_, 'a>) -> Read<Formula> {
        let part = only_part(&[source])?;
        let [missed, hit] = self.extreme_sets(part, source)?;
        let (mut base, mut changes) = (0, vec![0; self.model.quotas.len()]);
        for value in missed.union(&hit)?.items()? {
            let weight = weigh(self, value.clone())?;
            base += weight * i64::from(missed.contains(value));
            if let Some(item) = self.item(part, value) {
                changes[item as usize] =
                    weight * (i64::from(hit.contains(value)) - i64::from(missed.contains(value)));
            }
        }
        let change = match part {
            Gathered::Stops if self.model.is_path() => {
                changes.truncate(self.model.node_count);
                self.total(Sum { stops: changes, ..Sum::default() })
            }
            Gathered::Edges if self.domain.kind != RouteKind::Walk => {
                let hops = self
                    .model
                    .hops
                    .iter()
                    .map(|hop| changes[self.model.edge_item(hop.edge) as usize])
                    .collect();
                self.total(Sum { hops, ..Sum::default() })
            }
            _ => {
                let [gains, losses] = [1, -1].map(|sign| {
                    let once = changes.iter().map(|change| (change * sign).max(0)).collect();
                    self.total(Sum {
                        once,
                        once_by_passing: part == Gathered::Track,
                        ..Sum::default()
                    })
                });
                gains.minus(losses)
            }
        };
        Ok(Formula::apply(Operation::Add, [Formula::Constant(base), change]))
    }
}
