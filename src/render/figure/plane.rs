//! Polygons where they lie in the plane.

use itertools::Itertools;
use num_traits::ToPrimitive;

use super::{Body, Paint, Point};
use crate::base::StopToken;
use crate::value::{Number, Polygon, Value};

const MOST_POLYGONS: usize = 2000;

/// Outlines, measured from the bottom left of them all. A place in the list gives a paint and a number.
pub struct Plane {
    pub outlines: Vec<(Vec<Point>, Paint)>,
    pub size: Point,
}

/// A polygon, or a collection of them; or a pair of such, as the two sides of a dissection.
pub fn drawn(value: &Value) -> Option<Vec<(String, Body)>> {
    if let Some(polygons) = polygons(value) {
        return Some(vec![(String::new(), Body::Plane(Plane::of(&polygons)?))]);
    }
    let Value::Tuple(sides) = value else { return None };
    let (before, after) = sides.iter().map(polygons).collect_tuple()?;
    let side = |(name, side): (&str, Vec<&Polygon>)| {
        Some((name.to_owned(), Body::Plane(Plane::of(&side)?)))
    };
    [("before", before?), ("after", after?)].into_iter().map(side).collect()
}

fn polygons(value: &Value) -> Option<Vec<&Polygon>> {
    let items = match value {
        Value::Polygon(_) => std::slice::from_ref(value),
        Value::Set(set) if set.as_range().is_some() => return None,
        _ => value.items().ok()?,
    };
    (1..=MOST_POLYGONS)
        .contains(&items.len())
        .then(|| items.iter().map(Value::as_polygon).collect())?
}

impl Plane {
    /// None if it is too large or too small for floating point.
    fn of(polygons: &[&Polygon]) -> Option<Plane> {
        let corners = || polygons.iter().flat_map(|polygon| polygon.corners());
        let (left, bottom) = (corners().map(|at| &at.x).min()?, corners().map(|at| &at.y).min()?);
        let length = |to: &Number, from: &Number| {
            to.minus(from, &StopToken::default()).ok()?.enclosure(128).1.to_f64()
        };
        let (mut outlines, mut size) = (Vec::new(), (0.0_f64, 0.0_f64));
        for (index, polygon) in polygons.iter().enumerate() {
            let points = polygon.corners().iter();
            let points = points.map(|at| length(&at.x, left).zip(length(&at.y, bottom)));
            let points: Vec<Point> = points.collect::<Option<_>>()?;
            size = points.iter().fold(size, |size, at| (size.0.max(at.0), size.1.max(at.1)));
            outlines.push((points, Paint::nth(index)));
        }
        (1e-30..1e300).contains(&size.0.max(size.1)).then_some(Plane { outlines, size })
    }
}
