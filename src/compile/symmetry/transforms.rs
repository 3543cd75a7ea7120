//! The language's transforms, as they act on a graph's decisions.

use itertools::Itertools;

use super::{Finder, Symmetries};
use crate::compile::encoding::{Encoding, routes};
use crate::compile::shape::{Holder, Layout, Shape, Sort, small_integer};
use crate::model::{Interchange, Linear, Relabelling, Structure, Symmetry, Var, WIDEST};
use crate::tree::Kind;
use crate::value::symmetry::{Factor, Reach};
use crate::value::{Collate, Equivalence, Group, KindMask, Set, Transform, Value};

/// A board that wraps has a symmetry for each shift, and more.
const LARGEST_WRAPPED_BOARD: usize = 256;

fn decision(sum: &Linear) -> Option<Var> {
    sum.as_shifted().map(|(var, _)| var)
}

impl Finder<'_> {
    /// Just this group, if the whole of it is proved to preserve the graph.
    pub fn exactly(mut self, up_to: &Equivalence) -> Option<Symmetries> {
        self.prover.is_strict = true;
        let blocks = up_to
            .factors
            .iter()
            .flat_map(|it| it.group.blocks().iter().map(move |block| (block, it)));
        let largest = blocks.max_by_key(|(block, _)| block.len());
        let mut interchanged = None;
        if let Some((block, factor)) = largest
            && let Some(interchange) = self.as_interchange(block, &factor.reach)
        {
            self.admit_interchange(interchange).then_some(())?;
            interchanged = Some((block, &factor.reach));
        }
        for Factor { group, reach } in &up_to.factors {
            if group.translates() {
                return None;
            }
            for transform in group.generators().ok()? {
                let is_within = |(block, own): (&Set, _)| {
                    own == reach
                        && transform.listed().iter().all(|(value, _)| block.contains(value))
                };
                if interchanged.is_some_and(is_within)
                    && !transform.reverses()
                    && transform.isometry().is_identity()
                {
                    continue;
                }
                let keeps_lines =
                    transform.listed().iter().all(|(value, _)| value.as_cell().is_none())
                        && transform.isometry().wrap().is_none()
                        && !self.graph.encoding.codes.has_wraps
                        && !reach.contains(&Reach::Nothing);
                self.admit(self.action(&transform, reach)?, keeps_lines).then_some(())?;
            }
        }
        Some(self.found)
    }

    /// The permutations of a block, if they only relabel the values of some decisions.
    fn as_interchange(&self, block: &Set, reach: &[Reach]) -> Option<Interchange> {
        let cycle = self.action(
            &Transform::from_pairs(block.items().ok()?.iter().cloned().circular_tuple_windows()),
            reach,
        )?;
        let vars =
            (0..cycle.targets.len()).filter(|&var| !cycle.values[var].is_identity()).collect_vec();
        let sort = vars.iter().map(|&var| self.graph.encoding.sorts[var]).all_equal_value().ok()?;
        let values =
            block.iter().map(|value| self.integer(sort, &value)).collect::<Option<Vec<_>>>()?;
        let interchange = Interchange { vars, values };
        let has_all = |&var: &Var| {
            interchange.values.iter().all(|&value| self.graph.builder.domains[var].contains(value))
        };
        let is_plain = interchange.values.is_sorted() && interchange.vars.iter().all(has_all);
        (is_plain && interchange.generators(cycle.targets.len())[1] == cycle).then_some(interchange)
    }

    fn integer(&self, sort: Sort, value: &Value) -> Option<i64> {
        match sort {
            Sort::Truth => value.as_bool().map(i64::from),
            Sort::Number => small_integer(value),
            Sort::Code => self.graph.encoding.codes.find(value),
        }
    }

    /// Tries the motions of each board that unknowns lie on or are about, with and without moving keys and members.
    pub(super) fn admit_motions(&mut self) {
        let (Encoding { codes, sorts, region, .. }, token) =
            (&self.graph.encoding, self.graph.problem.token());
        let valued: Set = (0..codes.in_order)
            .filter_map(|code| codes.value(Sort::Code, code).as_cell())
            .collect();
        let labelled =
            self.graph.labels().into_iter().flatten().filter(|label| label.as_cell().is_some());
        let labelled = region.clone().unwrap_or_else(|| labelled.collect());
        let is_small = |board: &Set| board.wrap().is_none() || board.len() <= LARGEST_WRAPPED_BOARD;
        for board in
            [valued, labelled].into_iter().dedup().filter(|it| !it.is_empty() && is_small(it))
        {
            let Ok(group) = Group::of_board(&board, false, token) else { continue };
            let others =
                group.elements(self.most_elements, token).ok().flatten().unwrap_or_default();
            for motion in group.core_generators().iter().chain(&others) {
                let of_values =
                    self.relabelling(motion, Sort::Code).filter(|it| !it.is_identity()).map(|by| {
                        let values = sorts.iter().map(|&sort| {
                            if sort == Sort::Code { by.clone() } else { Relabelling::default() }
                        });
                        Symmetry { values: values.collect(), ..Symmetry::identity(sorts.len()) }
                    });
                for symmetry in [self.action(motion, &[]), of_values].into_iter().flatten().dedup()
                {
                    self.admit(symmetry, board.wrap().is_none() && !codes.has_wraps);
                }
                if self.prover.is_spent() || self.found.listed.len() + 1 == others.len() {
                    break;
                }
            }
        }
    }

    /// How it moves the integers of one sort. None if it takes one out of the graph.
    fn relabelling(&self, transform: &Transform, sort: Sort) -> Option<Relabelling> {
        let codes = &self.graph.encoding.codes;
        let moved: Vec<(i64, Value)> = match sort {
            Sort::Code => (0..codes.in_order)
                .map(|code| Some((code, transform.relabel(&codes.value(sort, code)).ok()?)))
                .collect::<Option<_>>()?,
            _ => transform
                .listed()
                .iter()
                .filter_map(|(value, image)| Some((self.integer(sort, value)?, image.clone())))
                .collect(),
        };
        let image = |(number, image): (i64, Value)| {
            Some((
                number,
                self.integer(sort, &image)
                    .filter(|&image| sort != Sort::Code || image < codes.in_order)?,
            ))
        };
        moved.into_iter().map(image).collect::<Option<Vec<_>>>().map(Relabelling::new)
    }

    /// What the transform does to the decisions, if it moves each one's value to one other. It acts on the
    /// whole of any unknown that `reach` leaves out.
    pub(super) fn action(&self, transform: &Transform, reach: &[Reach]) -> Option<Symmetry> {
        let (problem, Encoding { shapes, sorts, codes, declared, .. }) =
            (self.graph.problem, &self.graph.encoding);
        // A list or tuple may be moved as a whole, or reversed within a variable.
        let has_lists = shapes.iter().any(|shape| matches!(shape, Shape::Many(many) if many.holder == Holder::List || many.entries.iter().any(|entry| entry.item.known().is_some_and(is_compound))))
            || (0..codes.in_order).any(|code| is_compound(&codes.value(Sort::Code, code)));
        if ((transform.reverses() || reach.contains(&Reach::Values)) && has_lists)
            || transform.listed().iter().any(|(value, _)| is_compound(value))
        {
            return None;
        }
        let reach = |unknown: usize| reach.get(unknown).copied().unwrap_or(Reach::Whole);
        let targets = problem.moved_variables(|unknown| match reach(unknown) {
            Reach::Nothing => Transform::identity(),
            Reach::Values => transform.without_numbers(),
            Reach::Whole => transform.clone(),
        })?;
        let [truths, numbers, coded] =
            [Sort::Truth, Sort::Number, Sort::Code].map(|sort| self.relabelling(transform, sort));
        let mut symmetry = Symmetry::identity(sorts.len());
        let (mut reversed, domains) = (Vec::new(), &self.graph.builder.domains);
        let mut send = |from: Var, to: Var, is_item: bool| {
            let by_sort = [&truths, &numbers, &coded][sorts[from] as usize].as_ref();
            let moves = |by: &Relabelling| {
                declared[from].span() > WIDEST
                    || declared[from].iter().any(|value| by.apply(value) != value)
            };
            let relabelling = if is_item {
                Some(by_sort?).filter(|by| !by.is_identity() && moves(by))
            } else {
                None
            };
            (symmetry.targets[from], symmetry.values[from]) =
                (to, relabelling.cloned().unwrap_or_default());
            Some(())
        };
        for ((shape, &target), variable) in shapes.iter().zip(&targets).zip(&problem.variables) {
            match (shape, &shapes[target]) {
                _ if reach(variable.leaf.0) == Reach::Nothing => {}
                (Shape::Scalar(_, from), Shape::Scalar(_, to)) => {
                    send(decision(from)?, decision(to)?, true)?
                }
                (Shape::Many(from), Shape::Many(to))
                    if from.layout == Layout::InOrder && to.layout == Layout::InOrder =>
                {
                    for entry in &from.entries {
                        let image = transform.relabel(entry.item.known()?).ok()?;
                        let place = to
                            .entries
                            .binary_search_by(|other| other.item.known().collate(&Some(&image)))
                            .ok()?;
                        let (from, to) =
                            (decision(&entry.times)?, decision(&to.entries[place].times)?);
                        // Clues soon tell a candidate from its image, and there may be very many.
                        (domains[from] == domains[to] || !self.graph.eliminated.is_empty())
                            .then_some(())?;
                        send(from, to, false)?;
                    }
                }
                // A route that is held whole is moved by a `Mapping`.
                (Shape::Structure(from), Shape::Structure(to))
                    if from == to && self.graph.encoding.is_structured => {}
                (Shape::Structure(id), _)
                    if let Structure::Route(route) = &self.graph.encoding.structures[id.0]
                        && transform.reverses()
                        && transform.forwards().is_identity()
                        && reach(variable.leaf.0) == Reach::Whole
                        && matches!(problem.shapes[variable.leaf.0].kind, Kind::Variable(_)) =>
                {
                    reversed.push(route)
                }
                _ => return None,
            }
        }
        let moves_keys = targets.iter().enumerate().any(|(variable, &target)| variable != target);
        // Numbers moved in both keys and values are a mistake, which the evaluator reports.
        let is_doubtful = transform.moves().meets(KindMask::NUMBERS)
            && moves_keys
            && symmetry.values.iter().any(|by| !by.is_identity());
        reversed.into_iter().try_for_each(|route| routes::reverse(route, &mut symmetry))?;
        (!is_doubtful).then_some(symmetry)
    }
}

fn is_compound(value: &Value) -> bool {
    !matches!(
        value,
        Value::Bool(_) | Value::Number(_) | Value::Text(_) | Value::Cell(..) | Value::Vertex(_)
    )
}
