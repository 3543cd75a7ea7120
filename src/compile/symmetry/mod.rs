//! Finds symmetries of a constraint graph. Anything may suggest one, but only the prover admits it.

mod ordering;
mod proof;
mod refinement;
mod routes;
mod transforms;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::ConstraintGraph;
use super::encoding::Encoding;
use super::shape::Sort;
use crate::model::{Interchange, Model, Relabelling, Symmetry, Var};
use proof::Prover;
use refinement::Refinement;

pub use ordering::break_by_order;
pub use routes::{most_mappings, permutation};

/// A listed group has no more elements than this, nor more places in all of them than that.
const MOST_ELEMENTS: usize = 1200;
const MOST_PLACES: usize = 60_000;
/// Of a cube.
const MOTIONS: usize = 48;
const MOST_COLOURS: u64 = 256;

/// A group: each listed element, followed by any permutation of the interchangeable values.
#[derive(Default)]
pub struct Symmetries {
    /// All but the identity.
    pub listed: Vec<Symmetry>,
    pub interchange: Option<Interchange>,
}

pub struct Finder<'a> {
    graph: &'a ConstraintGraph<'a>,
    prover: Prover<'a>,
    /// The size of the largest group that is listed.
    most_elements: usize,
    /// Whether the group is listed at all. If not, it may be of any size.
    lists: bool,
    generators: Vec<Symmetry>,
    found: Symmetries,
}

