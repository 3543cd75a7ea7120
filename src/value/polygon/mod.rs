//! Polygons with exact corners, convex or not.

mod clip;
mod point;

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

pub use point::Point;
use point::Segment;

use super::{Isometry, Number, Value};
use crate::base::limits::CORNERS;
use crate::base::{Outcome, StopToken, refuse};

/// Its corners run anticlockwise from the least, and it turns at each, so one region has one form.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, derive_more::Display)]
#[display("polygon({})", self.outline())]
pub struct Polygon(Arc<[Point]>);

impl Polygon {
    /// From the points of an outline, in either direction. It must not cross or touch itself.
    pub fn new(mut outline: Vec<Point>, token: &StopToken) -> Outcome<Polygon> {
        outline.dedup();
        if outline.first() == outline.last() {
            outline.pop();
        }
        if outline.len() > CORNERS {
            let hint = "cut it into several";
            return refuse("this passes the limit of 1,000 corners in a polygon", hint);
        }
        let mut corners = turning_points(&outline, token)?;
        if corners.len() < 3 {
            let hint = "give three or more corners, not all in one line";
            return refuse("this polygon encloses nothing", hint);
        }
        check_simple(&outline, token)?;
        if twice_area(&corners, token)?.is_negative() {
            corners.reverse();
        }
        Ok(Polygon::anticlockwise(corners))
    }

    fn anticlockwise(mut corners: Vec<Point>) -> Polygon {
        let least = corners.iter().position_min().unwrap_or(0);
        corners.rotate_left(least);
        Polygon(corners.into())
    }

    pub fn corners(&self) -> &[Point] {
        &self.0
    }

    /// Its corners as a list of pairs.
    pub fn outline(&self) -> Value {
        Value::list(self.0.iter().map(Point::value))
    }

    fn sides(&self) -> impl Iterator<Item = Segment<'_>> {
        sides(&self.0)
    }

    /// The bottom left and the top right of its bounding box.
    pub fn extremes(&self) -> (Point, Point) {
        let extreme = |pick: fn(Number, Number) -> Number| {
            let combined = |a: Point, b: Point| Point { x: pick(a.x, b.x), y: pick(a.y, b.y) };
            self.0.iter().cloned().fold(self.0[0].clone(), combined)
        };
        (extreme(Number::min), extreme(Number::max))
    }

    pub fn area(&self, token: &StopToken) -> Outcome<Number> {
        twice_area(&self.0, token)?.over(&2.into(), token)
    }

    pub fn shifted(&self, vector: &Point, token: &StopToken) -> Outcome<Polygon> {
        self.0.iter().map(|corner| corner.plus(vector, token)).try_collect().map(Polygon)
    }

    /// The point `(x, y)` moves as `cell(x, y)` does.
    pub fn moved(&self, motion: &Isometry) -> Outcome<Polygon> {
        let [across, up] = [[1, 0, 0], [0, 1, 0]].map(|axis| motion.vector(axis));
        let [dx, dy, dz] = motion.point([0; 3]);
        if !motion.wrap().is_none() || [across[2], up[2], dz] != [0; 3] {
            let hint = "take it from a flat board that does not wrap";
            return refuse("only a symmetry of the plane can move a polygon", hint);
        }
        let image = |corner: &Point, axis: usize, offset: i64| {
            let source = if across[axis] == 0 { &corner.y } else { &corner.x };
            let turned =
                if across[axis] + up[axis] < 0 { source.negated() } else { source.clone() };
            turned.stepped(offset)
        };
        let moved = |at| Point { x: image(at, 0, dx), y: image(at, 1, dy) };
        let mut corners = self.0.iter().map(moved).collect_vec();
        if across[0] * up[1] < across[1] * up[0] {
            corners.reverse();
        }
        Ok(Polygon::anticlockwise(corners))
    }

    pub fn is_congruent(&self, other: &Polygon, token: &StopToken) -> Outcome<bool> {
        Ok(self.area(token)? == other.area(token)? && self.is_similar(other, token)?)
    }

    /// Whether some scaling, turning, turning over and shifting carries one onto the other.
    pub fn is_similar(&self, other: &Polygon, token: &StopToken) -> Outcome<bool> {
        if self.0.len() != other.0.len() {
            return Ok(false);
        }
        let (own, area) = (self.bends(&other.area(token)?, token)?, self.area(token)?);
        for face in [other.clone(), other.moved(&Isometry::LEFT_RIGHT)?] {
            let bends = face.bends(&area, token)?;
            if (0..own.len()).any(|start| own[start..].iter().chain(&own[..start]).eq(&bends)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// What fixes each side's length and the turn after it, if areas were scaled so.
    fn bends(&self, scale: &Number, token: &StopToken) -> Outcome<Vec<[Number; 3]>> {
        let vectors: Vec<Point> = self.sides().map(|side| side.vector(token)).try_collect()?;
        let bend = |(u, v): (&Point, &Point)| {
            let measures = [u.dot(u, token), u.dot(v, token), u.cross(v, token)];
            let [length, ahead, left] = measures.map(|measure| measure?.times(scale, token));
            Ok([length?, ahead?, left?])
        };
        vectors.iter().circular_tuple_windows().map(bend).collect()
    }

    /// Whether the pieces cover it with no gap, no overlap and nothing outside.
    ///
    /// They do just when their outlines add up to its own, sides that run against each other
    /// cancelling: that is, when at each point as many sides of each slope arrive as leave.
    pub fn is_dissected_by(&self, pieces: &[&Polygon], token: &StopToken) -> Outcome<bool> {
        let mut balance: FxHashMap<(&Point, Option<Number>), i64> = FxHashMap::default();
        for (polygon, weight) in pieces.iter().map(|&piece| (piece, 1)).chain([(self, -1)]) {
            token.check()?;
            for side in polygon.sides() {
                let slope = side.slope(token)?;
                *balance.entry((side.from, slope.clone())).or_default() -= weight;
                *balance.entry((side.to, slope)).or_default() += weight;
            }
        }
        Ok(balance.values().all(|&surplus| surplus == 0))
    }
}

fn sides(outline: &[Point]) -> impl Iterator<Item = Segment<'_>> {
    outline.iter().circular_tuple_windows().map(|(from, to)| Segment { from, to })
}

fn twice_area(outline: &[Point], token: &StopToken) -> Outcome<Number> {
    sides(outline)
        .try_fold(Number::from(0), |sum, side| sum.plus(&side.from.cross(side.to, token)?, token))
}

fn turning_points(outline: &[Point], token: &StopToken) -> Outcome<Vec<Point>> {
    let mut corners = Vec::new();
    for (from, to, next) in outline.iter().circular_tuple_windows() {
        if (Segment { from, to }).side(next, token)?.is_ne() {
            corners.push(to.clone());
        }
    }
    Ok(corners)
}

/// An outline that doubles back is caught too: one of the two sides then meets the other's neighbour.
fn check_simple(outline: &[Point], token: &StopToken) -> Outcome<()> {
    let sides = sides(outline).collect_vec();
    for ((first, one), (second, another)) in sides.iter().enumerate().tuple_combinations() {
        if (2..sides.len() - 1).contains(&(second - first))
            && let Some(point) = one.meetings(*another, token)?.first()
        {
            let message =
                format!("this polygon crosses or touches itself at {}", point.value().brief());
            return refuse(message, "list the corners in their order round the outline");
        }
    }
    Ok(())
}
