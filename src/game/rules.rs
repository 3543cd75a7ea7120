//! A game with its arguments given: its positions, moves and endings.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use itertools::Itertools;
use smallvec::SmallVec;

use super::settle::Settler;
use crate::base::{Outcome, StopToken};
use crate::eval::{Environment, Evaluator};
use crate::tree::{Clause, Game, GameId, GameMove, Kind, LocalId, Term};
use crate::value::graphs::Named;
use crate::value::{Value, check_elements};

/// A place in `Game::players`.
pub type Player = usize;

#[derive(Clone)]
pub struct Position {
    pub state: SmallVec<[Value; 3]>,
    pub mover: Player,
    /// No move has been made, so no ending is tested, as it would be on coming back here.
    pub is_start: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Move {
    /// A place among the mover's `move` statements.
    rule: usize,
    /// The values of the generators' names.
    choice: SmallVec<[Value; 1]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Won(Player),
    Drawn,
}

#[derive(Clone)]
pub struct MoveRule {
    pub clauses: Vec<Clause>,
    /// A last filter, which `Rules::moves` leaves to `Rules::allows`. Only `reads` makes one.
    pub guard: Option<Term>,
    pub assignments: Vec<(usize, Term)>,
    /// The generators' names, each with a term that reads it.
    names: Vec<(LocalId, Term)>,
    label: Term,
}

#[derive(Clone)]
pub struct Side {
    pub moves: Vec<MoveRule>,
    pub wins: Option<Term>,
}

#[derive(Clone)]
pub struct Rules {
    pub game: Arc<Game>,
    pub sides: Vec<Side>,
    pub draws: Option<Term>,
    pub start: Position,
    evaluator: Evaluator,
}

impl Rules {
    pub fn new(
        environment: &Arc<Environment>,
        game: GameId,
        arguments: &[Value],
    ) -> Outcome<Rules> {
        let game = environment.program.games[game].clone();
        let mut evaluator = Evaluator::new(environment.clone());
        for (local, argument) in arguments.iter().enumerate() {
            evaluator.set_local(local.into(), argument.clone(), false);
        }
        let mut state = SmallVec::<[Value; 3]>::new();
        for (_, first) in &game.state {
            let value = evaluator.value(first)?;
            evaluator.set_local(LocalId::new(arguments.len() + state.len()), value.clone(), false);
            state.push(value);
        }
        let mut settler = Settler::new(&game, &mut evaluator);
        let mut settled = |term: &Term| settler.settled(term);
        let sides = game.players.iter().map(|player| Side {
            moves: player.moves.iter().map(|rule| MoveRule::new(rule, &mut settled)).collect(),
            wins: player.wins.as_ref().map(&mut settled),
        });
        let sides = sides.collect();
        let draws = game.draws.as_ref().map(settled);
        let start = Position { state, mover: 0, is_start: true };
        Ok(Rules { game, sides, draws, start, evaluator })
    }

    pub fn token(&self) -> &StopToken {
        &self.evaluator.environment().token
    }

    pub fn name(&self, player: Player) -> &str {
        &self.game.players[player].name
    }

    /// The local that holds the first part of the state.
    pub fn first_state(&self) -> usize {
        self.game.parameters.len()
    }

    pub fn moves(&mut self, position: &Position) -> Outcome<Vec<Move>> {
        self.some_moves(position, false)
    }

    /// Each different move, with the position that it leads to.
    pub fn options(&mut self, position: &Position) -> Outcome<Vec<(Move, Position)>> {
        let moves = self.moves(position)?.into_iter().unique();
        moves.map(|choice| self.after(position, &choice).map(|next| (choice, next))).collect()
    }

    /// If `one_will_do`, just enough of the moves to tell whether there are any.
    pub fn some_moves(&mut self, position: &Position, one_will_do: bool) -> Outcome<Vec<Move>> {
        self.load(position, None);
        let mut moves = Vec::new();
        for (place, rule) in self.sides[position.mover].moves.iter().enumerate() {
            let names: SmallVec<[&Term; 4]> = rule.names.iter().map(|(_, term)| term).collect();
            let flow = self.evaluator.each_choice(&rule.clauses, &names, &mut |choice| {
                moves.push(Move { rule: place, choice: choice.into() });
                check_elements(moves.len())?;
                Ok(if one_will_do && rule.guard.is_none() { Break(()) } else { Continue(()) })
            })?;
            if flow.is_break() {
                break;
            }
        }
        Ok(moves)
    }

