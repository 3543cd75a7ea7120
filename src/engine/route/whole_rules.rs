//! Library rules that the model holds only as a whole, never within a formula.

use itertools::Itertools;

use super::analysis::{Miss, ROUTE, Read, Reader, need, weight};
use crate::engine::route::model::{Formula, HopId, Reading, Sum, least_alike};
use crate::tree::{Kind, Term};
use crate::value::network::Parts;
use crate::value::{Collate, Group, Value};

impl Reader<'_> {
    pub(super) fn whole_rule(&mut self, term: &Term) -> Read<&'static str> {
        match &term.kind {
            Kind::Not(inner) if Self::is_call(inner, "stuck") => self.stuck(false),
            _ if Self::is_call(term, "stuck") => self.stuck(true),
            _ if Self::is_call(term, "maximummer") => self.greatest(1),
            _ if Self::is_call(term, "minimummer") => self.greatest(-1),
            Kind::Builtin(builtin, arguments) => match &arguments[..] {
                [route, by] if route.kind == Kind::Variable(ROUTE) => {
                    self.symmetry(builtin.name(), by.constant().ok_or(Miss::NoForm)?)
                }
                _ => Err(Miss::NoForm),
            },
            _ => Err(Miss::NoForm),
        }
    }

    fn stuck(&mut self, is_stuck: bool) -> Read<&'static str> {
        need(!self.model.is_closed() && self.model.options.stuck != Some(!is_stuck))?;
        self.model.options.stuck = Some(is_stuck);
        Ok("a test of the options at the end")
    }

    fn greatest(&mut self, sign: i64) -> Read<&'static str> {
        need(self.has_start())?;
        let length = |hop| Ok(sign * weight(&self.step(hop).distance2()?)?);
        let lengths = (0..self.model.hops.len() as HopId).map(length).collect::<Read<_>>()?;
        self.model.options.greatest.push(lengths);
        Ok("a filter on the options at each stop")
    }

    fn symmetry(&mut self, name: &str, by: &Value) -> Read<&'static str> {
        let (transforms, on_axis) = match (name, by) {
            ("symmetric", _) => (Group::of(by)?.generators()?, None),
            ("sulian", Value::Transform(mirror)) => (vec![mirror.clone()], Some(0)),
            ("murraian", Value::Transform(mirror)) => (vec![mirror.clone()], Some(2)),
            _ => return Err(Miss::NoForm),
        };
        // Opposite arcs of a digraph are two edges, but one line of the drawing.
        need(!self.domain.graph.is_digraph())?;
        for transform in &transforms {
            let images: Vec<Value> = self
                .domain
                .graph
                .nodes()
                .iter()
                .map(|node| transform.relabel(node))
                .try_collect()?;
            let fixed = images
                .iter()
                .zip(self.domain.graph.nodes())
                .map(|(image, node)| i64::from(image.equals(node)))
                .collect_vec();
            self.tie_edges(&images);
            if let Some(wanted) = on_axis {
                let stops = self.total(Sum { stops: fixed.clone(), ..Sum::default() });
                self.model.require(stops.equals(Formula::Constant(wanted)));
            }
            if self.model.shortest == 0 {
                let stays = self.total(Sum { start: fixed, ..Sum::default() });
                self.model.require(Formula::any(
                    [Formula::Read(Reading::Length), stays].map(|part| part.reaches(1)),
                ));
            }
        }
        Ok("edges drawn by whole orbits")
    }

    /// Puts each edge in one orbit with its image, and strikes out those that have none.
    fn tie_edges(&mut self, images: &[Value]) {
        let graph = &self.domain.graph;
        let mut orbits = Parts::new(graph.edge_count());
        self.model
            .edge_orbits
            .iter()
            .zip(0..)
            .for_each(|(&least, edge)| _ = orbits.merge(least, edge));
        for (id, (hop, &arc)) in self.model.hops.iter().zip(&self.arcs).enumerate() {
            let ends =
                graph.find(&images[hop.from as usize]).zip(graph.find(&images[hop.to as usize]));
            let joining = |(a, b)| {
                graph
                    .find_arc(a, b, graph.copy(arc))
                    .or_else(|| graph.find_arc(b, a, graph.copy(arc)))
            };
            match ends.and_then(joining) {
                Some(image) => _ = orbits.merge(hop.edge, graph.link(image).edge),
                None => self.model.usable.remove(id),
            }
        }
        self.model.edge_orbits =
            least_alike(&graph.edge_ids().map(|edge| orbits.leader(edge)).collect_vec());
    }
}
