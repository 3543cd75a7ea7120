//! Whole-number expressions in what can be read off a route. True is 1 and false is 0.

use super::{Hit, Item, Node};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Reading {
    Length,
    Sum(usize),
    Checkpoint(usize),
    /// Where the node first comes among the stops, from 1; or 0.
    Number(Node),
    Hits(Item, Hit),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Operation {
    Add,
    Multiply,
    /// Also `and`.
    Least,
    /// Also `or`.
    Greatest,
    Negate,
    Abs,
    /// By a positive number.
    Remainder(i64),
    /// Also `not`.
    IsZero,
    IsNatural,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Formula {
    Constant(i64),
    Read(Reading),
    /// At least one operand, in ascending order.
    Apply(Operation, Vec<Formula>),
}

/// Both ends are included. Arithmetic saturates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i64,
    pub high: i64,
}

impl Interval {
    pub const fn exactly(value: i64) -> Interval {
        Interval { low: value, high: value }
    }

    /// Every value from there up that a formula which fits can read.
    pub const fn at_least(low: i64) -> Interval {
        Interval { low, high: 1 << 60 }
    }

    /// The least interval that holds these values; zero if there are none.
    pub fn around(values: impl IntoIterator<Item = i64>) -> Interval {
        values
            .into_iter()
            .map(Interval::exactly)
            .reduce(Interval::joined)
            .unwrap_or(Interval::exactly(0))
    }

    #[inline]
    pub fn joined(self, other: Interval) -> Interval {
        Interval { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    #[inline]
    pub fn plus(self, other: Interval) -> Interval {
        Interval {
            low: self.low.saturating_add(other.low),
            high: self.high.saturating_add(other.high),
        }
    }

    #[inline]
    pub fn times(self, other: Interval) -> Interval {
        let by = |factor: i64| {
            Interval::exactly(self.low.saturating_mul(factor))
                .joined(Interval::exactly(self.high.saturating_mul(factor)))
        };
        by(other.low).joined(by(other.high))
    }

    #[inline]
    fn negated(self) -> Interval {
        Interval { low: self.high.saturating_neg(), high: self.low.saturating_neg() }
    }

    #[inline]
    fn truth(surely: bool, possibly: bool) -> Interval {
        Interval { low: surely.into(), high: possibly.into() }
    }
}

impl Operation {
    #[inline(always)]
    fn on(self, mut operands: impl Iterator<Item = Interval>) -> Interval {
        let first = operands.next().unwrap_or(Interval::exactly(0));
        let Interval { low, high } = first;
        match self {
            Operation::Add => operands.fold(first, Interval::plus),
            Operation::Multiply => operands.fold(first, Interval::times),
            Operation::Least => operands
                .fold(first, |a, b| Interval { low: a.low.min(b.low), high: a.high.min(b.high) }),
            Operation::Greatest => operands
                .fold(first, |a, b| Interval { low: a.low.max(b.low), high: a.high.max(b.high) }),
            Operation::Negate => first.negated(),
            Operation::Abs => Interval {
                low: low.max(first.negated().low).max(0),
                high: high.max(first.negated().high),
            },
            Operation::Remainder(by) if low == high => Interval::exactly(low.rem_euclid(by)),
            Operation::Remainder(by) => Interval { low: 0, high: by - 1 },
            Operation::IsZero => Interval::truth(low == 0 && high == 0, low <= 0 && high >= 0),
            Operation::IsNatural => Interval::truth(low >= 0, high >= 0),
        }
    }
}

impl Formula {
    /// Flattens what is associative and folds constants, so that equal rules tend to look alike.
    pub fn apply(operation: Operation, operands: impl IntoIterator<Item = Formula>) -> Formula {
        use Operation::{Add, Greatest, Least, Multiply};
        let associative = matches!(operation, Add | Multiply | Least | Greatest);
        let (mut constants, mut rest) = (Vec::new(), Vec::new());
        let mut pending: Vec<Formula> = operands.into_iter().collect();
        while let Some(operand) = pending.pop() {
            match operand {
                Formula::Constant(value) => constants.push(value),
                Formula::Apply(inner, parts) if associative && inner == operation => {
                    pending.extend(parts)
                }
                other => rest.push(other),
            }
        }
        // A saturated constant could be brought back into range by a later fold, and so pass for exact.
        if constants.iter().all(|value| value.unsigned_abs() < 1 << 31)
            && operation != Multiply
            && !constants.is_empty()
        {
            constants = vec![operation.on(constants.iter().copied().map(Interval::exactly)).low];
            if rest.is_empty() {
                return Formula::Constant(constants[0]);
            }
        }
        rest.extend(
            constants
                .into_iter()
                .filter(|&value| operation != Add || value != 0)
                .map(Formula::Constant),
        );
        rest.sort_unstable();
        match rest.len() {
            0 => Formula::Constant(0),
            1 if associative => rest.remove(0),
            _ => Formula::Apply(operation, rest),
        }
    }

    pub fn under(self, operation: Operation) -> Formula {
        Formula::apply(operation, [self])
    }

    pub fn minus(self, other: Formula) -> Formula {
        Formula::apply(Operation::Add, [self, other.under(Operation::Negate)])
    }

    pub fn times(self, factor: i64) -> Formula {
        match factor {
            0 => Formula::Constant(0),
            1 => self,
            -1 => self.under(Operation::Negate),
            _ => Formula::apply(Operation::Multiply, [Formula::Constant(factor), self]),
        }
    }

    pub fn lies_between(self, least: i64, most: i64) -> Formula {
        Formula::all([self.clone().reaches(least), Formula::Constant(most).minus(self).reaches(0)])
    }

    pub fn reaches(self, least: i64) -> Formula {
        self.minus(Formula::Constant(least)).under(Operation::IsNatural)
    }

    pub fn equals(self, other: Formula) -> Formula {
        self.minus(other).under(Operation::IsZero)
    }

    /// The conjunction of true-or-false formulas.
    pub fn all(parts: impl IntoIterator<Item = Formula>) -> Formula {
        Formula::connect(Operation::Least, 1, parts)
    }

    pub fn any(parts: impl IntoIterator<Item = Formula>) -> Formula {
        Formula::connect(Operation::Greatest, 0, parts)
    }

    fn connect(
        operation: Operation,
        neutral: i64,
        parts: impl IntoIterator<Item = Formula>,
    ) -> Formula {
        let parts: Vec<Formula> =
            parts.into_iter().filter(|part| *part != Formula::Constant(neutral)).collect();
        if parts.is_empty() {
            Formula::Constant(neutral)
        } else if parts.contains(&Formula::Constant(1 - neutral)) {
            Formula::Constant(1 - neutral)
        } else {
            Formula::apply(operation, parts)
        }
    }

    /// Holds every value that it can take; exact if all the readings are.
    pub fn interval(&self, read: &impl Fn(Reading) -> Interval) -> Interval {
        match self {
            Formula::Constant(value) => Interval::exactly(*value),
            Formula::Read(reading) => read(*reading),
            Formula::Apply(operation, operands) => {
                operation.on(operands.iter().map(|operand| operand.interval(read)))
            }
        }
    }

    /// Whether no step of it can come near the edge of `i64`.
    pub fn fits(&self, read: &impl Fn(Reading) -> Interval) -> bool {
        self.magnitude(read) < 1e18
    }

    fn magnitude(&self, read: &impl Fn(Reading) -> Interval) -> f64 {
        let Formula::Apply(operation, operands) = self else {
            let Interval { low, high } = self.interval(read);
            return (low as f64).abs().max((high as f64).abs()).max(1.0);
        };
        let parts = operands.iter().map(|operand| operand.magnitude(read));
        match operation {
            Operation::Multiply => parts.product(),
            Operation::Remainder(by) => parts.sum::<f64>() + *by as f64,
            _ => parts.sum(),
        }
    }

    /// What it reads, ascending and each once.
    pub fn readings(&self) -> Vec<Reading> {
        let mut readings = match self {
            Formula::Constant(_) => Vec::new(),
            Formula::Read(reading) => vec![*reading],
            Formula::Apply(_, operands) => operands.iter().flat_map(Formula::readings).collect(),
        };
        readings.sort_unstable();
        readings.dedup();
        readings
    }

    pub fn is_linear(&self) -> bool {
        let Formula::Apply(operation, operands) = self else { return true };
        let varying =
            operands.iter().filter(|operand| !matches!(operand, Formula::Constant(_))).count();
        (matches!(operation, Operation::Add | Operation::Negate)
            || *operation == Operation::Multiply && varying <= 1)
            && operands.iter().all(Formula::is_linear)
    }

    pub fn reads(&self, wanted: impl Fn(Reading) -> bool) -> bool {
        self.readings().into_iter().any(wanted)
    }

    /// The same formula with each outermost part for which `substitute` has an answer replaced by it.
    pub fn replaced(&self, substitute: &mut impl FnMut(&Formula) -> Option<Formula>) -> Formula {
        substitute(self).unwrap_or_else(|| match self {
            Formula::Apply(operation, operands) => Formula::apply(
                *operation,
                operands.iter().map(|operand| operand.replaced(substitute)),
            ),
            _ => self.clone(),
        })
    }

    /// The same formula in other readings.
    pub fn renamed(&self, rename: &impl Fn(Reading) -> Option<Reading>) -> Option<Formula> {
        Some(match self {
            Formula::Constant(_) => self.clone(),
            Formula::Read(reading) => Formula::Read(rename(*reading)?),
            Formula::Apply(operation, operands) => {
                let mut operands = operands
                    .iter()
                    .map(|operand| operand.renamed(rename))
                    .collect::<Option<Vec<_>>>()?;
                operands.sort_unstable();
                Formula::Apply(*operation, operands)
            }
        })
    }
}
