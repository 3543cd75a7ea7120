//! The REPL, on a pipe and in a terminal.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::command::{Ran, folder_of, piped, within};
use crate::support::puz;

const PAIRS: &str = "let n = 4\nfind x, y: 1..n\nrequire x < y\n";

fn typed_in(folder: &Path, input: &str) -> Ran {
    Ran::of(puz().current_dir(folder).args(["repl", "--json", "--threads", "1"]).write_stdin(input))
}

fn answers(input: &str) -> Value {
    let ran = piped(input, &["--json"]);
    assert_eq!(ran.status, 0, "{}", ran.err);
    ran.field("answer")
}

#[test]
fn piped_lines_are_joined_as_in_a_file() {
    let input = format!(
        "\u{feff}{PAIRS}count\r\n\n  # a comment\n  where x > 1\nsize([1,\n2])\nsize(shape(\"\"\"\n##\n:#\n\"\"\"))"
    );
    assert_eq!(answers(&input), json!(["3", "2", "4"]));
}

#[test]
fn unfinished_input_is_a_mistake() {
    for input in ["let x = [1,", "let x = 1 +", "case \"a\" {\n", "print \"\"\"\n"] {
        let ran = piped(input, &[]);
        assert!(ran.status == 2 && !ran.err.is_empty(), "{input}");
    }
}

#[test]
fn a_mistake_changes_nothing() {
    let mistakes = "let n = \"four\"\nrequire z > 1\nlet k = 1 / 0\n:drop n\n:drop 7\n:load missing.puz\n:frob\nfind x: 1..x\n";
    let ran = piped(&format!("{PAIRS}{mistakes}count\n:undo\n:undo\ncount"), &["--json"]);
    assert_eq!(
        (ran.status, ran.err.matches('×').count(), ran.field("answer")),
        (2, 8, json!(["6", "16"]))
    );
}

#[test]
fn what_was_built_on_a_replaced_name_follows_it() {
    assert_eq!(
        answers(&format!("{PAIRS}let m = 5\nlet n = m\ncount\nfind x: 1..2\ncount")),
        json!(["10", "7"])
    );
    assert_eq!(answers(&format!("{PAIRS}let n = n + 1\nlet n = n + 1\ncount")), json!(["15"]));
    assert_eq!(answers("def f(a) = a\nlet z = f(1)\ndef f(a) = -a\nz"), json!(["-1"]));
    assert_eq!(
        answers("find x: 1..3\nlet s = sum(x for x in 1..3)\nfind x: 1..s\ncount"),
        json!(["6"])
    );
    assert_eq!(
        answers(&format!("{PAIRS}count as c\nlet n = 3\nrequire x > 1\ncount as c\nc")),
        json!(["6", "3", "1", "1"])
    );
}

#[test]
fn rules_can_be_listed_dropped_and_brought_back() {
    let input = format!(
        "{PAIRS}require x > 1\n:rules\n:drop 1\ncount\n:undo\n:undo\ncount\n:reset\n:undo\ncount"
    );
    assert_eq!(answers(&input), json!(["12", "3", "3"]));
    assert!(piped(&input, &[]).out.contains("1  require x < y\n  2  require x > 1"));
    assert!(piped(&format!("{PAIRS}:reset\nn"), &[]).err.contains("`n` is not declared"));
}

#[test]
fn next_shows_each_solution_once() {
    let ran = piped("find x: 1..3\nsolve\n:next\n:next\n:next", &[]);
    assert!((1..=3).all(|x| ran.out.matches(&format!("x = {x}")).count() == 1), "{}", ran.out);
    assert!(ran.out.ends_with("there is no other solution\n"));
}

#[test]
fn help_doc_explain_and_svg_do_as_they_say() {
    let folder = folder_of(&[]);
    let input = ":help\n:doc rider\nfind c: square(2)\nsolve\n:explain\n:svg \"my one.svg\"\n:svg more\n:svg more";
    let ran = Ran::of(puz().current_dir(folder.path()).write_stdin(input));
    assert!(
        [":reload", "rider(", "variables"].iter().all(|word| ran.out.contains(word)),
        "{}",
        ran.out
    );
    assert!(
        ["my one.svg", "more/puzzle-1.svg", "more/puzzle-2.svg"]
            .iter()
            .all(|name| folder.path().join(name).is_file())
    );
}

