//! A session as one file, which is edited when a name is declared again or a rule is dropped.

use std::rc::Rc;

use itertools::Itertools;

use super::line::{Line, Role};
use super::mentions::{Mention, Space};
use crate::api::Error;
use crate::render::text::shortened;

#[derive(Clone, Default)]
pub struct Script {
    pub lines: Vec<Rc<Line>>,
    versions: usize,
}

/// What an edit did.
#[derive(Default)]
pub struct Change {
    /// How many lines at the top are as they were.
    pub untouched: usize,
    pub renamed: Vec<Renamed>,
}

/// A replaced value that is still needed, and the name that it goes by now.
#[derive(Clone, Debug)]
pub struct Renamed {
    /// The name that it had.
    pub name: String,
    /// The name that it has.
    pub spare: String,
}

impl Script {
    pub fn declaration(&self, name: &Mention) -> Option<usize> {
        self.lines.iter().position(|line| line.declares(name))
    }

    pub fn would_replace(&self, new: &Line) -> bool {
        new.mentions.declared.iter().any(|name| self.declaration(name).is_some())
    }

    /// Refuses a function that would hide the one that an earlier line called: in a file it is visible there too.
    pub fn admit(&self, new: &Line) -> Result<(), Error> {
        let is_new =
            |name: &&Mention| name.space == Space::Function && self.declaration(name).is_none();
        let mut names = new.mentions.declared.iter().filter(is_new);
        names.try_for_each(|name| match self.lines.iter().find(|line| line.uses(name)) {
            Some(line) => Err(would_change(name, line)),
            None => Ok(()),
        })
    }

    pub fn rules(&self) -> Vec<usize> {
        self.lines.iter().positions(|line| line.role == Role::Rule).collect()
    }

    /// Frees the name that a question is about to give its answer. What was built on the old value keeps it.
    pub fn free_name(&mut self, new: &mut Line) -> Result<Change, Error> {
        let name = new.mentions.declared[0].clone();
        let Some(old) = self.declaration(&name) else { return Ok(Change::default()) };
        let mut change = Change { untouched: old, renamed: Vec::new() };
        let is_used = new.uses(&name) || self.lines[old + 1..].iter().any(|line| line.uses(&name));
        match self.lines[old].role {
            Role::Unknowns => {
                let mistake = Error::new(format!("`{}` is an unknown", name.name));
                return Err(mistake.with_hint("give the answer another name"));
            }
            Role::Question if !is_used => self.line(old).drop_name(),
            _ => {
                let all = (0..self.lines.len()).collect_vec();
                change.renamed.push(self.rename(old, &name, &all, new));
            }
        }
        Ok(change)
    }

    /// Puts a declaration in place of those of its names, so that all that was built on them follows it.
    pub fn replace(&mut self, mut new: Line) -> Result<Change, Error> {
        let first = new.mentions.declared.iter().filter_map(|name| self.declaration(name)).min();
        let untouched = self.set_aside(first.unwrap_or(self.lines.len()));
        let (mut change, mut place) = (Change { untouched, renamed: Vec::new() }, self.lines.len());
        for name in new.mentions.declared.clone() {
            let Some(old) = self.declaration(&name) else { continue };
            let needed = self.needed_by(&new);
            let is_asked_of =
                |line: &Line| line.role == Role::Question && self.lines[old].role == Role::Unknowns;
            let users = needed.iter().filter(|&&at| at > old).map(|&at| &*self.lines[at]);
            let is_needed = users.chain([&new]).any(|line| line.uses(&name) || is_asked_of(line));
            place = place.min(old);
            if name.space != Space::Value || !is_needed {
                let gone = self.undeclare(old, &name);
                new.above.insert_str(0, &gone);
            } else if self.lines[old].role == Role::Unknowns {
                let message =
                    format!("the new `{}` depends on the unknown that it would replace", name.name);
                return Err(Error::new(message).with_hint("give it another name"));
            } else {
                change.renamed.push(self.rename(old, &name, &needed, &mut new));
            }
        }
        let needed = self.needed_by(&new);
        let end = needed.iter().max().map_or(place, |last| place.max(last + 1));
        let (before, after): (Vec<usize>, Vec<usize>) =
            (place..end).partition(|at| needed.contains(at));
        self.admit_overtaking(&before, &after)?;
        let lines =
            |places: Vec<usize>| places.into_iter().map(|at| self.lines[at].clone()).collect_vec();
        let ordered = [lines(before), vec![Rc::new(new)], lines(after)].concat();
        self.lines.splice(place..end, ordered);
        Ok(change)
    }

