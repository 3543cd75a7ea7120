//! Linear constraints: as their prime implicates if they are short, and otherwise on a total.

use itertools::Itertools;

use super::integers::IntegerId;
use super::totals::{Total, Window};
use super::{Encoded, Encoder};
use crate::engine::clauses::cnf::Lit;
use crate::model::{Form, Linear, Literal, Test, Var};

/// A sum of up to so many bits needs no variable of its own, if that takes no more than so many clauses.
const MOST_BITS: usize = 9;
const MOST_IMPLICATES: usize = 100;

pub type Term = (IntegerId, i64);

/// For each bit that a clause has: its place, and the value that satisfies the clause.
pub type Implicate = Vec<(usize, bool)>;

/// The weights of some bits, a constant, and the test of their sum.
pub type Pattern = (Vec<i64>, i64, Test);

impl Encoder<'_> {
    /// Names the tests of which at most one is true: of one variable's values, or for one value in an all-different.
    fn rivalries(&self, var: Var) -> [Option<(usize, Option<i64>)>; 2] {
        let Some(Form::Member(input, values)) = self.builder.form(var) else { return [None; 2] };
        let listed = self.different.get(input).zip(values.only());
        [
            values.only().map(|_| (*input, None)),
            listed.map(|(&(list, shift), value)| (list, Some(value + shift))),
        ]
    }

    /// The sum of rival tests, which is the weight of the one that is true, or 0.
    fn one_of(&mut self, tests: &[(Var, i64)]) -> Encoded<IntegerId> {
        let weighted =
            |&(var, weight): &(Var, i64)| Ok((weight, self.lit(Literal { var, value: true })?));
        let mut tests: Vec<_> = tests.iter().map(weighted).try_collect()?;
        tests.sort_unstable();
        if !self.groups.contains_key(&tests) {
            let mut cases = vec![(0, !self.cnf.or(tests.iter().map(|test| test.1)))];
            for alike in tests.chunk_by(|one, other| one.0 == other.0) {
                cases.push((alike[0].0, self.cnf.or(alike.iter().map(|test| test.1))));
            }
            self.cnf.add(cases.iter().map(|case| case.1));
            let id = self.direct(cases.into_iter().sorted());
            self.groups.insert(tests.clone(), id);
        }
        Ok(self.groups[&tests])
    }

    /// The terms that are not constant, and the rest.
    pub(super) fn terms(&mut self, sum: &Linear) -> Encoded<(Vec<Term>, i64)> {
        let (mut terms, mut constant, mut rest) = (Vec::new(), sum.constant, sum.terms.clone());
        for kind in (0..2).filter(|_| sum.terms.len() > MOST_BITS) {
            let keyed = rest
                .drain(..)
                .map(|term| (self.rivalries(term.0)[kind], term))
                .sorted_by_key(|it| it.0);
            for alike in
                keyed.collect_vec().chunk_by(|one, other| one.0 == other.0 && one.0.is_some())
            {
                match alike.iter().map(|it| it.1).collect_vec() {
                    tests if tests.len() > 2 => terms.push((self.one_of(&tests)?, 1)),
                    few => rest.extend(few),
                }
            }
        }
        for (var, factor) in rest {
            let id = self.integer(var)?;
            match (
                &self[id].values[..],
                self[id].literals().first().map(|&it| self.cnf.settled(it)),
            ) {
                ([only], _) | ([only, _], Some(Lit::FALSE)) | ([_, only], Some(Lit::TRUE)) => {
                    constant += only * factor
                }
                _ => terms.push((id, factor)),
            }
        }
        Ok((terms, constant))
    }

    /// While `guard` holds, the test of the sum has that truth.
    pub(super) fn compare(
        &mut self,
        guard: Lit,
        sum: &Linear,
        test: Test,
        truth: bool,
    ) -> Encoded<()> {
        let (terms, constant) = self.terms(sum)?;
        let (sign, shift, test) = match (test, truth) {
            (_, true) => (1, 0, test),
            (Test::Zero, _) => (1, 0, Test::NonZero),
            (Test::NonZero, _) => (1, 0, Test::Zero),
            (Test::NotPositive, _) => (-1, 1, test),
        };
        if terms.iter().all(|&(id, _)| self[id].values.len() == 2) {
            let (mut lits, mut weights, mut least) =
                (Vec::new(), Vec::new(), sign * constant + shift);
            for &(id, factor) in &terms {
                let [low, high] = [0, 1].map(|place| self[id].values[place] * factor * sign);
                lits.push(self.bounds(id)[1].being(high > low));
                weights.push((high - low).abs());
                least += low.min(high);
            }
            if self.compare_bits(guard, lits, (weights, least, test)) {
                return Ok(());
            }
        }
        if let ([one, other], Test::Zero | Test::NonZero) = (&terms[..], test) {
            return self.equate(guard, [*one, *other], constant, test == Test::Zero);
        }
        let window = self.windows[&sum.terms[..]].shifted(sum.constant - constant);
        let (total, target) = (self.total(terms, window)?, -constant);
        let mut demand = |guard: Lit, clauses: Vec<Vec<Lit>>| {
            clauses.into_iter().for_each(|it| self.cnf.add(it.into_iter().chain([!guard])));
        };
        match test {
            Test::NotPositive if sign < 0 => demand(guard, total.at_least(target + 1)),
            Test::NotPositive => demand(guard, total.at_most(target)),
            Test::Zero => demand(guard, [total.at_least(target), total.at_most(target)].concat()),
            Test::NonZero => demand(guard, vec![total.differs(target)]),
        }
        Ok(())
    }

    /// The weights are positive. False if it takes a total.
    fn compare_bits(&mut self, guard: Lit, mut lits: Vec<Lit>, pattern: Pattern) -> bool {
        let (weights, least, test) = &pattern;
        if weights.iter().all(|&weight| weight == 1) && *test != Test::NonZero {
            // "All but one" is "one" of the denials.
            let is_flipped = *test == Test::Zero && -least > 1 && -least == lits.len() as i64 - 1;
            if is_flipped || *least == -1 {
                lits.iter_mut().for_each(|lit| *lit = lit.being(!is_flipped));
                self.count(guard, &lits, (*test == Test::Zero).into(), 1).ok();
                return true;
            }
        }
        if lits.len() > MOST_BITS {
            return false;
        }
        let clauses = self.implicates.entry(pattern).or_insert_with_key(prime_implicates);
        for clause in clauses.iter().filter(|_| clauses.len() <= MOST_IMPLICATES) {
            let clause = clause.iter().map(|&(place, value)| lits[place].being(value));
            self.cnf.add(clause.chain([!guard]));
        }
        clauses.len() <= MOST_IMPLICATES
    }

    /// While `guard` holds, between `low` and `high` of the literals do.
    pub(super) fn count(
        &mut self,
        guard: Lit,
        lits: &[Lit],
        low: usize,
        high: usize,
    ) -> Encoded<()> {
        if low <= 1 && high == 1 {
            self.cnf.at_most_one(guard, lits);
            if low == 1 {
                self.cnf.add(lits.iter().copied().chain([!guard]));
            }
            return Ok(());
        }
        let (terms, low, high) =
            (lits.iter().map(|&lit| (self.bit(lit), 1)).collect(), low as i64, high as i64);
        let total = self.total(terms, Window::exact(low - 1, high + 1))?;
        for clause in [total.at_least(low), total.at_most(high)].concat() {
            self.cnf.add(clause.into_iter().chain([!guard]));
        }
        Ok(())
    }

    /// Value by value, which prunes more than bounds do.
    fn equate(&mut self, guard: Lit, terms: [Term; 2], constant: i64, truth: bool) -> Encoded<()> {
        self.afford(terms.iter().map(|&(id, _)| self[id].values.len()).sum())?;
        for side in 0..1 + usize::from(truth) {
            let ((id, factor), (other, divisor)) = (terms[side], terms[1 - side]);
            for (value, lit) in self.cases(id) {
                let rest = -constant - value * factor;
                let partner =
                    if rest % divisor == 0 { self.is(other, rest / divisor) } else { Lit::FALSE };
                self.cnf.add([!guard, !lit, partner.being(truth)]);
            }
        }
        Ok(())
    }

    /// A sum as an integer of its own, which the rules keep between those bounds.
    pub(super) fn sum(&mut self, sum: &Linear, low: i64, high: i64) -> Encoded<IntegerId> {
        let (terms, constant) = self.terms(sum)?;
        let ids = terms.iter().map(|term| term.0).collect_vec();
        let is_sparse = || self.row_count(&ids) as i64 <= 2 * (high - low + 1);
        match terms[..] {
            [] => Ok(self.free([constant])),
            [(id, factor)] if self.is_ordered(id) => Ok(self.scaled(id, factor, constant)),
            // Such as the code of a pair: its values matter, and not their order.
            _ if terms.len() == 1 || is_sparse() => self.function(&ids, &|row| {
                Some(
                    constant
                        + row.iter().zip(&terms).map(|(value, term)| value * term.1).sum::<i64>(),
                )
            }),
            _ => {
                let window = Window::exact(low, high).shifted(-constant);
                let id = self.totalizer(terms, window)?;
                Ok(self.scaled(id, 1, constant))
            }
        }
    }

    /// The whole of a sum, to be bounded later.
    pub(super) fn objective(&mut self, sum: &Linear) -> Encoded<(Total, i64)> {
        let (terms, constant) = self.terms(sum)?;
        Ok((self.total(terms, Window::exact(i64::MIN / 2, i64::MAX / 2))?, constant))
    }
}

