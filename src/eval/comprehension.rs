//! Generators, patterns and comprehensions.

use std::ops::ControlFlow::{self, Break, Continue};

use super::evaluator::Run;
use crate::base::{Diagnostic, Fault, Outcome, limits, refuse};
use crate::tree::{Clause, Collect, Comprehension, Kind, Node, Operator, Pattern};
use crate::value::{self, Map, Set, Value};

type Visit<'v> = dyn FnMut(&mut Run) -> Outcome<ControlFlow<()>> + 'v;

/// A filter on fewer items than this is not looked over.
const MANY_ITEMS: usize = 32;

/// A generator's comparison whose right side is the same for every item.
struct Filter<'t> {
    test: &'t Node,
    known: Option<Value>,
}

impl<'t> Filter<'t> {
    fn of(collection: &Value, pattern: &Pattern, rest: &'t [Clause]) -> Option<Filter<'t>> {
        let (Value::Set(set), [Clause::If(test), ..]) = (collection, rest) else { return None };
        let Kind::Compare(_, _, right) = &test.kind else { return None };
        let is_worth_it =
            set.len() >= MANY_ITEMS && !matches!(right.kind, Kind::Constant(_) | Kind::Local(_));
        (is_worth_it && !pattern.locals().into_iter().any(|local| right.mentions(local)))
            .then_some(Filter { test, known: None })
    }

    fn passes(&mut self, run: &mut Run) -> Outcome<bool> {
        let Kind::Compare(relation, left, right) = &self.test.kind else {
            return run.truth(self.test);
        };
        let left = run.value(left)?;
        let right = match &self.known {
            Some(known) => known,
            None => self.known.insert(run.value(right)?),
        };
        value::compare_stoppably(*relation, &left, right, &run.environment.token)
            .map_err(|fault| fault.or_at(self.test.span))
    }
}

impl Run<'_> {
    /// Calls `visit` with the locals set to each choice of the clauses.
    pub fn generate(&mut self, clauses: &[Clause], visit: &mut Visit) -> Outcome<ControlFlow<()>> {
        let token = &self.environment.token;
        match clauses {
            [] => visit(self),
            [Clause::If(condition), rest @ ..] => {
                if self.truth(condition)? {
                    self.generate(rest, visit)
                } else {
                    Ok(Continue(()))
                }
            }
            [Clause::For(pattern, source), rest @ ..] => {
                let (collection, from_unknown) = self.traced_value(source)?;
                let mut filter = Filter::of(&collection, pattern, rest);
                let walked = collection.each(token, &mut |item| {
                    self.state.steps += 1;
                    self.bind(pattern, item, from_unknown)?;
                    match &mut filter {
                        None => self.generate(rest, visit),
                        Some(filter) => match filter.passes(self) {
                            Ok(true) => self.generate(&rest[1..], visit),
                            Ok(false) | Err(Fault::Undefined(_)) => Ok(Continue(())),
                            Err(fault) => Err(fault),
                        },
                    }
                });
                walked.map_err(|fault| fault.or_at(source.span))
            }
        }
    }

    pub fn bind(&mut self, pattern: &Pattern, value: Value, from_unknown: bool) -> Outcome<()> {
        match pattern {
            Pattern::Name(local) => self.state.set_local(*local, value, from_unknown),
            Pattern::Tuple(parts) => {
                for (part, item) in parts.iter().zip(unpack(&value, parts.len())?) {
                    self.bind(part, item.clone(), from_unknown)?;
                }
            }
        }
        Ok(())
    }

    /// Whether the body is `wanted` for some choice.
    pub fn finds(&mut self, wanted: bool, comprehension: &Comprehension) -> Outcome<bool> {
        let visit: &mut Visit = &mut |run| {
            Ok(if run.truth(&comprehension.body)? == wanted { Break(()) } else { Continue(()) })
        };
        Ok(self.generate(&comprehension.clauses, visit)?.is_break())
    }

    /// Any comprehension but `all` and `any`.
    pub fn collect(&mut self, comprehension: &Comprehension) -> Outcome<Value> {
        let Comprehension { collect, clauses, body } = comprehension;
        if let (Collect::Map, Kind::Tuple(entry)) = (collect, &body.kind)
            && let [key, value] = &entry[..]
        {
            let mut entries = Vec::with_capacity(16);
            let _ = self.generate(clauses, &mut |run| {
                let entry = (run.value(key)?, run.value(value)?);
                push(&mut entries, entry, *collect).map_err(|mistake| mistake.at(body.span))?;
                Ok(Continue(()))
            })?;
            return Map::checked(entries).map(Value::Map);
        }
        let token = &self.environment.token;
        let (mut items, mut count, mut sum) = (Vec::new(), 0_usize, Value::from(0_i64));
        let _ = self.generate(clauses, &mut |run| {
            match collect {
                Collect::Count => count += usize::from(run.truth(body)?),
                Collect::Sum => {
                    let added = value::binary(Operator::Add, &sum, &run.value(body)?, token);
                    sum = added.map_err(|fault| fault.or_at(body.span))?;
                }
                _ => push(&mut items, run.value(body)?, *collect)
                    .map_err(|mistake| mistake.at(body.span))?,
            }
            Ok(Continue(()))
        })?;
        match collect {
            Collect::Count => Ok(Value::from(count)),
            Collect::Sum => Ok(sum),
            Collect::Set if items.is_empty() => {
                let board = comprehension.board().and_then(|board| self.value(board).ok());
                Ok(Set::empty()
                    .with_wrap(board.as_ref().map(Value::wrap).unwrap_or_default())
                    .into())
            }
            Collect::Set => Set::checked(items).map(Value::Set),
            Collect::Map => map_of(items),
            _ => Ok(Value::list(items)),
        }
    }
}

#[inline]
fn push<T: Ord>(items: &mut Vec<T>, item: T, collect: Collect) -> Result<(), Diagnostic> {
    if items.len() == limits::ELEMENTS && collect != Collect::List {
        items.sort_unstable();
        items.dedup();
    }
    if items.len() == limits::ELEMENTS {
        let hint = "`sum`, `count`, `all` and `any` of a comprehension build nothing, and have no such limit";
        return refuse("this collection passes the limit of 10,000,000 elements", hint);
    }
    items.push(item);
    Ok(())
}

/// The items of a tuple or list that a pattern of that size takes apart.
pub fn unpack(value: &Value, size: usize) -> Outcome<&[Value]> {
    match value {
        Value::Tuple(items) | Value::List(items) if items.len() == size => Ok(items),
        Value::Cell(..) => {
            let hint = "give it one name, as in `c`, and write `c.x` and `c.y`";
            refuse("a cell is not a tuple, so it can't be taken apart", hint)
        }
        _ => Err(Diagnostic::new(format!("`{}` does not have {size} parts", value.brief()))
            .hint("give as many names as there are parts")
            .into()),
    }
}

/// The map of these tuples of a key and a value.
pub fn map_of(entries: Vec<Value>) -> Outcome<Value> {
    let pair = |entry: &Value| unpack(entry, 2).map(|pair| (pair[0].clone(), pair[1].clone()));
    Map::checked(entries.iter().map(pair).collect::<Outcome<_>>()?).map(Value::Map)
}
