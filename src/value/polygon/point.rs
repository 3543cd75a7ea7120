//! Exact points of the plane, and the tests on them that polygons are built from.

use std::cmp::Ordering;

use crate::base::fault::Outcome;
use crate::base::limits::Watch;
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

    pub fn plus(&self, other: &Point, watch: &Watch) -> Outcome<Point> {
        Ok(Point { x: self.x.plus(&other.x, watch)?, y: self.y.plus(&other.y, watch)? })
    }

    pub fn minus(&self, other: &Point, watch: &Watch) -> Outcome<Point> {
        Ok(Point { x: self.x.minus(&other.x, watch)?, y: self.y.minus(&other.y, watch)? })
    }

    pub fn dot(&self, other: &Point, watch: &Watch) -> Outcome<Number> {
        self.x.times(&other.x, watch)?.plus(&self.y.times(&other.y, watch)?, watch)
    }

    /// Positive if the other vector points to the left of this one.
    pub fn cross(&self, other: &Point, watch: &Watch) -> Outcome<Number> {
        self.x.times(&other.y, watch)?.minus(&self.y.times(&other.x, watch)?, watch)
    }
}

#[derive(Clone, Copy)]
pub struct Segment<'a> {
    pub from: &'a Point,
    pub to: &'a Point,
}

impl Segment<'_> {
    pub fn vector(self, watch: &Watch) -> Outcome<Point> {
        self.to.minus(self.from, watch)
    }

    /// In proportion to the point's distance to the left of the line.
    fn offset(self, point: &Point, watch: &Watch) -> Outcome<Number> {
        self.vector(watch)?.cross(&point.minus(self.from, watch)?, watch)
    }

    /// `Greater` on the left of the line, and `Equal` on it.
    pub fn side(self, point: &Point, watch: &Watch) -> Outcome<Ordering> {
        Ok(self.offset(point, watch)?.sign())
    }

    /// For a point on the line: whether it is between the ends, or is one.
    pub fn spans(self, point: &Point) -> bool {
        self.from.min(self.to) <= point && point <= self.from.max(self.to)
    }

    /// None if it is upright.
    pub fn slope(self, watch: &Watch) -> Outcome<Option<Number>> {
        let Point { x, y } = self.vector(watch)?;
        x.sign().is_ne().then(|| y.over(&x, watch)).transpose()
    }

    pub fn at(self, share: &Number, watch: &Watch) -> Outcome<Point> {
        let Point { x, y } = self.vector(watch)?;
        self.from.plus(&Point { x: x.times(share, watch)?, y: y.times(share, watch)? }, watch)
    }

    /// The point where two segments meet, or the ends of the stretch that they share.
    pub fn meetings(self, other: Segment, watch: &Watch) -> Outcome<Vec<Point>> {
        watch.check()?;
        let before = |a: Segment, b: Segment| a.from.max(a.to) < b.from.min(b.to);
        if before(self, other) || before(other, self) {
            return Ok(Vec::new());
        }
        let (start, end) = (other.offset(self.from, watch)?, other.offset(self.to, watch)?);
        if start.sign() == end.sign() {
            let ends = [self.from, self.to, other.from, other.to].into_iter();
            let is_shared = |at: &&Point| start.sign().is_eq() && self.spans(at) && other.spans(at);
            return Ok(ends.filter(is_shared).cloned().collect());
        }
        if self.side(other.from, watch)? == self.side(other.to, watch)? {
            return Ok(Vec::new());
        }
        Ok(vec![self.at(&start.over(&start.minus(&end, watch)?, watch)?, watch)?])
    }
}
