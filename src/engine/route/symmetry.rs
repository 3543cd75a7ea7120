//! Which of the graph's symmetries a search for routes prunes by.

use itertools::Itertools;

use super::Analysis;
use super::kernel::Symmetry;
use crate::base::fault::Outcome;
use crate::compile::symmetry::{Finder, most_mappings, permutation};
use crate::compile::{Aim, ConstraintGraph, Request};
use crate::model::Mapping;
use crate::value::{Group, Transform};

impl Analysis {
    /// What a search may prune by, and whether it can count the classes that are asked for.
    pub fn symmetry(
        &self,
        graph: &ConstraintGraph,
        request: &Request,
    ) -> Outcome<(Symmetry, bool)> {
        if request.aim == Aim::Each || !self.is_whole || most_mappings(&self.route) < 2 {
            return Ok(Default::default());
        }
        let mut finder = Finder::new(graph);
        let classes = request
            .group()
            .map(|group| self.classes(&mut finder, group, request))
            .transpose()?
            .flatten();
        let counts_classes = classes.is_some();
        let classes = classes.unwrap_or_default();
        // Reversal alone commutes with everything, so any group may prune beside it.
        let pruning = if classes.iter().all(|mapping| mapping.nodes.is_sorted()) {
            let model = &self.model;
            let look = |node: u32| {
                (model.quota(node), model.starts[node as usize], model.ends[node as usize])
            };
            finder.mappings(&self.route, |node, image| look(node) == look(image))?
        } else {
            classes.iter().filter(|mapping| !mapping.reverses).cloned().collect()
        };
        Ok((Symmetry { pruning, classes }, counts_classes))
    }

    /// How the transform moves the routes, if it takes solutions to solutions of the same score.
    pub fn mapping_of(&self, finder: &mut Finder, transform: &Transform) -> Option<Mapping> {
        let is_sensed =
            transform.reverses() && (self.model.blocks_one_way() || self.model.must_run_forwards());
        finder.mapping_of(&self.route, transform).filter(|_| !is_sensed)
    }

    /// The group's mappings but the identity, if it is small and keeps the rules.
    fn classes(
        &self,
        finder: &mut Finder,
        group: &Group,
        request: &Request,
    ) -> Outcome<Option<Vec<Mapping>>> {
        let Some(elements) = group.elements(most_mappings(&self.route), request.problem.token())?
        else {
            return Ok(None);
        };
        if !group.generators()?.iter().all(|generator| self.mapping_of(finder, generator).is_some())
        {
            return Ok(None);
        }
        let mapping = |it: &Transform| {
            self.route.mapping(permutation(&self.route.domain.graph, it)?, it.reverses())
        };
        let mappings: Option<Vec<Mapping>> = elements.iter().map(mapping).collect();
        Ok(mappings.map(|all| {
            all.into_iter().unique().filter(|it| it.reverses || !it.nodes.is_sorted()).collect()
        }))
    }
}