#[test]
fn a_used_file_may_be_read_again_but_replaces_no_other_name() {
    let folder = folder_of(&[("k.puz", "let k = 1")]);
    let again = typed_in(folder.path(), "use \"k.puz\"\nuse \"k.puz\"\nk");
    assert_eq!((again.status, again.field("answer")), (0, json!(["1"])), "{}", again.err);
    let clash = typed_in(folder.path(), "let k = 5\nuse \"k.puz\"\nk");
    assert!(clash.err.contains("a second `k`") && clash.field("answer") == json!(["5"]));
}

#[test]
fn a_loaded_file_keeps_its_comments_and_paths_when_saved_elsewhere() {
    let puzzle = "use \"side.puz\"\n# Why.\nfind x: 1..side  # How.\ncount\n";
    let folder =
        folder_of(&[("a/p.puz", puzzle), ("a/side.puz", "let side = 3"), ("b/old.puz", "print 1")]);
    let ran = typed_in(
        folder.path(),
        ":load a/p.puz\nfind x: 0..side\ncount\n:save b/old.puz\n:save b/new.puz",
    );
    assert_eq!(ran.field("answer"), json!(["3", "4"]));
    assert_eq!(
        within(&folder.path().join("b"), &["new.puz", "--json"]).field("answer"),
        json!(["3", "4"])
    );
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(read("b/new.puz").contains("# Why.") && read("b/new.puz").contains("# How."));
    assert!(read("b/old.puz") == "print 1" && ran.err.contains(":save!"));
}

#[test]
fn a_path_that_has_a_name_still_leads_to_its_file() {
    let puzzle =
        "let n = 1\nparam file = \"g.txt\"\nfind x: 1..n * size(nodes(read_graph(file)))\n";
    let folder = folder_of(&[
        ("a/p.puz", puzzle),
        ("a/g.txt", "1 2\n2 3\n"),
        ("g.txt", "1 2\n"),
        ("b/g.txt", "1 2\n"),
    ]);
    let ran = typed_in(folder.path(), ":load a/p.puz\nlet n = 2\ncount\n:save\n:save b/p.puz");
    assert_eq!(ran.field("answer"), json!(["some", "6"]), "{}", ran.err);
    for saved in ["a/p.puz", "b/p.puz"] {
        assert_eq!(within(folder.path(), &[saved, "--json"]).field("answer"), json!(["6"]));
    }
    assert!(fs::read_to_string(folder.path().join("a/p.puz")).unwrap().contains("= \"g.txt\""));
}

#[test]
fn save_writes_over_no_file_but_the_sessions_own() {
    let (a, b, more) = ("let a = 1\n", "let b = 2\n", "let a = 1\nlet c = 3\n");
    // What is typed after `:load A.puz`, and then the status and what the two files hold.
    let sessions = [
        ("let c = 3\n:load B.puz\n:undo\n:save", 0, [more, b]),
        ("let c = 3\n:reset\n:undo\n:save", 0, [more, b]),
        ("let c = 3\n:load bad.puz\n:save", 2, [more, b]),
        (":load B.puz\n:undo\n:reload\nlet c = 3\n:save", 0, [more, b]),
        (":undo\nlet c = 3\n:save", 2, [a, b]),
        (":reset\nlet c = 3\n:save A.puz", 2, [a, b]),
        (":load B.puz\n:undo\n:save B.puz", 2, [a, b]),
        (":load B.puz\n:save A.puz", 2, [a, b]),
        ("let c = 3\nlet d = 4\n:save! B.puz\n:undo\n:save", 0, [a, more]),
    ];
    for (keys, status, texts) in sessions {
        let folder = folder_of(&[("A.puz", a), ("B.puz", b), ("bad.puz", "let")]);
        let ran = typed_in(folder.path(), &format!(":load A.puz\n{keys}"));
        let found =
            ["A.puz", "B.puz"].map(|name| fs::read_to_string(folder.path().join(name)).unwrap());
        assert_eq!((ran.status, found), (status, texts.map(String::from)), "{keys}\n{}", ran.err);
    }
}

#[test]
fn a_stray_byte_in_a_pipe_costs_only_its_entry() {
    let input = b"find x: 1..4\ncount\n  where x > \xff1\n  by x\nprint \"caf\xe9\"\ncount";
    let ran = Ran::of(puz().arg("--json").write_stdin(input));
    assert_eq!((ran.status, ran.field("answer")), (2, json!(["4"])), "{}", ran.err);
    assert!(ran.err.contains("line 3 of") && ran.err.contains("line 5 of"), "{}", ran.err);
}

