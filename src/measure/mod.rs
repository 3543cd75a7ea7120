//! Certain bounds on the volume of the solutions of real unknowns.
//!
//! The rules become a `Tape`. A `IntervalEvaluator` runs it over one box, in intervals. Each `pass` halves the boxes more finely than the last.

mod evaluation;
mod interval;
mod numbers;
mod pass;
mod share;
mod tape;

use std::ops::{Bound, RangeBounds};

use num_rational::BigRational;
use serde::{Deserialize, Serialize};

use crate::base::{Diagnostic, Outcome, Stop, StopToken};
use crate::compile::Problem;
use crate::search::ThreadPool;
use crate::value::{Domain, Number};
use pass::{DEEPEST, DOMAIN, Tally};
use tape::Tape;

const MOST_AXES: usize = evaluation::Axes::BITS as usize;
/// A little under a thousandth, which leaves room for rounding to decimals.
const WIDEST_GAP: u128 = DOMAIN / 1024;
/// A claim is left open once the bounds agree to one part in so many.
const FINEST: u128 = 1_000_000_000;
/// After a pass of so many interval operations, more passes need a prospect of success.
const PATIENCE: u64 = 60_000_000;

/// The numbers that a claim allows.
pub type Allowed = (Bound<Number>, Bound<Number>);

/// The bounds and the estimate are decimals.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Measurement {
    pub low: String,
    pub high: String,
    pub estimate: String,
    /// Whether the claim holds, if the bounds settle one.
    pub holds: Option<bool>,
    pub boxes: u64,
}

pub struct Region {
    tape: Tape,
    /// Of the whole domain.
    volume: Number,
}

impl Region {
    pub fn of(problem: &Problem) -> Outcome<Region> {
        let (token, mut axes, mut volume) = (problem.token(), Vec::new(), Number::from(1));
        for variable in &problem.variables {
            let Domain::Reals { low, high } = &variable.domain else {
                return Err(not_real(&variable.name).at(variable.span).into());
            };
            if axes.len() == MOST_AXES {
                let message = format!("this passes the limit of {MOST_AXES} real unknowns");
                return Err(Diagnostic::new(message).at(variable.span).into());
            }
            let length = high.minus(low, token)?.max(0.into());
            let enclosed = |number| {
                numbers::enclosed(number, token).map_err(|fault| fault.or_at(variable.span))
            };
            axes.push((enclosed(low)?, enclosed(&length)?));
            volume = volume.times(&length, token)?;
        }
        Ok(Region { tape: Tape::of(problem, axes)?, volume })
    }

    /// If a limit stops it, the bounds are those of the last whole pass. `grace` watches their arithmetic.
    pub fn measure(
        &self,
        claim: Option<&Allowed>,
        pool: &ThreadPool,
        grace: &StopToken,
    ) -> Outcome<(Measurement, Option<Stop>)> {
        let most = if self.volume == 0.into() { 0 } else { DOMAIN };
        let mut known = Tally { least: 0, most, boxes: 0 };
        let mut found = self.measurement(known, claim, grace)?;
        let cost_of_box = (self.tape.steps.len() * (self.tape.axes.len() + 2)) as u64;
        for fineness in (10..=DEEPEST).step_by(2).take_while(|_| most > 0) {
            let tally = match pass::pass(&self.tape, fineness, pool) {
                Ok(tally) => tally,
                Err(stop) => return Ok((found, Some(stop))),
            };
            let earlier_gap = known.most - known.least;
            known = Tally {
                least: known.least.max(tally.least),
                most: known.most.min(tally.most),
                boxes: known.boxes + tally.boxes,
            };
            found = self.measurement(known, claim, grace)?;
            pool.token.report(|progress| {
                progress.nodes = known.boxes;
                progress.best = Some(format!("{} to {}", found.low, found.high));
            });
            let (gap, is_weary) = (known.most - known.least, tally.boxes * cost_of_box > PATIENCE);
            let is_over = match gap <= WIDEST_GAP {
                true => {
                    claim.is_none()
                        || found.holds.is_some()
                        || is_weary
                        || gap <= known.most / FINEST
                }
                false => is_weary && earlier_gap - gap < gap / 100,
            };
            if is_over {
                break;
            }
        }
        if known.most - known.least > WIDEST_GAP {
            return Err(stalled(&found).into());
        }
        Ok((found, None))
    }

    fn measurement(
        &self,
        tally: Tally,
        claim: Option<&Allowed>,
        token: &StopToken,
    ) -> Outcome<Measurement> {
        let volume = |part: u128| {
            self.volume.times(&BigRational::new(part.into(), DOMAIN.into()).into(), token)
        };
        let (least, most) = (volume(tally.least)?, volume(tally.most)?);
        let holds = claim.and_then(|allowed| {
            let above = (allowed.start_bound(), Bound::Unbounded);
            let below = (Bound::Unbounded, allowed.end_bound());
            let holds = allowed.contains(&least) && allowed.contains(&most);
            (holds || !above.contains(&most) || !below.contains(&least)).then_some(holds)
        });
        let [low, high, estimate] = numbers::decimals(&least, &most, token)?;
        Ok(Measurement { low, high, estimate, holds, boxes: tally.boxes })
    }
}

pub fn not_real(name: &str) -> Diagnostic {
    Diagnostic::new(format!("`measure` needs every unknown to be real, but `{name}` is not"))
        .hint("declare it `real in a..b`; or take its values in turn, with `for n in 1..3 { … }`")
}

fn stalled(found: &Measurement) -> Diagnostic {
    let Measurement { low, high, .. } = found;
    Diagnostic::new(format!("the bounds have stopped narrowing, at {low} and {high}")).hint(
        "intervals can't compare two expressions that are equal throughout a region, nor cope with \
         very many unknowns: simplify the rules",
    )
}