/// The shortest clauses that the constraint implies, so that unit propagation finds all that follows from it.
fn prime_implicates((weights, constant, test): &Pattern) -> Vec<Implicate> {
    // A cube's digits in base 3: 0 and 1 are a bit's values, and 2 leaves it open.
    let powers = (0..=weights.len()).map(|place| 3_usize.pow(place as u32)).collect_vec();
    let digits = |cube: usize| powers[..weights.len()].iter().map(move |power| cube / power % 3);
    let mut fails: Vec<bool> = Vec::new();
    for cube in 0..powers[weights.len()] {
        fails.push(match digits(cube).position(|digit| digit == 2) {
            Some(open) => fails[cube - powers[open]] && fails[cube - 2 * powers[open]],
            None => !test.passes(
                constant
                    + digits(cube)
                        .zip(weights)
                        .map(|(bit, weight)| bit as i64 * weight)
                        .sum::<i64>(),
            ),
        });
    }
    let clause = |cube: usize| {
        let fixed = digits(cube).enumerate().filter(|&(_, digit)| digit < 2);
        let is_prime =
            fixed.clone().all(|(place, digit)| !fails[cube + (2 - digit) * powers[place]]);
        is_prime.then(|| fixed.map(|(place, digit)| (place, digit == 0)).collect())
    };
    (0..fails.len()).filter(|&cube| fails[cube]).filter_map(clause).collect()
}
