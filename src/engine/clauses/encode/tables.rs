//! Functions and relations that are given value by value.

use std::sync::Arc;

use itertools::Itertools;

use super::integers::IntegerId;
use super::{Encoded, Encoder, Unencodable};
use crate::compile::builder::RowFilter;
use crate::engine::clauses::cnf::Lit;
use crate::model::{Values, WIDEST};

/// Each row of a function gets a literal.
pub const MOST_ROWS: usize = 20_000;

/// A value for each of some integers, and whether they have just those.
pub type Row = (Vec<i64>, Lit);

impl Encoder<'_> {
    pub(super) fn row_count(&self, ids: &[IntegerId]) -> usize {
        ids.iter().map(|&id| self[id].values.len()).fold(1, usize::saturating_mul)
    }

    /// Every choice of their values. All the functions of the same integers share these, and so prune each other.
    fn rows(&mut self, ids: &[IntegerId], filter: &RowFilter) -> Encoded<Arc<[Row]>> {
        if let Some(rows) = self.rows.get(ids) {
            return Ok(rows.clone());
        } else if self.row_count(ids) > WIDEST as usize {
            return Err(Unencodable);
        }
        let axes = ids.iter().map(|&id| self[id].values.to_vec()).multi_cartesian_product();
        let admitted = axes.filter(|row| filter.admits(row)).collect_vec();
        if admitted.len() > MOST_ROWS {
            return Err(Unencodable);
        }
        self.afford(admitted.len() * ids.len())?;
        let mut rows: Vec<Row> = Vec::new();
        for row in admitted {
            let lits = ids.iter().zip(&row).map(|(&id, &value)| self.is(id, value)).collect_vec();
            rows.push((row, self.cnf.and(lits)));
        }
        if ids.len() > 1 {
            self.support(Lit::TRUE, ids, &rows);
        }
        Ok(self.rows.entry(ids.to_vec()).or_insert(rows.into()).clone())
    }

    /// Each value of each integer needs one of the rows that have it.
    fn support(&mut self, guard: Lit, ids: &[IntegerId], rows: &[Row]) {
        for (column, &id) in ids.iter().enumerate() {
            let mut having = rows.iter().map(|(row, lit)| (row[column], *lit)).into_group_map();
            for (value, lit) in self.cases(id) {
                self.cnf.add(having.remove(&value).into_iter().flatten().chain([!lit, !guard]));
            }
        }
    }

    /// Where it has no value, the rules already exclude its inputs.
    pub(super) fn function(
        &mut self,
        ids: &[IntegerId],
        output: &dyn Fn(&[i64]) -> Option<i64>,
    ) -> Encoded<IntegerId> {
        self.filtered_function(ids, &RowFilter::default(), output)
    }

    pub(super) fn filtered_function(
        &mut self,
        ids: &[IntegerId],
        filter: &RowFilter,
        output: &dyn Fn(&[i64]) -> Option<i64>,
    ) -> Encoded<IntegerId> {
        let mut outputs = Vec::new();
        for (row, lit) in self.rows(ids, filter)?.iter() {
            match output(row) {
                Some(output) => outputs.push((output, *lit)),
                None => self.cnf.add([!*lit]),
            }
        }
        outputs.sort_unstable();
        let mut cases = Vec::new();
        for alike in outputs.chunk_by(|one, other| one.0 == other.0) {
            cases.push((alike[0].0, self.cnf.or(alike.iter().map(|case| case.1))));
        }
        if cases.len() < outputs.len() {
            self.cnf.at_most_one(Lit::TRUE, &cases.iter().map(|case| case.1).collect_vec());
            self.cnf.add(cases.iter().map(|case| case.1));
        }
        Ok(if cases.is_empty() { self.free([0]) } else { self.direct(cases) })
    }

    pub(super) fn element(
        &mut self,
        index: IntegerId,
        entries: &[(i64, IntegerId)],
    ) -> Encoded<IntegerId> {
        let values = self.union(&entries.iter().map(|entry| entry.1).collect_vec())?;
        self.afford(values.len() * entries.len())?;
        let (mut sources, result) = (vec![Vec::new(); values.len()], self.free(values));
        let results = self.cases(result);
        for (key, is_key) in self.cases(index) {
            let Ok(place) = entries.binary_search_by_key(&key, |entry| entry.0) else {
                self.cnf.add([!is_key]);
                continue;
            };
            for (&(value, is_result), sources) in results.iter().zip(&mut sources) {
                let is_entry = self.is(entries[place].1, value);
                self.cnf.add([!is_key, !is_entry, is_result]);
                self.cnf.add([!is_key, !is_result, is_entry]);
                sources.extend((is_entry != Lit::FALSE).then_some(is_key));
            }
        }
        for ((_, is_result), sources) in results.into_iter().zip(sources) {
            if sources.len() < entries.len() {
                self.cnf.add(sources.into_iter().chain([!is_result]));
            }
        }
        Ok(result)
    }

    /// Whichever entry the index names is, or is not, among the values that go with its key.
    pub(super) fn entrywise(
        &mut self,
        guard: Lit,
        index: IntegerId,
        entries: &[(i64, IntegerId, Values)],
        truth: bool,
    ) {
        for (key, entry, values) in entries {
            let (is_key, is_member) = (self.is(index, *key), self.member(*entry, values));
            self.cnf.add([!guard, !is_key, is_member.being(truth)]);
        }
    }

    /// For each value of either: the values of the other that go with it, or the one or two that don't.
    pub(super) fn relate(
        &mut self,
        guard: Lit,
        pair: [IntegerId; 2],
        allows: &dyn Fn([i64; 2]) -> bool,
    ) -> Encoded<()> {
        if let Some(rows) = self.rows.get(&pair[..]) {
            let forbidden = rows.iter().filter(|(row, _)| !allows([row[0], row[1]]));
            forbidden.for_each(|&(_, lit)| self.cnf.add([!guard, !lit]));
            return Ok(());
        }
        self.afford(self.row_count(&pair) / 8)?;
        let axes = pair.map(|id| self.cases(id));
        for side in 0..2 {
            for &(value, lit) in &axes[side] {
                let goes = |other| allows(if side == 0 { [value, other] } else { [other, value] });
                let (good, bad): (Vec<_>, Vec<&(i64, Lit)>) =
                    axes[1 - side].iter().partition(|case| goes(case.0));
                if bad.len() > 2 || good.len() < 2 {
                    self.cnf.add(good.iter().map(|case| case.1).chain([!lit, !guard]));
                } else {
                    bad.iter().for_each(|case| self.cnf.add([!guard, !lit, !case.1]));
                }
            }
        }
        Ok(())
    }

    /// `allowed` holds the rows end to end.
    pub(super) fn table(&mut self, guard: Lit, ids: &[IntegerId], allowed: &[i64]) -> Encoded<()> {
        self.afford(allowed.len())?;
        let mut rows = Vec::new();
        for row in allowed.chunks(ids.len()) {
            let lits = ids.iter().zip(row).map(|(&id, &value)| self.is(id, value)).collect_vec();
            rows.push((row.to_vec(), self.cnf.and(lits)));
        }
        self.support(guard, ids, &rows);
        Ok(())
    }

    pub(super) fn all_different(
        &mut self,
        guard: Lit,
        entries: &[(IntegerId, i64)],
    ) -> Encoded<()> {
        self.afford(entries.iter().map(|&(id, _)| self[id].values.len()).sum())?;
        let mut cases = Vec::new();
        for &(id, shift) in entries {
            cases.extend(self.cases(id).into_iter().map(|(value, lit)| (value + shift, lit)));
        }
        cases.sort_by_key(|case| case.0);
        let by_value = cases.chunk_by(|one, other| one.0 == other.0).collect_vec();
        let takers = by_value.iter().map(|alike| alike.iter().map(|case| case.1).collect_vec());
        let takers = takers.collect_vec();
        takers.iter().for_each(|lits| self.cnf.at_most_one(guard, lits));
        // Resolution takes exponential time to count pigeons, so it is told how many values go unused.
        match takers.len().checked_sub(entries.len()) {
            None => self.cnf.add([!guard]),
            Some(0) => takers.into_iter().for_each(|it| self.cnf.add([it, vec![!guard]].concat())),
            Some(1) => {
                let unused = takers.into_iter().map(|lits| !self.cnf.or(lits)).collect_vec();
                self.cnf.at_most_one(guard, &unused);
            }
            _ => {}
        }
        Ok(())
    }
}
