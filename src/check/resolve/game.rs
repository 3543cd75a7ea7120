//! Resolves games, and the questions about them.

use super::term::check_arity;
use super::{Resolver, texts};
use crate::base::{Diagnostic, Span, nearest, quote};
use crate::check::names::Space;
use crate::syntax::tree::{self as written, Assignment, Expression, Form, Name};
use crate::tree::{Clause, Game, GameId, GameMove, Kind, Pattern, Play, Player, Term};

impl<'s> Resolver<'_, '_, 's> {
    pub(super) fn game(&mut self, game: &written::Game<'s>) -> Game {
        self.parameters(&game.parameters);
        self.check_distinct(game.state.iter().map(|(name, _)| *name));
        self.check_players(game);
        let mut state = Vec::new();
        for (name, first) in &game.state {
            state.push((name.text.to_owned(), self.term(first)));
            self.declare_local(*name);
        }
        let mut players = Vec::new();
        for player in &game.players {
            let moves = player.moves.iter().map(|(clauses, assignments)| {
                self.with_locals(|this| this.game_move(clauses, assignments, &game.state))
            });
            let moves: Vec<GameMove> = moves.collect();
            let wins = player.wins.as_ref().map(|condition| self.term(condition));
            let named = |name| Player { name, moves: moves.clone(), wins: wins.clone() };
            players.extend(texts(&player.names).into_iter().take(2).map(named));
        }
        Game {
            parameters: texts(&game.parameters),
            state,
            players,
            draws: game.draws.as_ref().map(|condition| self.term(condition)),
        }
    }

    fn check_players(&mut self, game: &written::Game<'s>) {
        let names: Vec<Name> =
            game.players.iter().flat_map(|player| player.names.clone()).collect();
        self.check_distinct(names.iter().copied());
        if names.is_empty() || names.len() > 2 {
            let place = names.get(2).unwrap_or(&game.name).span;
            let hint = "write `player A { … }` for each, or `player A, B { … }` for two alike";
            self.report(Diagnostic::new("a game has one or two players").hint(hint).at(place));
        }
        if let Some(name) = names.iter().find(|name| name.text == "draw") {
            let mistake = Diagnostic::new("a player can't be named `draw`");
            self.report(mistake.hint("that is the answer when nobody wins").at(name.span));
        }
    }

    fn game_move(
        &mut self,
        generators: &[written::Clause<'s>],
        written: &[Assignment<'s>],
        state: &[Assignment<'s>],
    ) -> GameMove {
        let clauses = self.clauses(generators);
        let span = clauses[0].term().span;
        let labels = clauses.iter().filter_map(|clause| match clause {
            Clause::For(pattern, _) => Some(label(pattern, span)),
            Clause::If(_) => None,
        });
        let mut labels: Vec<Term> = labels.collect();
        let label = if labels.len() == 1 { labels.remove(0) } else { Kind::Tuple(labels).at(span) };
        let mut assignments: Vec<(usize, Term)> = Vec::new();
        for (name, value) in written {
            let value = self.term(value);
            match state.iter().position(|(other, _)| other.text == name.text) {
                Some(place) if assignments.iter().any(|(other, _)| *other == place) => {
                    let mistake =
                        Diagnostic::new(format!("this move sets {} twice", quote(name.text)));
                    let hint = "every assignment reads the old state, so join the two in one";
                    self.report(mistake.hint(hint).at(name.span));
                }
                Some(place) => assignments.push((place, value)),
                None => self.report(not_state(*name, state)),
            }
        }
        GameMove { clauses, label, assignments }
    }

    pub(super) fn play(&mut self, play: &written::Play<'s>) -> Option<Play> {
        let started = self.started_game(play.game, &play.arguments);
        let within = play.within.as_ref().map(|moves| self.term(moves));
        let claim = self.claim(&play.claim);
        let name = play.name.map(|name| self.declare_global(name));
        let (game, arguments) = started.map_err(|mistake| self.report(mistake)).ok()?;
        Some(Play { keys: play.keys, game, arguments, within, name, claim })
    }

    pub(super) fn winner(&mut self, arguments: &[Expression<'s>], span: Span) -> Kind {
        let started = match arguments {
            [Expression { form: Form::Call(name, given), .. }, rest @ ..] if rest.len() < 2 => {
                self.started_game(*name, given)
            }
            [Expression { form: Form::Name(text), span }, rest @ ..] if rest.len() < 2 => {
                self.started_game(Name { text, span: *span }, &[])
            }
            _ => Err(Diagnostic::new("`winner` takes a game, and perhaps a number of moves")
                .hint("write `winner(Game(arguments))` or `winner(Game(arguments), 5)`")
                .at(span)),
        };
        let within = arguments.get(1).map(|moves| self.term(moves));
        match started {
            Ok((game, arguments)) => Kind::Winner { game, arguments, within },
            Err(mistake) => self.fail(mistake),
        }
    }

    fn started_game(
        &mut self,
        name: Name,
        arguments: &[Expression<'s>],
    ) -> Result<(GameId, Vec<Term>), Diagnostic> {
        let entry = self.job.checker.names.get(Space::Game, name.text);
        let game = entry.ok_or_else(|| self.undeclared(Space::Game, name))?.slot;
        let parameters = &self.job.checker.program.games[game].parameters;
        check_arity(name, parameters, arguments.len(), name.span)?;
        Ok((game.into(), self.terms(arguments)))
    }
}

/// The value that a generator gave its names.
fn label(pattern: &Pattern, span: Span) -> Term {
    match pattern {
        Pattern::Name(local) => Kind::Local(*local),
        Pattern::Tuple(parts) => Kind::Tuple(parts.iter().map(|part| label(part, span)).collect()),
    }
    .at(span)
}

fn not_state(name: Name, state: &[Assignment]) -> Diagnostic {
    let hint = match nearest(name.text, state.iter().map(|(name, _)| name.text)) {
        Some(meant) => format!("did you mean {}?", quote(meant)),
        None => format!("add {} to the game", quote(&format!("state {} = …", name.text))),
    };
    let message = format!("{} is not part of the game's state", quote(name.text));
    Diagnostic::new(message).hint(hint).at(name.span)
}
