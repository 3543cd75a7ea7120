//! Exact points of the plane, and the tests on them that polygons are built from.

use std::cmp::Ordering;

use crate::base::{Outcome, StopToken};
use crate::value::{Number, Value};

/// A point or a vector. Along any line, this order is the order of the points.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    pub x: Number,
    pub y: Number,
}

impl Point {
    pub fn of(value: &Value) -> Outcome<Point> {
        if let Value::Tuple(parts) = value
            && let [Value::Number(x), Value::Number(y)] = &parts[..]
        {
            return Ok(Point { x: x.clone(), y: y.clone() });
        }
        Err(value.is_not("a pair of numbers such as (1, sqrt(2))").into())
    }

    pub fn value(&self) -> Value {
        Value::tuple([self.x.clone().into(), self.y.clone().into()])
    }

    pub fn plus(&self, other: &Point, token: &StopToken) -> Outcome<Point> {
        Ok(Point { x: self.x.plus(&other.x, token)?, y: self.y.plus(&other.y, token)? })
    }

    pub fn minus(&self, other: &Point, token: &StopToken) -> Outcome<Point> {
        Ok(Point { x: self.x.minus(&other.x, token)?, y: self.y.minus(&other.y, token)? })
    }

    pub fn dot(&self, other: &Point, token: &StopToken) -> Outcome<Number> {
        self.x.times(&other.x, token)?.plus(&self.y.times(&other.y, token)?, token)
    }

    /// Positive if the other vector points to the left of this one.
    pub fn cross(&self, other: &Point, token: &StopToken) -> Outcome<Number> {
        self.x.times(&other.y, token)?.minus(&self.y.times(&other.x, token)?, token)
    }
}

#[derive(Clone, Copy)]
pub struct Segment<'a> {
    pub from: &'a Point,
    pub to: &'a Point,
}

impl Segment<'_> {
    pub fn vector(self, token: &StopToken) -> Outcome<Point> {
        self.to.minus(self.from, token)
    }

    /// In proportion to the point's distance to the left of the line.
    fn offset(self, point: &Point, token: &StopToken) -> Outcome<Number> {
        self.vector(token)?.cross(&point.minus(self.from, token)?, token)
    }

    /// `Greater` on the left of the line, and `Equal` on it.
    pub fn side(self, point: &Point, token: &StopToken) -> Outcome<Ordering> {
        Ok(self.offset(point, token)?.sign())
    }

    /// For a point on the line: whether it is between the ends, or is one.
    pub fn spans(self, point: &Point) -> bool {
        self.from.min(self.to) <= point && point <= self.from.max(self.to)
    }

    /// None if it is upright.
    pub fn slope(self, token: &StopToken) -> Outcome<Option<Number>> {
        let Point { x, y } = self.vector(token)?;
        x.sign().is_ne().then(|| y.over(&x, token)).transpose()
    }

    pub fn at(self, share: &Number, token: &StopToken) -> Outcome<Point> {
        let Point { x, y } = self.vector(token)?;
        self.from.plus(&Point { x: x.times(share, token)?, y: y.times(share, token)? }, token)
    }

    /// The point where two segments meet, or the ends of the stretch that they share.
    pub fn meetings(self, other: Segment, token: &StopToken) -> Outcome<Vec<Point>> {
        token.check()?;
        let before = |a: Segment, b: Segment| a.from.max(a.to) < b.from.min(b.to);
        if before(self, other) || before(other, self) {
            return Ok(Vec::new());
        }
        let (start, end) = (other.offset(self.from, token)?, other.offset(self.to, token)?);
        if start.sign() == end.sign() {
            let ends = [self.from, self.to, other.from, other.to].into_iter();
            let is_shared = |at: &&Point| start.sign().is_eq() && self.spans(at) && other.spans(at);
            return Ok(ends.filter(is_shared).cloned().collect());
        }
        if self.side(other.from, token)? == self.side(other.to, token)? {
            return Ok(Vec::new());
        }
        Ok(vec![self.at(&start.over(&start.minus(&end, token)?, token)?, token)?])
    }
}
