//! Draws a whole puzzle: a board and a graph, unknowns, definitions, rules, and what a law asks.

use super::expressions::{Builder, weighted};
use super::laws::Law;
use super::productions::Invariance;
use super::runs::{Outcome, Way, run};
use super::term::Term;
use super::themes::THEMES;
use super::types::Type;

const NAMES: [&str; 3] = ["x", "y", "z"];
const BLOCKABLE: &[&str] = &["rook", "bishop", "queen", "rider", "mao", "moa", "lame", "betza"];
/// How often a part is drawn before the puzzle is given up, or a dull rule is kept.
const TRIES: usize = 6;
const SIBLINGS: usize = 4;

#[derive(Clone)]
pub struct Puzzle {
    pub law: &'static Law,
    /// The least that anything put in it must have.
    pub invariance: Invariance,
    /// Lines that a smaller puzzle may do without, and then the law's question.
    pub lines: Vec<Term>,
    /// Whether the rules keep some values of the unknowns, and not all.
    pub is_telling: bool,
}

fn text_of(lines: &[Term]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

impl Puzzle {
    pub fn text(&self) -> String {
        let text = text_of(&self.lines);
        let is_declared = |name: &&str| text.contains(&format!("find {name}:"));
        let unknowns: Vec<&str> = NAMES.into_iter().filter(is_declared).collect();
        let images: Vec<String> = unknowns.iter().map(|name| format!("image(t, {name})")).collect();
        text.replace("$all", &unknowns.join(", ")).replace("$images", &images.join(", "))
    }

    /// Whether its law holds for its pieces. One that can be blocked may come back another way.
    pub fn is_lawful(&self) -> bool {
        let text = self.text();
        let is_named = |piece: &&str| text.contains(piece);
        !(text.contains("let t = reversal") && BLOCKABLE.iter().any(is_named))
    }

    /// Puzzles without end. Several share each board and its unknowns, which are slow to draw.
    pub fn stream(law: &'static Law, mut random: fastrand::Rng) -> impl Iterator<Item = Puzzle> {
        let drafts = std::iter::repeat_with(move || Draft::begin(law, random.fork())).flatten();
        let siblings = |mut draft: Draft| (0..SIBLINGS).filter_map(move |_| draft.fork().finish());
        drafts.flat_map(siblings).filter(Puzzle::is_lawful)
    }
}

#[derive(Clone)]
struct Draft {
    law: &'static Law,
    builder: Builder,
    lines: Vec<Term>,
    /// How many values the unknowns have.
    values: usize,
}

impl Draft {
    fn begin(law: &'static Law, mut random: fastrand::Rng) -> Option<Draft> {
        let theme = weighted(&mut random, THEMES.iter().map(|theme| theme.weight))?;
        let builder = Builder::new(random, theme, law.invariance);
        let mut draft = Draft { law, builder, lines: Vec::new(), values: 1 };
        draft.world()?;
        draft.values = draft.unknowns()?;
        Some(draft)
    }

    fn fork(&mut self) -> Draft {
        let mut copy = self.clone();
        copy.builder.random = self.builder.random.fork();
        copy
    }

    fn finish(mut self) -> Option<Puzzle> {
        let law = self.law;
        // A definition would not follow the unknowns to their images.
        if law.invariance == Invariance::None && self.builder.random.usize(..5) == 0 {
            self.definition();
        }
        let left = self.rules(self.values);
        let question = (0..TRIES).find_map(|_| self.source(law.question, 2))?;
        if question.to_string().contains("holds(") {
            let rule = self.lines.last_mut().filter(|line| line.texts[0] == "require ")?;
            rule.texts[0] = "def holds($all) = ".into();
        }
        if let Some(opening) = law.opening {
            let opening = self.source(opening, 0)?;
            let first = self.lines.iter().position(|line| line.texts[0].starts_with("find"))?;
            self.lines.insert(first, opening);
        }
        self.lines.push(question);
        let is_telling = 0 < left && left < self.values;
        Some(Puzzle { law, invariance: self.builder.invariance, lines: self.lines, is_telling })
    }

    fn source(&mut self, kind: &'static str, depth: usize) -> Option<Term> {
        self.builder.source(&Type::parse(kind), depth)
    }

    /// How many solutions there are with one more line, unless they are too many.
    fn solutions_with(&self, line: &Term) -> Option<usize> {
        // Only a list can be cut short, and only a new unknown can make it too long.
        let question = if line.texts[0].starts_with("find") { "list" } else { "count" };
        let text = format!("{}{line}\n{question}", text_of(&self.lines));
        match run(&text, Way::Listing(self.law.most_solutions)) {
            Outcome::Answers(answers) => answers[0].parse().ok(),
            _ => None,
        }
    }

    fn world(&mut self) -> Option<()> {
        let board = self.source("board", 0)?;
        let is_wrapped = ["torus", "cylinder"].iter().any(|word| board.to_string().contains(word));
        if is_wrapped && self.law.invariance == Invariance::Flat {
            self.builder.invariance = Invariance::Full;
        }
        let nodes = ["cell", "cell", "cell", "cell", "cell", "cell", "vertex", "text"];
        self.builder.node = Type::parse(self.builder.random.choice(nodes)?);
        let graph = Type { name: "graph", parts: vec![self.builder.node.clone()] };
        let graph = self.builder.source(&graph, 0)?;
        self.lines = vec![Term::line_of("let board = ", board), Term::line_of("let g = ", graph)];
        Some(())
    }

    /// Declares them, and gives the number of their values.
    fn unknowns(&mut self) -> Option<usize> {
        let theme = &THEMES[self.builder.theme];
        let wanted = *self.builder.random.choice(theme.counts)?;
        let kinds: Vec<&str> = theme.unknowns.split(',').collect();
        let mut values = 1;
        for _ in 0..TRIES * wanted {
            let declared = self.builder.scope.len();
            if declared == wanted {
                break;
            }
            let kind = Type::parse(self.builder.random.choice(&kinds)?);
            let kind = kind.with(&[("N", self.builder.node.clone())].into());
            // Most domains are to be constant.
            let mentions = usize::from(self.builder.random.usize(..3) > 0);
            self.builder.scope.iter_mut().for_each(|variable| variable.1 = mentions);
            let domain = Type { name: "domain", parts: vec![kind.clone()] };
            let Some(domain) = self.builder.source(&domain, 0) else { continue };
            let line = Term::line_of(&format!("find {}: ", NAMES[declared]), domain);
            let is_last = declared + 1 == wanted;
            let most = self.law.most_solutions / if is_last { 1 } else { 4 };
            let least = if is_last { self.law.most_solutions / 30 } else { 2 };
            if let Some(more) = self.solutions_with(&line).filter(|n| (least..=most).contains(n)) {
                values = more;
                self.lines.push(line);
                let parts = kind.all().into_iter().filter(|part| part.all().len() <= 2);
                self.builder.palette.extend(parts.cloned());
                self.builder.held.extend(kind.all().into_iter().filter_map(
                    |part| match part.name {
                        "int" | "text" | "cell" | "vertex" => Some(part.clone()),
                        "list" | "route" | "loop" => Some(Type::parse("order")),
                        _ => None,
                    },
                ));
                self.builder.scope.push((Term::word(NAMES[declared], kind), 0));
            }
        }
        self.builder.scope.iter_mut().for_each(|variable| variable.1 = 0);
        (values > 3).then_some(values)
    }

    /// A `let`, or a `def` with a call of it, for the rules to use as they use an unknown.
    fn definition(&mut self) -> Option<()> {
        let kind = self.builder.random.choice(&self.builder.palette)?.clone();
        let value = self.builder.about(0, &kind, 1)?;
        let (line, name) = if self.builder.random.bool() {
            (Term::line_of("let k = ", value), Term::word("k", kind))
        } else {
            let result = self.builder.random.choice(&self.builder.palette)?.clone();
            self.builder.scope.push((Term::word("p", kind), 0));
            let body = self.builder.about(self.builder.scope.len() - 1, &result, 2);
            self.builder.scope.pop();
            let texts = vec!["f(".into(), ")".into()];
            (Term::line_of("def f(p) = ", body?), Term { kind: result, texts, parts: vec![value] })
        };
        self.lines.push(line);
        self.builder.scope.push((name, 0));
        Some(())
    }

    /// States them, and gives the number of solutions that are left.
    fn rules(&mut self, mut left: usize) -> usize {
        for _ in 0..self.builder.random.choice([1, 1, 1, 1, 1, 2, 2, 3]).unwrap_or(1) {
            for _ in 0..TRIES {
                let depth = self.builder.random.choice([1, 1, 1, 2, 2, 3]).unwrap_or(1);
                let Some(rule) = self.builder.about(0, &Type::parse("bool"), depth) else {
                    continue;
                };
                let line = Term::line_of("require ", rule);
                let Some(kept) = self.solutions_with(&line) else { continue };
                // A rule that is never or always true tests less, but a search can get it wrong too.
                if (0 < kept && kept < left) || self.builder.random.usize(..10) == 0 {
                    self.lines.push(line);
                    left = kept;
                    break;
                }
            }
        }
        left
    }
}
