//! Tables of allowed rows: a function of one variable, a relation of two, and the general case.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::{Propagated, Propagator, Verdict};
use crate::engine::propagate::kernel::store::{Conflict, Counter, Event, Narrowed, Scratch, Store};
use crate::model::Var;

/// A domain with more values than this is not walked at every change.
const FEW_VALUES: u64 = 128;
const MOST_PAIR_BITS: i64 = 1 << 26;

pub fn make(
    mut vars: Vec<Var>,
    result: Option<Var>,
    rows: Arc<[i64]>,
    store: &mut Store,
) -> Box<dyn Propagator> {
    let span = |var: Var| store.max(var) - store.min(var) + 1;
    // `Pairs` is done once one of the two is fixed, so the other must be able to lose any value.
    let suit_pairs = |one: Var, other: Var| {
        store.is_exact(one) && store.is_exact(other) && span(one) * span(other) <= MOST_PAIR_BITS
    };
    match (&vars[..], result) {
        (&[input], Some(result)) => Box::new(Function::new(input, result, &rows, store)),
        (&[one, other], None) if suit_pairs(one, other) => Box::new(Pairs([
            Partners::new(one, other, 0, &rows, store),
            Partners::new(other, one, 1, &rows, store),
        ])),
        _ => {
            vars.extend(result);
            let count = rows.len() / vars.len();
            Box::new(Rows {
                vars,
                rows,
                order: (0..count as u32).collect(),
                live: store.add_counter(count),
            })
        }
    }
}

#[derive(Clone)]
struct Function {
    input: Var,
    result: Var,
    start: i64,
    /// For each input from `start` on.
    outputs: Arc<[i64]>,
    /// 1 if the outputs never fall, or -1 if they never rise.
    trend: Option<i64>,
    /// The result's size when a large input was last walked.
    walked_at: Counter,
}

impl Function {
    fn new(input: Var, result: Var, rows: &[i64], store: &mut Store) -> Function {
        let (start, end) = store.bounds(input);
        let mut outputs = vec![0; (end - start + 1) as usize];
        for row in rows.chunks(2).filter(|row| store.contains(input, row[0])) {
            outputs[(row[0] - start) as usize] = row[1];
        }
        // A gap repeats the output before it, which breaks no trend.
        for place in
            (1..outputs.len()).filter(|&place| !store.contains(input, start + place as i64))
        {
            outputs[place] = outputs[place - 1];
        }
        let trend =
            [1, -1].into_iter().find(|sign| outputs.is_sorted_by_key(|output| sign * output));
        Function {
            trend,
            input,
            result,
            start,
            outputs: outputs.into(),
            walked_at: store.add_counter(usize::MAX),
        }
    }

    /// Makes the bounds of the input and of the result agree.
    fn follow_trend(&self, sign: i64, store: &mut Store) -> Narrowed {
        let (min, max) = store.bounds(self.result);
        let (least, most) = if sign > 0 { (min, max) } else { (-max, -min) };
        let first = self.outputs.partition_point(|output| sign * output < least) as i64;
        let beyond = self.outputs.partition_point(|output| sign * output <= most) as i64;
        store.between(self.input, self.start + first, self.start + beyond - 1)?;
        let [one, other] = [store.min(self.input), store.max(self.input)]
            .map(|value| self.outputs[(value - self.start) as usize]);
        store.between(self.result, one.min(other), one.max(other))
    }
}

impl Propagator for Function {
    fn propagate(&mut self, store: &mut Store) -> Propagated {
        let output = |value: i64| self.outputs[(value - self.start) as usize];
        if let Some(value) = store.value(self.input) {
            return store.fix(self.result, output(value)).map(|()| Verdict::Entailed);
        }
        if let Some(sign) = self.trend.filter(|_| store.size(self.input) > FEW_VALUES) {
            self.follow_trend(sign, store)?;
        }
        if store.size(self.input) > FEW_VALUES {
            let results = store.size(self.result) as usize;
            if results > store.count(self.walked_at) / 2 {
                return Ok(Verdict::Settled);
            }
            store.set_count(self.walked_at, results);
        }
        let mut reached = Scratch::new();
        store.retain(self.input, |store, value| {
            let possible = store.contains(self.result, output(value));
            reached.extend(possible.then_some(output(value)));
            possible
        })?;
        store.keep_listed(self.result, &reached)?;
        Ok(if store.is_fixed(self.result) { Verdict::Entailed } else { Verdict::Settled })
    }

