//! `puz run` and `puz explain`.

use std::path::Path;
use std::time::Instant;

use puzlang::terminal::{OPEN, styled};
use puzlang::{
    Choice, Error, Event, Interpreter, Journal, Options, Source, Stop, Stoppage, Verdict,
};

use super::arguments::LongSearch;
use super::console::{Console, Status};
use super::monitor::{self, Sink};
use super::printer::Printer;
use super::summary::Summary;

pub fn run(
    source: &Source,
    mut options: Options,
    long: &LongSearch,
    mut printer: Printer,
    console: &mut Console,
) -> Result<(), Error> {
    // The ranges are worked out apart from the journal.
    let as_given = options.clone();
    if long.shard.is_some() || long.checkpoint.is_some() {
        let LongSearch { shard, checkpoint, allow_read } = long;
        options.journal =
            Some(Journal::open(source, &options, *shard, allow_read, checkpoint.as_deref())?);
    }
    if long.shard.is_some() && !printer.json {
        let note = "`puz merge` needs the output of `--json`, which this shard was not given";
        console.aside(&styled(OPEN, note));
    }
    printer.records.shard = long.shard;
    options.streams = printer.album.is_none();

    let choices = Choice::all(&as_given, source);
    let shortfall = run_each(source, &options, choices, &mut printer, console);
    let result = match &options.journal {
        Some(journal) if shortfall == Status::Fine => journal.shard_result(source),
        _ => Ok(None),
    };
    console.verbatim(|out| {
        printer.records.finish(result.as_ref().ok().and_then(Option::as_deref), out)
    });
    printer.finish(console);
    if let (Some(file), Some(journal), Status::Limited | Status::Interrupted) =
        (&long.checkpoint, &options.journal, shortfall)
    {
        console.aside(&styled(OPEN, what_is_saved(journal, file)));
    }
    result.map(drop)
}

fn what_is_saved(journal: &Journal, file: &Path) -> String {
    let file = file.display();
    match journal.stoppage() {
        Some(Stoppage { line, is_saved: false }) => {
            let but = if journal.has_finished_any() { "the finished searches, but " } else { "" };
            format!(
                "{file} holds {but}none of the work on line {line}; the same command begins that again"
            )
        }
        Some(Stoppage { line, .. }) => format!(
            "the search on line {line} is in {file}, as far as its last save; the same command resumes it"
        ),
        None => {
            format!("each finished search is saved in {file}; the same command resumes the run")
        }
    }
}

/// Runs the source for each choice from the ranges. Gives what kept it from its end, if anything did.
fn run_each(
    source: &Source,
    options: &Options,
    choices: impl Iterator<Item = Result<Choice, Error>>,
    printer: &mut Printer,
    console: &mut Console,
) -> Status {
    let (mut summary, mut shortfall, started) = (Summary::default(), Status::Fine, Instant::now());
    let mut has_answer = false;
    for (round, choice) in choices.enumerate() {
        let Ok(choice) = choice.inspect_err(|mistake| console.warning(mistake)) else {
            shortfall = Status::Mistaken;
            break;
        };
        let mut options = choice.applied_to(options);
        options.time_limit =
            options.time_limit.map(|limit| limit.saturating_sub(started.elapsed()));
        if round > 0 && options.time_limit.is_some_and(|left| left.is_zero()) {
            shortfall = Status::Limited;
            console.aside(&format!("the time limit leaves {choice} and those after it open"));
            break;
        }
        summary.begin(&choice);
        let is_of_a_range = !choice.values().is_empty();
        let mut unnamed = is_of_a_range && !printer.json;
        let ending = execute(source.clone(), options, false, &mut |event| {
            match &event {
                Event::Title(_) | Event::Source(_) if round > 0 => return,
                Event::Answer(_) | Event::Solutions(_) if std::mem::take(&mut unnamed) => {
                    printer.transcript.section(&choice.to_string(), &mut |line| console.line(line));
                }
                _ => {}
            }
            if let Event::Answer(answer) = &event {
                has_answer = true;
                if is_of_a_range {
                    summary.add(answer);
                }
            }
            printer.show(&event, console);
        });
        console.verbatim(|out| printer.records.break_off(out));
        shortfall = shortfall.max(ending.report(console));
        if shortfall >= Status::Interrupted {
            break;
        }
    }
    if let Some(table) = summary.table().filter(|_| !printer.json) {
        printer.transcript.paragraph(&table, &mut |lines| console.line(lines));
    }
    if !has_answer && shortfall == Status::Fine {
        let note =
            format!("{} asks nothing: this run met no unknown, question or `print`", source.name());
        console.aside(&styled(OPEN, note));
    }
    console.note(shortfall);
    shortfall
}

pub fn explain(source: Source, options: Options, dot: bool, json: bool, console: &mut Console) {
    let mut printer = Printer::new(json || dot, None);
    let ending = execute(source, options, true, &mut |event| match event {
        Event::Explanation(plan) if dot => console.line(&plan.to_dot()),
        Event::Answer(_) => {}
        _ => printer.show(&event, console),
    });
    ending.report(console);
}

/// How a run ended.
pub struct Ending {
    pub mistakes: Vec<Error>,
    /// What kept it from its end, if anything did.
    pub shortfall: Status,
}

impl Ending {
    pub fn mistaken(mistakes: Vec<Error>) -> Ending {
        Ending { mistakes, shortfall: Status::Mistaken }
    }

    pub fn report(self, console: &mut Console) -> Status {
        self.mistakes.iter().for_each(|mistake| console.warning(mistake));
        console.note(self.shortfall);
        self.shortfall
    }
}

pub fn execute(source: Source, options: Options, explain: bool, sink: Sink) -> Ending {
    let mut interpreter = Interpreter::new(options);
    let (handle, mut shortfall, mut has_open_claim) = (interpreter.handle(), Status::Fine, false);
    let mut noting = |event| {
        if let Event::Answer(answer) = &event {
            shortfall = shortfall.max(Status::after(answer.stopped()));
            has_open_claim |= answer.claim() == Some(Verdict::Open);
        }
        sink(event);
    };
    let work = |sink: Sink| match explain {
        true => interpreter.explain(source, sink),
        false => interpreter.stream(source, sink),
    };
    if let Err(mistakes) = monitor::supervise(&handle, &mut noting, work) {
        return Ending::mistaken(mistakes);
    }
    // A limit may have stopped the check of a claim, and not its answer.
    let late = if monitor::is_interrupted() {
        Some(Stop::Interrupted)
    } else {
        handle.stopped().filter(|_| has_open_claim)
    };
    Ending { mistakes: Vec::new(), shortfall: shortfall.max(Status::after(late)) }
}
