//! The forms over many literals that can only be required.

use std::sync::Arc;

use itertools::Itertools;

use super::{Builder, Lowered};
use crate::model::{Form, Linear, Literal, NogoodList, Var, hang_together};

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

/// Linear demands and connections, on the places of a row, each with the truth that it must have.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct RowFilter(Vec<(Form, bool)>);

impl RowFilter {
    pub fn admits(&self, row: &[i64]) -> bool {
        self.0.iter().all(|(form, truth)| match form {
            Form::Connected(nodes) => {
                hang_together(nodes, &|at| (row[nodes[at].0.var] == 1) == nodes[at].0.value)
            }
            _ => form.evaluate(row) != Some((!truth).into()),
        })
    }
}

impl Builder {
    /// What is already demanded of just these ascending variables, if a table of them is large enough to gain by it.
    pub fn row_filter(&self, vars: &[Var]) -> RowFilter {
        const FEWEST_VARIABLES: usize = 5;
        let local = |&(literal, _): &(Literal, _)| {
            let place = |var: Var| vars.binary_search(&var).ok();
            let form = match self.form(literal.var)? {
                Form::Compare(sum, test) => {
                    let terms = sum.terms.iter().map(|&(var, factor)| Some((place(var)?, factor)));
                    Form::Compare(Linear { terms: terms.collect::<Option<_>>()?, ..*sum }, *test)
                }
                Form::Connected(nodes) if literal.value => {
                    let node = |(it, next): &(Literal, Vec<_>)| {
                        Some((Literal { var: place(it.var)?, ..*it }, next.clone()))
                    };
                    Form::Connected(nodes.iter().map(node).collect::<Option<_>>()?)
                }
                _ => return None,
            };
            Some((form, literal.value))
        };
        let is_wanted = vars.len() >= FEWEST_VARIABLES && !self.keeps_rules_apart;
        RowFilter(self.demands.iter().take_while(|_| is_wanted).filter_map(local).collect())
    }
}
