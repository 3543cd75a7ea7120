//! A run for each value of a range that is given for a parameter.

use std::{fmt, iter};

use itertools::Itertools;

use super::{Error, Interpreter, Options, Source};

/// A value for each parameter that is a number, but was given a range in [`Options::params`].
#[derive(Clone, Debug, Default)]
pub struct Choice(Vec<(String, String)>);

type Choices<'a> = Box<dyn Iterator<Item = Result<Choice, Error>> + 'a>;

impl Choice {
    /// Every way to choose from the ranges, which may depend on each other, as `n=4..6` and `k=1..n` do.
    /// Without a range there is one choice, of nothing. An empty range gives an error.
    pub fn all<'a>(options: &'a Options, source: &'a Source) -> Choices<'a> {
        Choice::default().completed(options, source)
    }

    fn completed<'a>(self, options: &'a Options, source: &'a Source) -> Choices<'a> {
        let mut open = options.params.iter().filter(|(name, _)| self.of(name).is_none());
        let range = open.find_map(|(name, text)| {
            let mut interpreter = Interpreter::new(self.applied_to(options));
            Some((name, text, interpreter.param_range(source.clone(), name)?))
        });
        let Some((name, text, values)) = range else { return Box::new(iter::once(Ok(self))) };
        if values.is_empty() {
            let case = if self.0.is_empty() { String::new() } else { format!(" for {self}") };
            let mistake = Error::new(format!("`-p {name}={text}` gives no value{case}"))
                .with_hint("a range runs from the lesser number to the greater, as in `4..7`");
            return Box::new(iter::once(Err(mistake)));
        }
        Box::new(values.into_iter().flat_map(move |value| {
            let mut longer = self.clone();
            longer.0.push((name.clone(), value.to_string()));
            longer.completed(options, source)
        }))
    }

    /// Each parameter's name and value.
    pub fn values(&self) -> &[(String, String)] {
        &self.0
    }

    fn of(&self, name: &str) -> Option<&(String, String)> {
        self.0.iter().find(|(own, _)| own == name)
    }

    /// The options with these values in place of the ranges.
    pub fn applied_to(&self, options: &Options) -> Options {
        let chosen = |given: &(String, String)| self.of(&given.0).unwrap_or(given).clone();
        Options { params: options.params.iter().map(chosen).collect(), ..options.clone() }
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.iter().map(|(name, value)| format!("{name} = {value}")).join(", "))
    }
}
