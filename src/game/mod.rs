//! Games and sequence puzzles.

mod memory;
mod portfolio;
mod proof_search;
mod reads;
mod retrograde;
mod rules;
mod sequence;
mod settle;
mod store;
mod variations;

use std::cell::Cell;
use std::sync::Arc;

use itertools::Itertools;

use self::portfolio::Portfolio;
pub use self::portfolio::Strategy;
use self::rules::{Move, Player, Position, Rules};
use self::sequence::Search;
use self::variations::Commentator;
use crate::base::{Fault, Outcome, Stop, counted, limits, refuse};
use crate::eval::{Environment, Evaluator};
use crate::tree::{GameId, Play, Term};
use crate::value::Value;

/// A number of moves, of both players together.
type Plies = u32;

/// The horizon of a game with no `within`.
const ENDLESS: Plies = Plies::MAX;

/// How many lines of a solution are shown, unless `--max-solutions` says otherwise.
const USUAL_LINES: usize = 100;
/// Writing out a solution may take twice the steps that finding it did, and this many more.
const COMMENTARY_STEPS: u64 = 1 << 20;

/// What `play` or `keys` found.
pub struct Played {
    pub finding: Finding,
    /// Sentences that say what the finding means.
    pub meaning: Vec<String>,
    /// The moves of the solution, line by line.
    pub commentary: Vec<String>,
    pub nodes: u64,
}

pub enum Finding {
    /// The winner, the number of moves or the keys.
    Value(Value),
    /// Why a sequence puzzle has no solution.
    None(String),
    Open(Stop),
}

impl Played {
    fn of(finding: Finding, meaning: Vec<String>) -> Played {
        Played { finding, meaning, commentary: Vec::new(), nodes: 0 }
    }
}

/// Answers `play` or `keys`, and shows at most so many lines of the solution.
pub fn play(
    environment: &Arc<Environment>,
    play: &Play,
    strategy: Strategy,
    most_lines: Option<usize>,
) -> Outcome<Played> {
    let mut evaluator = Evaluator::new(environment.clone());
    let arguments: Vec<Value> =
        play.arguments.iter().map(|term| evaluator.value(term)).try_collect()?;
    let allowed =
        |term: &Term| allowance(&evaluator.value(term)?).map_err(|fault| fault.or_at(term.span));
    let within = play.within.as_ref().map(allowed).transpose()?;
    let mut rules = Rules::new(environment, play.game, &arguments)?;
    let horizon = horizon(&rules, within);
    if rules.sides.len() == 1 {
        let mut search = Search { reports: true, ..Search::default() };
        let played = match play.keys {
            true => solitary_keys(&mut rules, &mut search, horizon),
            false => solitary_play(&mut rules, &mut search, horizon, most_lines),
        };
        let limit = within.map(|moves| format!("The limit is {}.", counted(moves, "move")));
        return concluded(played, search.steps, limit);
    }
    let mut portfolio = Portfolio::new(rules, horizon, strategy, true)?;
    let played = if play.keys { keys(&mut portfolio) } else { contest(&mut portfolio, most_lines) };
    let limit = within.map(|moves| format!("Each player is allowed {}.", counted(moves, "move")));
    concluded(played, portfolio.steps(), limit)
}

/// The answer of `play`, as an expression.
pub fn winner(
    environment: &Arc<Environment>,
    game: GameId,
    arguments: &[Value],
    within: Option<&Value>,
) -> Outcome<Value> {
    thread_local!(static DEPTH: Cell<usize> = const { Cell::new(0) });
    if DEPTH.get() == limits::NESTING {
        let hint = "check whether a game asks for its own `winner`";
        return refuse("games within games pass the limit of 200 on nesting", hint);
    }
    let answer = || {
        let mut rules = Rules::new(environment, game, arguments)?;
        let (horizon, start) =
            (horizon(&rules, within.map(allowance).transpose()?), rules.start.clone());
        if rules.sides.len() == 1 {
            let line = Search::default().shortest(&mut rules, &start, horizon)?;
            return Ok(line.map_or("none".into(), |line| line.len().into()));
        }
        let mut portfolio = Portfolio::new(rules, horizon, Strategy::Both, false)?;
        let win = portfolio.soonest(&[0, 1], &start, horizon)?;
        Ok(win.map_or("draw", |(winner, _)| portfolio.rules.name(winner)).into())
    };
    DEPTH.set(DEPTH.get() + 1);
    let answer = stacker::maybe_grow(1 << 20, 8 << 20, answer);
    DEPTH.set(DEPTH.get() - 1);
    answer
}

/// Reads `within`.
fn allowance(moves: &Value) -> Outcome<usize> {
    let whole = moves.to_whole()?;
    if whole.as_i64().is_none() && !whole.is_negative() { Ok(usize::MAX) } else { moves.to_count() }
}

/// No search that a machine can hold goes 2^32 moves deep, so a longer allowance is as good as none.
fn horizon(rules: &Rules, within: Option<usize>) -> Plies {
    let plies = within.map(|moves| moves.saturating_mul(rules.sides.len()));
    plies.and_then(|plies| plies.try_into().ok()).unwrap_or(ENDLESS)
}

fn left_after(horizon: Plies, plies: Plies) -> Plies {
    if horizon == ENDLESS { ENDLESS } else { horizon - plies }
}

