//! The Rust API, as a program that embeds the library uses it.

use std::path::Path;
use std::time::{Duration, Instant};

use puzlang::ide::Session;
use puzlang::{Answer, Event, Interpreter, Journal, JsonLines, Method, Shard, Source, Stop, Value};

use crate::command::ENDLESS;
use crate::support::{options, run};

fn interpreter() -> Interpreter {
    Interpreter::new(options(Method::Solver, 1))
}

fn source(text: &str) -> Source {
    Source::new("test.puz", Path::new(""), text)
}

fn printed(expression: &str) -> Value {
    run(&format!("print {expression}"))[0].typed_value().unwrap()
}

#[test]
fn a_value_gives_itself_only_as_what_it_is() {
    let large = printed("2^70");
    assert_eq!((large.as_i64(), large.as_integer()), (None, Some((1_i128 << 70).into())));
    let half = printed("3/6");
    assert_eq!((half.as_integer(), half.as_rational().unwrap().to_string()), (None, "1/2".into()));
    assert_eq!(printed("sqrt(2)").as_rational(), None);
    assert_eq!((printed("1 < 2").as_bool(), printed("1").as_bool()), (Some(true), None));
    assert_eq!(printed("\"a\"").as_str(), Some("a"));
    assert_eq!(printed("cell(1, 2, 3)").as_cell(), Some(vec![1, 2, 3]));
    assert!(printed("1..10^18").items().is_none() && printed("[1]").entries().is_none());
}

#[test]
fn a_route_gives_its_stops_and_a_table_its_rows() {
    let stops = printed("route(king on square(3), \"a1-b2-c2\")").items().unwrap();
    let cells: Vec<_> = stops.iter().map(|stop| stop.as_cell().unwrap()).collect();
    assert_eq!(cells, [[1, 1], [2, 2], [3, 2]]);
    let table = run("find x, y: 1..2\ncount by x + y")[0].typed_value().unwrap();
    let row = |(key, count): (Value, Value)| (key.as_i64().unwrap(), count.as_i64().unwrap());
    assert!(table.entries().unwrap().into_iter().map(row).eq([(2, 1), (3, 2), (4, 1)]));
    assert_eq!(serde_json::to_string(&table).unwrap(), "[[2,1],[3,2],[4,1]]");
}

#[test]
fn another_thread_sees_the_progress_and_cancels() {
    let mut interpreter = interpreter();
    let handle = interpreter.handle();
    let search = std::thread::spawn(move || interpreter.run(ENDLESS).unwrap().remove(0));
    while handle.progress().solutions == 0 && !search.is_finished() {
        std::thread::sleep(Duration::from_millis(5));
    }
    handle.cancel();
    let answer = search.join().unwrap();
    assert_eq!([answer.stopped(), handle.stopped()], [Some(Stop::Interrupted); 2]);
    assert!(answer.typed_value().is_none());
    assert!(answer.bounds().0.unwrap().as_i64() > Some(0));
}

#[test]
fn a_cancellation_waits_for_the_run_and_holds_until_it_is_lifted() {
    let (mut interpreter, started) = (interpreter(), Instant::now());
    interpreter.handle().cancel();
    for _ in 0..2 {
        let answers = interpreter.clone().run(ENDLESS).unwrap();
        assert_eq!(answers[0].stopped(), Some(Stop::Interrupted));
    }
    assert!(started.elapsed() < Duration::from_secs(30));
    interpreter.handle().resume();
    assert_eq!(interpreter.run("find x: 1..3\ncount").unwrap()[0].value().unwrap(), "3");
}

#[test]
fn a_time_limit_is_forgotten_by_the_next_run() {
    let mut options = options(Method::Solver, 1);
    options.time_limit = Some(Duration::from_secs(1));
    let mut interpreter = Interpreter::new(options);
    assert_eq!(interpreter.clone().run(ENDLESS).unwrap()[0].stopped(), Some(Stop::Time));
    assert!(interpreter.run("find x: 1..3\ncount").unwrap()[0].is_complete());
}

#[test]
fn a_list_has_each_solution_once_whether_it_is_streamed_or_not() {
    let (mut options, text) = (options(Method::Solver, 1), "find x, y: 1..150\nlist");
    options.streams = true;
    let mut interpreter = Interpreter::new(options);
    assert_eq!(interpreter.clone().run(text).unwrap()[0].solutions().len(), 150 * 150);
    let mut seen = 0;
    let mut count = |event| {
        if let Event::Solutions(answer) | Event::Answer(answer) = event {
            seen += answer.solutions().len();
        }
    };
    interpreter.stream(source(text), &mut count).unwrap();
    assert_eq!(seen, 150 * 150);
}

#[test]
fn checking_and_explaining_neither_search_nor_declare() {
    let (mut interpreter, mut explained) = (interpreter(), 0);
    assert!(interpreter.check(source(ENDLESS)).is_empty());
    let mut count = |event| explained += usize::from(matches!(event, Event::Explanation(_)));
    interpreter.explain(source(ENDLESS), &mut count).unwrap();
    assert_eq!(explained, 1);
    assert_eq!(interpreter.run("print p").unwrap_err()[0].message(), "`p` is not declared");
}

#[test]
fn shards_are_run_and_merged_without_the_command() {
    let puzzle = source("find x, y, z: 1..9\ncount where x < y and y < z");
    let output = |index| {
        let (mut options, shard) = (options(Method::Solver, 1), Some(Shard { index, count: 2 }));
        let journal = Journal::open(&puzzle, &options, shard, &[], None)?;
        options.journal = Some(journal.clone());
        let (mut lines, mut out) = (JsonLines::default(), Vec::new());
        lines.shard = shard;
        let mut write = |event| lines.write(&event, &mut out).unwrap();
        Interpreter::new(options).stream(puzzle.clone(), &mut write).unwrap();
        lines.finish(journal.shard_result(&puzzle)?.as_deref(), &mut out).unwrap();
        Ok::<_, puzlang::Error>((format!("shard {index}"), Ok(std::io::Cursor::new(out))))
    };
    assert!(output(2).unwrap_err().message().starts_with("there is no shard 2/2"));
    let outputs = [0, 1].map(|index| output(index).unwrap());
    let (whole, options) = puzlang::merge(outputs, Default::default()).unwrap();
    let answers = Interpreter::new(options).run(whole.text()).unwrap();
    assert_eq!(answers.iter().map(Answer::value).collect::<Vec<_>>(), [Some("84".into())]);
}

#[test]
fn a_session_keeps_the_definitions_below_a_cancelled_question() {
    let mut session = Session::new(options(Method::Solver, 1));
    session.interpreter().handle().cancel();
    session.enter(&format!("{ENDLESS}let n = sum(i for i in 1..4)"), &mut |_| {}).unwrap();
    let mut printed = None;
    let mut note = |event| {
        if let Event::Answer(answer) = event {
            printed = answer.value();
        }
    };
    session.enter("n", &mut note).unwrap();
    assert_eq!(printed.as_deref(), Some("10"));
}
