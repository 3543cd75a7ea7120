//! Functions of one or two decisions whose values all differ, with no variable for those values.

use std::sync::Arc;

use itertools::Itertools;

use super::{Propagated, Propagator, Verdict};
use crate::engine::propagate::kernel::store::{Conflict, Event, Store};
use crate::model::{FARTHEST_PAIRED, Lookup, Var, each_row};

const USED: u32 = u32::MAX;

/// A function as one of its inputs sees it. That of one input has it for `other` too, with no stride.
struct View {
    other: Var,
    /// The output is at this place, plus each input times its stride.
    origin: i64,
    stride: i64,
    other_stride: i64,
}

struct Functions {
    inputs: Vec<(Var, Vec<View>)>,
    outputs: Vec<u16>,
}

#[derive(Clone)]
pub struct Unrepeated {
    functions: Arc<Functions>,
    /// For each output: `USED`, or the last trial of a value that gave it.
    marks: Vec<u32>,
    /// The origin and stride of each function that only the input at hand leaves open.
    rows: Vec<(i64, i64)>,
}

impl Unrepeated {
    pub fn new(functions: &[(Vec<Var>, Lookup)]) -> Unrepeated {
        let (mut outputs, mut views) = (Vec::new(), Vec::new());
        for (vars, Lookup { axes, outputs: given }) in functions {
            let (one, other, last) = (vars[0], vars[vars.len() - 1], &axes[vars.len() - 1]);
            let (stride, other_stride) = if one == other { (1, 0) } else { (last.span(), 1) };
            let origin = outputs.len() as i64 - axes[0].low * stride - last.low * other_stride;
            outputs.resize(outputs.len() + (axes[0].span() * stride) as usize, 0);
            let mut given = given.iter();
            let _ = each_row::<()>(axes, &mut |row| {
                let place = origin + row[0] * stride + row[row.len() - 1] * other_stride;
                outputs[place as usize] = *given.next().ok_or(())? as u16;
                Ok(())
            });
            views.push((one, View { other, origin, stride, other_stride }));
            if one != other {
                let turned = View { other: one, origin, stride: 1, other_stride: stride };
                views.push((other, turned));
            }
        }
        let inputs = views.into_iter().into_group_map().into_iter().sorted_by_key(|input| input.0);
        Unrepeated {
            marks: vec![0; outputs.iter().max().map_or(1, |&last| usize::from(last) + 1)],
            functions: Arc::new(Functions { inputs: inputs.collect(), outputs }),
            rows: Vec::new(),
        }
    }
}

impl Propagator for Unrepeated {
    fn propagate(&mut self, store: &mut Store) -> Propagated {
        let Unrepeated { functions, marks, rows } = self;
        let Functions { inputs, outputs } = &**functions;
        marks.fill(0);
        marks[0] = USED;
        let mut open = 0;
        for (var, views) in inputs {
            let Some(value) = store.value(*var) else {
                open += 1;
                continue;
            };
            for view in views.iter().filter(|view| view.other >= *var && store.is_fixed(view.other))
            {
                let place =
                    view.origin + value * view.stride + store.min(view.other) * view.other_stride;
                if std::mem::replace(&mut marks[usize::from(outputs[place as usize])], USED) == USED
                {
                    return Err(Conflict);
                }
            }
        }
        let mut trial = 0;
        for (var, views) in inputs {
            let (min, max) = store.bounds(*var);
            if min == max {
                continue;
            }
            rows.clear();
            for view in views.iter().filter(|view| view.other == *var || store.is_fixed(view.other))
            {
                rows.push((view.origin + store.min(view.other) * view.other_stride, view.stride));
            }
            let mut kept = [0; (2 * FARTHEST_PAIRED as usize + 1).div_ceil(64)];
            for value in store.values(*var) {
                trial += 1;
                let is_new = |&(origin, stride): &(i64, i64)| {
                    let mark = &mut marks[usize::from(outputs[(origin + value * stride) as usize])];
                    let was = *mark;
                    *mark = was.max(trial);
                    was < trial
                };
                let place = (value - min) as usize;
                kept[place / 64] |= u64::from(rows.iter().all(is_new)) << (place % 64);
            }
            store.keep(*var, min, &kept[..=(max - min) as usize / 64])?;
        }
        Ok(if open <= 1 { Verdict::Entailed } else { Verdict::Unsettled })
    }

    fn wakes_on(&self) -> Event {
        Event::Fixed
    }
}
