//! Runs a comprehension's generators over all that the set might hold.

use itertools::Itertools;

use super::rows::without;
use super::{Halt, Read, Reader, cost, optional};
use crate::engine::cover::formula::Formula;
use crate::engine::cover::model::OptionId;
use crate::tree::{self, Clause, Comprehension, Kind, LocalId, Pattern, Term};
use crate::value::Value;

/// A clause. A filter lets through the choices for which it has that truth.
#[derive(Clone, Copy)]
enum Stage<'t> {
    For(&'t Pattern, &'t Term),
    If(&'t Term, bool),
}

/// Takes the condition on which a choice is made.
type Visit<'v, 'a> = dyn FnMut(&mut Reader<'a>, Formula) -> Read<()> + 'v;

/// What is done with the choices that pass every stage.
enum Sink<'v, 'a> {
    Each(&'v mut Visit<'v, 'a>),
    /// Gathers the conditions. With the flag, one may stand for several, of which any will do.
    Conditions(&'v mut Vec<Formula>, bool),
}

fn stages(clauses: &[Clause]) -> impl Iterator<Item = Stage<'_>> {
    clauses.iter().flat_map(|clause| match clause {
        Clause::For(pattern, source) => vec![Stage::For(pattern, source)],
        Clause::If(condition) => filters(condition, true),
    })
}

/// The plainest filters that between them give the test this truth.
fn filters(test: &Term, wanted: bool) -> Vec<Stage<'_>> {
    match (&test.kind, wanted) {
        (Kind::Truth(inner), _) => filters(inner, wanted),
        (Kind::Not(inner), _) => filters(inner, !wanted),
        (Kind::And(parts), true) | (Kind::Or(parts), false) => {
            parts.iter().flat_map(|part| filters(part, wanted)).collect()
        }
        _ => vec![Stage::If(test, wanted)],
    }
}

impl<'a> Reader<'a> {
    pub(super) fn each_choice(
        &mut self,
        clauses: &[Clause],
        visit: &mut Visit<'_, 'a>,
    ) -> Read<()> {
        let mut visit = |reader: &mut Reader<'a>, condition| visit(reader, condition);
        self.run(&stages(clauses).collect_vec(), &mut Vec::new(), &mut Sink::Each(&mut visit))
    }

    /// That the body has the truth wanted for some choice.
    pub(super) fn exists(&mut self, whole: &Comprehension, wanted: bool) -> Read<Formula> {
        if let Some(members) = self.three_in_line(whole, wanted)? {
            return Ok(Formula::any(self.lines_among(&members, &|count| count >= 3)?));
        }
        Ok(Formula::any(self.conditions(whole, wanted, true)?))
    }

    /// For each choice, that it is made and the body is true.
    pub(super) fn witnesses(&mut self, whole: &Comprehension) -> Read<Vec<Formula>> {
        self.conditions(whole, true, false)
    }

    fn conditions(
        &mut self,
        whole: &Comprehension,
        wanted: bool,
        merges: bool,
    ) -> Read<Vec<Formula>> {
        let stages = stages(&whole.clauses).chain(filters(&whole.body, wanted)).collect_vec();
        if let [Stage::For(Pattern::Name(line), source), filters @ ..] = &stages[..]
            && let Some(arguments) = source.call_named("lines")
            && self.reads_set(source)
        {
            return self.lines_of_size(arguments, *line, filters);
        }
        let mut conditions = Vec::new();
        self.run(&stages, &mut Vec::new(), &mut Sink::Conditions(&mut conditions, merges))?;
        Ok(conditions)
    }

    /// The options, if all that is sought is three of them in a line.
    fn three_in_line(
        &mut self,
        whole: &Comprehension,
        wanted: bool,
    ) -> Read<Option<Vec<OptionId>>> {
        let test = match (&whole.body.kind, wanted) {
            (Kind::Not(test), false) => test,
            (_, true) => &whole.body,
            _ => return Ok(None),
        };
        if let [Clause::For(Pattern::Tuple(names), source)] = &whole.clauses[..]
            && let (Some([cells]), Some(arguments)) =
                (source.call_named("triples"), test.call_named("collinear"))
            && let [Pattern::Name(a), Pattern::Name(b), Pattern::Name(c)] = names[..]
            && [a, b, c]
                .into_iter()
                .all(|name| arguments.iter().any(|argument| argument.kind == Kind::Local(name)))
        {
            return self.subset(cells);
        }
        Ok(None)
    }

    /// For filters that ask nothing of a line but its size.
    fn lines_of_size(
        &mut self,
        arguments: &[Term],
        line: LocalId,
        filters: &[Stage],
    ) -> Read<Vec<Formula>> {
        let is_size = |part: &Term| matches!(part.call_named("size"), Some([only]) if only.kind == Kind::Local(line));
        let mut tests = Vec::new();
        for filter in filters {
            let Stage::If(test, wanted) = *filter else { return Err(Halt::Unread) };
            let with = |size: Kind| {
                tree::replace(test, &mut |part| is_size(part).then(|| size.clone().at(part.span)))
            };
            if with(Kind::Chosen(0.into())).mentions(line) || self.reads_set(test) {
                return Err(Halt::Unread);
            }
            tests.push((with(Kind::Local(line)), wanted));
        }
        self.lines(arguments, &mut |reader, size| {
            reader.evaluator.set_local(line, size.into(), true);
            tests.iter().try_fold(true, |passed, (test, wanted)| {
                Ok(passed && reader.evaluator.holds(test)? == *wanted)
            })
        })
    }

    fn run(
        &mut self,
        stages: &[Stage],
        guard: &mut Vec<Formula>,
        sink: &mut Sink<'_, 'a>,
    ) -> Read<()> {
        match stages {
            [] => {
                self.spend(cost::FORMULA)?;
                let condition = Formula::all(guard.iter().cloned());
                match sink {
                    Sink::Each(visit) => visit(self, condition)?,
                    Sink::Conditions(conditions, _) => conditions.push(condition),
                }
                Ok(())
            }
            [Stage::If(test, wanted), rest @ ..] => {
                let condition = self.truth(test)?.is(*wanted);
                self.run_under(condition, rest, guard, sink)
            }
            [Stage::For(pattern, source), rest @ ..] => {
                let (patterns, whole) =
                    match (pattern, source.call_named("pairs"), source.call_named("triples")) {
                        (Pattern::Tuple(parts), Some([whole]), _) if parts.len() == 2 => {
                            (&parts[..], whole)
                        }
                        (Pattern::Tuple(parts), _, Some([whole])) if parts.len() == 3 => {
                            (&parts[..], whole)
                        }
                        _ => (std::slice::from_ref(*pattern), *source),
                    };
                let is_unknown = self.reads_set(source);
                if is_unknown && let Some(members) = self.subset(whole)? {
                    return self.pick(patterns, &members, rest, guard, sink);
                }
                let is_unknown = is_unknown || self.evaluator.traced_value(source)?.1;
                for (item, condition) in self.items(source)?.iter() {
                    self.bind(pattern, item, is_unknown)?;
                    self.run_under(condition.clone(), rest, guard, sink)?;
                }
                Ok(())
            }
        }
    }

    fn run_under(
        &mut self,
        condition: Formula,
        stages: &[Stage],
        guard: &mut Vec<Formula>,
        sink: &mut Sink<'_, 'a>,
    ) -> Read<()> {
        if condition.truth() != Some(false) {
            guard.push(condition);
            self.run(stages, guard, sink)?;
            guard.pop();
        }
        Ok(())
    }

    /// Gives the patterns some of these options, in ascending order. The last name's filters are tried on all at once.
    fn pick(
        &mut self,
        patterns: &[Pattern],
        members: &[OptionId],
        mut rest: &[Stage],
        guard: &mut Vec<Formula>,
        sink: &mut Sink<'_, 'a>,
    ) -> Read<()> {
        let [pattern, later @ ..] = patterns else { return self.run(rest, guard, sink) };
        let mut members = members.to_vec();
        self.spend(members.len())?;
        if let [Pattern::Name(local)] = patterns {
            while let [Stage::If(test, wanted), after @ ..] = rest {
                members = self.sift(test, *wanted, *local, members)?;
                if self.reads_set(test) {
                    break;
                }
                rest = after;
            }
            if let Sink::Conditions(conditions, true) = sink {
                let mut enough = match rest {
                    [] => std::mem::take(&mut members),
                    [Stage::If(test, true)] => {
                        optional(self.exposed(test, *local, &members))?.unwrap_or_default()
                    }
                    _ => Vec::new(),
                };
                if !enough.is_empty() {
                    self.spend(cost::FORMULA + enough.len() * cost::MEMBER)?;
                    members = without(members, &enough);
                    enough.shrink_to_fit();
                    conditions.push(Formula::all(
                        guard.iter().cloned().chain([Formula::some_of(enough)]),
                    ));
                }
            }
        }
        let options = self.options;
        for (place, &member) in members.iter().enumerate() {
            self.bind(pattern, options.value(member), true)?;
            guard.push(Formula::Is(member, true));
            self.pick(later, &members[place + 1..], rest, guard, sink)?;
            guard.pop();
        }
        Ok(())
    }

    fn bind(&mut self, pattern: &Pattern, value: &Value, is_unknown: bool) -> Read<()> {
        match (pattern, value) {
            (Pattern::Name(local), _) => {
                self.evaluator.set_local(*local, value.clone(), is_unknown)
            }
            (Pattern::Tuple(parts), Value::Tuple(items) | Value::List(items))
                if parts.len() == items.len() =>
            {
                parts
                    .iter()
                    .zip(items.iter())
                    .try_for_each(|(part, item)| self.bind(part, item, is_unknown))?;
            }
            _ => return Err(Halt::Unread),
        }
        Ok(())
    }
}
