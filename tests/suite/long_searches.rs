//! Shards, checkpoints and streamed lists: however a run is cut, its answers are those of an unbroken one.

mod carrying;
mod checkpoints;
mod shards;

use std::fs;
use std::io::Read;
use std::path::Path;

use serde_json::{Value, json};

use crate::command::{ENDLESS, Ran, folder_of, piped, started, within};

const QUEENS: &str = "
param n = 6
find q: permutation of 1..n
require all(abs(q[i] - q[j]) != j - i for (i, j) in pairs(1..n))
";

/// All that is promised of a run: its status, and its records but for `stats`.
fn outcome(ran: &Ran) -> (i32, Vec<Value>) {
    let mut records = ran.records();
    records.iter_mut().for_each(|record| record["stats"] = Value::Null);
    (ran.status, records)
}

fn assert_same(ran: &Ran, unbroken: &Ran, context: &str) {
    let ((status, records), (expected_status, expected)) = (outcome(ran), outcome(unbroken));
    for (record, expected) in records.iter().zip(&expected) {
        assert!(
            record == expected,
            "{context}\n{record:.600}\nis not\n{expected:.600}",
            record = record.to_string(),
            expected = expected.to_string()
        );
    }
    assert_eq!(
        (status, records.len()),
        (expected_status, expected.len()),
        "{context}\n{}",
        ran.err
    );
}

/// Runs each shard of `p.puz`, and gives the names of their files.
fn shards(folder: &Path, count: usize, options: &[&str]) -> Vec<String> {
    let run = |index: usize| {
        let (shard, threads, name) = (
            format!("{index}/{count}"),
            (1 + index % 2).to_string(),
            format!("{index}-of-{count}.json"),
        );
        let ran = within(
            folder,
            &[&["p.puz", "--json", "--shard", &shard, "--threads", &threads], options].concat(),
        );
        assert_eq!(ran.status, 0, "{}", ran.err);
        fs::write(folder.join(&name), ran.out).unwrap();
        name
    };
    (0..count).map(run).collect()
}

fn merged(folder: &Path, names: &[impl AsRef<str>]) -> Ran {
    within(
        folder,
        &["merge", "--json"].into_iter().chain(names.iter().map(AsRef::as_ref)).collect::<Vec<_>>(),
    )
}

fn assert_refused(ran: &Ran, words: &[&str]) {
    assert!(
        ran.status == 2 && ran.out.is_empty() && words.iter().all(|word| ran.err.contains(word)),
        "{words:?}: {}",
        ran.err
    );
}

#[test]
fn a_streamed_list_reads_as_one_that_is_kept_to_the_end() {
    let folder = folder_of(&[(
        "p.puz",
        "find hole: 1..3\nfind x: list of 1..hole + 6 size 4\nlist showing sum(x)",
    )]);
    for format in [&["p.puz"][..], &["p.puz", "--json"]] {
        let without_stats = |more: &[&str]| {
            let ran = within(folder.path(), &[format, more].concat());
            assert_eq!(ran.status, 0, "{}", ran.err);
            ran.out.split("\"stats\"").next().unwrap().to_owned()
        };
        let kept = without_stats(&["--checkpoint", "saved"]);
        assert!(
            kept.contains("13058")
                && ["1", "3"].iter().all(|threads| without_stats(&["--threads", threads]) == kept)
        );
    }
}

#[test]
fn an_endless_list_shows_its_first_solutions_and_ends_with_its_reader() {
    let folder = folder_of(&[("p.puz", &ENDLESS.replace("count", "list"))]);
    for format in [&["p.puz"][..], &["p.puz", "--json"]] {
        let mut child = started(folder.path(), &[format, &["--memory-limit", "500M"]].concat());
        child.stdout.take().unwrap().read_exact(&mut [0; 5000]).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(0));
    }
}

#[test]
fn a_mistake_in_the_middle_of_a_list_leaves_whole_json() {
    let ran = piped(
        "find x: 1..3\nfind y: 1..x\nlist showing if x < 3 then y else x^(10^9)",
        &["-", "--json"],
    );
    assert_eq!((ran.status, ran.field("stopped")), (2, json!(["mistake"])), "{}", ran.err);
}

#[test]
fn the_memory_limit_stops_a_run_with_its_question_open() {
    let ran = piped(
        "print size([[x, y] for x in 1..3000, y in 1..3000])",
        &["-", "--json", "--memory-limit", "60M"],
    );
    assert_eq!((ran.status, ran.field("stopped")), (3, json!(["memory"])));
}

#[cfg(target_os = "linux")]
#[test]
fn a_limit_on_addresses_is_a_memory_limit() {
    for puzzle in [
        "print size([[[x, y] for y in 1..3000] for x in 1..30000])",
        "find m: 1..1000000 -> 1..9\nsolve",
    ] {
        let mut cramped = assert_cmd::Command::new("sh");
        cramped.args(["-c", "ulimit -v 700000; exec \"$0\" - --json", env!("CARGO_BIN_EXE_puz")]);
        let ran = Ran::of(cramped.write_stdin(puzzle));
        assert_eq!((ran.status, ran.field("stopped")), (3, json!(["memory"])), "{}", ran.err);
    }
}

#[test]
fn compiling_and_building_a_graph_obey_the_limits() {
    for puzzle in [
        "find m: 1..300000 -> 1..9\nsolve",
        "find x: permutation of 1..1000000\nsolve",
        "print size(nodes(complete(3000)))",
        "print size(nodes(hypercube(19)))",
        "print size(nodes(queen on square(150)))",
        "print size(square(3000))",
    ] {
        for (option, limit, reason) in
            [("--memory-limit", "50M", "memory"), ("--time-limit", "10ms", "time")]
        {
            let ran = piped(puzzle, &["-", "--json", option, limit]);
            assert_eq!((ran.status, ran.field("stopped")), (3, json!([reason])), "{puzzle}");
        }
    }
}

#[test]
fn a_table_that_is_stopped_shows_only_its_first_rows() {
    let ran = piped("find x: 1..100000000\ncount by x", &["-", "--memory-limit", "100M"]);
    assert_eq!(ran.status, 3, "{}", ran.err);
    assert!(ran.out.contains("Only the first 10,000 rows") && ran.out.lines().count() < 10_100);
}