    /// Refuses to move a declaration above a line in which its name means a cell or a ready-made value.
    fn admit_overtaking(&self, rising: &[usize], passed: &[usize]) -> Result<(), Error> {
        let overtaken = rising.iter().cartesian_product(passed).filter(|(from, over)| from > over);
        for (&from, &over) in overtaken {
            let (mut names, user) = (self.lines[from].mentions.declared.iter(), &self.lines[over]);
            // A function may read what is declared below it.
            let is_function = user.mentions.declared.iter().any(|own| own.space == Space::Function);
            if let Some(name) = names.find(|name| name.space == Space::Value && user.uses(name))
                && !is_function
            {
                return Err(would_change(name, user));
            }
        }
        Ok(())
    }

    /// Takes out the line at that place, or only that name of it.
    pub fn remove(&mut self, place: usize, name: Option<&Mention>) -> Change {
        let later = self.lines[place..].iter().filter(|line| line.lasts()).count();
        let untouched = self.set_aside(place);
        let place = self.lines.len() - later;
        match name {
            Some(name) => drop(self.undeclare(place, name)),
            None => drop(self.lines.remove(place)),
        }
        Change { untouched, renamed: Vec::new() }
    }

    fn line(&mut self, place: usize) -> &mut Line {
        Rc::make_mut(&mut self.lines[place])
    }

    /// Gives the comments above the line, if the whole line goes.
    fn undeclare(&mut self, place: usize, name: &Mention) -> String {
        let spare = self.spare_name(name);
        match (self.lines[place].mentions.declared.len(), self.lines[place].role) {
            (1, _) => return self.lines.remove(place).above.clone(),
            (_, Role::Unknowns) => self.line(place).drop_unknown(name),
            _ => self.line(place).rename_declaration(name, &spare),
        }
        String::new()
    }

    /// Gives an old declaration a spare name, under which these users of it go on knowing it.
    fn rename(&mut self, old: usize, name: &Mention, users: &[usize], new: &mut Line) -> Renamed {
        let spare = self.spare_name(name);
        self.line(old).rename_declaration(name, &spare);
        for &at in users.iter().filter(|&&at| at > old) {
            self.line(at).rename_uses(name, &spare);
        }
        new.rename_uses(name, &spare);
        Renamed { name: name.name.clone(), spare }
    }

    fn spare_name(&self, name: &Mention) -> String {
        let mut spares = (1..).map(|number: usize| format!("{}_{number}", name.name));
        spares
            .find(|spare| !self.lines.iter().any(|line| line.code.contains(spare)))
            .unwrap_or_default()
    }

    /// The places of all that a line depends on. A question depends on every unknown and rule above it.
    fn needed_by(&self, new: &Line) -> Vec<usize> {
        let (mut needed, mut pending) = (Vec::new(), vec![(self.lines.len(), new)]);
        while let Some((place, user)) = pending.pop() {
            for (at, line) in self.lines.iter().enumerate() {
                let is_seen = |name: &Mention| {
                    if name.space == Space::Function { !new.declares(name) } else { at < place }
                };
                let is_used =
                    line.mentions.declared.iter().any(|name| user.uses(name) && is_seen(name));
                let is_implied = line.code.starts_with("use")
                    || user.role == Role::Question
                        && matches!(line.role, Role::Unknowns | Role::Rule);
                if (is_used || is_implied && at < place) && !needed.contains(&at) {
                    needed.push(at);
                    pending.push((at, line));
                }
            }
        }
        needed
    }

    /// Before the lines from `start` on are changed, puts the questions among them into a `case` with what they
    /// were asked of, so that the file still gives their answers. Gives how many lines at the top are untouched.
    fn set_aside(&mut self, mut start: usize) -> usize {
        let is_function = |name: &&Mention| name.space == Space::Function;
        let calls = |line: &Line, later: &[Rc<Line>]| {
            let declared = later.iter().flat_map(|other| &other.mentions.declared);
            declared.filter(is_function).any(|name| line.uses(name))
        };
        while let Some(caller) =
            self.lines[..start].iter().position(|line| calls(line, &self.lines[start..]))
        {
            start = caller;
        }
        let later = self.lines.split_off(start);
        if later.iter().any(|line| line.role == Role::Question) {
            let matters = |line: &Rc<Line>| {
                line.role == Role::Question
                    || line.mentions.declared.iter().any(|name| is_function(&name))
            };
            let asked = &later[..later.iter().rposition(matters).map_or(0, |last| last + 1)];
            let body: String = asked.iter().filter_map(|line| line.within_a_block()).collect();
            self.versions += 1;
            let case = format!("case \"earlier {}\" {{\n{body}}}", self.versions);
            self.lines.push(Rc::new(Line::new(case)));
        }
        for mut line in later.into_iter().filter(|line| line.lasts()) {
            if line.role == Role::Question {
                Rc::make_mut(&mut line).drop_claim();
            }
            self.lines.push(line);
        }
        start
    }
}

fn would_change(name: &Mention, user: &Line) -> Error {
    let (name, code) = (&name.name, shortened(&user.code));
    Error::new(format!("this would change what `{name}` means in `{code}`"))
        .with_hint("give it another name")
}