/// How many of a game's first plies are this player's.
fn moves_of(player: Player, plies: Plies) -> Plies {
    if player == 0 { plies.div_ceil(2) } else { plies / 2 }
}

fn cut_short(most_lines: usize) -> String {
    let more = most_lines.max(USUAL_LINES).saturating_mul(10);
    format!("The solution is cut short here. To see more, run with --max-solutions {more}.")
}

fn concluded(played: Outcome<Played>, nodes: u64, allowance: Option<String>) -> Outcome<Played> {
    let mut played = match played {
        Err(Fault::Stopped(stop)) => Played::of(Finding::Open(stop), Vec::new()),
        other => other?,
    };
    played.meaning.extend(allowance);
    Ok(Played { nodes, ..played })
}

fn contest(portfolio: &mut Portfolio, most_lines: Option<usize>) -> Outcome<Played> {
    let win = portfolio.soonest(&[0, 1], &portfolio.rules.start.clone(), portfolio.horizon)?;
    let name = win.map_or("draw", |(winner, _)| portfolio.rules.name(winner));
    let meaning = match win {
        Some((winner, plies)) => {
            let moves = counted(moves_of(winner, plies), "move");
            format!("{name} wins in {moves} against the best defence.")
        }
        None => "Neither player can force a win.".into(),
    };
    let mut played = Played::of(Finding::Value(name.into()), vec![meaning]);
    if most_lines.is_none() {
        portfolio.allow(2 * portfolio.steps() + COMMENTARY_STEPS);
    }
    played.commentary = Commentator::on(portfolio, win, most_lines.unwrap_or(USUAL_LINES))?;
    Ok(played)
}

/// The opening moves, each once, with the position after it.
fn openings(rules: &mut Rules, horizon: Plies) -> Outcome<Vec<(Move, Position)>> {
    let start = rules.start.clone();
    let moves = rules.moves(&start)?.into_iter().unique().filter(|_| horizon > 0);
    moves.map(|choice| rules.after(&start, &choice).map(|next| (choice, next))).collect()
}

fn keys(portfolio: &mut Portfolio) -> Outcome<Played> {
    let start = portfolio.rules.start.clone();
    let (mut keys, mut commentary) = (Vec::new(), Vec::new());
    for (choice, next) in openings(&mut portfolio.rules, portfolio.horizon)? {
        if let Some((_, plies)) =
            portfolio.soonest(&[0], &next, left_after(portfolio.horizon, 1))?
        {
            let name = portfolio.rules.written(&start, &choice)?;
            commentary.push(format!("1. {name} wins in {}", moves_of(0, plies + 1)));
            keys.push(portfolio.rules.label(&start, &choice)?);
        }
    }
    commentary.truncate(USUAL_LINES);
    let meaning =
        vec![format!("The opening moves with which {} can force a win.", portfolio.rules.name(0))];
    Ok(Played { commentary, ..Played::of(Finding::Value(Value::set(keys)), meaning) })
}

fn solitary_keys(rules: &mut Rules, search: &mut Search, horizon: Plies) -> Outcome<Played> {
    let (start, mut keys) = (rules.start.clone(), Vec::new());
    for (choice, next) in openings(rules, horizon)? {
        if search.can_win(rules, &next, left_after(horizon, 1))? {
            keys.push(rules.label(&start, &choice)?);
        }
    }
    let meaning = vec!["The opening moves after which the puzzle can be solved.".into()];
    Ok(Played::of(Finding::Value(Value::set(keys)), meaning))
}

fn solitary_play(
    rules: &mut Rules,
    search: &mut Search,
    horizon: Plies,
    most_lines: Option<usize>,
) -> Outcome<Played> {
    let start = rules.start.clone();
    let line = match search.shortest(rules, &start, horizon) {
        Ok(Some(line)) => line,
        Ok(None) => {
            let summary = match search.ruled_out == horizon {
                true => format!("No sequence of at most {} wins.", counted(horizon, "move")),
                false => "No position that can be reached wins.".into(),
            };
            return Ok(Played::of(Finding::None(summary), Vec::new()));
        }
        Err(Fault::Stopped(stop)) => {
            let least = counted(i64::from(search.ruled_out) + 1, "move");
            let meaning = vec![format!("A solution, if there is one, takes at least {least}.")];
            return Ok(Played::of(Finding::Open(stop), meaning));
        }
        Err(fault) => return Err(fault),
    };
    let meaning = vec!["The fewest moves that win.".into()];
    let mut played = Played::of(Finding::Value(line.len().into()), meaning);
    if matches!(rules.ending(&start), Ok(Some(rules::Ending::Won(_)))) {
        let note = "The start does not count: `wins when` is tested only after a move.";
        played.meaning.push(note.into());
    }
    let most_lines = most_lines.unwrap_or(10 * USUAL_LINES);
    let width = line.len().min(most_lines).to_string().len();
    for ((position, choice), number) in line.iter().take(most_lines).zip(1..) {
        played.commentary.push(format!("{number:>width$}. {}", rules.written(position, choice)?));
    }
    played.commentary.extend((line.len() > most_lines).then(|| cut_short(line.len().div_ceil(10))));
    Ok(played)
}
