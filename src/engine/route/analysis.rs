//! Reads the rules about one unknown route into a `RouteModel`, by their form.

use std::cell::OnceCell;

use itertools::Itertools;
use num_traits::ToPrimitive;

use super::sets::Universe;
use crate::base::fault::{Fault, Outcome};
use crate::base::limits::{ELEMENTS, Stop};
use crate::compile::{Problem, reaches};
use crate::engine::Request;
use crate::engine::route::model::{self as route, Formula, Hop, HopId, Interval, Node, RouteModel};
use crate::eval::Evaluator;
use crate::tree::{self, Field, Kind, LocalId, Term, VariableId};
use crate::value::network::{ArcId, Closure, RouteDomain};
use crate::value::{Domain, Move, RouteKind, Value};

pub(super) const ROUTE: VariableId = 0;
/// No longer walk would fit in memory.
const LONGEST_WALK: usize = 1 << 32;
/// The evaluations that one problem may spend on the forms that are tried last.
const RATION: usize = 3_000_000;

#[derive(Clone)]
pub struct Analysis<'a> {
    pub domain: &'a RouteDomain,
    pub model: RouteModel,
    /// For each hop.
    pub arcs: Vec<ArcId>,
    pub unchecked: Vec<usize>,
    pub forms: Vec<(usize, &'static str)>,
    /// Whether the model has the objective, if there is one.
    pub scored: bool,
    /// For a walk whose objective has fractions: the same model, with a multiple of that objective.
    pub(super) scaled: Option<Box<RouteModel>>,
}

/// Why a term was not read.
pub(super) enum Miss {
    /// It has no form that the model holds. A mistake in it is left for the evaluator to meet.
    NoForm,
    /// It might have one if multiplied by this.
    Fraction(i64),
    Stopped(Stop),
}

pub(super) type Read<T> = Result<T, Miss>;

impl From<Stop> for Miss {
    fn from(stop: Stop) -> Miss {
        Miss::Stopped(stop)
    }
}

impl From<Fault> for Miss {
    fn from(fault: Fault) -> Miss {
        if let Fault::Stopped(stop) = fault { Miss::Stopped(stop) } else { Miss::NoForm }
    }
}

pub(super) fn need(condition: bool) -> Read<()> {
    condition.then_some(()).ok_or(Miss::NoForm)
}

pub(super) fn attempted<T>(read: Read<T>) -> Result<Option<T>, Stop> {
    match read {
        Ok(value) => Ok(Some(value)),
        Err(Miss::NoForm | Miss::Fraction(_)) => Ok(None),
        Err(Miss::Stopped(stop)) => Err(stop),
    }
}

/// The place of a table among others, which it joins unless it is there.
pub(super) fn interned<T: PartialEq>(tables: &mut Vec<T>, table: T) -> usize {
    tables.iter().position(|other| *other == table).unwrap_or_else(|| {
        tables.push(table);
        tables.len() - 1
    })
}

pub(super) struct Reader<'a> {
    pub problem: &'a Problem,
    pub domain: &'a RouteDomain,
    pub evaluator: Evaluator,
    pub model: RouteModel,
    pub arcs: Vec<ArcId>,
    pub nodes: OnceCell<Universe>,
    pub edges: OnceCell<Universe>,
    pub next_local: LocalId,
    ration: usize,
    is_rationed: bool,
    has_tied_rides: bool,
}

impl<'a> Analysis<'a> {
    /// `None` unless the problem's one variable is a route.
    pub fn of(request: &Request<'a>) -> Outcome<Option<Analysis<'a>>> {
        let problem = request.problem;
        let [variable] = &problem.variables[..] else { return Ok(None) };
        let Domain::Routes(domain) = &variable.domain else { return Ok(None) };
        let mut reader = Reader::new(problem, domain)?;
        let (mut unchecked, mut forms) = (Vec::new(), Vec::new());
        for (index, rule) in problem.rules.iter().enumerate() {
            problem.watch().check()?;
            match attempted(reader.rule(&rule.term))? {
                Some(form) => forms.push((index, form)),
                None => unchecked.push(index),
            }
        }
        let mut scaled = None;
        if let Some(objective) =
            request.objective.filter(|it| reader.check_drawn_by_hops(it).is_ok())
        {
            reader.model.objective =
                attempted(reader.number(objective).and_then(|formula| reader.fitting(formula)))?;
            if reader.model.objective.is_none() && domain.kind == RouteKind::Walk {
                let multiple = reader
                    .scaled_alike(&[objective])
                    .and_then(|mut one| reader.fitting(one.remove(0)));
                scaled = attempted(multiple)?.map(|multiple| {
                    Box::new(RouteModel { objective: Some(multiple), ..reader.model.clone() })
                });
                scaled.iter_mut().for_each(|model| model.tighten());
            }
        }
        let Reader { mut model, arcs, .. } = reader;
        model.tighten();
        let scored = request.objective.is_some() == model.objective.is_some();
        Ok(Some(Analysis { domain, model, arcs, unchecked, forms, scored, scaled }))
    }
}

impl<'a> Reader<'a> {
    fn new(problem: &'a Problem, domain: &'a RouteDomain) -> Outcome<Reader<'a>> {
        let graph = &domain.graph;
        let kind = match domain.kind {
            RouteKind::Path => route::Kind::Path,
            RouteKind::Tour => route::Kind::Tour,
            RouteKind::Trail => route::Kind::Trail,
            RouteKind::Walk => route::Kind::Walk,
        };
        let closure = match domain.closure() {
            Closure::Open => route::Closure::Open,
            Closure::Started => route::Closure::Started,
            Closure::Startless => route::Closure::Startless,
        };
        // Only a route that can be blocked ever takes a second way.
        let ways = if domain.kind <= RouteKind::Tour { usize::MAX } else { 1 };
        let (mut hops, mut arcs) = (Vec::new(), Vec::new());
        for (arc, link) in (0..).zip(graph.links()) {
            problem.watch().check()?;
            for (over, way) in graph.ways(arc).take(ways).zip(0..) {
                let stretches = match domain.kind {
                    RouteKind::Trail => graph.stretches(arc).into_iter().sorted().dedup().collect(),
                    _ => Default::default(),
                };
                hops.push(Hop {
                    from: link.from,
                    to: link.to,
                    edge: link.edge,
                    over: over.into(),
                    way,
                    stretches,
                });
                arcs.push(arc);
            }
        }
        let longest = domain.within.unwrap_or(ELEMENTS).min(LONGEST_WALK);
        let mut model = RouteModel::new(graph.node_count(), hops, kind, closure, longest);
        model.starts = model.node_set(|node| domain.may_start(node));
        model.ends = model.node_set(|node| domain.may_end(node));
        let evaluator = problem.evaluator();
        Ok(Reader {
            problem,
            domain,
            evaluator,
            model,
            arcs,
            nodes: OnceCell::new(),
            edges: OnceCell::new(),
            next_local: problem.next_local,
            ration: RATION,
            is_rationed: false,
            has_tied_rides: graph.has_tied_rides(),
        })
    }

