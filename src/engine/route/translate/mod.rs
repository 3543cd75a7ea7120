//! Puts the graph's demands on a route into its tables, each in the strongest form that it has.

mod formulas;
mod sums;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::model::{Formula, HopId, Interval, Node, Operation, RouteModel, Sum};
use crate::compile::builder::Builder;
use crate::model::{
    Form, Linear, Literal, Nogoods, Reading, RouteVariable, StructureId, Test, Var, least_alike,
};
use crate::value::graphs::Parts;

/// A formula is a tree, so what the graph shares is copied. One demand may take so many parts.
const MOST_PARTS: usize = 200_000;
/// The most nogoods of one rule that become a condition each.
const MOST_CONDITIONS: usize = 20_000;
/// Conflicts are a bit for every two hops.
const MOST_CONFLICTING_HOPS: usize = 20_000;

pub struct Translator<'t> {
    pub model: RouteModel,
    builder: &'t Builder,
    id: StructureId,
    route: &'t RouteVariable,
    /// For each variable, the places that it is a function of, unless it reads more than two or anything else.
    places: Vec<Option<SmallVec<[Var; 2]>>>,
    sums: FxHashMap<Linear, Option<Formula>>,
    /// The hops along each edge, over each node and to each node, once they are needed.
    incidence: Option<sums::Incidence>,
    /// Sets of hops of which at most one is taken.
    groups: Vec<Vec<HopId>>,
    parts_left: usize,
}

