//! A description of how a question would be searched.

use itertools::Itertools;

use crate::base::Span;
use crate::compile::Problem;
use crate::engine::{EngineName, Planned};
use crate::value::Value;

#[derive(Default)]
pub struct PlanSummary {
    /// Each variable's name, and its domain in words.
    pub variables: Vec<(String, String)>,
    /// Each rule's place, its variables, and what it was compiled to.
    pub constraints: Vec<(Span, Vec<usize>, Option<&'static str>)>,
    pub method: Vec<String>,
}

impl PlanSummary {
    /// Notes that these variables are settled before the rest are planned.
    pub fn add_stage(&mut self, part: &Problem) {
        let names = part.variables.iter().map(|variable| &variable.name).join(", ");
        let sentence = format!(
            "Each choice of {names} is taken in turn, and what remains is planned afresh, as here for the first."
        );
        if !self.method.contains(&sentence) {
            self.method.push(sentence);
            self.add_variables(part);
        }
    }

    fn add_variables(&mut self, problem: &Problem) {
        for variable in &problem.variables {
            let domain = Value::from(variable.domain.clone()).brief();
            self.variables.push((variable.name.clone(), domain));
        }
    }

    pub fn measure(&mut self, problem: &Problem) {
        self.add_variables(problem);
        self.method.push(
            "The domain is halved into boxes. Interval arithmetic bounds the part of each box that meets the rules, and the boxes that leave most in doubt are halved again.".into(),
        );
        for rule in &problem.rules {
            let variables = problem.variables_of(&rule.term);
            self.constraints.push((rule.span, variables, Some("bounded by intervals")));
        }
    }

    pub fn finish(
        &mut self,
        problem: &Problem,
        planned: Option<&Planned>,
        engine: Option<EngineName>,
    ) {
        let offset = self.variables.len();
        self.add_variables(problem);
        let mut forms = vec![planned.map(|_| "enforced"); problem.rules.len()];
        self.method.extend(engine.map(|engine| format!("The engine is `{engine}`.")));
        let sentence = match planned {
            Some(Planned::Search(plan)) => {
                plan.unchecked.iter().for_each(|&rule| forms[rule] = None);
                plan.forms.iter().for_each(|&(rule, form)| forms[rule] = Some(form));
                self.method.extend(plan.method.iter().cloned());
                None
            }
            Some(Planned::Impossible(reason)) => Some(format!("No search is needed: {reason}")),
            Some(Planned::Found(_)) => {
                Some("A solution is built directly, and then checked.".into())
            }
            Some(Planned::Product(..)) => Some(
                "Parts that no rule joins are counted apart, and their counts multiplied.".into(),
            ),
            Some(Planned::Sweep(sweep)) => {
                sweep.forms().into_iter().for_each(|(rule, form)| forms[rule] = Some(form));
                self.method.extend(super::sweeping::sentences(sweep));
                None
            }
            Some(Planned::Calculated(calculation)) => Some(calculation.method.into()),
            None if problem.variables.is_empty() => Some("Nothing is left to search for.".into()),
            None => Some("Every value of the domain is tried against the rules.".into()),
        };
        self.method.extend(sentence);
        for (rule, form) in problem.rules.iter().zip(forms) {
            let variables =
                problem.variables_of(&rule.term).into_iter().map(|variable| variable + offset);
            self.constraints.push((rule.span, variables.collect(), form));
        }
    }
}
