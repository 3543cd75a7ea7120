//! Comprehensions: unrolled where their sources are known, and otherwise kept with residual parts.

use std::ops::ControlFlow::{self, Break, Continue};

use super::{Residual, chosen, logic, shapes};
use crate::base::fault::{Fault, Outcome};
use crate::base::source::Span;
use crate::tree::{Builtin, Clause, Collect, Comprehension, Kind, Pattern, Term};
use crate::value::Value;

/// The steps that one problem may spend on unrolling, and what a piece that is kept counts for, as it takes memory.
const UNROLLING_BUDGET: usize = 30_000_000;
const COST_OF_PIECE: usize = 25;

/// One term of the unrolled whole.
struct Piece {
    term: Term,
    /// Within a `count`: this is a number of choices, not the truth of one.
    is_subtotal: bool,
}

enum Ended {
    /// A piece settled an `all` or an `any`.
    Settled,
    /// The comprehension must stay as it is.
    GaveUp,
}

type Unrolled = Outcome<ControlFlow<Ended>>;

impl Residual<'_> {
    pub(super) fn comprehension(&mut self, whole: &Comprehension, span: Span) -> Outcome<Term> {
        match self.unrolled(whole, &whole.clauses, span)? {
            Some(piece) => self.subtotal(whole.collect, piece),
            None => self.kept(whole, &whole.clauses, span),
        }
    }

    /// What these last clauses of the comprehension come to, if they can be unrolled.
    fn unrolled(
        &mut self,
        whole: &Comprehension,
        clauses: &[Clause],
        span: Span,
    ) -> Outcome<Option<Piece>> {
        let mut pieces = Vec::new();
        if let Break(Ended::GaveUp) = self.unroll(whole, clauses, span, &mut pieces)? {
            return Ok(None);
        }
        if clauses.len() < whole.clauses.len() && pieces.len() == 1 {
            return Ok(pieces.pop());
        }
        let mixed = pieces.iter().any(|piece| piece.is_subtotal);
        let terms = pieces
            .into_iter()
            .map(|piece| if mixed { self.subtotal(whole.collect, piece) } else { Ok(piece.term) });
        let terms = terms.collect::<Outcome<Vec<_>>>()?;
        let term = match whole.collect {
            Collect::All | Collect::Any => {
                logic::junction(whole.collect == Collect::Any, terms, span)
            }
            Collect::List => self.simplified(Kind::List(terms).at(span))?,
            Collect::Set => self.simplified(Kind::Set(terms).at(span))?,
            Collect::Map => self.simplified(Kind::Map(terms).at(span))?,
            Collect::Count if !mixed => self.total(Builtin::Count, terms, span)?,
            Collect::Count | Collect::Sum => self.total(Builtin::Sum, terms, span)?,
        };
        Ok(Some(Piece { term, is_subtotal: whole.collect == Collect::Count }))
    }

    fn total(&mut self, function: Builtin, terms: Vec<Term>, span: Span) -> Outcome<Term> {
        let list = self.simplified(Kind::List(terms).at(span))?;
        self.simplified(Kind::Builtin(function, vec![list]).at(span))
    }

    fn subtotal(&mut self, collect: Collect, piece: Piece) -> Outcome<Term> {
        let span = piece.term.span;
        if collect != Collect::Count || piece.is_subtotal {
            Ok(piece.term)
        } else {
            self.total(Builtin::Count, vec![piece.term], span)
        }
    }

    fn unroll(
        &mut self,
        whole: &Comprehension,
        clauses: &[Clause],
        span: Span,
        pieces: &mut Vec<Piece>,
    ) -> Unrolled {
        self.unrolled += 1;
        if self.unrolled > UNROLLING_BUDGET {
            return Ok(Break(Ended::GaveUp));
        }
        let is_fold = !matches!(whole.collect, Collect::List | Collect::Set | Collect::Map);
        let piece = match clauses {
            [] => Piece { term: self.body(whole)?, is_subtotal: false },
            [Clause::If(condition), rest @ ..] => {
                let condition = self.truth(condition)?;
                match logic::truth_of(&condition) {
                    Some(true) => return self.unroll(whole, rest, span, pieces),
                    Some(false) => return Ok(Continue(())),
                    None if is_fold => match self.unrolled(whole, rest, span)? {
                        Some(piece) => self.filtered(whole.collect, condition, piece),
                        None => return Ok(Break(Ended::GaveUp)),
                    },
                    None => return Ok(Break(Ended::GaveUp)),
                }
            }
            [Clause::For(pattern, source), rest @ ..] => {
                let source = self.term(source)?;
                if let Some(ended) = self.unroll_over(whole, pattern, &source, rest, pieces)? {
                    return Ok(ended);
                }
                // An undefined source makes the whole false or undefined, which one piece of it can't.
                if !is_fold || clauses.len() == whole.clauses.len() {
                    return Ok(Break(Ended::GaveUp));
                }
                let term = self.kept(whole, clauses, span)?;
                if !matches!(&term.kind, Kind::Comprehension(inner) if self.has_defined_sources(&inner.clauses))
                {
                    return Ok(Break(Ended::GaveUp));
                }
                Piece { term, is_subtotal: whole.collect == Collect::Count }
            }
        };
        Ok(self.keep(whole.collect, piece, pieces))
    }

    fn keep(
        &mut self,
        collect: Collect,
        piece: Piece,
        pieces: &mut Vec<Piece>,
    ) -> ControlFlow<Ended> {
        let settling = [(Collect::All, false), (Collect::Any, true)]
            .into_iter()
            .find(|(fold, _)| *fold == collect);
        let settles = settling.is_some_and(|(_, settling)| logic::settles(settling, &piece.term));
        let is_idle = match collect {
            Collect::All => logic::truth_of(&piece.term) == Some(true),
            Collect::Any | Collect::Count => logic::truth_of(&piece.term) == Some(false),
            _ => false,
        };
        if !is_idle {
            self.unrolled += COST_OF_PIECE;
            pieces.push(piece);
        }
        if settles { Break(Ended::Settled) } else { Continue(()) }
    }

    /// `None` if the source's items are not known.
    fn unroll_over(
        &mut self,
        whole: &Comprehension,
        pattern: &Pattern,
        source: &Term,
        rest: &[Clause],
        pieces: &mut Vec<Piece>,
    ) -> Outcome<Option<ControlFlow<Ended>>> {
        let (token, items) = (self.environment.token.clone(), self.items(source, whole.collect));
        let passing = self.passing(pattern, source, rest);
        let (source, rest) =
            passing.as_ref().map_or((source, rest), |passing| (passing, &rest[1..]));
        let mut flow = Continue(());
        let mut take = |item: Term| {
            flow = if self.bind(pattern, &item) {
                self.unroll(whole, rest, source.span, pieces)?
            } else {
                Break(Ended::GaveUp)
            };
            Ok(if flow.is_break() { Break(()) } else { Continue(()) })
        };
        match (source.constant(), items) {
            (Some(Value::Set(set)), _) if set.len() > UNROLLING_BUDGET / COST_OF_PIECE => {
                return Ok(Some(Break(Ended::GaveUp)));
            }
            (Some(collection), _) => {
                let walked =
                    collection.each(&token, &mut |item| take(shapes::part_of(source, item)));
                let _ = walked.map_err(|fault: Fault| fault.or_at(source.span))?;
            }
            (None, Some(items)) => {
                for item in items {
                    if take(item)?.is_break() {
                        break;
                    }
                }
            }
            (None, None) => return Ok(None),
        }
        Ok(Some(flow))
    }

    /// The items of a known set that pass the next clause, if that is a filter that the evaluator can judge alone.
    fn passing(&mut self, pattern: &Pattern, source: &Term, rest: &[Clause]) -> Option<Term> {
        let (Pattern::Name(local), Value::Set(set), [Clause::If(test), ..]) =
            (pattern, source.constant()?, rest)
        else {
            return None;
        };
        let is_apt = set.len() <= UNROLLING_BUDGET / COST_OF_PIECE
            && self.load_inputs_but(test, Some(*local));
        let (mut kept, from_unknown) =
            (is_apt.then(Vec::new)?, matches!(source.kind, Kind::Chosen(_)));
        self.environment.token.check().ok()?;
        self.unrolled += set.len();
        for item in set.iter() {
            self.evaluator.set_local(*local, item.clone(), from_unknown);
            kept.extend(self.evaluator.holds(test).ok()?.then_some(item));
        }
        Some(shapes::part_of(source, Value::list(kept)))
    }

    /// What a generator walks in a source that is not constant.
    fn items(&self, source: &Term, collect: Collect) -> Option<Vec<Term>> {
        match &source.kind {
            Kind::List(_) | Kind::Tuple(_) => self.sequence(source),
            Kind::Map(_) => Some(
                self.entries(source)?
                    .into_iter()
                    .map(|(key, _)| Kind::Chosen(key).at(source.span))
                    .collect(),
            ),
            // Order and repeats are nothing to `all` and `any`; but a flat cell changes as it joins one that wraps.
            Kind::Set(items)
                if matches!(collect, Collect::All | Collect::Any)
                    && !self.environment.program.has_wraps
                    && !self.can_be_undefined(source) =>
            {
                Some(items.iter().cloned().map(chosen).collect())
            }
            _ => None,
        }
    }

    /// False if the item is known not to fit the pattern: the evaluator words that mistake.
    fn bind(&mut self, pattern: &Pattern, item: &Term) -> bool {
        let parts = match pattern {
            Pattern::Tuple(parts) => parts,
            Pattern::Name(local) => {
                self.set_local(*local, item.clone());
                return true;
            }
        };
        let size = parts.len();
        let unpacked = || {
            (0..size)
                .map(|index| Kind::Unpack { whole: item.clone(), index, size }.at(item.span))
                .collect()
        };
        let items = self.sequence(item).or_else(|| item.constant().is_none().then(unpacked));
        items.is_some_and(|items| {
            items.len() == size
                && parts.iter().zip(&items).all(|(part, item)| self.bind(part, item))
        })
    }

    /// A piece that counts only if the condition holds.
    fn filtered(&self, collect: Collect, condition: Term, piece: Piece) -> Piece {
        let span = piece.term.span;
        let term = match collect {
            _ if matches!(condition.kind, Kind::Fails(_)) => condition,
            Collect::All => {
                logic::junction(true, [self.negation(&condition, condition.span), piece.term], span)
            }
            Collect::Any | Collect::Count if !piece.is_subtotal => {
                logic::junction(false, [condition, piece.term], span)
            }
            _ => Kind::If(condition, piece.term, Kind::Constant(Value::from(0)).at(span)).at(span),
        };
        Piece { term, ..piece }
    }

    fn body(&mut self, whole: &Comprehension) -> Outcome<Term> {
        match whole.collect {
            Collect::All | Collect::Any | Collect::Count => self.truth(&whole.body),
            _ => self.term(&whole.body),
        }
    }

    /// These last clauses as a comprehension of their own, with fresh names.
    fn kept(&mut self, whole: &Comprehension, clauses: &[Clause], span: Span) -> Outcome<Term> {
        let mut residual = Vec::new();
        for clause in clauses {
            match clause {
                Clause::For(pattern, source) => {
                    let source = self.term(source)?;
                    if residual.is_empty() && matches!(source.kind, Kind::Fails(_)) {
                        let is_truth = matches!(whole.collect, Collect::All | Collect::Any)
                            && clauses.len() == whole.clauses.len();
                        return Ok(if is_truth {
                            logic::undefined_is_false(&source)
                        } else {
                            source
                        });
                    }
                    residual.push(Clause::For(self.renamed(pattern, source.span), source));
                }
                Clause::If(condition) => {
                    let condition = self.truth(condition)?;
                    if logic::truth_of(&condition) != Some(true) {
                        residual.push(Clause::If(condition));
                    }
                }
            }
        }
        Ok(Kind::Comprehension(Comprehension {
            collect: whole.collect,
            clauses: residual,
            body: self.body(whole)?,
        })
        .at(span))
    }

    fn renamed(&mut self, pattern: &Pattern, span: Span) -> Pattern {
        match pattern {
            Pattern::Tuple(parts) => {
                Pattern::Tuple(parts.iter().map(|part| self.renamed(part, span)).collect())
            }
            Pattern::Name(local) => {
                let fresh = self.next_local;
                self.next_local += 1;
                self.set_local(*local, Kind::Local(fresh).at(span));
                Pattern::Name(fresh)
            }
        }
    }
}