impl<'a> Finder<'a> {
    /// The graph must be whole.
    pub fn new(graph: &'a ConstraintGraph<'a>) -> Finder<'a> {
        let most_elements = (MOST_PLACES / graph.builder.decisions.max(1)).clamp(8, MOST_ELEMENTS);
        Finder {
            graph,
            prover: Prover::new(graph),
            most_elements,
            lists: true,
            generators: Vec::new(),
            found: Symmetries::default(),
        }
    }

    /// For an engine that can afford a larger group than propagation can.
    pub fn listing(self, most_elements: usize) -> Finder<'a> {
        Finder { most_elements, ..self }
    }

    /// The motions of the board that keep the rules.
    pub fn motions(mut self) -> Symmetries {
        self.admit_motions();
        self.found
    }

    /// Whatever can be found quickly. `order` is that in which the search compares solutions.
    pub fn discover(mut self, model: &Model, order: &[Var]) -> Symmetries {
        self.search(model, order);
        self.found
    }

    /// Symmetries that generate a group of any size. Where it has swaps of neighbours, they are those.
    pub fn generators(graph: &'a ConstraintGraph<'a>) -> Vec<Symmetry> {
        let (mut finder, decisions) = (
            Finder { lists: false, ..Finder::new(graph).listing(MOTIONS) },
            graph.builder.decisions,
        );
        let mut model = graph.builder.clone();
        let Ok(objective) = graph.objective.as_ref().map(|sum| model.var(sum)).transpose() else {
            return Vec::new();
        };
        finder.search(&model.model(objective), &(0..decisions).collect_vec());
        let swaps =
            finder.found.interchange.iter().flat_map(|interchange| interchange.swaps(decisions));
        swaps.chain(finder.generators).collect()
    }

    fn search(&mut self, model: &Model, order: &[Var]) {
        self.find_interchange();
        self.admit_motions();
        for reflection in self.reflections() {
            self.admit(reflection, false);
        }
        let open =
            order.iter().copied().filter(|&var| model.domains[var].only().is_none()).collect_vec();
        if let Some(refinement) = Refinement::new(model, &self.graph.encoding.sorts) {
            let mut refinement = if self.lists { refinement } else { refinement.for_generators() };
            refinement.search(&open, &mut |targets| {
                let is_full = 2 * (self.found.listed.len() + 1) > self.most_elements
                    || self.prover.is_spent();
                (!is_full).then(|| self.admit(Symmetry::of_variables(targets), true))
            });
        }
    }

    /// Adds a generator, if it is proved and the group stays small enough to list.
    fn admit(&mut self, symmetry: Symmetry, keeps_lines: bool) -> bool {
        let identity = Symmetry::identity(symmetry.targets.len());
        let (whole, mut symmetry) = (symmetry.clone(), symmetry);
        for &(var, _) in &self.graph.eliminated {
            (symmetry.targets[var], symmetry.values[var]) = (var, Relabelling::default());
        }
        if symmetry == identity
            || self.found.listed.contains(&symmetry)
            || self.generators.contains(&symmetry)
        {
            return self.graph.eliminated.is_empty()
                || !self.prover.is_strict
                || self.prover.preserves(&whole, keeps_lines, None);
        }
        let fits = self
            .found
            .interchange
            .as_ref()
            .is_none_or(|interchange| interchange.is_kept_by(&symmetry));
        if self.lists && !fits || !self.prover.preserves(&whole, keeps_lines, None) {
            return false;
        }
        self.generators.push(symmetry);
        if !self.lists {
            return true;
        }
        let mut elements = vec![identity.clone()];
        let (mut known, mut next) = (FxHashSet::from_iter([identity]), 0);
        while next < elements.len() {
            for product in
                self.generators.iter().map(|generator| elements[next].then(generator)).collect_vec()
            {
                elements.extend(known.insert(product.clone()).then_some(product));
            }
            if elements.len() > self.most_elements {
                self.generators.pop();
                return false;
            }
            next += 1;
        }
        self.found.listed = elements.split_off(1);
        true
    }

    fn admit_interchange(&mut self, interchange: Interchange) -> bool {
        let generators = interchange.generators(self.graph.builder.decisions);
        let is_proved =
            generators.iter().all(|generator| self.prover.preserves(generator, false, None));
        if is_proved {
            self.found.interchange = Some(interchange);
        }
        is_proved
    }

    /// The decisions that were declared alike: each such set, and then all those of one sort.
    fn families(&self) -> Vec<Vec<Var>> {
        let Encoding { sorts, declared, .. } = &self.graph.encoding;
        let eliminated: FxHashSet<Var> = self.graph.eliminated.iter().map(|it| it.0).collect();
        let decisions = || (0..sorts.len()).filter(|var| !eliminated.contains(var));
        let by_domain =
            decisions().into_group_map_by(|&var| (sorts[var], &declared[var])).into_values();
        let by_sort = decisions().into_group_map_by(|&var| sorts[var]).into_values();
        let families = by_domain.chain(by_sort).filter(|family| family.len() > 1);
        families
            .sorted_by_key(|family| (usize::MAX - family.len(), family.clone()))
            .dedup()
            .take(6)
            .collect()
    }

    /// Tries the values that no domain tells apart.
    fn find_interchange(&mut self) {
        let domains = &self.graph.builder.domains;
        for family in self.families() {
            let distinct = family.iter().map(|&var| &domains[var]).unique().collect_vec();
            if distinct.iter().any(|domain| domain.size() > MOST_COLOURS) {
                continue;
            }
            let values = distinct.iter().flat_map(|domain| domain.iter()).sorted().dedup();
            let classes = values.into_group_map_by(|&value| {
                distinct.iter().map(|domain| domain.contains(value)).collect_vec()
            });
            let Some(values) = classes
                .into_values()
                .filter(|class| class.len() > 1)
                .max_by_key(|class| (class.len(), class[0]))
            else {
                continue;
            };
            let vars = family.into_iter().filter(|&var| domains[var].contains(values[0])).collect();
            if self.admit_interchange(Interchange { vars, values }) {
                return;
            }
        }
    }

    /// Turning the numbers of a family end for end.
    fn reflections(&self) -> Vec<Symmetry> {
        let (builder, Encoding { sorts, declared, .. }) =
            (&self.graph.builder, &self.graph.encoding);
        let is_colour = |var: &Var| {
            self.found
                .interchange
                .as_ref()
                .is_some_and(|interchange| interchange.vars.contains(var))
        };
        let reflection = |family: Vec<Var>| {
            let hull = family
                .iter()
                .fold(declared[family[0]].clone(), |hull, &var| hull.hull(&declared[var]));
            let is_apt = sorts[family[0]] == Sort::Number
                && hull.size() <= 4 * MOST_COLOURS
                && !is_colour(&family[0]);
            let flip = is_apt.then(|| {
                Relabelling::new(hull.iter().map(|value| (value, hull.low + hull.high - value)))
            })?;
            let mut symmetry = Symmetry::identity(builder.decisions);
            family.into_iter().for_each(|var| symmetry.values[var] = flip.clone());
            Some(symmetry)
        };
        self.families().into_iter().filter_map(reflection).collect()
    }
}
