//! The table of the answers for each value of a range that `-p` gives.

use itertools::Itertools;
use puzlang::terminal::{OPEN, PAGE, PLAIN, QUESTION, STRONG, shortened, styled, table, width};
use puzlang::{Answer, Choice};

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
            (answer.line(), answer.case().iter().chain([&shortened(answer.question())]).join(": "));
        let place =
            self.questions.iter().position(|known| *known == question).unwrap_or_else(|| {
                self.questions.push(question);
                self.questions.len() - 1
            });
        answers.resize(self.questions.len(), String::new());
        answers[place] = styled(if answer.is_complete() { STRONG } else { OPEN }, answer.brief());
    }

    /// A row for each run or, if the questions are too wide for that, a row for each question.
    pub fn table(&self) -> Option<String> {
        let (first, _) = self.runs.first().filter(|_| !self.questions.is_empty())?;
        let questions = || self.questions.iter().map(|(_, text)| styled(QUESTION, text));
        let answer =
            |answers: &[String], place: usize| answers.get(place).cloned().unwrap_or_default();
        let names = first.values().iter().map(|(name, _)| styled(QUESTION, name));
        let heading = names.chain(questions()).collect();
        let rows = self.runs.iter().map(|(choice, answers)| {
            let values = choice.values().iter().map(|(_, value)| styled(PLAIN, value));
            values.chain((0..self.questions.len()).map(|place| answer(answers, place))).collect()
        });
        let by_run = table([heading].into_iter().chain(rows).collect());
        let choices = self.runs.iter().map(|(choice, _)| styled(QUESTION, choice));
        let heading = [String::new()].into_iter().chain(choices);
        let rows = questions().enumerate().map(|(place, question)| {
            let answers = self.runs.iter().map(|(_, answers)| answer(answers, place));
            [question].into_iter().chain(answers).collect()
        });
        let by_question = table([heading.collect()].into_iter().chain(rows).collect());
        [by_run, by_question]
            .into_iter()
            .min_by_key(|table| table.lines().map(width).max().max(Some(PAGE)))
    }
}
