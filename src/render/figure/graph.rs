//! A graph whose nodes are not cells, with things on it.

use std::sync::Arc;

use super::Paint;
use crate::value::{Graph, Route, Value};

pub struct GraphFigure {
    pub graph: Arc<Graph>,
    pub route: Option<Arc<Route>>,
    /// Edges to be drawn heavy.
    pub chosen: Vec<u32>,
    /// One for each node.
    pub paints: Vec<Option<Paint>>,
}

impl GraphFigure {
    pub fn of(graph: &Arc<Graph>) -> GraphFigure {
        let paints = vec![None; graph.node_count()];
        GraphFigure { graph: graph.clone(), route: None, chosen: Vec::new(), paints }
    }

    pub fn of_route(route: &Arc<Route>) -> GraphFigure {
        GraphFigure { route: Some(route.clone()), ..GraphFigure::of(route.graph()) }
    }

    /// Paints the nodes by a set of them, or by a map from them. Says whether the value is one.
    pub fn paint(&mut self, value: &Value) -> bool {
        let (nodes, paints) = match value {
            Value::Set(set) if set.len() <= self.paints.len() => {
                (set, vec![Paint::nth(0); set.len()])
            }
            Value::Map(map) => match Paint::for_each_of(map.values()) {
                Some(paints) => (map.keys(), paints),
                None => return false,
            },
            _ => return false,
        };
        let found: Option<Vec<_>> = nodes.iter().map(|node| self.graph.find(&node)).collect();
        for (&node, paint) in found.iter().flatten().zip(paints) {
            self.paints[node as usize] = Some(paint);
        }
        found.is_some()
    }
}
