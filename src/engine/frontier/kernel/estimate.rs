//! Guesses how many states a sweep will meet, without running it.

use itertools::Itertools;

use super::outlook::Swing;
use super::timetable::{Span, Timetable};
use crate::engine::frontier::model::{Decisions, ItemId, OptionId, Variety};

/// Each node of the frontier multiplies the pairings of a shape by about this.
const PAIRINGS: f64 = 1.2;
const SLIGHT: f64 = 1.2;
const SAMPLED_LAYERS: usize = 8;
const SAMPLES: u32 = 100;
/// The chance that a sample takes an option that is open to it.
const TAKING: f64 = 0.3;

#[derive(Clone, Debug)]
pub struct Estimate {
    /// The states in all the layers.
    pub total: f64,
    /// The states in the largest.
    pub peak: f64,
    /// The most nodes that the frontier touches, or if there are none, the most facts that it holds.
    pub width: usize,
    pub steps: usize,
}

/// For the layer after each step, the logarithms to base 2 of the factors of a bound on its states.
pub struct Profile {
    /// From the places and the bans, which the options near the frontier settle.
    near: Vec<f64>,
    pairings: Vec<f64>,
    others: Vec<f64>,
}

/// For each step, the sum of the amounts whose spans outlast it.
fn running_sums(steps: usize, amounts: impl Iterator<Item = (Span, f64)>) -> Vec<f64> {
    let mut sums = vec![0.0; steps + 1];
    for (span, amount) in amounts {
        sums[span.first] += amount;
        sums[span.last] -= amount;
    }
    (1..steps).for_each(|step| sums[step] += sums[step - 1]);
    sums.truncate(steps);
    sums
}

impl Profile {
    pub fn of(model: &Decisions, table: &Timetable) -> Profile {
        let (mut near, mut pairings, mut others) = (Vec::new(), Vec::new(), Vec::new());
        let mut times = vec![0; model.items.len()];
        for (step, options) in table.steps.iter().enumerate() {
            for &item in options.iter().flat_map(|&option| model.uses(option)) {
                let (kind, times) = (model.items[item as usize], &mut times[item as usize]);
                let span = Span {
                    first: step,
                    last: table.items[item as usize].map_or(step, |span| span.last),
                };
                *times += 1;
                match kind.variety {
                    Variety::Slight if *times == 1 => others.push((span, SLIGHT.log2())),
                    Variety::Full if *times <= kind.capacity() => {
                        let factors =
                            if (item as usize) < model.places { &mut near } else { &mut others };
                        factors.push((span, ((*times + 1) as f64 / *times as f64).log2()));
                        pairings.extend(
                            (kind.is_node && *times == 1).then_some((span, PAIRINGS.log2())),
                        );
                    }
                    _ => {}
                }
            }
        }
        near.extend(table.bans.iter().flatten().map(|&span| (span, 1.0)));
        near.extend(table.memories.iter().flatten().map(|&span| (span, 1.0)));
        for (counter, span) in model.counters.iter().zip(&table.counters) {
            let Swing { least, most, .. } = Swing::of(model, table, counter);
            let unit = counter.weights.all().fold(0, num_integer::gcd).max(1);
            let values = ((most - least) / unit + 1) as f64;
            // The shape goes some way to settle a long count.
            others.extend(span.map(|span| (span, values.min(3.0 + values / 4.0).log2())));
        }
        let [near, pairings, others] = [near, pairings, others]
            .map(|amounts| running_sums(table.steps.len(), amounts.into_iter()));
        Profile { near, pairings, others }
    }

    fn layer(&self, step: usize, correction: f64) -> f64 {
        (self.near[step] + self.pairings[step]) * correction + self.others[step]
    }

    fn layers(&self) -> impl Iterator<Item = f64> {
        (0..self.near.len()).map(|step| self.layer(step, 1.0))
    }

    pub fn log_total(&self) -> f64 {
        let peak = self.layers().fold(0.0, f64::max);
        peak + self.layers().map(|layer| (layer - peak).exp2()).sum::<f64>().max(1.0).log2()
    }
}

impl Estimate {
    pub fn of(model: &Decisions, table: &Timetable) -> Estimate {
        let (profile, steps) = (Profile::of(model, table), table.steps.len());
        let (rivals, stretch) = (table.rivals(model), steps.div_ceil(SAMPLED_LAYERS).max(1));
        let mut layers = Vec::new();
        for first in (0..steps).step_by(stretch) {
            // The bound takes the facts to be independent. A count of the ways to bring them about corrects it.
            let last = (first + stretch).min(steps) - 1;
            let middle = first.midpoint(last);
            let ways = arrangements(model, table, &rivals, middle);
            let correction = (ways.log2() / profile.near[middle].max(1.0)).min(1.0);
            layers.extend((first..=last).map(|step| profile.layer(step, correction).exp2()));
        }
        let has_nodes = model.has_nodes();
        let others = table.items[model.places..].iter().chain(&table.bans).chain(&table.counters);
        let facts = table.items[..model.places].iter().chain(others.filter(|_| !has_nodes));
        let widths = running_sums(steps, facts.flatten().map(|&span| (span, 1.0)));
        Estimate {
            total: layers.iter().sum(),
            peak: layers.into_iter().fold(1.0, f64::max),
            width: widths.into_iter().fold(1.0, f64::max) as usize,
            steps,
        }
    }
}

/// Samples the number of ways to take some of the options that leave a mark on the layer after that step.
fn arrangements(
    model: &Decisions,
    table: &Timetable,
    rivals: &[Vec<OptionId>],
    step: usize,
) -> f64 {
    let outlasts = |span: Option<Span>| span.is_some_and(|span| span.outlasts(step));
    let leaves_mark = |&option: &OptionId| {
        model.places_of(option).any(|place| outlasts(table.items[place as usize]))
            || outlasts(table.memories[option as usize])
            || rivals[option as usize].iter().any(|&rival| table.step_of(rival) > step)
    };
    let marking = table.steps[..=step].iter().flatten().copied().filter(leaves_mark).collect_vec();
    let (mut used, mut is_banned) = (vec![0; model.items.len()], vec![false; model.options.len()]);
    let (mut random, mut total) = (fastrand::Rng::with_seed(0), 0.0);
    for _ in 0..SAMPLES {
        let mut ways = 1.0;
        for &option in &marking {
            let uses = model.uses(option);
            let is_full =
                |&item: &ItemId| used[item as usize] >= model.items[item as usize].capacity();
            if is_banned[option as usize] || uses.iter().any(is_full) {
                continue;
            } else if f64::from(random.u16(..)) < TAKING * f64::from(u16::MAX) {
                ways /= TAKING;
                uses.iter().for_each(|&item| used[item as usize] += 1);
                rivals[option as usize].iter().for_each(|&rival| is_banned[rival as usize] = true);
            } else {
                ways /= 1.0 - TAKING;
            }
        }
        total += ways;
        for &option in &marking {
            is_banned[option as usize] = false;
            model.uses(option).iter().for_each(|&item| used[item as usize] = 0);
        }
    }
    (total / f64::from(SAMPLES)).max(1.0)
}
