//! Groups a flat run of operands and operators by precedence.

use std::iter::Peekable;

use itertools::Itertools;
use pest::iterators::Pairs;

use super::parser::{Builder, Children, Pair, Parsed, Rule};
use super::tree::{Brackets, Clause, Connective, Expression, Form, Pattern};
use crate::base::{Diagnostic, Operator, Relation, Span};

type Run<'p> = Peekable<Pairs<'p, Rule>>;

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Any,
    Implies,
    Or,
    And,
    Not,
    Compare,
    On,
    Union,
    Intersect,
    Range,
    Sum,
    Product,
    Negate,
    Power,
}

#[derive(Clone, Copy)]
enum Infix {
    Logic(Connective),
    Compare(Relation),
    NotIn,
    Arithmetic(Operator),
}

struct Link<'s> {
    infix: Infix,
    span: Span,
    right: Expression<'s>,
}

pub fn relation(text: &str) -> Option<Relation> {
    Some(match text {
        "==" => Relation::Equal,
        "!=" => Relation::Unequal,
        "<" => Relation::Less,
        "<=" => Relation::AtMost,
        ">" => Relation::Greater,
        ">=" => Relation::AtLeast,
        "in" => Relation::In,
        _ => return None,
    })
}

fn infix(text: &str) -> (Level, Infix) {
    let (level, operator) = match text {
        "implies" => return (Level::Implies, Infix::Logic(Connective::Implies)),
        "or" => return (Level::Or, Infix::Logic(Connective::Or)),
        "and" => return (Level::And, Infix::Logic(Connective::And)),
        "on" => (Level::On, Operator::On),
        "|" => (Level::Union, Operator::Union),
        "&" => (Level::Intersect, Operator::Intersect),
        ".." => (Level::Range, Operator::Range),
        "+" => (Level::Sum, Operator::Add),
        "-" => (Level::Sum, Operator::Subtract),
        "*" => (Level::Product, Operator::Multiply),
        "/" => (Level::Product, Operator::Divide),
        "div" => (Level::Product, Operator::Div),
        "mod" => (Level::Product, Operator::Mod),
        "^" => (Level::Power, Operator::Power),
        _ => return (Level::Compare, relation(text).map_or(Infix::NotIn, Infix::Compare)),
    };
    (level, Infix::Arithmetic(operator))
}

