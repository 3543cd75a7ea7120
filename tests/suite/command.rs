//! The command: its options, its output and its exit statuses.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::support::puz;

/// A count that no machine will finish.
pub const ENDLESS: &str = "find p: path of amazon on square(9)\ncount\n";
const SUMS: &str = "param n = 3\nfind x, y: 1..n\ncount where x < y expect 3\n";

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn of(command: &mut assert_cmd::Command) -> Ran {
        let output = command.output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { status: output.status.code().unwrap(), out, err }
    }

    pub fn records(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
    }

    pub fn field(&self, name: &str) -> Value {
        self.records().iter().map(|record| record[name].clone()).collect()
    }
}

pub fn piped(text: &str, arguments: &[&str]) -> Ran {
    Ran::of(puz().args(arguments).write_stdin(text))
}

pub fn within(folder: &Path, arguments: &[&str]) -> Ran {
    Ran::of(puz().current_dir(folder).args(arguments))
}

pub fn folder_of(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

pub fn started(folder: &Path, arguments: &[&str]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_puz"));
    command.current_dir(folder).args(arguments).args(["--time-limit", "120s"]);
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[test]
fn the_gravest_status_is_the_one_given() {
    let failing = "print 1 expect 2\n";
    let limit = ["-", "--time-limit", "100ms"];
    assert_eq!(piped(SUMS, &["-"]).status, 0);
    assert_eq!(piped(failing, &["run", "-"]).status, 1);
    assert_eq!(piped(ENDLESS, &limit).status, 3);
    assert_eq!(piped(&format!("{failing}{ENDLESS}"), &limit).status, 1);
    assert_eq!(piped(&format!("{failing}print 1 / 0"), &["-"]).status, 2);
}

#[test]
fn a_mistake_in_the_call_names_its_cause() {
    let calls: [(&[&str], &str); 13] = [
        (&["-", "-p", "n=maroon"], "quotes that the shell leaves alone"),
        (&["-", "other.puz"], "give one file"),
        (&["-", "-p", "n=7..4"], "gives no value"),
        (&["missing.puz"], "missing.puz"),
        (&["tutorial"], "puz examples tutorial | puz -"),
        (&["-", "-p", "m=2"], "no param `m`"),
        (&["-", "-p", "n"], "as in n=6"),
        (&["-", "-p", "n=1", "-p", "n=2"], "twice"),
        (&["-", "--case", "A"], "no case `A`"),
        (&["-", "--threads", "0"], "--threads"),
        (&["-", "--time-limit", "30"], "unit"),
        (&["-", "--memory-limit", "lots"], "8G"),
        (&["-", "--svg", "Cargo.toml"], "can't make the folder"),
    ];
    for (arguments, cause) in calls {
        let ran = piped(SUMS, arguments);
        assert!(
            ran.status == 2 && ran.out.is_empty() && ran.err.contains(cause),
            "{arguments:?}: {}",
            ran.err
        );
    }
}

#[test]
fn json_has_the_stated_fields() {
    let mut record = piped(SUMS, &["-", "--json"]).records().remove(0);
    let stats = record.as_object_mut().unwrap().remove("stats").unwrap();
    assert!(stats["nodes"].is_u64() && stats["seconds"].is_number());
    let expected = json!({"format": 1, "question": "count", "line": 3, "case": [], "params": {"n": "3"},
        "complete": true, "answer": "3", "claim": "holds", "solutions": []});
    assert_eq!(record, expected);
}

#[test]
fn an_engine_is_chosen_by_its_name() {
    let record = piped(SUMS, &["-", "--json", "--engine", "propagate"]).records().remove(0);
    assert_eq!(record["answer"], "3");
    assert!(record["stats"].get("engine").is_some());
    let refused = piped("", &["-", "--engine", "closed-form"]);
    assert_eq!(refused.status, 2);
    let names =
        "closed_form, circuit, route, cover, frontier, propagate, clauses, relax, enumerate";
    assert!(refused.err.contains(names), "{}", refused.err);
}

#[test]
fn json_gives_each_kind_of_value_as_data() {
    let text = r#"
        find c: {b3}
        find v: {vertex(2)}
        find big: {2^53 + 1}
        find half: {1/2}
        find hand: bag of {7} size 2
        find m: {"k"} -> {true}
        find p: path of wazir on rect(2, 1) from a1 to b1
        solve"#;
    let solution = json!({"c": [2, 3], "v": 2, "big": "9007199254740993", "half": "1/2", "hand": [7, 7],
        "m": [["k", true]], "p": [[1, 1], [2, 1]]});
    assert_eq!(piped(text, &["-", "--json"]).field("solutions"), json!([[solution]]));
}

#[test]
fn a_table_has_rows_and_a_stopped_search_has_bounds() {
    let text = format!("case \"t\" {{\n  find x, y: 1..2\n  count by x + y\n}}\n{ENDLESS}");
    let ran = piped(&text, &["-", "--json", "--time-limit", "1s"]);
    let [table, stopped] = &ran.records()[..] else { panic!("{}", ran.out) };
    assert_eq!(ran.field("answer"), json!([null, null]));
    assert_eq!(ran.field("complete"), json!([true, false]));
    assert_eq!((&table["rows"][1]["key"], &table["rows"][1]["answer"]), (&json!("3"), &json!("2")));
    assert_eq!(stopped["bounds"].get("high"), Some(&Value::Null));
}

#[test]
fn a_limit_stops_a_list_that_is_quick_to_find_and_slow_to_write() {
    let ran = piped("find c: square(300)\nlist", &["-", "--time-limit", "1s"]);
    assert_eq!(ran.status, 3, "{}", ran.err);
    assert!(ran.out.matches("c = ").count() < 90_000 && ran.out.contains("at least"));
}

#[test]
fn max_solutions_cuts_a_list_short_and_says_so() {
    let ran = piped("find x: 1..9\nlist", &["-", "--max-solutions", "2"]);
    assert!(ran.out.contains("at least 2") && !ran.out.contains("proven"), "{}", ran.out);
    assert_eq!((ran.status, ran.out.matches("x = ").count()), (0, 2));
}

#[test]
fn a_range_runs_each_value_and_ends_in_a_table() {
    let ran = piped(SUMS, &["-", "-p", "n=3..5"]);
    let rows: Vec<Vec<&str>> =
        ran.out.lines().rev().take(3).map(|row| row.split_whitespace().collect()).collect();
    assert_eq!((ran.status, rows), (0, vec![vec!["5", "10"], vec!["4", "6"], vec!["3", "3"]]));
    let ran = piped(SUMS, &["-", "-p", "n=3..4", "--json"]);
    assert_eq!(ran.field("params"), json!([{"n": "3"}, {"n": "4"}]));
    assert_eq!(ran.field("claim"), json!(["holds", null]));
    assert_eq!(
        piped("param s = {1}\nprint size(s)", &["-", "-p", "s=3..5", "--json"]).field("answer"),
        json!(["3"])
    );
}

#[test]
fn several_ranges_run_every_combination() {
    let text = "param n = 9\nparam k = 1\nparam unit = 1\nprint (10 * n + k) * unit";
    let ran = piped(text, &["-", "--json", "-p", "n=2..3", "-p", "unit=-1", "-p", "k=1..2"]);
    assert_eq!(ran.field("answer"), json!(["-21", "-22", "-31", "-32"]));
}

#[test]
fn a_range_follows_the_other_parameters() {
    let text = "param n = 9\nparam k = 1\nprint 10 * n + k";
    let answers = |first, second| piped(text, &["-", "--json", "-p", first, "-p", second]);
    assert_eq!(answers("n=2", "k=1..n").field("answer"), json!(["21", "22"]));
    assert_eq!(answers("k=1..n", "n=1..2").field("answer"), json!(["11", "21", "22"]));
}

#[test]
fn a_file_that_asks_nothing_says_so() {
    for text in ["", "let n = 4"] {
        let ran = piped(text, &["-"]);
        assert!(ran.status == 0 && ran.out.is_empty() && ran.err.contains("asks nothing"));
    }
    assert_eq!(piped("find x: 1..2", &["-"]).err, "");
}

#[test]
fn the_time_limit_is_for_a_whole_range() {
    let ran = piped(
        &format!("param n = 1\n{ENDLESS}"),
        &["-", "-p", "n=1..1000", "--time-limit", "300ms", "--json"],
    );
    assert!(
        ran.status == 3 && ran.records().len() <= 1 && ran.err.contains("time limit"),
        "{}",
        ran.err
    );
}

#[cfg(unix)]
#[test]
fn a_signal_stops_the_search_and_keeps_what_was_found() {
    let folder = folder_of(&[("long.puz", &format!("print 1\n{ENDLESS}"))]);
    for signal in ["INT", "TERM"] {
        let mut child = started(folder.path(), &["long.puz", "--json"]);
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        lines.next().unwrap().unwrap();
        let kill = format!("kill -s {signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        let record: Value = serde_json::from_str(&lines.next().unwrap().unwrap()).unwrap();
        assert_eq!(
            (&record["complete"], &record["stopped"]),
            (&json!(false), &json!("interrupted"))
        );
        assert_eq!(child.wait().unwrap().code(), Some(130));
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = folder_of(&[(
        "list.puz",
        &format!("case \"a\" {{\n  find x: 1..30000\n  list\n}}\n{ENDLESS}"),
    )]);
    let mut child = started(folder.path(), &["list.puz"]);
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

#[test]
fn control_characters_are_spelled_out() {
    let odd = "a\u{1b}[2J\u{7}\u{7f}\u{9b}b";
    let text = format!(
        "title \"{odd}\"\ncase \"{odd}\" {{\n  find x: {{\"{odd}\"}}\n  list by x\n  solve where x != \"{odd}\"\n}}\nprint \"{odd}\""
    );
    for arguments in
        [&["-"][..], &["explain", "-"], &["explain", "-", "--dot"], &["-", "--json"], &[]]
    {
        let ran = Ran::of(
            puz()
                .args(arguments)
                .env("CLICOLOR_FORCE", "1")
                .env_remove("NO_COLOR")
                .write_stdin(&*text),
        );
        let all = ran.out + &ran.err;
        assert!(
            all.contains("[2J")
                && !all.contains("\u{1b}[2J")
                && !all.contains(['\u{7}', '\u{7f}', '\u{9b}']),
            "{all:?}"
        );
    }
    assert_eq!(piped(&text, &["-", "--json"]).field("answer")[2], odd);
}

#[test]
fn test_checks_every_file_of_a_folder() {
    let folder = folder_of(&[
        ("a/good.puz", SUMS),
        ("a/notes.txt", "?"),
        ("b/false.puz", "print 2 + 2 expect 5"),
        ("c/bad.puz", "print ("),
        ("d/x.txt", ""),
    ]);
    let test = |paths: &[&str]| within(folder.path(), &[&["test"], paths].concat());
    assert_eq!(
        [&["a"][..], &["a", "b"], &["."], &["d"], &["e"]].map(|paths| test(paths).status),
        [0, 1, 2, 2, 2]
    );
    let out = test(&["c", "b", "a"]).out;
    assert!(
        out.contains("the answer: 4")
            && out.contains("2 claims in 3 files: 1 held, 1 failed, 0 open"),
        "{out}"
    );
}

#[test]
fn check_does_not_search_and_places_each_mistake() {
    assert_eq!(piped(ENDLESS, &["check", "-"]).status, 0);
    let ran = piped("let é = 1\nprint é + knihgt", &["check", "-", "--json"]);
    assert_eq!((ran.status, ran.field("line"), ran.field("column")), (2, json!([2]), json!([11])));
}

#[test]
fn explain_gives_the_constraint_graph_without_searching() {
    let text = ENDLESS.replace("amazon", "knight").replace("count", "require uncrossed(p)\ncount");
    assert!(piped(&text, &["explain", "-"]).out.contains("line 2: require uncrossed(p)"));
    let dot = piped(&text, &["explain", "-", "--dot"]).out;
    assert!(dot.starts_with("graph {") && dot.contains("r0 -- v0;"), "{dot}");
    assert_eq!(
        piped(&text, &["explain", "-", "--json"]).field("constraints")[0][0]["variables"],
        json!(["p"])
    );
}

#[test]
fn fmt_rewrites_only_what_it_understands() {
    let folder = folder_of(&[("a.puz", "\u{feff}let x=1 # one\r\n"), ("bad.puz", "let x=(")]);
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!(within(folder.path(), &["fmt", "a.puz", "--check"]).status, 1);
    assert!(read("a.puz").contains("x=1"));
    assert_eq!(within(folder.path(), &["fmt", "bad.puz", "a.puz"]).status, 2);
    assert_eq!(read("bad.puz"), "let x=(");
    assert_eq!(read("a.puz"), piped("let x=1 # one", &["fmt", "-"]).out);
    assert_eq!(within(folder.path(), &["fmt", "a.puz", "--check"]).status, 0);
}

#[test]
fn an_example_is_bundled_with_the_files_that_it_reads() {
    let elsewhere = folder_of(&[]);
    let listed = within(elsewhere.path(), &["examples"]).out;
    assert!(listed.contains("journal/59-mao ") && listed.contains("Longest Mao path"), "{listed}");
    for line in listed.lines() {
        let (name, slow) =
            (line.split(' ').next().unwrap(), if line.ends_with("(slow)") { ".slow" } else { "" });
        let name = format!("examples/{name}{slow}.puz");
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(&name);
        let Ran { out: text, err, .. } = within(elsewhere.path(), &["examples", &name]);
        assert_eq!(text, fs::read_to_string(&file).unwrap());
        assert!(!text.contains("\nuse \""), "{name}");
        for data in text.split("read_graph(\"").skip(1).filter_map(|rest| rest.split('"').next()) {
            let bundled = within(elsewhere.path(), &["examples", data]).out;
            assert!(
                err.contains(data)
                    && bundled == fs::read_to_string(file.with_file_name(data)).unwrap()
            );
        }
    }
}

#[test]
fn doc_completions_and_man_describe_the_real_thing() {
    assert!(piped("", &["doc", "leaper"]).out.starts_with("leaper("));
    assert!(piped("", &["doc", "leeper"]).err.contains("did you mean `leaper`?"));
    assert!(piped("", &["completions", "bash"]).out.contains("--max-solutions"));
    assert!(piped("", &["man"]).out.contains(r"\-\-time\-limit"));
}

#[test]
fn a_deeply_nested_value_is_shown() {
    let links = (1..=30_000).map(|link| format!("let v_{link} = [v_{}]\n", link - 1));
    let text = format!(
        "let v_0 = 7\n{}print image(identity, v_30000)\nfind x: {{v_30000}}",
        links.collect::<String>()
    );
    let nested = format!("{}7{}", "[".repeat(30_000), "]".repeat(30_000));
    for arguments in [&["-"][..], &["-", "--json"]] {
        let ran = puz().args(arguments).write_stdin(text.clone()).assert().success();
        assert!(String::from_utf8_lossy(&ran.get_output().stdout).contains(&nested));
    }
}
