//! Builds terms by type. A term about a variable is a chain of operators from that variable up to
//! the wanted type, so that it is seldom constant; their other holes are filled in the same way.

use super::links::{Link, operators_on, sources_of};
use super::productions::{Hole, Invariance, Production, Template};
use super::term::Term;
use super::types::{Bindings, Type};

/// How many chains are begun before a type is taken to be out of a variable's reach.
const CHAINS: usize = 6;

#[derive(Clone)]
pub struct Builder {
    pub random: fastrand::Rng,
    /// The least that every production must have.
    pub invariance: Invariance,
    /// Its place in `THEMES`.
    pub theme: usize,
    pub node: Type,
    /// The types from which a variable that nothing settles is drawn.
    pub palette: Vec<Type>,
    /// Likewise for `H`.
    pub held: Vec<Type>,
    /// What is in sight, each with how often it has been mentioned.
    pub scope: Vec<(Term, usize)>,
    names: usize,
}

/// The place of one of the weights, by its share.
pub fn weighted(
    random: &mut fastrand::Rng,
    mut weights: impl Iterator<Item = usize> + Clone,
) -> Option<usize> {
    let (ticket, mut total) = (random.choice(0..weights.clone().sum())?, 0);
    weights.position(|weight| {
        total += weight;
        ticket < total
    })
}

impl Builder {
    pub fn new(random: fastrand::Rng, theme: usize, invariance: Invariance) -> Builder {
        let (node, palette) = (Type::parse("cell"), ["int", "int", "bool"].map(Type::parse).into());
        Builder {
            random,
            invariance,
            theme,
            node,
            palette,
            held: Vec::new(),
            scope: Vec::new(),
            names: 0,
        }
    }

    /// A term from the tables of constants, domains, questions and laws.
    pub fn source(&mut self, wanted: &Type, depth: usize) -> Option<Term> {
        let kind = *self.random.choice(wanted.kinds())?;
        let links = sources_of(&Type { name: kind, parts: wanted.parts.clone() }, &self.node);
        let Link { production, bindings, .. } = self.one_of(links.iter())?;
        self.filled(production, bindings, None, depth)
    }

    /// A term that mentions one of the variables in sight, from that place on.
    pub fn about(&mut self, first: usize, wanted: &Type, depth: usize) -> Option<Term> {
        let mut places: Vec<usize> = (first..self.scope.len()).collect();
        self.random.shuffle(&mut places);
        let place = places.into_iter().min_by_key(|&place| self.scope[place].1)?;
        self.scope[place].1 += 1;
        let variable = self.scope[place].0.clone();
        // The searches have forms of their own for short chains, and leave long ones to the evaluator.
        let rivals = self.random.usize(1..=3);
        let chains = (0..CHAINS).filter_map(|_| self.chain(&variable.kind, wanted, depth));
        let chain = chains.take(rivals).min_by_key(Vec::len)?;
        chain.into_iter().try_fold(variable, |term, Link { production, hole, bindings, .. }| {
            self.filled(production, bindings, Some((hole, term)), depth.saturating_sub(1))
        })
    }

    /// A term that may or may not be constant.
    fn any(&mut self, wanted: &Type, depth: usize) -> Option<Term> {
        if !wanted.is_value() {
            return self.source(wanted, depth);
        }
        let is_one_unused = self.scope.iter().any(|(_, mentions)| *mentions == 0);
        let share = if is_one_unused { 0.75 } else { 0.1 * depth as f64 };
        let varying = (self.random.f64() < share).then(|| self.about(0, wanted, depth)).flatten();
        varying.or_else(|| self.source(wanted, depth.saturating_sub(1))).or_else(|| {
            // Moves and routes have no constants.
            (depth > 0).then(|| self.about(0, wanted, 0)).flatten()
        })
    }

    fn constant(&mut self, wanted: &Type) -> Option<Term> {
        let scope = std::mem::take(&mut self.scope);
        let term = self.source(wanted, 0);
        self.scope = scope;
        term
    }

