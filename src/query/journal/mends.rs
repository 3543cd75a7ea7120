//! The mends that changed answers. What was stored before one, of a question that it could touch, is searched again.

use crate::query::footprint::{Footprint, Part};
use crate::tree::{Builtin, Clause, DomainForm, Field, Kind, Node, Operator};
use crate::value::Value;

pub struct Mend {
    /// The first format that is written with it. A mend after a release needs a new one, in `header`.
    version: u32,
    /// It must be true when in doubt.
    could_touch: fn(&Footprint) -> bool,
    /// Ends the sentence "the version that saved this could be wrong about …".
    reason: &'static str,
}

const MENDS: &[Mend] = &[
    Mend {
        version: 2,
        could_touch: |question| question.calls(&[Builtin::Torus, Builtin::Cylinder]),
        reason: "a board that wraps",
    },
    Mend {
        version: 2,
        could_touch: |question| may_lack_items(question) && may_be_undefined(question),
        reason: "a division, or another operation that may have no value, on items that may be absent",
    },
    Mend {
        version: 2,
        could_touch: |question| may_move_in_two_ways(question) && reads_moves(question),
        reason: "moves that can be made in more than one way",
    },
    Mend {
        version: 2,
        could_touch: may_compare_rounds,
        reason: "closed routes that are compared with each other",
    },
    Mend {
        version: 2,
        could_touch: |question| question.calls(&[Builtin::Permutations]),
        reason: "what `permutations` renames",
    },
    Mend {
        version: 2,
        could_touch: reads_edges_from_a_file,
        reason: "a graph read from an edge list, a DIMACS file or an HCP file",
    },
    Mend {
        version: 2,
        could_touch: |question| {
            question.calls(&[Builtin::Graph, Builtin::Digraph]) && question.has_text(|_| true)
        },
        reason: "a graph written as chains",
    },
    Mend {
        version: 2,
        could_touch: |question| {
            (question.calls(&[Builtin::Grid, Builtin::Shape, Builtin::Marked])
                || may_read_a_route(question))
                && question.has_text(|text| !text.is_ascii())
        },
        reason: "a drawing or a route with characters beyond ASCII",
    },
    Mend {
        version: 2,
        could_touch: |question| may_read_a_route(question) && question.has_text(has_route_marks),
        reason: "a route that is written with capitals, semicolons or arrows",
    },
    Mend {
        version: 2,
        could_touch: |question| question.calls(&[Builtin::Grid]) && question.has_text(has_decimal),
        reason: "a grid with numbers such as 0.5 or +1",
    },
    // Any other question is compiled before its old results are used, which refuses such an index.
    Mend {
        version: 2,
        could_touch: |question| {
            question.has(|kind| matches!(kind, Kind::Index(..))) && has_dependent_domain(question)
        },
        reason: "an index that can't stay in range",
    },
];

/// Why a result of that format can't be trusted for this question, if it can't.
pub fn doubt(version: u32, question: &Footprint) -> Option<&'static str> {
    let mend = MENDS.iter().find(|mend| mend.version > version && (mend.could_touch)(question));
    mend.map(|mend| mend.reason)
}

fn may_lack_items(question: &Footprint) -> bool {
    question.parts.iter().any(|part| {
        let varies = |node: &Node| {
            question.reads_unknown(node) || part.is_in_function && !node.free_locals().is_empty()
        };
        match &part.node.kind {
            Kind::Comprehension(inner) => {
                inner.clauses.iter().map(Clause::term).any(|term| varies(term))
            }
            Kind::If(condition, ..) => varies(condition),
            Kind::Domain(DomainForm::Set | DomainForm::Bag, _) => true,
            Kind::Domain(DomainForm::List, terms) => {
                !terms.get(1).is_some_and(|size| question.is_number(size))
            }
            _ => false,
        }
    })
}