impl<'t> Translator<'t> {
    pub fn new(
        builder: &'t Builder,
        id: StructureId,
        route: &'t RouteVariable,
        model: RouteModel,
    ) -> Translator<'t> {
        let mut places: Vec<Option<SmallVec<_>>> = Vec::with_capacity(builder.domains.len());
        for var in 0..builder.domains.len() {
            places.push(match builder.form(var) {
                _ if !builder.is_open(var) => Some(SmallVec::new()),
                Some(Form::Reading(of, reading)) if *of == id && reading.is_place() => {
                    Some([var][..].into())
                }
                Some(form) if form.is_function() => {
                    form.inputs().into_iter().try_fold(SmallVec::new(), |all, input| {
                        let all: SmallVec<_> =
                            all.into_iter().merge(places[input].clone()?).dedup().collect();
                        (all.len() <= 2).then_some(all)
                    })
                }
                _ => None,
            });
        }
        let (sums, groups) = Default::default();
        Translator {
            model,
            builder,
            id,
            route,
            places,
            sums,
            incidence: None,
            groups,
            parts_left: 0,
        }
    }

    /// What the variable reads, if it is a reading of this route.
    fn reading(&self, var: Var) -> Option<&'t Reading> {
        match self.builder.form(var)? {
            Form::Reading(of, reading) if *of == self.id => Some(reading),
            _ => None,
        }
    }

    /// The reading, never negative, that is positive just when the literal is true.
    fn counted(&self, literal: Literal) -> Option<(Var, &'t Reading)> {
        let (var, is_zero) = match self.builder.form(literal.var)? {
            Form::Member(var, values) if values.only() == Some(0) => (*var, true),
            Form::Member(var, values)
                if (values.low, values.high, values.has_gaps())
                    == (1, self.builder.domains[*var].high, false) =>
            {
                (*var, false)
            }
            _ => (literal.var, false),
        };
        let reading = self
            .reading(var)
            .filter(|it| it.is_numeric() && !it.is_place() && self.builder.domains[var].low == 0)?;
        (literal.value != is_zero).then_some((var, reading))
    }

    pub fn objective(&mut self, sum: &Linear) -> Option<Formula> {
        self.parts_left = MOST_PARTS + sum.terms.len();
        self.tabled(sum).filter(|formula| self.fits(formula))
    }

    /// Says what it became. After `None` the model may hold a part of it.
    pub fn require(&mut self, literal: Literal) -> Option<&'static str> {
        self.parts_left = MOST_PARTS;
        match self.counted(!literal) {
            Some((_, Reading::Uses(hop))) => {
                self.model.usable.remove(*hop as usize);
                return Some("a filter on moves and stops");
            }
            Some((_, Reading::Turns(one, next))) => {
                self.model.banned_turns.insert((*one, *next));
                return Some("a table of allowed turns");
            }
            _ => {}
        }
        let special = match (self.builder.form(literal.var)?, self.reading(literal.var)) {
            (Form::Nogoods(nogoods), _) => return self.forbid(nogoods),
            (_, Some(reading)) if !reading.is_numeric() => {
                return self.require_whole(reading, literal.value);
            }
            (Form::Any(clause), _) if literal.value => self.as_conflicts(clause),
            (Form::Compare(sum, Test::NotPositive), _) if literal.value => self.as_group(sum),
            _ => None,
        };
        special.or_else(|| self.as_couples(literal)).or_else(|| {
            let formula = self.truth(literal).filter(|formula| self.fits(formula))?;
            Some(self.model.require(formula))
        })
    }

    fn fits(&self, formula: &Formula) -> bool {
        let lengths = Interval { low: 0, high: self.model.longest as i64 };
        formula.fits(&|reading| self.model.extent(reading, lengths))
    }

    /// The tests that the model holds only as a whole, never within a formula.
    fn require_whole(&mut self, reading: &Reading, truth: bool) -> Option<&'static str> {
        let model = &mut self.model;
        match reading {
            Reading::Stuck => {
                model.options.stuck = Some(truth);
                Some("a test of the options at the end")
            }
            Reading::Greatest(table) if truth => {
                model.options.greatest.push(table.to_vec());
                Some("a filter on the options at each stop")
            }
            Reading::Drawn(orbits) if truth => {
                let mut parts = Parts::new(orbits.len());
                let known = model.edge_orbits.iter().copied().zip(0..);
                let asked =
                    orbits.iter().zip(0..).filter_map(|(least, edge)| Some(((*least)?, edge)));
                known.chain(asked).for_each(|(least, edge)| _ = parts.merge(least, edge));
                for (id, _) in model
                    .hops
                    .iter()
                    .enumerate()
                    .filter(|(_, hop)| orbits[hop.edge as usize].is_none())
                {
                    model.usable.remove(id);
                }
                let leaders = (0..orbits.len() as u32).map(|edge| Some(parts.leader(edge)));
                model.edge_orbits = least_alike(leaders).into_iter().flatten().collect();
                Some("edges drawn by whole orbits")
            }
            _ => None,
        }
    }

    fn forbid(&mut self, nogoods: &Nogoods) -> Option<&'static str> {
        let (mut pairs, mut form, mut conditions) = (Sum::default(), None, 0);
        for clause in nogoods.clauses() {
            self.parts_left = MOST_PARTS;
            if let [one, other] = clause[..]
                && self.add_joint(&mut pairs, [!one, !other], 1).is_some()
            {
                continue;
            }
            conditions += 1;
            let formula = self
                .any(&clause)
                .filter(|formula| conditions <= MOST_CONDITIONS && self.fits(formula))?;
            form = Some(self.model.require(formula));
        }
        let none = self.total(pairs)?.under(Operation::IsZero);
        Some(self.model.require(none)).filter(|_| conditions == 0).or(form)
    }

    /// A clause against two hops; or against two stops of an open path, unless an edge between them is used.
    fn as_conflicts(&mut self, clause: &[Literal]) -> Option<&'static str> {
        (self.model.hops.len() <= MOST_CONFLICTING_HOPS).then_some(())?;
        let (against, unless): (Vec<Literal>, Vec<Literal>) =
            clause.iter().partition(|&&it| self.counted(!it).is_some());
        let [(_, one), (_, other)] =
            against.iter().filter_map(|&it| self.counted(!it)).collect_array()?;
        let conflicts = match (one, other) {
            (&Reading::Uses(one), &Reading::Uses(other)) if unless.is_empty() => {
                vec![(one, other), (other, one)]
            }
            (&Reading::Stops(one), &Reading::Stops(other))
                if self.model.is_path() && !self.model.is_closed() && !unless.is_empty() =>
            {
                let edge = |&it: &Literal| {
                    if let (_, Reading::Edge(edge)) = self.counted(it)? {
                        Some(*edge)
                    } else {
                        None
                    }
                };
                let edges: Vec<u32> = unless.iter().map(edge).collect::<Option<_>>()?;
                let (conflicts, joining) = self.hops_of_stops(one, other);
                let is_joining =
                    |edge: &u32| joining.iter().any(|&hop| self.route.link(hop).edge == *edge);
                edges.iter().all(is_joining).then_some(())?;
                for hop in
                    joining.into_iter().filter(|&hop| !edges.contains(&self.route.link(hop).edge))
                {
                    self.model.usable.remove(hop as usize);
                }
                conflicts
            }
            _ => return None,
        };
        conflicts.into_iter().for_each(|(earlier, later)| self.model.add_conflict(earlier, later));
        Some("conflicts between moves")
    }

    /// At most one of some hops is taken, and that once.
    fn as_group(&mut self, sum: &Linear) -> Option<&'static str> {
        let hop = |&(var, factor): &(Var, i64)| match self.reading(var)? {
            Reading::Uses(hop) if factor == 1 && sum.constant == -1 => Some(*hop),
            _ => None,
        };
        let group: Vec<HopId> = sum.terms.iter().map(hop).collect::<Option<_>>()?;
        (self.model.hops.len() <= MOST_CONFLICTING_HOPS).then_some(())?;
        for (&earlier, &later) in group.iter().cartesian_product(&group) {
            if earlier != later || !self.builder.is_bit(sum.terms[0].0) {
                self.model.add_conflict(earlier, later);
            }
        }
        self.groups.push(group);
        Some("conflicts between moves")
    }

    /// A route has no more moves than there are groups, and hops in none.
    pub fn bound_by_groups(&mut self) {
        let mut others = self.model.usable.clone();
        self.groups.iter().flatten().for_each(|&hop| others.remove(hop as usize));
        if others.is_clear() || self.route.domain.kind != crate::value::RouteKind::Walk {
            let most = self.groups.len() + others.count_ones(..);
            self.model.longest =
                self.model.longest.min(if self.groups.is_empty() { usize::MAX } else { most });
        }
    }

    /// A demand on the start and the end together.
    fn as_couples(&mut self, literal: Literal) -> Option<&'static str> {
        let places = self.places[literal.var].as_ref()?;
        let find = |wanted: Reading| {
            places.iter().copied().find(|&var| self.reading(var) == Some(&wanted))
        };
        let truths = self.builder.table_of(
            literal.var,
            &[find(Reading::START)?, find(Reading::End)?],
            formulas::MOST_WORK,
        )?;
        let nodes = self.model.node_count;
        let banned = truths.iter().positions(|&truth| (truth == 1) != literal.value);
        self.model
            .banned_couples
            .extend(banned.map(|at| ((at / nodes) as Node, (at % nodes) as Node)));
        Some("a table of the ends that go together")
    }
}
