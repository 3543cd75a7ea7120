//! What became of each rule: the form that prunes by it, and whether the evaluator must still judge it.

use crate::model::Origin;

#[derive(Clone, Default)]
pub struct Account(Vec<Record>);

#[derive(Clone, Copy, Default)]
struct Record {
    form: Option<&'static str>,
    is_unchecked: bool,
    /// Whether the form prunes although the rule is unchecked.
    is_partial: bool,
}

impl Account {
    pub fn new(rules: usize) -> Account {
        Account(vec![Record::default(); rules])
    }

    /// Notes what a demand became, or with `None` that it is not enforced. `None` if that won't do.
    pub fn note(&mut self, origin: Origin, form: Option<&'static str>) -> Option<()> {
        let Origin::Rule(rule) = origin else { return form.map(drop) };
        let record = &mut self.0[rule];
        record.is_unchecked |= form.is_none();
        record.form = form.or(record.form);
        Some(())
    }

    /// Notes that a rule prunes, though its solutions must be judged again.
    pub fn note_partial(&mut self, rule: usize, form: &'static str) {
        self.0[rule] = Record { form: Some(form), is_unchecked: true, is_partial: true };
    }

    pub fn unchecked(&self) -> Vec<usize> {
        (0..self.0.len()).filter(|&rule| self.0[rule].is_unchecked).collect()
    }

    /// Of the rules that prune. `settled` names one that left no demand.
    pub fn forms(&self, settled: &'static str) -> Vec<(usize, &'static str)> {
        let pruning = self.0.iter().enumerate().filter(|(_, it)| it.is_partial || !it.is_unchecked);
        pruning.map(|(rule, record)| (rule, record.form.unwrap_or(settled))).collect()
    }
}
