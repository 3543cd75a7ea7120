//! A sum of fractions over one denominator hides its terms' bounds. Rounded to fixed point, it shows them.

use super::generators::Walk;
use super::{Lowering, ensure};
use crate::compile::builder::{Gap, Lowered, combine};
use crate::model::{Linear, Literal, Operation};
use crate::tree::{Builtin, Collect, Kind, Node, Operator, Relation, Term};

const UNIT: i64 = 1 << 32;
/// With fewer unknown denominators than this, the exact form tells as much.
const FEWEST_FRACTIONS: usize = 3;

/// A sign, a numerator and a denominator.
type Summand = (i64, Linear, Linear);

impl Lowering<'_> {
    /// A literal that is true whenever this comparison of sums of fractions is.
    pub(super) fn rounded(&mut self, rule: &Term) -> Lowered<Literal> {
        let Kind::Compare(relation, left, right) = &rule.kind else { return Err(Gap::NoForm) };
        let sides: &[i64] = match relation {
            Relation::Equal => &[1, -1],
            Relation::Less | Relation::AtMost => &[1],
            Relation::Greater | Relation::AtLeast => &[-1],
            _ => return Err(Gap::NoForm),
        };
        ensure(rule.any(&mut |node: &Node| {
            matches!(&node.kind, Kind::Binary(Operator::Divide, _, below) if below.constant().is_none())
        }))?;
        let mut summands = Vec::new();
        self.gather_summands(left, 1, &mut summands)?;
        self.gather_summands(right, -1, &mut summands)?;
        let unknown = summands.iter().filter(|(.., below)| below.as_constant().is_none());
        ensure(unknown.count() >= FEWEST_FRACTIONS)?;
        let mut floors = Vec::new();
        for (sign, above, below) in &summands {
            let scaled = combine([(UNIT, above)])?;
            floors.push((*sign, self.builder.operate(Operation::Quotient, &scaled, below)?));
        }
        // Each rounding errs by less than 1.
        let (error, mut bounds) = (Linear::constant(floors.len() as i64), Vec::new());
        for side in sides {
            let sum = combine(floors.iter().map(|(sign, floor)| (side * sign, floor)))?;
            bounds.push(self.builder.at_most(&sum, &error)?);
        }
        self.builder.all(bounds)
    }

    fn gather_summands(&mut self, term: &Term, sign: i64, into: &mut Vec<Summand>) -> Lowered<()> {
        let mut take = |lowering: &mut Self, term: &Term, times: &Linear| {
            let shape = lowering.shape(term)?;
            let (above, below) = lowering.fraction(&shape)?;
            into.push((sign, lowering.builder.product(times, &above)?, below));
            Ok(())
        };
        match (&term.kind, term.call_of(Builtin::Sum)) {
            (Kind::Binary(operator @ (Operator::Add | Operator::Subtract), left, right), _) => {
                self.gather_summands(left, sign, into)?;
                let sign = if *operator == Operator::Add { sign } else { -sign };
                self.gather_summands(right, sign, into)
            }
            (_, Some([list])) if let Kind::List(items) = &list.kind => {
                items.iter().try_for_each(|item| self.gather_summands(item, sign, into))
            }
            (Kind::Comprehension(inner), _) if inner.collect == Collect::Sum => {
                let each =
                    &mut |lowering: &mut Self, times: &Linear| take(lowering, &inner.body, times);
                self.generate(
                    Walk { whole: inner, walked_as: Collect::Sum, visit: each, gather: None },
                    Literal::TRUE,
                )
            }
            _ => take(self, term, &Linear::constant(1)),
        }
    }
}
