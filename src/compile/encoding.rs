//! The decisions that stand for each variable of a problem.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::{Builder, Gap, Lowered, total};
use super::shape::{Codes, Entry, Holder, Layout, Many, Shape, Sort, small_integer};
use crate::base::limits::Watch;
use crate::engine::Request;
use crate::model::{Linear, Literal, Values, Var, WIDEST};
use crate::tree::{Builtin, Clause, Kind, Node, VariableId};
use crate::value::{Domain, GO_ON, Set, Sizes, Value};

/// A set or bag with more members than this is never a row of slots.
const MOST_SORTED_SLOTS: usize = 64;
const MOST_SLOTS: usize = 10_000;
/// A set drawn from more than this is better as slots, if it can be.
const MANY_CANDIDATES: usize = 5_000;
const MOST_CANDIDATES: usize = 1_000_000;

pub struct Encoding {
    pub codes: Codes,
    /// For each variable of the problem.
    pub shapes: Vec<Shape>,
    /// For each decision.
    pub sorts: Vec<Sort>,
    pub declared: Vec<Values>,
}

enum Form {
    Element,
    /// A decision for each candidate: how many times it is there.
    Tallies(Holder, Sizes),
    /// A decision for each place, and for each place that may be empty, one that says whether it is not.
    Slots(Holder, Sizes),
}

/// The values that something may be.
#[derive(Clone)]
struct Candidates {
    set: Set,
    /// If they are their own numbers.
    numbers: Option<(Sort, Values)>,
}

/// The builder must be new.
pub fn encode(request: &Request, builder: &mut Builder) -> Lowered<Encoding> {
    let (problem, ordered) = (request.problem, walked_in_order(request));
    let mut known: FxHashMap<&Domain, Candidates> = FxHashMap::default();
    let mut plans = Vec::new();
    for (id, variable) in problem.variables.iter().enumerate() {
        problem.watch().check()?;
        let (of, holder, sizes) = match &variable.domain {
            Domain::Sets { of, sizes } => (
                &**of,
                Some(Holder::Set(of.as_elements().map(Set::wrap).unwrap_or_default())),
                *sizes,
            ),
            Domain::Bags { of, sizes } => (&**of, Some(Holder::Bag), *sizes),
            Domain::Lists { of, sizes } => (&**of, Some(Holder::List), *sizes),
            whole => (whole, None, Sizes::ANY),
        };
        if !known.contains_key(of) {
            known.insert(of, Candidates::of(of, problem.watch())?);
        }
        let candidates = known[of].clone();
        let form = holder.map_or(Ok(Form::Element), |holder| {
            Form::of(holder, sizes, candidates.set.len(), ordered.contains(&id))
        })?;
        plans.push((of, form));
    }
    let coded = plans
        .iter()
        .filter(|(_, form)| !matches!(form, Form::Tallies(..)))
        .map(|(of, _)| *of)
        .unique();
    let coded =
        coded.map(|of| &known[of]).filter(|candidates| candidates.numbers.is_none()).collect_vec();
    if coded.iter().any(|candidates| candidates.set.len() > WIDEST as usize) {
        return Err(Gap::NoForm);
    }
    let codes = Codes::new(coded.iter().flat_map(|candidates| candidates.set.iter()))?;
    for candidates in known.values_mut().filter(|candidates| candidates.numbers.is_none()) {
        let numbers =
            candidates.set.iter().map(|value| codes.find(&value)).collect::<Option<Vec<_>>>();
        candidates.numbers = numbers.and_then(Values::of).map(|values| (Sort::Code, values));
    }
    let mut encoding =
        Encoding { codes, shapes: Vec::new(), sorts: Vec::new(), declared: Vec::new() };
    for (of, form) in &plans {
        let shape = encoding.shape(form, &known[of], builder)?;
        encoding.shapes.push(shape);
    }
    for ((_, form), shape) in plans.iter().zip(&encoding.shapes) {
        if let Shape::Many(many) = shape {
            constrain(form, many, builder)?;
        }
    }
    Ok(encoding)
}

