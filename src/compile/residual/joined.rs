//! A rule about several routes' stops at once, restated for each route and each pair, which can be judged sooner.

use itertools::Itertools;

use crate::tree::{Builtin, Kind, Operator, Relation, Term};
use crate::value::Value;

/// For `all_different(stops(p) + stops(q) + …)`, rules that together mean the same.
pub fn distinct_stops(term: &Term) -> Option<Vec<Term>> {
    let [joined] = term.call_of(Builtin::AllDifferent)? else { return None };
    let mut lists = Vec::new();
    gather(joined, &mut lists)?;
    let call =
        |name, argument: &Term| Some(Kind::Builtin(name, vec![argument.clone()]).at(term.span));
    let as_set = |list: &Term| match list.call_of(Builtin::Stops) {
        Some([route]) => call(Builtin::Visited, route),
        _ => call(Builtin::Set, list),
    };
    let apart = |(one, other): (&Term, &Term)| {
        let common = Kind::Binary(Operator::Intersect, as_set(one)?, as_set(other)?).at(term.span);
        Some(
            Kind::Compare(Relation::Equal, common, Kind::Constant(Value::set([])).at(term.span))
                .at(term.span),
        )
    };
    let each = lists.iter().map(|list| call(Builtin::AllDifferent, list));
    (lists.len() > 1).then(|| each.chain(lists.iter().tuple_combinations().map(apart)).collect())?
}

/// Fails unless every part of the sum is a known list, or the stops or the track of a variable.
fn gather(term: &Term, lists: &mut Vec<Term>) -> Option<()> {
    if let Kind::Binary(Operator::Add, left, right) = &term.kind {
        return gather(left, lists).and_then(|()| gather(right, lists));
    }
    let route = term.call_of(Builtin::Stops).or_else(|| term.call_of(Builtin::Track));
    let is_list = matches!(term.constant(), Some(Value::List(_)))
        || matches!(route, Some([route]) if matches!(route.kind, Kind::Variable(_)));
    is_list.then(|| lists.push(term.clone()))
}