    fn wakes_on(&self) -> Event {
        Event::Shrunk
    }
}

#[derive(Clone)]
struct Pairs([Partners; 2]);

/// For each value of `from`, the values of `to` that may go with it.
#[derive(Clone)]
struct Partners {
    from: Var,
    to: Var,
    starts: (i64, i64),
    words: usize,
    masks: Arc<[u64]>,
    /// While `from` has more values than this, every value of `to` has a partner, or else it is not worth asking.
    telling: u64,
}

impl Partners {
    fn new(from: Var, to: Var, column: usize, rows: &[i64], store: &Store) -> Partners {
        let starts = (store.min(from), store.min(to));
        let words = (store.max(to) - starts.1) as usize / 64 + 1;
        let mut masks = vec![0; (store.max(from) - starts.0 + 1) as usize * words];
        let mut partners = vec![0; words * 64];
        for row in rows
            .chunks(2)
            .filter(|row| store.contains(from, row[column]) && store.contains(to, row[1 - column]))
        {
            let (own, other) =
                ((row[column] - starts.0) as usize, (row[1 - column] - starts.1) as usize);
            masks[own * words + other / 64] |= 1 << (other % 64);
            partners[other] += 1;
        }
        let fewest =
            store.values(to).map(|value| partners[(value - starts.1) as usize]).min().unwrap_or(0);
        let telling = (store.size(from) - fewest).clamp(1, FEW_VALUES);
        Partners { from, to, starts, words, masks: masks.into(), telling }
    }

    fn support(&self, store: &mut Store) -> Narrowed {
        if store.size(self.from) > self.telling {
            return Ok(());
        }
        let mut union: SmallVec<[u64; 8]> = smallvec![0; self.words];
        for value in store.values(self.from) {
            let mask = &self.masks[(value - self.starts.0) as usize * self.words..];
            union.iter_mut().zip(mask).for_each(|(union, mask)| *union |= mask);
        }
        store.keep(self.to, self.starts.1, &union)
    }
}

impl Propagator for Pairs {
    fn propagate(&mut self, store: &mut Store) -> Propagated {
        if let Some(partners) = self.0.iter().find(|partners| store.is_fixed(partners.from)) {
            return partners.support(store).map(|()| Verdict::Entailed);
        }
        self.0.iter().try_for_each(|partners| partners.support(store))?;
        Ok(Verdict::Unsettled)
    }

    fn wakes_on(&self) -> Event {
        if self.0.iter().all(|partners| partners.telling == 1) {
            Event::Fixed
        } else {
            Event::Shrunk
        }
    }
}

/// Simple tabular reduction: the rows still possible are the first `live` of `order`.
#[derive(Clone)]
struct Rows {
    vars: Vec<Var>,
    rows: Arc<[i64]>,
    order: Vec<u32>,
    live: Counter,
}

impl Propagator for Rows {
    fn propagate(&mut self, store: &mut Store) -> Propagated {
        let width = self.vars.len();
        let mut live = store.count(self.live);
        for place in (0..live).rev() {
            let row = &self.rows[self.order[place] as usize * width..];
            if !self.vars.iter().zip(row).all(|(&var, &value)| store.contains(var, value)) {
                live -= 1;
                self.order.swap(place, live);
            }
        }
        if live == 0 {
            return Err(Conflict);
        }
        store.set_count(self.live, live);
        let mut unfixed = 0;
        for (column, &var) in self.vars.iter().enumerate() {
            if !store.is_fixed(var) {
                let values: Scratch = self.order[..live]
                    .iter()
                    .map(|&row| self.rows[row as usize * width + column])
                    .collect();
                store.keep_listed(var, &values)?;
                unfixed +=
                    usize::from(!store.is_fixed(var)) * if store.is_exact(var) { 1 } else { 2 };
            }
        }
        Ok(if unfixed <= 1 { Verdict::Entailed } else { Verdict::Settled })
    }

    fn wakes_on(&self) -> Event {
        Event::Shrunk
    }

    fn is_costly(&self) -> bool {
        true
    }
}
