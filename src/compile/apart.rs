//! Routes that may share no stop: each can keep off the others' ends before those others are known.

use super::{Problem, Rule};
use crate::tree::{Builtin, Kind, Operator, Relation, Term, VariableId};
use crate::value::{Domain, Value};

impl Problem {
    /// The same problem, with that said in rules of one route each.
    pub fn with_ends_avoided(&self) -> Problem {
        let mut problem = self.clone();
        for Rule { term, span } in &self.rules {
            let Some([one, other]) = disjoint(term) else { continue };
            for (stops, other) in [(one, other), (other, one)] {
                let Some(other) = route_in(Builtin::Visited, other) else { continue };
                let ends = Kind::Constant(Value::set(self.known_ends(other))).at(*span);
                let common = Kind::Binary(Operator::Intersect, stops.clone(), ends).at(*span);
                let nothing = Kind::Constant(Value::set([])).at(*span);
                problem.rules.push(Rule {
                    term: Kind::Compare(Relation::Equal, common, nothing).at(*span),
                    span: *span,
                });
            }
        }
        problem
    }

    fn known_ends(&self, route: VariableId) -> Vec<Value> {
        let Domain::Routes(domain) = &self.variables[route].domain else { return Vec::new() };
        let given =
            [&domain.from, &domain.to].into_iter().flatten().filter(|nodes| nodes.len() == 1);
        let is_end = |term: &Term| {
            [Builtin::Start, Builtin::End]
                .into_iter()
                .any(|name| route_in(name, term) == Some(route))
        };
        let required = self
            .rules
            .iter()
            .filter_map(|rule| equated(&rule.term))
            .filter(|(term, _)| is_end(term));
        given
            .map(|nodes| domain.graph.node(nodes[0]))
            .chain(required.map(|(_, node)| node))
            .cloned()
            .collect()
    }
}

/// The variable, if the term is that function of one.
fn route_in(function: Builtin, term: &Term) -> Option<VariableId> {
    let [route] = term.call_of(function)? else { return None };
    if let Kind::Variable(variable) = route.kind { Some(variable) } else { None }
}

/// The term and the constant that a rule makes equal.
fn equated(rule: &Term) -> Option<(&Term, &Value)> {
    let Kind::Compare(Relation::Equal, left, right) = &rule.kind else { return None };
    [(left, right), (right, left)]
        .into_iter()
        .find_map(|(term, other)| Some((term, other.constant()?)))
}

/// The two sets of `a & b == {}`.
fn disjoint(rule: &Term) -> Option<[&Term; 2]> {
    let (common, nothing) = equated(rule)?;
    let Kind::Binary(Operator::Intersect, one, other) = &common.kind else { return None };
    nothing.as_set()?.is_empty().then_some([one, other])
}