impl Form {
    fn of(holder: Holder, sizes: Sizes, candidates: usize, is_ordered: bool) -> Lowered<Form> {
        let is_set = matches!(holder, Holder::Set(_));
        let sizes =
            Sizes { most: if is_set { sizes.most.min(candidates) } else { sizes.most }, ..sizes };
        let suits_slots = match holder {
            Holder::Set(_) => {
                (is_ordered && sizes.exact().is_some()) || candidates > MANY_CANDIDATES
            }
            _ => is_ordered || candidates > 4 * sizes.most.min(MOST_SLOTS),
        };
        match holder {
            _ if sizes.least > sizes.most || sizes.most > crate::base::limits::ELEMENTS => {
                Err(Gap::NoForm)
            }
            Holder::List => {
                (sizes.most <= MOST_SLOTS).then_some(Form::Slots(holder, sizes)).ok_or(Gap::NoForm)
            }
            _ if suits_slots && sizes.most <= MOST_SORTED_SLOTS => Ok(Form::Slots(holder, sizes)),
            _ => (candidates <= MOST_CANDIDATES)
                .then_some(Form::Tallies(holder, sizes))
                .ok_or(Gap::NoForm),
        }
    }
}

impl Candidates {
    fn of(domain: &Domain, watch: &Watch) -> Lowered<Candidates> {
        let set = match domain {
            Domain::Elements(set) => set.clone(),
            _ if !is_plain(domain) => return Err(Gap::NoForm),
            _ => {
                let mut values = Vec::new();
                let walked = domain.each(watch, &mut |value| {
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

impl Encoding {
    fn decide(&mut self, sort: Sort, values: Values, builder: &mut Builder) -> Lowered<Linear> {
        self.sorts.push(sort);
        self.declared.push(values.clone());
        builder.decision(values).map(Linear::var)
    }

    fn shape(
        &mut self,
        form: &Form,
        candidates: &Candidates,
        builder: &mut Builder,
    ) -> Lowered<Shape> {
        let element = |encoding: &mut Encoding, builder: &mut Builder| {
            let (sort, values) = candidates.numbers.clone().ok_or(Gap::NoForm)?;
            Ok(Shape::Scalar(sort, encoding.decide(sort, values, builder)?))
        };
        let mut entries = Vec::new();
        let (holder, layout) = match *form {
            Form::Element => return element(self, builder),
            Form::Tallies(holder, sizes) => {
                let (sort, most) = if holder == Holder::Bag {
                    (Sort::Number, sizes.most as i64)
                } else {
                    (Sort::Truth, 1)
                };
                for item in candidates.set.iter() {
                    entries.push(Entry {
                        times: self.decide(sort, Values::between(0, most), builder)?,
                        item: Shape::Known(item),
                    });
                }
                (holder, Layout::InOrder)
            }
            Form::Slots(holder, sizes) => {
                for place in 0..sizes.most {
                    let is_optional = place >= sizes.least;
                    let times = is_optional
                        .then(|| self.decide(Sort::Truth, Values::between(0, 1), builder))
                        .transpose()?;
                    entries.push(Entry {
                        times: times.unwrap_or(Linear::constant(1)),
                        item: element(self, builder)?,
                    });
                }
                (holder, Layout::Packed)
            }
        };
        Ok(Shape::Many(Many::new(holder, layout, entries)))
    }
}

/// Requires what gives each value of the collection exactly one choice of the decisions.
fn constrain(form: &Form, many: &Many, builder: &mut Builder) -> Lowered<()> {
    let mut rules: Vec<Literal> = Vec::new();
    if let Form::Tallies(_, sizes) = form {
        let size = total(&many.entries.iter().map(|entry| entry.times.clone()).collect_vec())?;
        let [least, most] = [sizes.least, sizes.most].map(|end| Linear::constant(end as i64));
        match sizes.exact() {
            Some(_) => rules.push(builder.equal(&size, &least)?),
            None => rules.extend([builder.at_most(&least, &size)?, builder.at_most(&size, &most)?]),
        }
    }
    let mut earlier: Option<(Literal, &Linear)> = None;
    for entry in &many.entries {
        let Shape::Scalar(_, slot) = &entry.item else { continue };
        let var: Var = builder.var(slot)?;
        let is_filled = builder.positive(&entry.times)?;
        let is_least = builder.equal(slot, &Linear::constant(builder.domains[var].low))?;
        rules.push(builder.implies(!is_filled, is_least)?);
        if let Some((was_filled, before)) = earlier.replace((is_filled, slot)) {
            let ascends = match many.holder {
                Holder::List => Literal::TRUE,
                Holder::Set(_) => builder.less(before, slot)?,
                Holder::Bag => builder.at_most(before, slot)?,
            };
            rules.extend([
                builder.implies(is_filled, was_filled)?,
                builder.implies(is_filled, ascends)?,
            ]);
        }
    }
    rules.into_iter().for_each(|rule| builder.require(rule));
    Ok(())
}

/// The variables whose members some rule takes by position, or several at a time.
fn walked_in_order(request: &Request) -> FxHashSet<VariableId> {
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