    fn chain(&mut self, start: &Type, wanted: &Type, depth: usize) -> Option<Vec<Link>> {
        let (mut chain, mut kind) = (Vec::new(), start.clone());
        let longest = self.random.usize(2..=2 + depth.min(2));
        loop {
            let has_arrived = kind.fits(wanted, &mut Bindings::new());
            if has_arrived && (chain.len() == longest || self.random.usize(..8) >= depth.min(2)) {
                return Some(chain);
            }
            let is_last = chain.len() + 1 >= longest;
            let is_allowed = |link: &&Link| {
                let gives = &link.production.template.kind;
                (depth > 0 || link.production.names.is_empty())
                    && (!is_last || gives.may_fit(wanted))
            };
            let links = operators_on(&kind, &self.node).iter().filter(is_allowed);
            let link = match is_last {
                true => self.one_of(
                    links.filter_map(|link| link.giving(wanted)).collect::<Vec<_>>().iter(),
                )?,
                false => self.one_of(links)?,
            };
            kind = link.production.template.kind.with(&link.bindings);
            chain.push(link);
            if is_last {
                return Some(chain);
            }
        }
    }

    /// One of them by weight, with a type for each of its variables.
    fn one_of<'a>(&mut self, links: impl Iterator<Item = &'a Link>) -> Option<Link> {
        let links: Vec<&Link> =
            links.filter(|link| link.production.invariance >= self.invariance).collect();
        let weights = links.iter().map(|link| link.production.weights[self.theme] / link.rivals);
        let mut link = links[weighted(&mut self.random, weights)?].clone();
        // The order of a list made from a set is not kept by a symmetry, and `==` would see it.
        let is_ordered = |kind: &Type| kind.all().iter().any(|part| part.name == "list");
        let is_allowed = |kind: &&Type| self.invariance == Invariance::None || !is_ordered(kind);
        let palette: Vec<&Type> = self.palette.iter().filter(is_allowed).collect();
        for name in ["T", "U"] {
            link.bindings.entry(name).or_insert((*self.random.choice(&palette)?).clone());
        }
        link.bindings.insert("H", self.random.choice(&self.held).unwrap_or(&self.node).clone());
        let is_fit = link.bindings.values().all(|kind| is_allowed(&kind));
        link.bindings.extend(self.scope.first().map(|(unknown, _)| ("X", unknown.kind.clone())));
        is_fit.then_some(link)
    }

    fn filled(
        &mut self,
        production: &Production,
        bindings: Bindings,
        mut given: Option<(usize, Term)>,
        depth: usize,
    ) -> Option<Term> {
        let holes = &production.template.holes;
        let mut parts = Vec::new();
        for (place, hole) in holes.iter().enumerate() {
            parts.push(match (hole, given.take_if(|(hole, _)| *hole == place)) {
                (_, Some((_, term))) => Some(term),
                (Hole::Plain(kind) | Hole::Side(kind), None) => {
                    Some(self.any(&kind.with(&bindings), depth)?)
                }
                (Hole::Constant(kind), None) => Some(self.constant(&kind.with(&bindings))?),
                _ => None,
            });
        }
        let first = parts.iter().flatten().next().cloned();
        self.names += usize::from(!production.names.is_empty());
        let (number, outer) = (self.names, self.scope.len());
        let written = |template: &Template, parts: Vec<Option<Term>>| {
            let text = |text: &&str| {
                let text = text.replace(" // ", "\n");
                ["u", "v", "w"].iter().fold(text, |text, name| {
                    text.replace(&format!("${name}"), &format!("{name}{number}"))
                })
            };
            let parts = parts.into_iter().map(|part| part.or_else(|| first.clone()));
            Some(Term {
                kind: template.kind.with(&bindings),
                texts: template.texts.iter().map(text).collect(),
                parts: parts.collect::<Option<_>>()?,
            })
        };
        let names = production.names.iter().map(|name| written(name, vec![None; name.holes.len()]));
        let names: Vec<Term> = names.collect::<Option<_>>()?;
        let seen = if names.is_empty() { 0 } else { outer };
        self.scope.extend(names.into_iter().map(|name| (name, 0)));
        let bodies = holes.iter().zip(&mut parts).try_for_each(|(hole, part)| {
            if let Hole::Body(kind) = hole {
                *part = Some(self.about(seen, &kind.with(&bindings), depth)?);
            }
            Some(())
        });
        self.scope.truncate(outer);
        bodies.and_then(|()| written(&production.template, parts))
    }
}