    /// Adds a rule to the model, and says what it became. After a miss the model may hold a part of it.
    fn rule(&mut self, term: &Term) -> Read<&'static str> {
        self.check_drawn_by_hops(term)?;
        if let Some(form) = attempted(self.whole_rule(term))? {
            return Ok(form);
        }
        match self.truth(term).and_then(|formula| self.fitting(formula)) {
            Ok(formula) => Ok(self.model.require(formula)),
            Err(Miss::NoForm | Miss::Fraction(_)) => self.couples(term),
            Err(stopped) => Err(stopped),
        }
    }

    /// A hop is one way, but a ride half way round is drawn by all its clear ways at once.
    fn check_drawn_by_hops(&self, term: &Term) -> Read<()> {
        let reads_drawing = &mut |node: &tree::Node| match &node.kind {
            Kind::Field(_, field) => matches!(field, Field::Dx | Field::Dy | Field::Over),
            Kind::Builtin(builtin, _) => {
                ["angle", "crosses", "inside", "parallel", "track", "uncrossed"]
                    .contains(&builtin.name())
            }
            _ => false,
        };
        need(!(self.has_tied_rides && reaches(&self.problem.environment, term, reads_drawing)))
    }

    fn fitting(&self, formula: Formula) -> Read<Formula> {
        let lengths = Interval { low: 0, high: self.model.longest as i64 };
        need(formula.fits(&|reading| self.model.extent(reading, lengths)))?;
        Ok(formula)
    }

    /// Reads in a way that may take too long to be worth it, and is then given up.
    pub fn rationed<T>(&mut self, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        let was_rationed = std::mem::replace(&mut self.is_rationed, true);
        let read = read(self);
        self.is_rationed = was_rationed;
        read
    }

    pub fn afford(&self, evaluations: usize) -> Read<()> {
        need(evaluations <= self.ration)
    }

    /// Comes before work as dear as so many evaluations.
    pub fn spend(&mut self, evaluations: usize) -> Read<()> {
        if self.is_rationed {
            self.ration = self.ration.checked_sub(evaluations).ok_or(Miss::NoForm)?;
        }
        Ok(self.problem.watch().check()?)
    }

    /// Whether the term is that library function of the route alone.
    pub fn is_call(term: &Term, name: &str) -> bool {
        matches!(term.call_named(name), Some([only]) if only.kind == Kind::Variable(ROUTE))
    }

    pub fn has_start(&self) -> bool {
        self.model.closure != route::Closure::Startless
    }

    pub fn node_value(&self, node: Node) -> Value {
        self.domain.graph.node(node).clone()
    }

    pub fn step(&self, hop: HopId) -> Move {
        let way = self.model.hops[hop as usize].way as usize;
        Move::by_way(self.domain.graph.clone(), self.arcs[hop as usize], way)
    }

    pub fn usable(&self) -> Vec<HopId> {
        self.model.usable.ones().map(|hop| hop as HopId).collect()
    }
}

/// A whole number small enough for the tables of any graph to add up in `i64`.
pub(super) fn weight(value: &Value) -> Read<i64> {
    match value {
        Value::Number(number) if !number.is_integer() => Err(number
            .to_rational()
            .and_then(|ratio| ratio.denom().to_i64())
            .filter(|&denominator| denominator > 1)
            .map_or(Miss::NoForm, Miss::Fraction)),
        _ => value.as_i64().filter(|weight| weight.unsigned_abs() < 1 << 36).ok_or(Miss::NoForm),
    }
}
