//! The common parts of two polygons.
//!
//! Both outlines are cut wherever they meet. The stretches that have both polygons on their left
//! are the outlines of the common parts, which have no holes since neither polygon has.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::point::Segment;
use super::{Point, Polygon};
use crate::base::{Outcome, StopToken};
use crate::value::Number;

/// For each point, where the stretches that leave it lead.
type Ways = BTreeMap<Point, Vec<Point>>;

impl Polygon {
    /// In ascending order. Parts that touch only at a point are separate, and a line is no part.
    pub fn clip(&self, other: &Polygon, token: &StopToken) -> Outcome<Vec<Polygon>> {
        let ((low, high), (other_low, other_high)) = (self.extremes(), other.extremes());
        let is_beyond = |low: &Point, high: &Point| low.x >= high.x || low.y >= high.y;
        if is_beyond(&low, &other_high) || is_beyond(&other_low, &high) {
            return Ok(Vec::new());
        }
        let (mut own_cuts, mut other_cuts) = (self.uncut(), other.uncut());
        for (side, own) in self.sides().zip(&mut own_cuts) {
            for (other_side, others) in other.sides().zip(&mut other_cuts) {
                let meetings = side.meetings(other_side, token)?;
                own.extend(meetings.iter().cloned());
                others.extend(meetings);
            }
        }
        let mut ways = Ways::new();
        for (cuts, around) in [(own_cuts, other), (other_cuts, self)] {
            for (from, to) in cuts.into_iter().flat_map(stretches) {
                if around.lies_left_of(Segment { from: &from, to: &to }, token)? {
                    let ends = ways.entry(from).or_default();
                    ends.extend((!ends.contains(&to)).then_some(to));
                }
            }
        }
        let mut parts = Vec::new();
        while let Some(outline) = take_outline(&mut ways, token)? {
            parts.push(Polygon::anticlockwise(super::turning_points(&outline, token)?));
        }
        parts.sort_unstable();
        Ok(parts)
    }

    fn uncut(&self) -> Vec<Vec<Point>> {
        self.sides().map(|side| vec![side.from.clone(), side.to.clone()]).collect()
    }

    /// Whether it holds what is just to the left of a stretch, which its outline does not cut.
    fn lies_left_of(&self, stretch: Segment, token: &StopToken) -> Outcome<bool> {
        let middle = stretch.at(&Number::from(1).over(&2.into(), token)?, token)?;
        let mut is_inside = false;
        for side in self.sides() {
            token.check()?;
            if !side.spans(&middle) {
                continue;
            }
            // Points are ordered by x and then by y, as if the plane leant a little: no side is upright.
            let (hand, runs_right) = (side.side(&middle, token)?, side.from < side.to);
            if hand.is_eq() {
                return Ok(runs_right == (stretch.from < stretch.to));
            }
            is_inside ^= hand.is_gt() == runs_right;
        }
        Ok(is_inside)
    }
}

/// From a side's start, its end and then the cuts in it.
fn stretches(mut points: Vec<Point>) -> impl Iterator<Item = (Point, Point)> {
    let is_descending = points[0] > points[1];
    points.sort_unstable();
    points.dedup();
    if is_descending {
        points.reverse();
    }
    points.into_iter().tuple_windows()
}

/// Follows stretches round one part. Where parts touch, the sharpest turn left stays with that part.
fn take_outline(ways: &mut Ways, token: &StopToken) -> Outcome<Option<Vec<Point>>> {
    let mut outline = Vec::from_iter(ways.keys().next().cloned());
    while let Some((here, mut ends)) = outline.last().and_then(|last| ways.remove_entry(last)) {
        let mut best = 0;
        if let [.., from, _] = &outline[..] {
            let arrival = Segment { from, to: &here };
            for (index, end) in ends.iter().enumerate().skip(1) {
                let [hand, best_hand] = [end, &ends[best]].map(|end| arrival.side(end, token));
                let further = Segment { from: &here, to: &ends[best] }.side(end, token)?;
                if hand?.cmp(&best_hand?).then(further).is_gt() {
                    best = index;
                }
            }
        }
        let next = ends.swap_remove(best);
        if !ends.is_empty() {
            ways.insert(here, ends);
        }
        if next == outline[0] {
            return Ok(Some(outline));
        }
        outline.push(next);
    }
    Ok(None)
}
