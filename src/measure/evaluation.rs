//! Runs a tape over one box, to bound the share of it in which the rules hold.

use index_vec::{IndexVec, index_vec};

use super::interval::Interval;
use super::share::{Share, Signs};
use super::tape::{Slot, Step, Tape};

/// A box's extent along one axis, in fractions of the domain. Both are exact, as they come from halving.
#[derive(Clone, Copy)]
pub struct Side {
    pub middle: f64,
    pub radius: f64,
}

/// One bit for each axis.
pub type Axes = u64;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Defined {
    Everywhere,
    Perhaps,
    Nowhere,
}

/// Wherever in the box the number is defined, it lies in `range`, and also in `centre + Σ slope[i] * u[i]`,
/// where `u[i]` is the place along axis `i`, from -1 to 1.
#[derive(Clone, Copy)]
struct Enclosure {
    range: Interval,
    centre: Interval,
    defined: Defined,
    /// The earliest slot that it is known to equal in this box.
    origin: Slot,
}

pub struct IntervalEvaluator<'a> {
    tape: &'a Tape,
    numbers: IndexVec<Slot, Enclosure>,
    /// A row for each slot.
    slopes: Vec<Interval>,
    truths: IndexVec<Slot, Share>,
    /// For each slot, the axes along which halving might tell more.
    axes: IndexVec<Slot, Axes>,
}