fn random_entry(random: &mut fastrand::Rng) -> String {
    let mut pick = |choices: &[&'static str]| random.choice(choices).copied().unwrap();
    let (name, unknown) = (pick(&["a", "b", "c"]), pick(&["x", "y"]));
    let constant = format!(
        "1 + ({} + {}) mod 4",
        pick(&["a", "b", "c", "f(a)", "1"]),
        pick(&["a", "c", "f(2)", "2", "3"])
    );
    let template = pick(&[
        "let N = K",
        "param N = K",
        "let (a, c) = (K, 2)",
        "def f(a) = a + b",
        "def f(n) = 2 * n",
        "find U: 1..K",
        "find x, y: 0..K",
        "require U != K",
        "count",
        "count as N",
        "print K",
        "for b in 1..2 { count where U <= b + N }",
        ":undo",
        ":drop 1",
        ":drop N",
    ]);
    template.replace('K', &constant).replace('N', name).replace('U', unknown)
}

#[test]
fn a_saved_session_gives_the_same_answers() {
    let (mut random, folder) = (fastrand::Rng::with_seed(5), folder_of(&[]));
    for _ in 0..16 {
        let mut input =
            "let a = 1\nlet b = 2\nlet c = 3\ndef f(n) = n\nfind x, y: 1..b\n".to_owned();
        // A `print` before each `:undo` is what it takes back, so that every other answer is saved.
        input.extend(
            (0..14).map(|_| {
                random_entry(&mut random).replace(":undo", "print \"undone\"\n:undo") + "\n"
            }),
        );
        input += "count\nprint 0\n:save! s.puz";
        let kept = |ran: Ran| {
            ran.records()
                .into_iter()
                .map(|record| record["answer"].clone())
                .filter(|answer| answer != "undone")
                .collect::<Vec<_>>()
        };
        let session = kept(typed_in(folder.path(), &input));
        let file = within(folder.path(), &["s.puz", "--json", "--threads", "1"]);
        assert_eq!(file.status, 0, "{input}\n{}", file.err);
        assert_eq!(kept(file), session, "{input}");
    }
}

#[cfg(unix)]
mod terminal {
    use std::process::Command;

    use rexpect::session::PtySession;

    use super::*;

    struct Terminal(PtySession);

    impl Terminal {
        fn run(home: &Path, arguments: &[&str], colour: bool) -> Terminal {
            let mut command = Command::new(env!("CARGO_BIN_EXE_puz"));
            command.current_dir(home).args(arguments).args([
                "--threads",
                "1",
                "--time-limit",
                "60s",
            ]);
            command
                .env_clear()
                .env("HOME", home)
                .env("TERM", "xterm")
                .envs((!colour).then_some(("NO_COLOR", "1")));
            Terminal(rexpect::session::spawn_command(command, Some(60_000)).unwrap())
        }

        fn open(home: &Path) -> Terminal {
            let mut terminal = Terminal::run(home, &[], false);
            terminal.wait_for("puz> ");
            terminal
        }

        /// Gives what came before it.
        fn wait_for(&mut self, text: &str) -> String {
            self.0.exp_string(text).unwrap_or_else(|error| panic!("{:.2000}", error.to_string()))
        }

        fn press(&mut self, keys: &str) {
            self.0.send(keys).unwrap();
            self.0.flush().unwrap();
        }

        /// Ends a line with these keys, and gives what is printed before the next prompt.
        fn enter(&mut self, keys: &str) -> String {
            self.press(&format!("{keys}\r"));
            self.wait_for("\u{1b}[?2004l");
            let printed = self.wait_for("\u{1b}[?2004h");
            self.wait_for("> ");
            printed.trim().to_owned()
        }

        /// Gives the rest of the output.
        fn leave(mut self, keys: &str) -> String {
            self.press(keys);
            let rest = self.0.exp_eof().unwrap();
            assert!(format!("{:?}", self.0.process().wait().unwrap()).ends_with(", 0)"));
            rest
        }
    }

    #[test]
    fn an_entry_goes_on_while_it_is_unfinished() {
        let home = folder_of(&[]);
        let mut terminal = Terminal::open(home.path());
        assert_eq!(["sum([20,", "21]) +", "1"].map(|line| terminal.enter(line)), ["", "", "42"]);
        terminal.enter("let x = (");
        terminal.press("\u{3}");
        terminal.wait_for("puz> ");
        assert!(terminal.enter("x").contains("`x` is not declared"));
        terminal.leave("\u{4}");
    }

    #[test]
    fn a_stray_byte_costs_only_its_entry() {
        let home = folder_of(&[]);
        let mut terminal = Terminal::open(home.path());
        terminal.enter("let n = 41");
        let mut keyboard = terminal.0.process().get_file_handle().unwrap();
        std::io::Write::write_all(&mut keyboard, b"let n = \xff7\r").unwrap();
        terminal.wait_for("not UTF-8");
        terminal.wait_for("puz> ");
        assert_eq!(terminal.enter("n + 1"), "42");
        terminal.leave("\u{4}");
    }

    #[test]
    fn sigterm_at_the_prompt_leaves_the_terminal_as_it_was() {
        let script =
            "before=$(stty -g); sh -c 'echo \"process $$.\"; exec \"$0\"' \"$0\"; status=$?
            [ \"$before\" = \"$(stty -g)\" ] && echo \"restored, $status\"";
        let (home, mut shell) = (folder_of(&[]), Command::new("sh"));
        shell.args(["-c", script, env!("CARGO_BIN_EXE_puz")]);
        shell.env("HOME", home.path()).env_remove("XDG_STATE_HOME").env("TERM", "xterm");
        let mut terminal = Terminal(rexpect::session::spawn_command(shell, Some(60_000)).unwrap());
        terminal.wait_for("process ");
        let kill = format!("kill -s TERM {}", terminal.wait_for("."));
        terminal.wait_for("puz> ");
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        terminal.wait_for("\u{1b}[?2004l");
        terminal.wait_for("restored, 130");
    }

    #[test]
    fn history_is_kept_between_runs() {
        let home = folder_of(&[]);
        let mut first = Terminal::open(home.path());
        first.enter("111 * 3");
        first.leave("\u{4}");
        let mut second = Terminal::open(home.path());
        assert_eq!(second.enter("\u{1b}[A"), "333");
        second.leave(":quit\r");
    }

    #[test]
    fn names_commands_and_paths_are_completed_and_a_file_is_reloaded() {
        let home = folder_of(&[("my puzzle.puz", "let unusual = 7")]);
        let mut terminal = Terminal::open(home.path());
        assert!(terminal.enter(":loa\t my\t").contains("loaded my puzzle.puz"));
        assert_eq!(terminal.enter("size(english_\t) + unus\t"), "40");
        fs::write(home.path().join("my puzzle.puz"), "let unusual = 8").unwrap();
        terminal.enter(":reload");
        assert_eq!(terminal.enter("unusual"), "8");
        terminal.leave("\u{4}");
    }

    #[test]
    fn typing_is_coloured_and_a_call_shows_its_signature() {
        let home = folder_of(&[]);
        let mut terminal = Terminal::run(home.path(), &[], true);
        terminal.wait_for("puz> ");
        terminal.press("let b = rect(");
        terminal.wait_for("\u{1b}[35mlet\u{1b}[0m");
        terminal.wait_for("rect(files");
        terminal.enter("2, 2)");
        terminal.leave("\u{4}");
    }

    #[test]
    fn ctrl_c_stops_a_search_that_shows_its_progress_and_the_session_goes_on() {
        let home = folder_of(&[]);
        let mut terminal = Terminal::open(home.path());
        terminal.enter("find p: path of knight on square(14)");
        for _ in 0..2 {
            terminal.press("maximize length(p) where uncrossed(p)\r");
            terminal.wait_for("nodes/s");
            terminal.press("\u{3}");
            assert!(terminal.wait_for("interrupted").contains("best so far"));
            terminal.wait_for("puz> ");
        }
        assert!(terminal.enter("count where length(p) == 0").contains("196 solutions"));
        terminal.leave("\u{4}");
    }

    #[test]
    fn answers_are_coloured_unless_no_color_is_set() {
        let home = folder_of(&[("p.puz", "find t: tiling of square(2) by [domino] repeated")]);
        let has_colour =
            |colour| Terminal::run(home.path(), &["p.puz"], colour).leave("").contains('\u{1b}');
        assert_eq!([true, false].map(has_colour), [true, false]);
        assert!(!within(home.path(), &["p.puz"]).out.contains('\u{1b}'));
    }
}

#[test]
fn a_replacement_does_not_change_what_another_name_means() {
    let ran = piped("let n = 1\nlet c = b2\nlet b2 = 4\nlet n = b2\n(n, c)", &["--json"]);
    assert!(ran.err.contains("what `b2` means in `let c = b2`"), "{}", ran.err);
    assert_eq!(ran.field("answer"), json!(["(1, b2)"]));
}
