//! A function given by its value at every point.

use super::Values;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Lookup {
    /// The values of each input.
    pub axes: Vec<Values>,
    /// In the order of `each_row`.
    pub outputs: Vec<i64>,
}

/// Visits every choice of one value from each axis, the last changing fastest, until a visit fails.
pub fn each_row<E>(
    axes: &[Values],
    visit: &mut dyn FnMut(&[i64]) -> Result<(), E>,
) -> Result<(), E> {
    let listed: Vec<Vec<i64>> = axes.iter().map(|axis| axis.iter().collect()).collect();
    let mut places = vec![0; axes.len()];
    let mut row: Vec<i64> = axes.iter().map(|axis| axis.low).collect();
    loop {
        visit(&row)?;
        let Some(turned) = (0..axes.len()).rfind(|&axis| row[axis] < axes[axis].high) else {
            return Ok(());
        };
        for axis in turned..axes.len() {
            places[axis] = if axis == turned { places[axis] + 1 } else { 0 };
            row[axis] = listed[axis][places[axis]];
        }
    }
}

impl Lookup {
    pub fn at(&self, inputs: impl IntoIterator<Item = i64>) -> Option<i64> {
        let step = |place: usize, (axis, input): (&Values, i64)| {
            Some(place * axis.size() as usize + axis.position(input)?)
        };
        self.axes.iter().zip(inputs).try_fold(0, step).map(|place| self.outputs[place])
    }

    /// End to end: every row followed by its output, or else only the rows whose output is not zero.
    pub fn rows(&self, with_outputs: bool) -> Vec<i64> {
        let (mut rows, mut outputs) = (Vec::new(), self.outputs.iter());
        let _ = each_row::<()>(&self.axes, &mut |row| {
            let output = *outputs.next().ok_or(())?;
            if with_outputs || output != 0 {
                rows.extend(row.iter().copied().chain(with_outputs.then_some(output)));
            }
            Ok(())
        });
        rows
    }
}
