//! A map to true and false is a set by another name, and the search for sets has sharper bounds on an optimum.

use std::sync::Arc;

use crate::base::fault::Outcome;
use crate::compile::{Problem, Rule, Variable, facts};
use crate::engine::cover as select;
use crate::engine::{Aim, Plan, Planned, Request};
use crate::tree::{self, Kind, Relation, Term};
use crate::value::{Domain, Set, Sizes, Value};

pub fn plan(request: &Request) -> Outcome<Option<Planned>> {
    let problem = request.problem;
    let Some((objective, keys)) =
        request.objective.filter(|_| request.aim == Aim::One).zip(keys(problem))
    else {
        return Ok(None);
    };
    let terms = || problem.rules.iter().map(|rule| &rule.term).chain([objective]);
    if terms()
        .any(|term| term.any(&mut |node| matches!(node.kind, Kind::Global(_) | Kind::Call(..))))
    {
        return Ok(None);
    }
    let as_member = |term: &Term| {
        tree::replace(term, &mut |part| {
            let Kind::Variable(variable) = part.kind else { return None };
            let (key, set) = (Kind::Constant(keys[variable].clone()), Kind::Variable(0));
            Some(Kind::Compare(Relation::In, key.at(part.span), set.at(part.span)).at(part.span))
        })
    };
    let domain =
        Domain::Sets { of: Arc::new(Set::from_sorted(keys.clone()).into()), sizes: Sizes::ANY };
    let as_set = Problem {
        variables: vec![Variable { domain, ..problem.variables[0].clone() }],
        rules: problem
            .rules
            .iter()
            .map(|rule| Rule { term: as_member(&rule.term), span: rule.span })
            .collect(),
        shapes: vec![Kind::Variable(0).at(objective.span)],
        ..problem.clone()
    };
    Ok(
        match select::plan(&Request {
            problem: &as_set,
            objective: Some(&as_member(objective)),
            ..*request
        })? {
            Some(Planned::Search(plan)) if plan.scored && plan.unchecked.is_empty() => {
                let as_members = plan.decode;
                let decode = move |read: &[i64]| {
                    let members = as_members(read).swap_remove(0);
                    keys.iter()
                        .map(|key| members.as_set().is_some_and(|set| set.contains(key)).into())
                        .collect()
                };
                Some(Planned::Search(Plan { decode: Box::new(decode), ..plan }))
            }
            _ => None,
        },
    )
}

/// The key of each variable, if they are all the entries of one map to true and false.
fn keys(problem: &Problem) -> Option<Vec<Value>> {
    let [shape] = &problem.shapes[..] else { return None };
    let Kind::Map(entries) = &shape.kind else { return None };
    let both = Domain::from(Set::from_iter([false, true].map(Value::Bool)));
    let key = |(variable, entry): (usize, &Term)| {
        let (key, value) = facts::map_entry(entry)?;
        (value.kind == Kind::Variable(variable) && problem.variables[variable].domain == both)
            .then_some(key)
    };
    entries.iter().enumerate().map(key).collect()
}
