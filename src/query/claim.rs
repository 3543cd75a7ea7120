//! Whether an answer is as claimed.

use std::sync::Arc;

use super::{Finding, Reply, Verdict, constant};
use crate::base::{Diagnostic, Outcome, Span};
use crate::eval::Environment;
use crate::tree::{Claim, Expected, Relation};
use crate::value::{self, Value};

/// A claim whose value is known.
pub enum Expectation {
    Compare(Relation, Value, Span),
    /// One of `none`, `some`, `unique`, `valid` and `invalid`.
    Word(&'static str),
    /// That of a `measure`, which settles its own claim as it narrows the bounds.
    Measured,
}

/// What kind of thing an answer is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Count,
    Optimum,
    /// `some`, `none`, `valid` or `invalid`.
    Word,
    /// Of `print`, `play` or `keys`.
    Value,
}

impl Expectation {
    pub fn of(claim: &Claim, environment: &Arc<Environment>) -> Outcome<Expectation> {
        Ok(match &claim.expected {
            Expected::Compare(relation, term) => {
                let claimed = constant(environment, term, "a claim is")?;
                Expectation::Compare(*relation, claimed, claim.span)
            }
            Expected::Word(word) => Expectation::Word(word.into()),
        })
    }

    /// Refuses, before the search, a claim that no answer of this kind could be compared with.
    pub fn check_fits(&self, subject: Subject, is_table: bool) -> Outcome<()> {
        let Expectation::Compare(relation, claimed, span) = self else { return Ok(()) };
        let (fits, answer, hint) = match subject {
            _ if is_table => (
                claimed.as_map().is_some() || *relation == Relation::In,
                "a table",
                "claim a map from each key to its answer, as in `expect {1: 4, 2: 8}`",
            ),
            Subject::Value => return Ok(()),
            Subject::Word => (
                value::compare(*relation, &"some".into(), claimed).is_ok(),
                "a word",
                "claim `some`, `none`, `unique`, `valid` or `invalid`; to claim a solution, `verify` it",
            ),
            Subject::Count | Subject::Optimum => (
                value::compare(*relation, &0.into(), claimed).is_ok(),
                "a number",
                "write, for example, `expect 16`, `expect >= 16` or `expect in 5..9`",
            ),
        };
        let message = || {
            format!("the answer is {answer}, so it can't be compared with {}", claimed.described())
        };
        if fits { Ok(()) } else { Err(Diagnostic::new(message()).hint(hint).at(*span).into()) }
    }

    /// Uniqueness is read from a count, so a question that gives none must be asked again as a `list`.
    pub fn verdict(&self, reply: &Reply, subject: Subject) -> Outcome<Verdict> {
        let holds = match (self, &reply.finding) {
            (_, Finding::Measure(found)) => found.holds,
            (Expectation::Measured, _) => None,
            (_, Finding::Table(rows)) if reply.stopped.is_some() => match self {
                Expectation::Word(word @ ("some" | "none")) if !rows.is_empty() => {
                    Some(*word == "some")
                }
                _ => None,
            },
            (Expectation::Word(word), finding) => fits_word(word, finding, subject),
            (Expectation::Compare(relation, claimed, _), Finding::Bounds { low, high }) => {
                // An optimum with no solution so far may yet be `none`, which no comparison holds of.
                let may_be_none = subject == Subject::Optimum && reply.solutions.is_empty();
                within_bounds(*relation, claimed, low.as_ref(), high.as_ref())
                    .filter(|&holds| !(holds && may_be_none))
            }
            (Expectation::Compare(relation, claimed, span), finding) => {
                let compared =
                    finding.value().map(|value| value::compare(*relation, &value, claimed));
                match compared.transpose() {
                    Err(_)
                        if subject != Subject::Value || !matches!(finding, Finding::Value(_)) =>
                    {
                        Some(false)
                    }
                    other => other.map_err(|fault| fault.or_at(*span))?,
                }
            }
        };
        Ok(holds.map_or(Verdict::Open, |holds| if holds { Verdict::Holds } else { Verdict::Fails }))
    }
}

/// `None` if it is too soon to tell.
fn fits_word(word: &str, finding: &Finding, subject: Subject) -> Option<bool> {
    let of_count = |count: &Value| match word {
        "none" => *count == 0.into(),
        "some" => *count != 0.into(),
        _ => word == "unique" && *count == 1.into(),
    };
    Some(match (finding, subject) {
        (Finding::Value(count), Subject::Count) => of_count(count),
        (Finding::Value(Value::Set(set)), _) => of_count(&set.size().into()),
        (Finding::Value(Value::Text(text)), _) => {
            **text == *word || (word == "some" && !["none", "invalid", "draw"].contains(&&**text))
        }
        (Finding::Bounds { low: Some(count), .. }, Subject::Count) => {
            let enough = if word == "unique" { 2 } else { 1 };
            return (*count >= enough.into()).then_some(word == "some");
        }
        (Finding::Bounds { .. } | Finding::Measure(_), _) => return None,
        (Finding::Table(rows), _) if word == "unique" => {
            !rows.is_empty()
                && rows.iter().all(|row| fits_word(word, &row.finding, subject) == Some(true))
        }
        (Finding::Table(rows), _) => rows.is_empty() == matches!(word, "none" | "invalid"),
        (Finding::Value(_) | Finding::Some, _) => word == "some",
        (Finding::Valid, _) => matches!(word, "valid" | "some"),
        (Finding::None(_), _) => word == "none",
        (Finding::Invalid(_), _) => matches!(word, "invalid" | "none"),
    })
}

/// Whether the relation holds of every number between the bounds, or of none.
fn within_bounds(
    relation: Relation,
    claimed: &Value,
    low: Option<&Value>,
    high: Option<&Value>,
) -> Option<bool> {
    let (least, most) = match claimed {
        Value::Number(_) => (claimed.clone(), claimed.clone()),
        _ => claimed.as_set().and_then(|set| set.first().zip(set.last()))?,
    };
    let (is_above, is_below) =
        (low.is_some_and(|low| *low > most), high.is_some_and(|high| *high < least));
    let (is_not_below, is_not_above) =
        (low.is_some_and(|low| *low >= most), high.is_some_and(|high| *high <= least));
    let (holds, fails) = match relation {
        Relation::Equal | Relation::In => (false, is_above || is_below),
        Relation::Unequal => (is_above || is_below, false),
        Relation::Greater => (is_above, is_not_above),
        Relation::AtLeast => (is_not_below, is_below),
        Relation::Less => (is_below, is_not_below),
        Relation::AtMost => (is_not_above, is_above),
    };
    (holds || fails).then_some(holds)
}