impl<'a> IntervalEvaluator<'a> {
    pub fn new(tape: &'a Tape) -> IntervalEvaluator<'a> {
        let (zero, origin, slots) = (Interval::ZERO, Slot::new(0), tape.steps.len());
        let blank = Enclosure { range: zero, centre: zero, defined: Defined::Nowhere, origin };
        IntervalEvaluator {
            tape,
            numbers: index_vec![blank; slots],
            slopes: vec![zero; slots * tape.axes.len()],
            truths: index_vec![Share::NONE; slots],
            axes: index_vec![0; slots],
        }
    }

    pub fn read(&mut self, sides: &[Side]) -> (Share, Axes) {
        for (slot, &step) in self.tape.steps.iter_enumerated() {
            self.step(slot, step, sides);
        }
        (self.truths[self.tape.verdict], self.axes[self.tape.verdict])
    }

    fn step(&mut self, slot: Slot, step: Step, sides: &[Side]) {
        match step {
            Step::Constant(place) => self.flat(slot, self.tape.constants[place], &[]),
            Step::Undefined => {
                self.flat(slot, Interval::ENTIRE, &[]);
                self.numbers[slot].defined = Defined::Nowhere;
            }
            Step::Variable(axis) => self.variable(slot, axis, sides[axis]),
            Step::Negate(a) => self.scaled(slot, a, |x| -x, Interval::point(-1.0)),
            Step::Add(a, b) => self.joined(slot, [a, b], |x, y| x + y, |s, t| s + t),
            Step::Multiply(a, b) if a == b => {
                let Enclosure { range, centre, .. } = self.numbers[a];
                self.scaled(slot, a, Interval::square, range + centre);
            }
            Step::Multiply(a, b) => {
                let (centre, range) = (self.numbers[a].centre, self.numbers[b].range);
                self.joined(slot, [a, b], |x, y| x * y, |s, t| s * range + centre * t);
            }
            Step::Reciprocal(a) => self.reciprocal(slot, a),
            Step::Root(a) => self.root(slot, a),
            Step::Floor(a) => self.flat(slot, self.numbers[a].range.floor(), &[a]),
            Step::Abs(a, _) if self.numbers[a].range.low >= 0.0 => self.copy(slot, a),
            Step::Abs(a, negated) if self.numbers[a].range.high <= 0.0 => self.copy(slot, negated),
            Step::Abs(a, _) => self.scaled(slot, a, Interval::abs, Interval::UNIT),
            Step::Max(a, b) => self.extreme(slot, [a, b], [a, b], Interval::max),
            Step::Min(a, b) => self.extreme(slot, [a, b], [b, a], |x, y| -(-x).max(-y)),
            Step::If(condition, a, b) => self.choice(slot, condition, a, b),
            Step::Truth(truth) => self.truths[slot] = if truth { Share::ALL } else { Share::NONE },
            Step::Not(a) => self.judge(slot, self.truths[a].not(), self.axes[a]),
            Step::And(a, b) => {
                self.judge(slot, self.truths[a].and(self.truths[b]), self.axes[a] | self.axes[b]);
            }
            Step::Less(pair) => self.compare(slot, pair, |signs| signs.negative),
            Step::AtMost(pair) => self.compare(slot, pair, |signs| signs.positive.not()),
            Step::Equal(pair) => self.compare(slot, pair, |signs| signs.unequal().not()),
            Step::Unequal(pair) => self.compare(slot, pair, Signs::unequal),
        }
    }

    fn row(&self, slot: Slot) -> std::ops::Range<usize> {
        let width = self.tape.axes.len();
        slot.index() * width..(slot.index() + 1) * width
    }

    /// Sets all but the slopes.
    fn enclose(&mut self, slot: Slot, range: Interval, centre: Interval, operands: &[Slot]) {
        let defined = operands.iter().map(|&operand| self.numbers[operand].defined).max();
        let defined = defined.unwrap_or(Defined::Everywhere);
        self.numbers[slot] = Enclosure { range, centre, defined, origin: slot };
        self.axes[slot] = operands.iter().fold(0, |axes, &operand| axes | self.axes[operand]);
    }

    /// A number of which only the range is known.
    fn flat(&mut self, slot: Slot, range: Interval, operands: &[Slot]) {
        self.enclose(slot, range, range, operands);
        let row = self.row(slot);
        self.slopes[row].fill(Interval::ZERO);
    }

    fn copy(&mut self, slot: Slot, from: Slot) {
        (self.numbers[slot], self.axes[slot]) = (self.numbers[from], self.axes[from]);
        let (source, target) = (self.row(from), self.row(slot));
        self.slopes.copy_within(source, target.start);
    }

    fn variable(&mut self, slot: Slot, axis: usize, side: Side) {
        let (start, length) = self.tape.axes[axis];
        let extent = Interval { low: side.middle - side.radius, high: side.middle + side.radius };
        let centre = start + length * Interval::point(side.middle);
        self.enclose(slot, start + length * extent, centre, &[]);
        self.axes[slot] = 1 << axis;
        let row = self.row(slot);
        self.slopes[row.start + axis] = length * Interval::point(side.radius);
    }

    /// `rate` holds the slope of every chord of the function, from the operand's centre to its range.
    fn scaled(&mut self, slot: Slot, a: Slot, function: fn(Interval) -> Interval, rate: Interval) {
        let Enclosure { range, centre, .. } = self.numbers[a];
        self.enclose(slot, function(range), function(centre), &[a]);
        for (target, source) in self.row(slot).zip(self.row(a)) {
            self.slopes[target] = self.slopes[source] * rate;
        }
    }

    fn joined(
        &mut self,
        slot: Slot,
        [a, b]: [Slot; 2],
        function: impl Fn(Interval, Interval) -> Interval,
        slope: impl Fn(Interval, Interval) -> Interval,
    ) {
        let (x, y) = (self.numbers[a], self.numbers[b]);
        self.enclose(slot, function(x.range, y.range), function(x.centre, y.centre), &[a, b]);
        for (target, (left, right)) in self.row(slot).zip(self.row(a).zip(self.row(b))) {
            self.slopes[target] = slope(self.slopes[left], self.slopes[right]);
        }
    }

    fn doubt(&mut self, slot: Slot, defined: Defined) {
        self.numbers[slot].defined = self.numbers[slot].defined.max(defined);
    }

    fn reciprocal(&mut self, slot: Slot, a: Slot) {
        let Enclosure { range, centre, .. } = self.numbers[a];
        self.scaled(slot, a, Interval::reciprocal, -(range * centre).reciprocal());
        if range == Interval::ZERO {
            self.doubt(slot, Defined::Nowhere);
        } else if range.low <= 0.0 && 0.0 <= range.high {
            self.doubt(slot, Defined::Perhaps);
        }
    }

    fn root(&mut self, slot: Slot, a: Slot) {
        let Enclosure { range, centre, .. } = self.numbers[a];
        if range.low >= 0.0 && centre.low > 0.0 {
            let rate = (range.sqrt() + centre.sqrt()).reciprocal();
            return self.scaled(slot, a, Interval::sqrt, rate);
        }
        self.flat(slot, range.sqrt(), &[a]);
        if range.low < 0.0 {
            self.doubt(slot, if range.high < 0.0 { Defined::Nowhere } else { Defined::Perhaps });
        }
    }

    /// `picks` has the result for when the first operand is the greater, and for when the second is.
    fn extreme(
        &mut self,
        slot: Slot,
        [a, b]: [Slot; 2],
        picks: [Slot; 2],
        function: fn(Interval, Interval) -> Interval,
    ) {
        let (x, y) = (self.numbers[a], self.numbers[b]);
        let is_defined = x.defined.max(y.defined) == Defined::Everywhere;
        if is_defined && x.range.low >= y.range.high {
            self.copy(slot, picks[0]);
        } else if is_defined && y.range.low >= x.range.high {
            self.copy(slot, picks[1]);
        } else {
            self.joined(slot, [a, b], function, Interval::hull);
        }
    }

    fn choice(&mut self, slot: Slot, condition: Slot, a: Slot, b: Slot) {
        match self.truths[condition] {
            Share::ALL => self.copy(slot, a),
            Share::NONE => self.copy(slot, b),
            _ => {
                let (x, y) = (self.numbers[a], self.numbers[b]);
                self.flat(slot, x.range.hull(y.range), &[a, b]);
                self.axes[slot] |= self.axes[condition];
                if x.defined != y.defined {
                    self.numbers[slot].defined = Defined::Perhaps;
                }
            }
        }
    }

    fn judge(&mut self, slot: Slot, share: Share, axes: Axes) {
        self.truths[slot] = share;
        self.axes[slot] = if matches!(share, Share::ALL | Share::NONE) { 0 } else { axes };
    }

    /// The comparison's own slot holds the difference.
    fn compare(&mut self, slot: Slot, [a, b]: [Slot; 2], holds: fn(&Signs) -> Share) {
        self.joined(slot, [a, b], |x, y| x - y, |s, t| s - t);
        let Enclosure { range, centre, defined, .. } = self.numbers[slot];
        let signs = match self.numbers[a].origin == self.numbers[b].origin {
            true => Signs::ZERO,
            false => Signs::of(range, centre, &self.slopes[self.row(slot)]),
        };
        let share = match defined {
            Defined::Everywhere => holds(&signs),
            Defined::Perhaps => Share { least: 0, ..holds(&signs) },
            Defined::Nowhere => Share::NONE,
        };
        self.judge(slot, share, self.axes[slot]);
    }
}
