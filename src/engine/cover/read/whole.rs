//! Rules on the set as a whole, which no formula states.

use itertools::Itertools;

use super::{Halt, Read, Reader};
use crate::engine::cover::formula::Formula;
use crate::engine::cover::model::{Connection, OptionId};
use crate::tree::{Clause, Collect, Comprehension, Kind, Operator, Relation, Term};
use crate::value::{Collate, Group, Value};

impl Reader<'_> {
    /// Reads `connected(nodes)` or `connected(nodes, graph)`.
    pub fn connection(&mut self, rule: &Term) -> Read<Connection> {
        let arguments = rule.call_named("connected").ok_or(Halt::Unread)?;
        self.begin(rule)?;
        let items = self.items(&arguments[0])?;
        let presence = |(_, condition): &(Value, Formula)| match condition {
            Formula::Is(option, chosen) => Ok(Some((*option, *chosen))),
            _ if condition.truth() == Some(true) => Ok(None),
            _ => Err(Halt::Unread),
        };
        let nodes = items.iter().map(presence).collect::<Read<Vec<_>>>()?;
        if !items.is_sorted_by(|a, b| a.0.collate(&b.0).is_lt() && a.0.wrap() == b.0.wrap())
            || !nodes.iter().flatten().map(|(option, _)| option).all_unique()
        {
            return Err(Halt::Unread);
        }
        let place = |value: &Value| {
            items.binary_search_by(|(item, _)| item.collate(value)).ok().map(|place| place as u32)
        };
        let graph = arguments.get(1).map(|graph| self.known(graph)).transpose()?;
        let mut sides = vec![Vec::new(); nodes.len()];
        for ((item, _), node) in items.iter().zip(0..) {
            let beside = match graph.as_ref().map(Value::to_graph).transpose()? {
                Some(graph) => graph
                    .neighbours(graph.locate(item)?)
                    .filter_map(|other| place(graph.node(other)))
                    .collect_vec(),
                None => item
                    .to_cell()?
                    .sides()
                    .filter_map(|side| place(&item.wrap().cell(side)))
                    .collect_vec(),
            };
            for other in beside {
                sides[node as usize].push(other);
                sides[other as usize].push(node);
            }
        }
        let sides = sides
            .into_iter()
            .map(|all| all.into_iter().sorted_unstable().dedup().collect())
            .collect();
        Ok(Connection { nodes, sides })
    }

    /// Reads `symmetric(set, group)` as each option with its image under each generator, if that is an option.
    pub fn images(&mut self, rule: &Term) -> Read<Vec<(OptionId, Option<OptionId>)>> {
        let is_whole = |term: &Term| matches!(term.kind, Kind::Variable(_));
        let group = match (&rule.kind, rule.call_named("symmetric")) {
            (_, Some([set, group])) if is_whole(set) => group,
            (Kind::Compare(Relation::Equal, left, right), _) => {
                match if is_whole(left) { right } else { left }.call_named("image") {
                    Some([transform, set])
                        if is_whole(set) && (is_whole(left) || is_whole(right)) =>
                    {
                        transform
                    }
                    _ => return Err(Halt::Unread),
                }
            }
            _ => return Err(Halt::Unread),
        };
        self.begin(rule)?;
        let generators = match self.known(group)? {
            Value::Transform(transform) => vec![transform],
            group => Some(Group::of(&group)?)
                .filter(|group| !group.translates())
                .ok_or(Halt::Unread)?
                .generators()?,
        };
        let mut images = Vec::new();
        for (generator, option) in
            generators.iter().cartesian_product(0..self.options.len() as OptionId)
        {
            self.spend(1)?;
            images.push((option, self.options.find(&generator.image(self.options.value(option))?)));
        }
        Ok(images)
    }

    /// A number such that the rule holds of a set just when it holds of each part of up to so many options.
    pub fn arity(&mut self, rule: &Term) -> Option<usize> {
        match (&rule.kind, rule.call_named("all_different")) {
            _ if !self.reads_set(rule) => Some(0),
            (Kind::Truth(inner), _) => self.arity(inner),
            (Kind::And(parts), _) => {
                parts.iter().try_fold(0, |most, part| Some(self.arity(part)?.max(most)))
            }
            (Kind::Or(parts), _) => parts.iter().map(|part| self.arity(part)).sum(),
            (Kind::Comprehension(inner), _) if inner.collect == Collect::All => {
                Some(self.choice_arity(inner)? + self.arity(&inner.body)?)
            }
            (_, Some([items])) => Some(2 * self.item_arity(items)?),
            _ => None,
        }
    }

    /// How many options it takes to make one choice of the generators.
    fn choice_arity(&mut self, whole: &Comprehension) -> Option<usize> {
        let arity = |clause: &Clause| match clause {
            Clause::For(_, source) => self.item_arity(source),
            Clause::If(condition) => (!self.reads_set(condition)).then_some(0),
        };
        whole.clauses.iter().map(arity).sum()
    }

    /// How many options it takes to put one item in a collection, which no further option takes out.
    fn item_arity(&mut self, collection: &Term) -> Option<usize> {
        match &collection.kind {
            _ if !self.reads_set(collection) => Some(0),
            Kind::Variable(_) => Some(1),
            Kind::Binary(Operator::Subtract, left, right) if !self.reads_set(right) => {
                self.item_arity(left)
            }
            Kind::Binary(Operator::Intersect | Operator::Union, left, right) => {
                Some(self.item_arity(left)? + self.item_arity(right)?)
            }
            Kind::Comprehension(inner)
                if matches!(inner.collect, Collect::List | Collect::Set)
                    && !self.reads_set(&inner.body) =>
            {
                self.choice_arity(inner)
            }
            Kind::Builtin(builtin, arguments) => {
                let size = match (builtin.name(), &arguments[..]) {
                    ("pairs", _) => 2,
                    ("triples", _) => 3,
                    ("subsets", [_, size]) => {
                        size.constant()?.to_count().ok()?.min(self.options.len())
                    }
                    _ => return None,
                };
                Some(size * self.item_arity(&arguments[0])?)
            }
            _ => None,
        }
    }
}