fn may_be_undefined(question: &Footprint) -> bool {
    use Operator::{Div, Divide, Mod, Power};
    let is_partial = |operator: &Operator| matches!(operator, Divide | Div | Mod | Power);
    question.parts.iter().any(|&Part { node, .. }| {
        let may_fail = match &node.kind {
            Kind::Binary(operator, ..) => is_partial(operator),
            Kind::Chain(_, rest) => rest.iter().any(|(operator, _)| is_partial(operator)),
            Kind::Index(..) => true,
            // What is true or false has a value even so.
            Kind::Builtin(builtin, _) => {
                *builtin == Builtin::Sqrt
                    || builtin.definition().partial && !builtin.definition().gives_truth()
            }
            _ => false,
        };
        may_fail && (question.reads_unknown(node) || !node.free_locals().is_empty())
    })
}

fn may_move_in_two_ways(question: &Footprint) -> bool {
    let joins = |kind: &Kind| match kind {
        Kind::Binary(operator, ..) => *operator == Operator::Union,
        Kind::Chain(_, rest) => rest.iter().any(|(operator, _)| *operator == Operator::Union),
        _ => false,
    };
    question.calls(&[Builtin::Lame, Builtin::Betza])
        || question.calls(&[Builtin::Rider]) && question.has(joins)
}

fn reads_moves(question: &Footprint) -> bool {
    use Builtin::{Maximummer, Minimummer, Moves, Options, Stuck, Track, Turns};
    question.calls(&[Moves, Turns, Options, Track, Stuck, Maximummer, Minimummer])
        || question.has(|kind| matches!(kind, Kind::Field(_, Field::Over)))
}

/// Whether a closed route is used as a whole, and not merely measured.
fn may_compare_rounds(question: &Footprint) -> bool {
    let is_round = |node: &Node| match &node.kind {
        Kind::Domain(DomainForm::Route { closed, .. }, _) => *closed,
        Kind::Builtin(builtin, _) => [Builtin::Route, Builtin::Numbered].contains(builtin),
        _ => false,
    };
    let measures = |node: &Node| match &node.kind {
        Kind::Builtin(builtin, _) => {
            [Builtin::Edges, Builtin::Symmetric].contains(builtin)
                || builtin.definition().signatures[0].starts_with("(r: route")
        }
        _ => false,
    };
    question.parts.iter().any(|&Part { node, parent, .. }| {
        let is_passed_on = !parent.is_some_and(measures);
        match &node.kind {
            Kind::Global(global) => {
                let mut origins = question.origins.get(global).into_iter().flatten();
                is_passed_on && origins.any(|origin| is_round(origin))
            }
            _ => is_round(node) && is_passed_on && (parent.is_some() || !is_domain(node)),
        }
    })
}

fn is_domain(node: &Node) -> bool {
    matches!(node.kind, Kind::Domain(..))
}

fn reads_edges_from_a_file(question: &Footprint) -> bool {
    let is_graph6 =
        |name: &Node| matches!(name.constant(), Some(Value::Text(name)) if name.ends_with(".g6"));
    question.parts.iter().any(|Part { node, .. }| {
        let arguments = node.call_of(Builtin::ReadGraph).or(node.call_of(Builtin::ReadGraphs));
        arguments.is_some_and(|arguments| !is_graph6(&arguments[0]))
    })
}

fn may_read_a_route(question: &Footprint) -> bool {
    question.calls(&[Builtin::Route, Builtin::Numbered])
        || question.has(|kind| matches!(kind, Kind::Domain(DomainForm::Route { .. }, _)))
}

fn has_route_marks(text: &str) -> bool {
    let is_capital_cell = |pair: &[u8]| pair[0].is_ascii_uppercase() && pair[1].is_ascii_digit();
    text.contains([';', '>']) || text.as_bytes().windows(2).any(is_capital_cell)
}

fn has_decimal(text: &str) -> bool {
    text.split_whitespace().any(|word| word.contains(['.', '+']) && word.parse::<f64>().is_ok())
}

/// The rules on an unknown with such a domain are compiled only in the course of the search.
fn has_dependent_domain(question: &Footprint) -> bool {
    let mut domains = question.origins.iter().filter(|(global, _)| question.is_unknown(**global));
    domains.any(|(_, terms)| {
        let is_part = |term| question.parts.iter().any(|part| std::ptr::eq(part.node, term));
        terms.iter().any(|term| is_part(&**term) && question.reads_unknown(term))
    })
}
