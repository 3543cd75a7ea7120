//! Plans a set of few points that must fill many lines.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::formula::Formula;
use super::kernel::planter;
use super::model::bits::Words;
use super::model::{Matrix, OptionId, Planting};
use super::stated::{SETTLED, Stated};
use crate::compile::Aim;
use crate::engine::{Plan, Task};
use crate::value::graphs::Parts;

/// Trying a whole set of trees with the evaluator takes as long as about so many nodes.
const NODES_PER_TRIAL: f64 = 50.0;

/// `None` unless a rule, or the objective, asks for so many rows that they must share trees.
pub fn plan(stated: &Stated, task: &Task) -> Option<Plan> {
    let (model, request) = (&stated.model, &task.request);
    let counted = stated
        .unscored
        .as_ref()
        .filter(|total| total.constant == 0 && total.terms.iter().all(|term| term.0 == 1));
    let counted =
        counted.map(|total| total.terms.iter().map(|(_, part)| part.clone()).collect_vec());
    let formulas = || stated.posted.iter().filter_map(|posted| posted.formula.as_ref());
    let tallied = formulas().find_map(|formula| {
        if let Formula::Tally(parts, _) = formula { Some(parts) } else { None }
    });
    let parts = counted
        .as_ref()
        .or(tallied)
        .filter(|_| model.cells == 0 && !stated.graph.builder.is_refuted)?;
    let (mut rows, mut account) = (vec![true; parts.len() + 1], stated.graph.account.clone());
    for posted in &stated.posted {
        let form = match &posted.formula {
            Some(Formula::Tally(others, allowed)) if others == parts => {
                rows.iter_mut().zip(allowed).for_each(|(is_allowed, also)| *is_allowed &= also);
                Some("rows, chosen before their trees")
            }
            Some(Formula::Any(others)) if others == parts => {
                rows[0] = false;
                Some("rows, chosen before their trees")
            }
            Some(Formula::Count(cover, gaps))
                if gaps.is_empty()
                    && model.allowed.ones().all(|it| cover.members.binary_search(&it).is_ok()) =>
            {
                posted.form
            }
            _ => None,
        };
        account.note(posted.origin, form)?;
    }
    let (lines, row_length) = lines_of(parts, model.options)?;
    let least_rows = rows.iter().position(|&allowed| allowed).unwrap_or(rows.len());
    let (least, most) = model.size;
    if most > Planting::MOST_TREES || (counted.is_none() && least_rows * row_length <= most) {
        return None;
    }
    let kinds = kinds(parts, formulas());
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
    if !is_bounded && search.walker().estimate_nodes(task.token()) > NODES_PER_TRIAL * subsets {
        return None;
    }
    let method = format!(
        "It chooses rows of {row_length} among {} lines, first those through the tree that is on most, and plants trees where they cross.",
        parts.len()
    );
    let method = [stated.graph.method.clone(), vec![method]].concat();
    let (unchecked, forms) = (account.unchecked(), account.forms(SETTLED));
    Some(Plan {
        unchecked,
        forms,
        scored: wants_rows,
        ..Plan::new(search, stated.decode(), method)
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

/// A kind for each row, such that the demands allow no two rows of one kind: the cliques that their conflicts fall into.
fn kinds<'f>(rows: &[Formula], demands: impl Iterator<Item = &'f Formula>) -> Vec<usize> {
    let absent = rows.iter().zip(0..).map(|(row, place)| (row.clone().is(false), place));
    let places: FxHashMap<Formula, u32> = absent.collect();
    let conflict = |demand: &Formula| {
        let Formula::Any(pair) = demand else { return None };
        pair.iter()
            .map(|part| places.get(part).copied())
            .collect::<Option<Vec<_>>>()?
            .into_iter()
            .sorted()
            .collect_tuple()
    };
    let (conflicts, mut parts): (Vec<(u32, u32)>, _) =
        (demands.filter_map(conflict).unique().collect(), Parts::new(rows.len()));
    conflicts.iter().for_each(|&(one, other)| _ = parts.merge(one, other));
    let leaders = (0..rows.len() as u32).map(|row| parts.leader(row)).collect_vec();
    let (sizes, edges) =
        (leaders.iter().counts(), conflicts.iter().counts_by(|&(one, _)| leaders[one as usize]));
    let is_clique = |leader: &u32| {
        edges.get(leader).is_some_and(|&edges| 2 * edges == sizes[leader] * (sizes[leader] - 1))
    };
    leaders
        .iter()
        .enumerate()
        .map(|(row, leader)| if is_clique(leader) { *leader as usize } else { row })
        .collect()
}