    pub fn allows(&mut self, position: &Position, choice: &Move) -> Outcome<bool> {
        if self.sides[position.mover].moves[choice.rule].guard.is_none() {
            return Ok(true);
        }
        self.load(position, Some(choice));
        let guard = &self.sides[position.mover].moves[choice.rule].guard;
        guard.as_ref().map_or(Ok(true), |guard| self.evaluator.holds(guard))
    }

    pub fn after(&mut self, position: &Position, choice: &Move) -> Outcome<Position> {
        self.token().check()?;
        self.load(position, Some(choice));
        let mut state = position.state.clone();
        for (place, term) in &self.sides[position.mover].moves[choice.rule].assignments {
            state[*place] = self.evaluator.value(term)?;
        }
        Ok(Position { state, mover: (position.mover + 1) % self.sides.len(), is_start: false })
    }

    /// How the move that led here ended the game, if it did.
    pub fn ending(&mut self, position: &Position) -> Outcome<Option<Ending>> {
        self.load(position, None);
        let players = self.sides.len();
        for player in (1..=players).map(|turns| (position.mover + turns) % players) {
            if let Some(wins) = &self.sides[player].wins
                && self.evaluator.holds(wins)?
            {
                return Ok(Some(Ending::Won(player)));
            }
        }
        let drawn = self.draws.as_ref().map_or(Ok(false), |draws| self.evaluator.holds(draws))?;
        Ok(drawn.then_some(Ending::Drawn))
    }

    /// The generators' value, as `keys` gives it.
    pub fn label(&mut self, position: &Position, choice: &Move) -> Outcome<Value> {
        self.load(position, Some(choice));
        self.evaluator.value(&self.sides[position.mover].moves[choice.rule].label)
    }

    /// A move as it is shown: its label, and what it changes if the label would not tell it apart.
    pub fn written(&mut self, position: &Position, choice: &Move) -> Outcome<String> {
        let label = Named(&self.label(position, choice)?).to_string();
        if self.sides[position.mover].moves.len() == 1 && !choice.choice.is_empty() {
            return Ok(label);
        }
        let changes = self.changes(position, choice)?;
        Ok(match (choice.choice.is_empty(), changes.is_empty()) {
            (true, true) => "pass".into(),
            (true, false) => format!("{{{changes}}}"),
            (false, true) => label,
            (false, false) => format!("{label} {{{changes}}}"),
        })
    }

    /// The parts of the state that a move changes, with their new values.
    pub fn changes(&mut self, position: &Position, choice: &Move) -> Outcome<String> {
        let next = self.after(position, choice)?;
        let parts = itertools::izip!(&self.game.state, &position.state, &next.state);
        let changed = parts.filter(|(_, old, new)| old != new);
        Ok(changed.map(|((name, _), _, new)| format!("{name} = {}", new.brief())).join(", "))
    }

    fn load(&mut self, position: &Position, choice: Option<&Move>) {
        for (value, local) in position.state.iter().zip(self.first_state()..) {
            self.evaluator.set_local(local.into(), value.clone(), false);
        }
        if let Some(Move { rule, choice }) = choice {
            for (&(local, _), value) in
                self.sides[position.mover].moves[*rule].names.iter().zip(choice)
            {
                self.evaluator.set_local(local, value.clone(), false);
            }
        }
    }
}

impl MoveRule {
    fn new(rule: &GameMove, settled: &mut dyn FnMut(&Term) -> Term) -> MoveRule {
        let mut names = Vec::new();
        let clauses = rule.clauses.iter().map(|clause| match clause {
            Clause::If(condition) => Clause::If(settled(condition)),
            Clause::For(pattern, source) => {
                let name = |local| (local, Kind::Local(local).at(source.span));
                names.extend(pattern.locals().into_iter().map(name));
                Clause::For(pattern.clone(), settled(source))
            }
        });
        let clauses = clauses.collect();
        let assignments = rule.assignments.iter().map(|(place, term)| (*place, settled(term)));
        let assignments = assignments.collect();
        MoveRule { clauses, guard: None, assignments, names, label: rule.label.clone() }
    }
}
