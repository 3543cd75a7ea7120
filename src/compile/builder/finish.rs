//! From required literals to a model's constraints.

use std::sync::Arc;

use super::Builder;
use crate::model::{Constraint, Form, Item, Linear, Literal, Lookup, Model, Test, Var};

impl Builder {
    pub fn model(&self, objective: Option<Var>) -> Model {
        let definition = |(var, form): (Var, &Option<Form>)| {
            let is_constant = |form: &&Form| matches!(form, Form::Sum(sum) if sum.terms.is_empty());
            form.as_ref()
                .filter(|form| !is_constant(form))
                .map(|form| Constraint { form: form.clone(), result: Some(var) })
        };
        let definitions = self.forms.iter().enumerate().filter_map(definition);
        let demands = self.demands.iter().flat_map(|&(literal, _)| self.plain(literal));
        let demands = demands.map(|form| Constraint { form, result: None });
        let constraints = definitions.chain(demands).collect();
        let mut model = Model {
            domains: self.domains.clone(),
            decisions: self.decisions,
            constraints,
            objective,
            points: Vec::new(),
        };
        model.drop_unused();
        model
    }

    /// What `puz explain` calls it.
    pub fn name(&self, literal: Literal) -> &'static str {
        self.form(literal.var).map_or("logic", Form::name)
    }

    /// Forms that are all true just when the literal is, and none of them bulk.
    fn plain(&self, literal: Literal) -> Vec<Form> {
        let bounds = |item: &Item| {
            let sum =
                Linear { terms: item.options.iter().map(|&var| (var, 1)).collect(), constant: 0 };
            let (excess, shortfall) =
                (sum.clone().plus(-(item.high as i64)), sum.negated().plus(item.low as i64));
            [excess, shortfall].map(|sum| Form::Compare(sum, Test::NotPositive))
        };
        match self.form(literal.var) {
            Some(Form::Nogoods(nogoods)) => nogoods.clauses().map(Form::Any).collect(),
            Some(Form::Cover(cover)) => cover.items.iter().flat_map(bounds).collect(),
            _ => vec![self.demand(literal)],
        }
    }

    /// How many demands its model has.
    pub fn plain_size(&self) -> usize {
        let size = |&(literal, _): &(Literal, _)| match self.form(literal.var) {
            Some(Form::Nogoods(nogoods)) => nogoods.count(),
            _ => 1,
        };
        self.demands.iter().map(size).sum()
    }

    /// The form that is true just when the literal is.
    fn demand(&self, literal: Literal) -> Form {
        let table = |vars: &[Var], lookup: &Lookup, allows: &dyn Fn(i64) -> bool| {
            let outputs = lookup.outputs.iter().map(|&output| allows(output).into()).collect();
            Form::Lookup(vars.to_vec(), Arc::new(Lookup { axes: lookup.axes.clone(), outputs }))
        };
        match (self.form(literal.var), literal.value) {
            (Some(Form::Compare(sum, Test::Zero)), false) => {
                Form::Compare(sum.clone(), Test::NonZero)
            }
            (Some(Form::Compare(sum, Test::NotPositive)), false) => {
                Form::Compare(sum.negated().plus(1), Test::NotPositive)
            }
            (Some(Form::Lookup(vars, lookup)), wanted) if vars.len() > 1 => {
                table(vars, lookup, &|output| (output == 1) == wanted)
            }
            (Some(Form::Member(var, values)), wanted) => match self.form(*var) {
                Some(Form::Lookup(vars, lookup)) if vars.len() > 1 => {
                    table(vars, lookup, &|output| values.contains(output) == wanted)
                }
                _ if wanted => Form::Member(*var, values.clone()),
                _ => Form::Any(vec![literal]),
            },
            (Some(form), true) if form.is_truth() => form.clone(),
            _ => Form::Any(vec![literal]),
        }
    }
}
