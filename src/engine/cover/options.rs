//! The values that an unknown set may hold.

use crate::engine::Decode;
use crate::engine::cover::model::OptionId;
use crate::value::network::NodeId;
use crate::value::{Graph, Set, Value, collation};

/// The options are numbered in ascending order.
#[derive(Clone)]
pub struct Options {
    all: Set,
    values: Vec<Value>,
}

impl Options {
    pub fn new(all: Set) -> Options {
        Options { values: all.iter().collect(), all }
    }

    pub fn all(&self) -> &Set {
        &self.all
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn value(&self, option: OptionId) -> &Value {
        &self.values[option as usize]
    }

    pub fn find(&self, value: &Value) -> Option<OptionId> {
        collation::position(&self.values, value).map(|place| place as OptionId)
    }

    /// Most graphs are on the board of the options, and then no search is needed.
    pub fn of_node(&self, graph: &Graph, node: NodeId) -> Option<OptionId> {
        let value = graph.node(node);
        if self.values.get(node as usize) == Some(value) { Some(node) } else { self.find(value) }
    }

    /// The value of the unknown that holds these options, which ascend.
    pub fn set_of(&self, options: impl IntoIterator<Item = usize>) -> Value {
        let values = options.into_iter().map(|option| self.values[option].clone()).collect();
        Set::from_sorted(values).with_wrap(self.all.wrap()).into()
    }

    pub fn decode(self) -> Decode {
        Box::new(move |chosen| vec![self.set_of(chosen.iter().map(|&option| option as usize))])
    }
}
