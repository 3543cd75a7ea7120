//! Chooses how each variable of a problem is made of decisions.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Style;
use crate::base::limits::{ELEMENTS, StopToken};
use crate::compile::Request;
use crate::compile::builder::{Gap, Lowered};
use crate::compile::shape::{Holder, Sort, small_integer};
use crate::model::{Values, WIDEST};
use crate::tree::{Builtin, Clause, Kind, Node, VariableId};
use crate::value::{Domain, GO_ON, Set, Sizes, Value};

/// A set or bag with more members than this is never a row of slots.
const MOST_SORTED_SLOTS: usize = 64;
const MOST_SLOTS: usize = 10_000;
/// For propagation, a set drawn from more than this is better as slots, if it can be.
const MANY_CANDIDATES: usize = 5_000;
/// The cover engine keeps a bit for every candidate at each depth of its search.
const MOST_MEMBERS: usize = 50_000;
const MOST_CANDIDATES: usize = 1_000_000;

pub enum Scheme<'d> {
    Element(&'d Domain),
    /// A decision for each candidate: how many times it is there.
    Tallies(&'d Domain, Holder, Sizes),
    /// An item for each place, and for each place that may be empty, a decision that says whether it is not.
    Slots(Box<Scheme<'d>>, Holder, Sizes),
    Map(&'d Set, Box<Scheme<'d>>),
}

/// The values that something may be.
#[derive(Clone)]
pub struct Candidates {
    pub set: Set,
    /// If they are their own numbers.
    pub numbers: Option<(Sort, Values)>,
}

pub struct Chooser<'d> {
    pub style: Style,
    pub token: &'d StopToken,
    pub listed: FxHashMap<&'d Domain, Lowered<Candidates>>,
    /// The domains of which some decision names an element.
    pub coded: FxHashSet<&'d Domain>,
    /// Whether a flat graph would have other decisions.
    pub is_structured: bool,
}

impl<'d> Chooser<'d> {
    /// `is_ordered`: some rule takes its members by position, or several at a time.
    pub fn scheme(&mut self, domain: &'d Domain, is_ordered: bool) -> Lowered<Scheme<'d>> {
        let (of, holder, mut sizes) = match domain {
            Domain::Sets { of, sizes } => {
                (&**of, Holder::Set(of.as_elements().map(Set::wrap).unwrap_or_default()), *sizes)
            }
            Domain::Bags { of, sizes } => (&**of, Holder::Bag, *sizes),
            Domain::Lists { of, sizes } => (&**of, Holder::List, *sizes),
            Domain::Maps { keys, values } if !keys.is_empty() => {
                return Ok(Scheme::Map(keys, self.scheme(values, false)?.into()));
            }
            _ if is_plain(domain) => return self.element(domain),
            _ => return Err(Gap::NoForm),
        };
        let is_set = matches!(holder, Holder::Set(_));
        let keeps_members = is_set && self.style == Style::Structured;
        if !is_plain(of) && !keeps_members {
            return Err(Gap::NoForm);
        }
        let Ok(candidates) = self.count(of) else {
            sizes.exact().filter(|&size| size <= MOST_SORTED_SLOTS).ok_or(Gap::NoForm)?;
            return Ok(Scheme::Slots(self.scheme(of, false)?.into(), holder, sizes));
        };
        if is_set {
            sizes.most = sizes.most.min(candidates);
        }
        let suits_slots = match holder {
            _ if sizes.least > sizes.most || sizes.most > ELEMENTS => return Err(Gap::NoForm),
            Holder::List if sizes.most > MOST_SLOTS => return Err(Gap::NoForm),
            Holder::List => true,
            _ if sizes.most > MOST_SORTED_SLOTS => false,
            Holder::Set(_) => is_ordered && sizes.exact().is_some() || candidates > MANY_CANDIDATES,
            Holder::Bag => is_ordered || candidates > 4 * sizes.most,
        };
        if keeps_members && candidates <= MOST_MEMBERS {
            self.is_structured |= suits_slots || !is_plain(of);
        } else if suits_slots {
            return Ok(Scheme::Slots(self.element(of)?.into(), holder, sizes));
        }
        (candidates <= MOST_CANDIDATES)
            .then_some(Scheme::Tallies(of, holder, sizes))
            .ok_or(Gap::NoForm)
    }

    fn element(&mut self, domain: &'d Domain) -> Lowered<Scheme<'d>> {
        self.count(domain)?;
        self.coded.insert(domain);
        Ok(Scheme::Element(domain))
    }

    fn count(&mut self, domain: &'d Domain) -> Lowered<usize> {
        let listed =
            self.listed.entry(domain).or_insert_with(|| Candidates::of(domain, self.token));
        listed.as_ref().map(|candidates| candidates.set.len()).map_err(|&gap| gap)
    }
}

impl Candidates {
    fn of(domain: &Domain, token: &StopToken) -> Lowered<Candidates> {
        let set = match domain {
            Domain::Elements(set) => set.clone(),
            _ => {
                let mut values = Vec::new();
                let walked = domain.each(token, &mut |value| {
                    values.push(value);
                    if values.len() > WIDEST as usize {
                        Ok(std::ops::ControlFlow::Break(()))
                    } else {
                        GO_ON
                    }
                });
                walked
                    .is_ok_and(|flow| flow.is_continue())
                    .then(|| Set::from_iter(values))
                    .ok_or(Gap::NoForm)?
            }
        };
        let numbers = match set.as_range() {
            Some(_) => {
                let [low, high] = [set.first(), set.last()]
                    .map(|end| end.as_ref().and_then(small_integer).ok_or(Gap::NoForm));
                Some((Sort::Number, Values::between(low?, high?)))
            }
            None => {
                let all = |number: fn(&Value) -> Option<i64>| {
                    Values::of(set.iter().map(|value| number(&value)).collect::<Option<Vec<_>>>()?)
                };
                let integers = all(small_integer)
                    .filter(|values| values.span() <= WIDEST)
                    .map(|values| (Sort::Number, values));
                integers
                    .or_else(|| Some((Sort::Truth, all(|value| value.as_bool().map(i64::from))?)))
            }
        };
        Ok(Candidates { set, numbers })
    }
}

/// Whether it is built from elements alone, with no route, tree or tiling.
fn is_plain(domain: &Domain) -> bool {
    match domain {
        Domain::Elements(_) | Domain::Permutations(_) => true,
        Domain::Sets { of, .. }
        | Domain::Bags { of, .. }
        | Domain::Lists { of, .. }
        | Domain::Maps { values: of, .. } => is_plain(of),
        _ => false,
    }
}

/// The variables whose members some rule takes by position, or several at a time.
pub fn walked_in_order(request: &Request) -> FxHashSet<VariableId> {
    const BY_POSITION: [Builtin; 7] = [
        Builtin::Pairs,
        Builtin::Triples,
        Builtin::Sorted,
        Builtin::Consecutive,
        Builtin::Reversed,
        Builtin::FromDigits,
        Builtin::Lines,
    ];
    let mut found = FxHashSet::default();
    let problem = request.problem;
    if problem.variables.iter().all(|variable| variable.domain.as_elements().is_some()) {
        return found;
    }
    let variable =
        |node: &Node| if let Kind::Variable(variable) = node.kind { Some(variable) } else { None };
    for term in problem.rules.iter().map(|rule| &rule.term).chain(request.objective) {
        term.any(&mut |node| {
            match &node.kind {
                Kind::Builtin(builtin, arguments) if BY_POSITION.contains(builtin) => {
                    found.extend(variable(&arguments[0]))
                }
                Kind::Comprehension(inner) => {
                    let sources =
                        inner.clauses.iter().filter(|clause| matches!(clause, Clause::For(..)));
                    found.extend(sources.filter_map(|clause| variable(clause.term())).duplicates());
                }
                _ => {}
            }
            false
        });
    }
    found
}
