//! Plans a set of few points that must fill many lines.

use itertools::Itertools;
use num_integer::gcd;

use super::formula::Formula;
use super::options::Options;
use super::rules::Reading;
use crate::compile::Problem;
use crate::engine::cover::kernel::planter;
use crate::engine::cover::model::bits::Words;
use crate::engine::cover::model::{Matrix, OptionId, Planting, Selection};
use crate::engine::{Aim, Plan, Request};
use crate::tree::{self, Clause, Collect, Kind, Relation, Term};
use crate::value::{Cell, Value};

/// Trying a whole set of trees with the evaluator takes as long as about so many nodes.
const NODES_PER_TRIAL: f64 = 50.0;

/// `None` unless a rule, or the objective, asks for so many rows that they must share trees.
pub fn plan(
    model: &Selection,
    options: &Options,
    reading: &Reading,
    request: &Request,
) -> Option<Plan> {
    let counted = reading
        .unscored
        .as_ref()
        .filter(|total| total.constant == 0 && total.terms.iter().all(|term| term.0 == 1));
    let counted =
        counted.map(|total| total.terms.iter().map(|(_, part)| part.clone()).collect_vec());
    let parts = counted.as_ref().or(reading.tallies.first().map(|(_, parts, _)| parts))?;
    let (mut rows, mut forms) = (vec![true; parts.len() + 1], Vec::new());
    for (rule, _, allowed) in reading.tallies.iter().filter(|(_, others, _)| others == parts) {
        rows.iter_mut().zip(allowed).for_each(|(is_allowed, also)| *is_allowed &= also);
        forms.push((*rule, "rows, chosen before their trees"));
    }
    let (lines, row_length) = lines_of(parts, model.options)?;
    let least_rows = rows.iter().position(|&allowed| allowed).unwrap_or(rows.len());
    let (least, most) = model.size;
    if most > Planting::MOST_TREES || (counted.is_none() && least_rows * row_length <= most) {
        return None;
    }
    let problem = request.problem;
    let bars_parallels =
        problem.rules.iter().any(|rule| bars_parallel_rows(problem, &rule.term, row_length));
    let kinds = bars_parallels
        .then(|| directions(&lines, options))
        .flatten()
        .unwrap_or_else(|| (0..lines.len()).collect());
    let wants_rows = counted.is_some();
    let allowed = model.allowed.clone();
    let planting = Planting {
        options: model.options,
        allowed,
        size: (least, most),
        lines,
        kinds,
        row_length,
        rows,
        wants_rows,
    };
    let search = planter(planting);
    // A floor prunes rows in a way that an estimate can't see.
    let is_bounded = wants_rows && request.aim == Aim::One;
    let subsets: f64 = (0..most.min(model.options / 2))
        .map(|taken| (model.options - taken) as f64 / (taken + 1) as f64)
        .product();
    if !is_bounded && search.walker().estimate_nodes(problem.watch()) > NODES_PER_TRIAL * subsets {
        return None;
    }
    let method = format!(
        "It chooses rows of {row_length} among {} lines, first those through the tree that is on most, and plants trees where they cross.",
        parts.len()
    );
    Some(Plan {
        unchecked: (0..problem.rules.len())
            .filter(|rule| forms.iter().all(|(other, _)| other != rule))
            .collect(),
        scored: wants_rows,
        forms,
        ..super::plain_plan(search, options.clone().decode(), vec![method])
    })
}

/// The lines and the number, if each part says that a line holds just that number, and no two lines meet twice.
fn lines_of(parts: &[Formula], options: usize) -> Option<(Vec<Vec<OptionId>>, usize)> {
    let Formula::Count(first, _) = parts.first()? else { return None };
    if first.low < 3 || options > super::strengthen::TABLED_PAIRS {
        return None;
    }
    let (mut lines, mut joined) = (Vec::new(), Matrix::new(options, options));
    for part in parts {
        let Formula::Count(line, _) = part else { return None };
        for (&a, &b) in line.members.iter().tuple_combinations() {
            if joined.row(a as usize).has(b) || (line.low, line.high) != (first.low, first.low) {
                return None;
            }
            joined.row_mut(a as usize).insert(b);
        }
        lines.push(line.members.clone());
    }
    Some((lines, first.low))
}

/// A number for each line's direction. `None` unless each is all of the options in a straight line.
fn directions(lines: &[Vec<OptionId>], options: &Options) -> Option<Vec<usize>> {
    let cells = options.all().cells().ok()?;
    let step = |from: Cell, to: Cell| {
        let way = from.min(to).way_to(from.max(to));
        way.map(|part| part / gcd(gcd(way[0], way[1]), way[2]))
    };
    let direction = |line: &Vec<OptionId>| {
        let (first, second) = (cells[line[0] as usize], cells[line[1] as usize]);
        let along = step(first, second);
        let in_line = cells.iter().positions(|&cell| cell == first || step(first, cell) == along);
        in_line.eq(line.iter().map(|&member| member as usize)).then_some(along)
    };
    let directions: Vec<_> = lines.iter().map(direction).collect::<Option<_>>()?;
    let distinct = directions.iter().sorted().dedup().collect_vec();
    directions.iter().map(|direction| distinct.binary_search(&direction).ok()).collect()
}

/// Whether the rule is over all rows, asks of them only which are the same or parallel, and fails on two parallel ones.
fn bars_parallel_rows(problem: &Problem, rule: &Term, row_length: usize) -> bool {
    let Kind::Comprehension(whole) = &rule.kind else { return false };
    let is_rows = |term: &Term| match term.call_named("lines") {
        Some([set, size]) => {
            matches!(set.kind, Kind::Variable(_)) && size.constant() == Some(&row_length.into())
        }
        _ => false,
    };
    let is_local = |term: &Term| matches!(term.kind, Kind::Local(_));
    let is_blind = |test: &Term| {
        let rest = tree::replace(test, &mut |part| {
            let compares =
                matches!(part.kind, Kind::Compare(Relation::Equal | Relation::Unequal, ..));
            let is_fair = (compares || part.call_named("parallel").is_some())
                && part.children().into_iter().all(is_local);
            is_fair.then(|| Kind::Chosen(true.into()).at(part.span))
        });
        rest.free_locals().is_empty() && problem.variables_of(&rest).is_empty()
    };
    let is_plain = |clause: &Clause| match clause {
        Clause::For(_, source) => {
            is_rows(source.call_named("pairs").map_or(source, |arguments| &arguments[0]))
        }
        Clause::If(test) => is_blind(test),
    };
    let row = |y| Value::set((0..row_length as i32).map(|x| Cell::flat(x, y).into()));
    let rows = Kind::Chosen(Value::set([row(0), row(1)]));
    let trial = tree::replace(rule, &mut |part| is_rows(part).then(|| rows.clone().at(part.span)));
    whole.collect == Collect::All
        && whole.clauses.iter().all(is_plain)
        && is_blind(&whole.body)
        && problem.evaluator().holds(&trial) == Ok(false)
}
