//! Runs for each value of a range that `-p` gives, and the table of their answers.

use std::{fmt, iter};

use itertools::Itertools;

use crate::base::fault::Mistake;
use crate::base::source::Source;
use crate::query::{Answer, Interpreter, Options};
use crate::render::style::{OPEN, PLAIN, QUESTION, STRONG, styled, width};
use crate::render::text::{PAGE, brief, shortened, table};

/// A value for each parameter that was given a range.
#[derive(Clone, Default)]
pub struct Choice(Vec<(String, String)>);

pub type Choices<'a> = Box<dyn Iterator<Item = Result<Choice, Mistake>> + 'a>;

impl Choice {
    /// Every way to choose from the ranges that are left, which may depend on what is chosen, as in
    /// `-p n=4..6 -p k=1..n`. Without a range there is one choice, of nothing.
    pub fn completed<'a>(self, options: &'a Options, source: &'a Source) -> Choices<'a> {
        let mut open = options.params.iter().filter(|(name, _)| self.of(name).is_none());
        let range = open.find_map(|(name, text)| {
            let mut interpreter = Interpreter::new(self.applied_to(options));
            Some((name, text, interpreter.param_range(source.clone(), name)?))
        });
        let Some((name, text, values)) = range else { return Box::new(iter::once(Ok(self))) };
        if values.is_empty() {
            let case = if self.is_empty() { String::new() } else { format!(" for {self}") };
            let mistake = Mistake::new(format!("`-p {name}={text}` gives no value{case}"))
                .hint("a range runs from the lesser number to the greater, as in `4..7`");
            return Box::new(iter::once(Err(mistake)));
        }
        Box::new(values.into_iter().flat_map(move |value| {
            let mut longer = self.clone();
            longer.0.push((name.clone(), value.to_string()));
            longer.completed(options, source)
        }))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn of(&self, name: &str) -> Option<&(String, String)> {
        self.0.iter().find(|(own, _)| own == name)
    }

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

#[derive(Default)]
pub struct Summary {
    /// Each question's line, with its cases and text.
    questions: Vec<(usize, String)>,
    /// Each run's answers, by the place of their question.
    runs: Vec<(Choice, Vec<String>)>,
}

impl Summary {
    pub fn begin(&mut self, choice: &Choice) {
        self.runs.push((choice.clone(), Vec::new()));
    }

    pub fn add(&mut self, answer: &Answer) {
        let Some((_, answers)) = self.runs.last_mut() else { return };
        let question =
            (answer.line, answer.case.iter().chain([&shortened(&answer.text)]).join(": "));
        let place =
            self.questions.iter().position(|known| *known == question).unwrap_or_else(|| {
                self.questions.push(question);
                self.questions.len() - 1
            });
        answers.resize(self.questions.len(), String::new());
        answers[place] = styled(
            if answer.is_complete() { STRONG } else { OPEN },
            brief(answer, &answer.reply.finding),
        );
    }

    /// A row for each run or, if the questions are too wide for that, a row for each question.
    pub fn table(&self) -> Option<String> {
        let (first, _) = self.runs.first().filter(|_| !self.questions.is_empty())?;
        let questions = || self.questions.iter().map(|(_, text)| styled(QUESTION, text));
        let answer =
            |answers: &[String], place: usize| answers.get(place).cloned().unwrap_or_default();
        let heading =
            first.0.iter().map(|(name, _)| styled(QUESTION, name)).chain(questions()).collect();
        let rows = self.runs.iter().map(|(choice, answers)| {
            let values = choice.0.iter().map(|(_, value)| styled(PLAIN, value));
            values.chain((0..self.questions.len()).map(|place| answer(answers, place))).collect()
        });
        let by_run = table([heading].into_iter().chain(rows).collect());
        let heading = [String::new()]
            .into_iter()
            .chain(self.runs.iter().map(|(choice, _)| styled(QUESTION, choice)));
        let rows = questions().enumerate().map(|(place, question)| {
            [question]
                .into_iter()
                .chain(self.runs.iter().map(|(_, answers)| answer(answers, place)))
                .collect()
        });
        let by_question = table([heading.collect()].into_iter().chain(rows).collect());
        [by_run, by_question]
            .into_iter()
            .min_by_key(|table| table.lines().map(width).max().max(Some(PAGE)))
    }
}
