//! Runs a comprehension's generators over all that their sources might hold.

use std::sync::Arc;

use itertools::Itertools;

use super::{Lowering, ensure};
use crate::compile::builder::{Gap, Lowered};
use crate::compile::shape::{Entry, Many, Part, Shape};
use crate::model::{Linear, Literal};
use crate::tree::{Builtin, Clause, Collect, Comprehension, Kind, Pattern, Term};
use crate::value::Value;

/// Called with the locals set, and how many times that choice of them comes up.
type Visit<'v, 'a> = dyn FnMut(&mut Lowering<'a>, &Linear) -> Lowered<()> + 'v;
/// Called instead for many choices at once that each settle an `all` or an `any`: with when the outer
/// names are so chosen, and when each of those choices of the last name is made.
type Gather<'v, 'a> = dyn FnMut(&mut Lowering<'a>, &[Literal], Vec<Literal>) -> Lowered<()> + 'v;

pub(super) struct Walk<'w, 'a> {
    pub whole: &'w Comprehension,
    /// The sources are walked with as much care for order and repeats as this needs.
    pub walked_as: Collect,
    pub visit: &'w mut Visit<'w, 'a>,
    pub gather: Option<&'w mut Gather<'w, 'a>>,
}

/// One generator: a name for each item of a combination, and what follows it.
#[derive(Clone, Copy)]
struct Generator<'g> {
    patterns: &'g [Pattern],
    many: &'g Arc<Many>,
    from_unknown: bool,
    rest: &'g [Clause],
}

impl Walk<'_, '_> {
    /// The truth that the body must have for a choice to matter.
    fn wanted(&self) -> Option<bool> {
        let collect = self.whole.collect;
        matches!(collect, Collect::All | Collect::Any | Collect::Count)
            .then_some(collect != Collect::All)
    }
}

/// The same fold over its last clauses alone.
pub(super) fn remainder(whole: &Comprehension, clauses: &[Clause]) -> Term {
    let (collect, body) = (whole.collect, whole.body.clone());
    Kind::Comprehension(Comprehension { collect, clauses: clauses.to_vec(), body })
        .at(whole.body.span)
}

impl<'a> Lowering<'a> {
    /// Visits the choices that can matter where the gate is true.
    pub(super) fn generate(&mut self, mut walk: Walk<'_, 'a>, gate: Literal) -> Lowered<()> {
        let whole = walk.whole;
        self.under(gate.into(), &mut Vec::new(), |lowering, guard| {
            lowering.run(&whole.clauses, guard, &mut walk)
        })
    }

    /// A guard is a product. It is multiplied out only for the choices that matter.
    fn under(
        &mut self,
        times: Linear,
        guard: &mut Vec<Linear>,
        then: impl FnOnce(&mut Self, &mut Vec<Linear>) -> Lowered<()>,
    ) -> Lowered<()> {
        if times.as_constant() == Some(0) {
            return Ok(());
        }
        guard.push(times);
        let done = then(self, guard);
        guard.pop();
        done
    }

    fn product_of(&mut self, guard: &[Linear]) -> Lowered<Linear> {
        guard.iter().try_fold(Linear::constant(1), |product, times| self.times(&product, times))
    }

    fn run(
        &mut self,
        clauses: &[Clause],
        guard: &mut Vec<Linear>,
        walk: &mut Walk<'_, 'a>,
    ) -> Lowered<()> {
        self.spend(1)?;
        let (pattern, source, rest) = match clauses {
            [] => {
                let body = &walk.whole.body;
                if walk.wanted().is_some()
                    && !self.is_unknown(body)
                    && self.evaluator.holds(body).ok() == walk.wanted().map(|it| !it)
                {
                    return Ok(());
                }
                self.spend(4)?;
                let times = self.product_of(guard)?;
                return if times.as_constant() == Some(0) {
                    Ok(())
                } else {
                    (walk.visit)(self, &times)
                };
            }
            [Clause::If(condition), rest @ ..] => {
                let condition = self.truth(condition)?;
                return self.under(condition.into(), guard, |lowering, guard| {
                    lowering.run(rest, guard, walk)
                });
            }
            [Clause::For(pattern, source), rest @ ..] => (pattern, source, rest),
        };
        let (patterns, whole) = match (pattern, &source.kind) {
            (Pattern::Tuple(parts), Kind::Builtin(Builtin::Pairs, whole)) if parts.len() == 2 => {
                (&parts[..], &whole[0])
            }
            (Pattern::Tuple(parts), Kind::Builtin(Builtin::Triples, whole)) if parts.len() == 3 => {
                (&parts[..], &whole[0])
            }
            _ => (std::slice::from_ref(pattern), source),
        };
        let lower = &mut |lowering: &mut Self| {
            if patterns.len() > 1 { lowering.shape(whole) } else { lowering.source(whole) }
        };
        let (collection, defined) = self.apart(lower)?.unzip();
        if defined != Some(Literal::TRUE) {
            let times = self.product_of(guard)?;
            let gate = self.builder.positive(&times)?;
            let condition = self.builder.implies(gate, defined.unwrap_or(Literal::FALSE))?;
            // `any` may be settled before it comes to an undefined source.
            ensure(walk.walked_as != Collect::Any || condition == Literal::TRUE)?;
            self.assume(condition);
        }
        let Some(collection) = collection else { return Ok(()) };
        let (many, is_in_order) = self.walked(walk.walked_as, collection, patterns.len())?;
        let from_unknown = !matches!(source.kind, Kind::Constant(_));
        let generator = Generator { patterns, many: &many, from_unknown, rest };
        if is_in_order {
            self.pick(generator, 0, guard, walk)
        } else {
            self.pick_unordered(generator, guard, walk)
        }
    }

    /// What a generator walks.
    pub(super) fn source(&mut self, source: &Term) -> Lowered<Shape> {
        Ok(match self.shape(source)? {
            Shape::Map(keys, _) => Shape::Known(keys.into()),
            Shape::Known(Value::Map(map)) => Shape::Known(map.keys().clone().into()),
            other => other,
        })
    }

    /// The entries, tidied as far as this kind of comprehension can tell when it takes so many at a time,
    /// and whether each combination of them then comes in its true order.
    fn walked(
        &mut self,
        collect: Collect,
        collection: Shape,
        taken: usize,
    ) -> Lowered<(Arc<Many>, bool)> {
        let is_listed = matches!(collection, Shape::Along(id, part) if self.has_start(id) || part == Part::Turns);
        let collection =
            if collect == Collect::List { collection } else { self.without_order(collection)? };
        let many = self.many(&collection)?;
        let many = match collect {
            _ if taken > 1 => self.distinct(&many)?,
            Collect::All | Collect::Any | Collect::Set | Collect::Map => many,
            Collect::Count | Collect::Sum => self.distinct(&many)?,
            Collect::List => self.in_order(&many)?,
        };
        if taken == 1 {
            return Ok((many, true));
        }
        let most = many.entries.len().saturating_pow(taken as u32) / (1..=taken).product::<usize>();
        ensure(most / super::sieve::SIFTED_IN_A_STEP <= self.steps_left)?;
        let is_shuffled = is_listed && collect != Collect::List;
        match if is_shuffled { Err(Gap::NoForm) } else { self.singly(&many) } {
            Ok(ordered) => Ok((ordered, true)),
            Err(_) => {
                ensure(collect != Collect::List && self.are_single(&many)).map(|()| (many, false))
            }
        }
    }

    /// Gives the names entries from this place on, in ascending order. The last name's tests are tried on all at once.
    fn pick(
        &mut self,
        generator: Generator,
        from: usize,
        guard: &mut Vec<Linear>,
        walk: &mut Walk<'_, 'a>,
    ) -> Lowered<()> {
        let Generator { patterns, many, from_unknown, rest } = generator;
        let [pattern, later @ ..] = patterns else { return self.run(rest, guard, walk) };
        let is_innermost =
            later.is_empty() && rest.iter().all(|clause| matches!(clause, Clause::If(_)));
        let sieve = later.is_empty().then(|| self.sieve(many, from_unknown)).flatten();
        let filters = rest.iter().map_while(|clause| {
            if let Clause::If(test) = clause { Some((test, true)) } else { None }
        });
        let body = walk.wanted().filter(|_| is_innermost).map(|wanted| (&walk.whole.body, wanted));
        let first = filters.clone().chain(body).next().filter(|_| from == 0);
        let joined =
            sieve.as_ref().zip(first).and_then(|(sieve, first)| self.join(sieve, pattern, first));
        let mut places =
            joined.unwrap_or_else(|| (from as u32..many.entries.len() as u32).collect());
        if let (Pattern::Name(local), Some(sieve)) = (pattern, sieve) {
            let mut is_decided = body.is_some();
            for (test, wanted) in filters.chain(body) {
                is_decided &= self.sift(&sieve, *local, test, wanted, &mut places)?;
            }
            if let Some(gather) = walk.gather.as_mut().filter(|_| is_decided && !places.is_empty())
            {
                let outer: Vec<Literal> =
                    guard.iter().map(|times| self.builder.positive(times)).try_collect()?;
                let last = places
                    .iter()
                    .map(|&place| self.is_there(&many.entries[place as usize]))
                    .try_collect()?;
                return gather(self, &outer, last);
            }
        }
        for place in places.into_iter().map(|place| place as usize) {
            let Entry { times, item } = &many.entries[place];
            // A repeated item would come up with each of the inner ones in turn.
            ensure(
                walk.walked_as != Collect::List
                    || is_innermost
                    || self.builder.range(times)?.high <= 1,
            )?;
            let picked = self.bind(pattern, item, from_unknown).and_then(|()| {
                let inner = Generator { patterns: later, ..generator };
                self.under(times.clone(), guard, |lowering, guard| {
                    lowering.pick(inner, place + 1, guard, walk)
                })
            });
            self.unbind(pattern);
            picked?;
        }
        Ok(())
    }

    /// Entries whose order is not known will do, if the rest comes to the same in each order.
    fn pick_unordered(
        &mut self,
        generator: Generator,
        guard: &mut Vec<Linear>,
        walk: &mut Walk<'_, 'a>,
    ) -> Lowered<()> {
        let Generator { patterns, many, from_unknown, rest } = generator;
        let inner = remainder(walk.whole, rest);
        let idle = walk.wanted().map(|wanted| match walk.whole.collect {
            Collect::Count => Value::from(0),
            _ => Value::Bool(!wanted),
        });
        let idle = idle.map(|idle| (Shape::Known(idle), Literal::TRUE));
        let mut each = |lowering: &mut Self, chosen: Vec<&Entry>| {
            let mut outcomes = Vec::new();
            for order in chosen.iter().permutations(chosen.len()) {
                patterns
                    .iter()
                    .zip(order)
                    .try_for_each(|(name, entry)| lowering.bind(name, &entry.item, from_unknown))?;
                outcomes.push(lowering.apart(&mut |lowering| lowering.shape(&inner))?);
            }
            ensure(outcomes.iter().all_equal())?;
            if idle.is_some() && outcomes[0] == idle {
                return Ok(());
            }
            let times = lowering
                .product_of(&chosen.iter().map(|entry| entry.times.clone()).collect_vec())?;
            lowering.under(times, guard, |lowering, guard| lowering.run(rest, guard, walk))
        };
        let picked = many
            .entries
            .iter()
            .combinations(patterns.len())
            .try_for_each(|chosen| each(self, chosen));
        patterns.iter().for_each(|pattern| self.unbind(pattern));
        picked
    }

    fn bind(&mut self, pattern: &Pattern, item: &Shape, from_unknown: bool) -> Lowered<()> {
        let parts = match (pattern, item) {
            (Pattern::Name(local), _) => {
                self.locals.insert(*local, (item.clone(), from_unknown));
                return Ok(());
            }
            (Pattern::Tuple(patterns), _) => patterns.iter().zip(self.parts(item, patterns.len())?),
        };
        parts.into_iter().try_for_each(|(pattern, part)| self.bind(pattern, &part, from_unknown))
    }

    fn unbind(&mut self, pattern: &Pattern) {
        match pattern {
            Pattern::Name(local) => _ = self.locals.remove(local),
            Pattern::Tuple(parts) => parts.iter().for_each(|part| self.unbind(part)),
        }
    }
}