impl<'s> Builder<'s> {
    pub fn expression(&mut self, pair: Pair) -> Parsed<Expression<'s>> {
        self.tighter_than(Level::Any, &mut pair.into_inner().peekable())
    }

    /// The children of the pair that are expressions.
    pub fn expressions(&mut self, pair: &Pair) -> Parsed<Vec<Expression<'s>>> {
        pair.all(Rule::expression).map(|item| self.expression(item)).collect()
    }

    pub fn only_expression(&mut self, pair: &Pair) -> Parsed<Expression<'s>> {
        self.expression(pair.one(Rule::expression))
    }

    fn tighter_than(&mut self, floor: Level, run: &mut Run) -> Parsed<Expression<'s>> {
        let mut left = self.operand(run)?;
        while let Some((level, _)) = run.peek().map(|next| infix(next.as_str()))
            && level > floor
        {
            let mut links = Vec::new();
            while let Some(pair) = run.next_if(|next| infix(next.as_str()).0 == level) {
                let span = self.span(&pair);
                let right = match level {
                    Level::Power => {
                        self.nested(1, span, |this| this.tighter_than(Level::Negate, run))?
                    }
                    _ => self.tighter_than(level, run)?,
                };
                links.push(Link { infix: infix(pair.as_str()).1, span, right });
            }
            left = chain(left, links)?;
        }
        Ok(left)
    }

    fn operand(&mut self, run: &mut Run) -> Parsed<Expression<'s>> {
        let first = run.next().expect("an operator has an operand");
        let span = self.span(&first);
        if first.as_rule() == Rule::prefix {
            let negates = first.as_str() == "-";
            let level = if negates { Level::Negate } else { Level::Not };
            let inner = Box::new(self.nested(1, span, |this| this.tighter_than(level, run))?);
            let span = span.through(inner.span);
            return Ok(if negates { Form::Negate(inner) } else { Form::Not(inner) }.at(span));
        }
        let arguments = run.next_if(|next| next.as_rule() == Rule::arguments);
        let suffixes = run.peeking_take_while(|next| next.as_rule() != Rule::infix).collect_vec();
        self.nested(suffixes.len(), span, |this| {
            let primary = match arguments {
                Some(pair) => Form::Call(this.name(&first), this.arguments(&pair)?)
                    .at(span.through(this.span(&pair))),
                None => this.primary(&first)?.at(span),
            };
            suffixes.iter().try_fold(primary, |whole, suffix| this.suffixed(whole, suffix))
        })
    }

    fn suffixed(&mut self, whole: Expression<'s>, suffix: &Pair) -> Parsed<Expression<'s>> {
        let span = whole.span.through(self.span(suffix));
        let form = match suffix.as_rule() {
            Rule::index => Form::Index(Box::new(whole), Box::new(self.only_expression(suffix)?)),
            _ => Form::Field(Box::new(whole), self.name(&suffix.child(0))),
        };
        Ok(form.at(span))
    }

    fn primary(&mut self, pair: &Pair) -> Parsed<Form<'s>> {
        Ok(match pair.as_rule() {
            Rule::number => Form::Number(self.name(pair).text),
            Rule::name => Form::Name(self.name(pair).text),
            Rule::string => Form::Text(self.string(pair)?),
            Rule::TRUE => Form::Bool(true),
            Rule::FALSE => Form::Bool(false),
            Rule::round => self.round(pair)?,
            Rule::square => self.collection(Brackets::List, pair)?,
            Rule::curly if pair.has(Rule::colon) => self.collection(Brackets::Map, pair)?,
            Rule::curly => self.collection(Brackets::Set, pair)?,
            _ => {
                let mut parts = self.nested(1, self.span(pair), |this| this.expressions(pair))?;
                let otherwise = parts.pop().expect("an `if` has its `else`");
                Form::If(parts.into_iter().tuples().collect(), Box::new(otherwise))
            }
        })
    }

    fn round(&mut self, pair: &Pair) -> Parsed<Form<'s>> {
        let first = self.domain(&pair.child(0))?;
        let mut items = self.expressions(pair)?;
        if items.is_empty() {
            return Ok(Form::Parenthesised(Box::new(first)));
        }
        items.insert(0, first);
        Ok(Form::Tuple(items))
    }

    fn collection(&mut self, brackets: Brackets, pair: &Pair) -> Parsed<Form<'s>> {
        let mut items = self.expressions(pair)?;
        if brackets == Brackets::Map {
            let entry = |(key, value): (Expression<'s>, Expression<'s>)| {
                let span = key.span.through(value.span);
                Form::Tuple(vec![key, value]).at(span)
            };
            items = items.into_iter().tuples().map(entry).collect();
        }
        Ok(match pair.optional(Rule::generators) {
            Some(generators) => {
                Form::Comprehension(brackets, Box::new(items.remove(0)), self.clauses(generators)?)
            }
            None => Form::Collection(brackets, items),
        })
    }

    pub fn arguments(&mut self, pair: &Pair) -> Parsed<Vec<Expression<'s>>> {
        let Some(generators) = pair.optional(Rule::generators) else {
            return self.expressions(pair);
        };
        let span = self.span(&pair.child(0)).through(self.span(&generators));
        Ok(vec![self.collection(Brackets::List, pair)?.at(span)])
    }

    pub fn clauses(&mut self, generators: Pair) -> Parsed<Vec<Clause<'s>>> {
        let clauses = generators.into_inner().filter(|pair| pair.as_rule() != Rule::FOR);
        clauses
            .map(|pair| match pair.as_rule() {
                Rule::filter => Ok(Clause::If(self.only_expression(&pair)?)),
                _ => Ok(Clause::For(self.pattern(pair.child(0)), self.domain(&pair.child(2))?)),
            })
            .collect()
    }

    pub fn pattern(&self, pair: Pair) -> Pattern<'s> {
        if pair.as_rule() == Rule::name {
            return Pattern::Name(self.name(&pair));
        }
        let span = self.span(&pair);
        let parts = pair.into_inner().filter(|part| part.as_rule() != Rule::close_round);
        match parts.map(|part| self.pattern(part)).exactly_one() {
            Ok(parenthesised) => parenthesised,
            Err(parts) => Pattern::Tuple(parts.collect(), span),
        }
    }
}

/// Joins operands whose operators bind equally tightly.
fn chain<'s>(first: Expression<'s>, links: Vec<Link<'s>>) -> Parsed<Expression<'s>> {
    if let [_, second, ..] = &links[..]
        && let Some(mistake) = links.iter().find_map(|link| unchainable(link.infix))
    {
        return Err(mistake.at(second.span));
    }
    let span = first.span.through(links[links.len() - 1].right.span);
    let kind = links[0].infix;
    let links = links.into_iter();
    let form = match kind {
        Infix::Logic(connective) => {
            let rest = links.map(|link| link.right);
            Form::Logic(connective, std::iter::once(first).chain(rest).collect())
        }
        Infix::Arithmetic(_) => {
            let rest = links.filter_map(|link| match link.infix {
                Infix::Arithmetic(operator) => Some((operator, link.right)),
                _ => None,
            });
            Form::Chain(Box::new(first), rest.collect())
        }
        Infix::Compare(_) | Infix::NotIn => {
            let rest = links.map(|link| match link.infix {
                Infix::Compare(relation) => (relation, link.right),
                _ => (Relation::In, link.right),
            });
            Form::Compare(Box::new(first), rest.collect())
        }
    };
    Ok(match kind {
        Infix::NotIn => Form::Not(Box::new(form.at(span))).at(span),
        _ => form.at(span),
    })
}

fn unchainable(infix: Infix) -> Option<Diagnostic> {
    let (message, hint) = match infix {
        Infix::Compare(Relation::Unequal) => (
            "`!=` does not chain",
            "write `all_different([a, b, c])`, or join two comparisons with `and`",
        ),
        Infix::Compare(Relation::In) | Infix::NotIn => {
            ("`in` does not chain", "join two comparisons with `and`, or put one in parentheses")
        }
        Infix::Arithmetic(Operator::Range) => {
            ("a range has only two ends", "for steps of 2, write `{2 * i for i in a..b}`")
        }
        _ => return None,
    };
    Some(Diagnostic::new(message).hint(hint))
}
