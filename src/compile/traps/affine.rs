//! Whole-number terms as a constant plus multiples of what is not known, with the size of a route or list as one such.

use crate::compile::Problem;
use crate::tree::{Builtin, Kind, LocalId, Operator, Term};
use crate::value::graphs::RouteDomain;
use crate::value::{Domain, RouteKind};

#[derive(Clone, Debug, PartialEq)]
pub enum Atom {
    Term(Term),
    /// How many items a collection has, or stops a route.
    Size(Term),
}

/// No atom comes twice, or with the factor 0.
#[derive(Clone, Debug, Default)]
pub struct Affine {
    pub constant: i128,
    pub multiples: Vec<(Atom, i128)>,
}

/// Keeps every sum and product below from overflowing.
const LARGEST: i128 = 1 << 40;

impl Affine {
    fn atom(atom: Atom) -> Affine {
        Affine { constant: 0, multiples: vec![(atom, 1)] }
    }

    pub fn constant(constant: i128) -> Affine {
        Affine { constant, multiples: Vec::new() }
    }

    pub fn of(term: &Term, problem: &Problem) -> Affine {
        let of = |term| Affine::of(term, problem);
        // What an outer search chose holds for this stage alone.
        let is_certain = !problem.is_narrowed || matches!(term.kind, Kind::Constant(_));
        let sum = match &term.kind {
            _ if let Some(value) = term.constant() => {
                value.as_i64().filter(|_| is_certain).map(|number| Affine::constant(number.into()))
            }
            Kind::Negate(inner) => Some(Affine::default().plus(-1, &of(inner))),
            Kind::Binary(Operator::Add, left, right) => Some(of(left).plus(1, &of(right))),
            Kind::Binary(Operator::Subtract, left, right) => Some(of(left).plus(-1, &of(right))),
            Kind::Binary(Operator::Multiply, left, right) => match (of(left), of(right)) {
                (factor, other) | (other, factor) if factor.multiples.is_empty() => {
                    Some(Affine::default().plus(factor.constant, &other))
                }
                _ => None,
            },
            _ if let Some([items]) = term.call_of(Builtin::Size) => {
                Some(Affine::size(items, problem))
            }
            _ if let Some([route]) = term.call_of(Builtin::Length) => {
                Affine::length(route, problem)
            }
            _ => None,
        };
        let is_small = |sum: &Affine| {
            sum.multiples.iter().map(|it| it.1).chain([sum.constant]).all(|n| n.abs() < LARGEST)
        };
        sum.filter(is_small).unwrap_or_else(|| Affine::atom(Atom::Term(term.clone())))
    }

    /// The greatest index that a list or a route takes.
    pub fn size(items: &Term, problem: &Problem) -> Affine {
        let same_size = match &items.kind {
            Kind::List(items) | Kind::Tuple(items) if !problem.is_narrowed => {
                return Affine::constant(items.len() as i128);
            }
            Kind::Builtin(builtin, arguments) if let [only] = &arguments[..] => match *builtin {
                Builtin::Stops | Builtin::Sorted | Builtin::Reversed => {
                    Some(Affine::size(only, problem))
                }
                Builtin::Visited
                    if routes(only, problem).is_some_and(|it| it.kind <= RouteKind::Tour) =>
                {
                    Some(Affine::size(only, problem))
                }
                Builtin::Moves => Affine::length(only, problem),
                _ => None,
            },
            Kind::Constant(value) => {
                value.items().ok().map(|items| Affine::constant(items.len() as i128))
            }
            _ => None,
        };
        same_size.unwrap_or_else(|| Affine::atom(Atom::Size(items.clone())))
    }

    fn length(route: &Term, problem: &Problem) -> Option<Affine> {
        let ends = i128::from(!routes(route, problem)?.closed);
        Some(Affine::size(route, problem).plus(-1, &Affine::constant(ends)))
    }

    pub fn plus(mut self, factor: i128, other: &Affine) -> Affine {
        self.constant = self.constant.saturating_add(factor.saturating_mul(other.constant));
        for (atom, times) in &other.multiples {
            let added = factor.saturating_mul(*times);
            match self.multiples.iter_mut().find(|(own, _)| own == atom) {
                Some((_, own)) => *own = own.saturating_add(added),
                None => self.multiples.push((atom.clone(), added)),
            }
        }
        self.multiples.retain(|(_, times)| *times != 0);
        self
    }

    /// `None` if the local is also hidden within an atom.
    pub fn factor_of(&self, local: LocalId) -> Option<i128> {
        self.multiples.iter().try_fold(0, |factor, (atom, times)| match atom {
            Atom::Term(term) if term.kind == Kind::Local(local) => Some(*times),
            Atom::Term(term) | Atom::Size(term) => (!term.mentions(local)).then_some(factor),
        })
    }

    pub fn substituted(mut self, local: LocalId, value: &Affine) -> Affine {
        let is_it =
            |atom: &Atom| matches!(atom, Atom::Term(term) if term.kind == Kind::Local(local));
        let Some(place) = self.multiples.iter().position(|(atom, _)| is_it(atom)) else {
            return self;
        };
        let (_, factor) = self.multiples.remove(place);
        self.plus(factor, value)
    }

    /// What it is at least, by the domains of the unknowns if `by_domains`.
    pub fn least(&self, problem: &Problem, by_domains: bool) -> Option<i128> {
        self.multiples.iter().try_fold(self.constant, |sum, (atom, times)| {
            let (low, high) = atom.range(problem).filter(|_| by_domains)?;
            Some(sum.saturating_add(times.saturating_mul(if *times > 0 { low } else { high })))
        })
    }
}

impl Atom {
    fn range(&self, problem: &Problem) -> Option<(i128, i128)> {
        let (Atom::Term(term) | Atom::Size(term)) = self;
        let Kind::Variable(variable) = term.kind else { return None };
        let (low, high) = match (self, &problem.variables[variable].domain) {
            (Atom::Term(_), Domain::Elements(set)) => {
                return Some((set.first()?.as_i64()?.into(), set.last()?.as_i64()?.into()));
            }
            (
                Atom::Size(_),
                Domain::Lists { sizes, .. }
                | Domain::Sets { sizes, .. }
                | Domain::Bags { sizes, .. },
            ) => (sizes.least, sizes.most),
            (Atom::Size(_), Domain::Routes(routes)) => {
                let nodes = (routes.kind <= RouteKind::Tour).then(|| routes.graph.node_count());
                let within = routes.within.map(|moves| moves + usize::from(!routes.closed));
                (1, nodes.into_iter().chain(within).min()?)
            }
            _ => return None,
        };
        Some((low as i128, high as i128))
    }
}

pub fn routes<'p>(term: &Term, problem: &'p Problem) -> Option<&'p RouteDomain> {
    let Kind::Variable(variable) = term.kind else { return None };
    if let Domain::Routes(routes) = &problem.variables[variable].domain {
        Some(routes)
    } else {
        None
    }
}
