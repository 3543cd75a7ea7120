//! The forms over many literals that can only be required.

use std::sync::Arc;

use itertools::Itertools;

use super::{Builder, Lowered};
use crate::model::{Form, Linear, Literal, NogoodList};

impl Builder {
    /// Its value, if that is known without any demand.
    pub fn known(&self, literal: Literal) -> Option<bool> {
        let fixed = || Some((self.domains[literal.var].only()? == 1) == literal.value);
        literal.as_constant().or_else(fixed)
    }

    /// Adds that the prefix can't be true together with any of the others.
    pub fn forbid(
        &mut self,
        list: &mut NogoodList,
        prefix: &[Literal],
        mut others: Vec<Literal>,
    ) -> Lowered<()> {
        if prefix.iter().any(|&literal| self.known(literal) == Some(false)) {
            return Ok(());
        }
        let mut prefix =
            prefix.iter().copied().filter(|&it| self.known(it).is_none()).collect_vec();
        if others.iter().any(|&other| self.known(other) == Some(true)) {
            let never = || self.var(&Linear::constant(1)).map(|var| Literal { var, value: true });
            others = vec![prefix.pop().map_or_else(never, Ok)?];
        } else {
            others.retain(|&other| self.known(other).is_none());
        }
        self.token.check()?;
        list.add(&prefix, others);
        Ok(())
    }

    pub fn nogoods(&mut self, list: NogoodList) -> Lowered<Literal> {
        let (units, rest) = list.finish();
        let rest = rest.map(|rest| self.literal(Form::Nogoods(Arc::new(rest)))).transpose()?;
        self.all(units.into_iter().map(|unit| !unit).chain(rest))
    }

    /// See `Form::Connected`.
    pub fn connected(&mut self, nodes: &[(Literal, Vec<usize>)]) -> Lowered<Literal> {
        let is_kept = |&place: &usize| self.known(nodes[place].0) != Some(false);
        let order = (0..nodes.len()).filter(is_kept).sorted_by_key(|&at| nodes[at].0).collect_vec();
        let mut places = vec![None; nodes.len()];
        for (new, &old) in order.iter().enumerate() {
            places[old] = Some(new);
        }
        let mut sorted = Vec::new();
        for (literal, neighbours) in order.into_iter().map(|old| &nodes[old]) {
            let literal = match *literal {
                Literal::TRUE => Literal { var: self.var(&Linear::constant(1))?, value: true },
                literal => literal,
            };
            sorted.push((
                literal,
                neighbours.iter().filter_map(|&old| places[old]).sorted().dedup().collect(),
            ));
        }
        if sorted.len() < 2 { Ok(Literal::TRUE) } else { self.literal(Form::Connected(sorted)) }
    }
}
