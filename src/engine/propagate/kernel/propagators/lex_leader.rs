//! Keeps, of each orbit under a listed group, only the solution that is least in one fixed order of the variables.

use std::cmp::Ordering;
use std::sync::Arc;

use super::{Propagated, Propagator, Verdict};
use crate::engine::propagate::kernel::store::{Conflict, Counter, Event, Scratch, Store};
use crate::model::{Interchange, Relabelling, Symmetry, Var};

/// In the image, `var` has the value of `source`, relabelled.
struct Place {
    var: Var,
    source: Var,
    relabelling: Relabelling,
    /// Whether its values are interchangeable, and so are compared by the order of their first use.
    is_colour: bool,
}

#[derive(Clone)]
pub struct LexLeader {
    images: Arc<[Vec<Place>]>,
    colours: Arc<[i64]>,
    /// The first `tied` of these images are not yet known to be greater. At a solution, they equal it.
    order: Vec<usize>,
    pub tied: Counter,
}

impl LexLeader {
    /// `symmetries` is the whole group but for the identity.
    pub fn new(
        symmetries: &[Symmetry],
        order: &[Var],
        interchange: Option<&Interchange>,
        store: &mut Store,
    ) -> LexLeader {
        let mut is_colour = vec![false; order.len()];
        interchange
            .iter()
            .flat_map(|interchange| &interchange.vars)
            .for_each(|&var| is_colour[var] = true);
        let places = |symmetry: &Symmetry| {
            let mut sources = vec![0; order.len()];
            symmetry
                .targets
                .iter()
                .enumerate()
                .for_each(|(source, &target)| sources[target] = source);
            let place = |&var: &Var| {
                let source = sources[var];
                Place {
                    var,
                    source,
                    relabelling: symmetry.values[source].clone(),
                    is_colour: is_colour[var],
                }
            };
            let can_differ = |place: &Place| {
                place.var != place.source || place.is_colour || !place.relabelling.is_identity()
            };
            order.iter().map(place).filter(can_differ).collect()
        };
        LexLeader {
            images: symmetries.iter().map(places).collect(),
            colours: interchange.map_or(&[][..], |interchange| &interchange.values).into(),
            order: (0..symmetries.len()).collect(),
            tied: store.add_counter(symmetries.len()),
        }
    }

    /// Whether the image is sure to be the greater.
    fn outranked(&self, image: &[Place], store: &mut Store) -> Result<bool, Conflict> {
        let mut used = [Scratch::new(), Scratch::new()];
        for place in image {
            let (Some(own), Some(other)) = (store.value(place.var), store.value(place.source))
            else {
                // Removing a colour would upset the branching, which treats unused ones alike.
                return if self.colours.is_empty() { place.narrow(store) } else { Ok(false) };
            };
            let mut pair = [own, place.relabelling.apply(other)];
            if place.is_colour {
                pair = [0, 1].map(|side| self.by_first_use(pair[side], &mut used[side]));
            }
            match pair[0].cmp(&pair[1]) {
                Ordering::Less => return Ok(true),
                Ordering::Greater => return Err(Conflict),
                Ordering::Equal => {}
            }
        }
        Ok(false)
    }

    fn by_first_use(&self, value: i64, used: &mut Scratch) -> i64 {
        if self.colours.binary_search(&value).is_err() {
            return value;
        }
        self.colours[used.iter().position(|&earlier| earlier == value).unwrap_or_else(|| {
            used.push(value);
            used.len() - 1
        })]
    }
}

impl Place {
    /// This is the first place that may differ, so here the image must not be less.
    fn narrow(&self, store: &mut Store) -> Result<bool, Conflict> {
        let Place { var, source, ref relabelling, .. } = *self;
        if relabelling.is_identity() {
            store.at_most(var, store.max(source))?;
            store.at_least(source, store.min(var))?;
            return Ok(store.max(var) < store.min(source));
        }
        if let Some(value) = store.value(source) {
            store.at_most(var, relabelling.apply(value))?;
        } else if var == source {
            store.retain(var, |_, value| value <= relabelling.apply(value))?;
        } else if let Some(own) = store.value(var) {
            store.retain(source, |_, value| own <= relabelling.apply(value))?;
        }
        Ok(false)
    }
}

impl Propagator for LexLeader {
    fn propagate(&mut self, store: &mut Store) -> Propagated {
        let mut tied = store.count(self.tied);
        for place in (0..tied).rev() {
            if self.outranked(&self.images[self.order[place]], store)? {
                tied -= 1;
                self.order.swap(place, tied);
            }
        }
        store.set_count(self.tied, tied);
        Ok(if tied == 0 { Verdict::Entailed } else { Verdict::Unsettled })
    }

    fn wakes_on(&self) -> Event {
        Event::Fixed
    }

    fn is_costly(&self) -> bool {
        true
    }
}
