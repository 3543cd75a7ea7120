//! What is refused and how it is reported, what must be accepted, and the limits of a source file.

use std::fs;
use std::path::Path;

use itertools::Itertools;
use tempfile::TempDir;

use crate::support::{answers, holds, mistake, puz};

/// The exit status, and all that the command writes.
fn command(folder: &Path, arguments: &[&str]) -> (i32, String) {
    let output = puz().current_dir(folder).args(arguments).output().unwrap();
    let written = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), written)
}

fn folder_with<T: AsRef<[u8]>>(files: &[(impl AsRef<Path>, T)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, contents) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
    folder
}

/// Runs the first file, which must hold its claims.
fn files_hold<T: AsRef<[u8]>>(files: &[(&str, T)]) {
    let (status, written) = command(folder_with(files).path(), &[files[0].0]);
    assert_eq!(status, 0, "{written}");
}

/// Runs the first file, which must be refused with those words.
fn files_fail<T: AsRef<[u8]>>(files: &[(&str, T)], words: &str) {
    let (status, written) = command(folder_with(files).path(), &[files[0].0]);
    assert!(status == 2 && written.contains(words), "{status}: {written}");
}

fn fails(text: &str, words: &str) {
    let report = mistake(text);
    assert!(report.contains(words), "{report}");
}

/// Adding a file to the folder adds a test; `cargo insta review` then shows its report.
#[test]
fn each_bad_file_gets_its_report() {
    insta::glob!("mistakes/*.puz", |path| {
        let name = path.file_name().unwrap().to_str().unwrap();
        let (status, written) = command(path.parent().unwrap(), &["check", name]);
        assert_eq!(status, if name == "warnings.puz" { 0 } else { 2 }, "{written}");
        assert_eq!(written.matches("╭─[").count(), written.matches("help: ").count(), "{written}");
        let mut settings = insta::Settings::clone_current();
        settings.set_snapshot_path("mistakes");
        settings.set_prepend_module_to_snapshot(false);
        settings.remove_snapshot_suffix();
        settings.set_omit_expression(true);
        settings.bind(|| insta::assert_snapshot!(name.trim_end_matches(".puz"), written));
    });
}

#[test]
fn a_mistake_at_the_end_is_found_before_the_search() {
    let endless = "find t: closed tour of knight on square(12)\ncount where t == t\n";
    for (last, words) in [
        ("print count({1, 2})", "`size` counts every item"),
        ("count expect 1..5", "`expect in 1..5`"),
        ("find x: 1..3, y: 1..4", "a `find` of its own"),
        ("print lenght(a1)", "did you mean `length`?"),
        ("for i in {} { print rect(i) }", "can't take 1 argument"),
        ("def f(c) = c.x\nprint f((1, 1))", "has no `.x`"),
    ] {
        fails(&format!("{endless}{last}"), words);
    }
}

#[test]
fn what_may_be_right_is_accepted() {
    holds(
        r#"
        def measure(x, is_set) = if is_set then size(x) else x + 1
        print measure({1}, true) + measure(1, false) expect 3
        def is_big(x, is_set) = is_set and size(x) > 1 or not is_set and x > 1
        print is_big({1}, true) or is_big(2, false) expect true
        def twice(x) = x + x
        print (twice(2), twice([1])) expect (4, [1, 1])
        def nested(n) = if n == 0 then [] else [nested(n - 1)]
        print nested(2) expect [[[]]]
        print [1, "a", a1][3].x expect 1
        print (if 1 < 2 then 1 else "one") + 1 expect 2
        print count(token in {1, "."} for token in values(grid("1.\n.2"))) expect 3
        print [1..2, 4..5][2] expect {4, 5}
        print {} | {a1} == {a1} - {} expect true
        "#,
    );
}

#[test]
fn words_of_the_syntax_serve_as_names() {
    holds(
        r#"
        let (path, tour, size, of, to, count, list, game) = (1, 2, 2, 1..3, a1, 4, 5, 6)
        let start = b3
        find set: set of of size size
        count expect path + tour
        case "a route" {
          find walk: path of knight on square(3) from start to to within 1
          count where start(walk) == start by count expect {4: 3}
        }
        for bag in path..size { print bag < list + game expect true }
        game move {
          state player = {1}
          player state { move move in player { player = {} } wins when player == {} }
        }
        play move expect 1
        "#,
    );
}

#[test]
fn a_name_hides_others_from_its_declaration_on() {
    holds(
        r#"
        def early() = x1
        def later() = below
        print x1 expect cell(24, 1)
        let x1 = 5
        let below = 7
        print (early(), later(), x1) expect (cell(24, 1), 7, 5)
        let knight = size(neighbours(knight on chessboard, a1))
        case "inner" {
          let knight = knight + 1
          print abs(knight) expect "mine"
          def abs(n) = if n == 3 then "mine" else "wrong"
        }
        print abs(-knight) expect 2
        print [knight for knight in [knight + 1]] expect [3]
        "#,
    );
    fails("for i in 1..2 {\n  def f() = j\n  print f()\n  let j = i\n}", "has no value yet");
    fails("let a = f()\ndef f() = g()\ndef g() = a", "has no value yet");
}

#[test]
fn an_undefined_truth_value_is_false_wherever_it_stands() {
    holds(
        r#"
        let flags = [true, true]
        def flag(n) = flags[n]
        find i: 1..3
        count where flags[i] == false expect 1
        count where [flag(i)] == [false] expect 1
        def is_unset(xs, n) = xs[n] == false
        count where is_unset(flags, i) expect 1
        count by flags[i] expect {false: 1, true: 2}
        "#,
    );
}

#[test]
fn an_undefined_truth_value_is_false_through_recursion() {
    holds(
        r#"
        let flags = [true, true]
        find i: 1..3
        def flag(n) = if n == 0 then flags[i] else flag(n - 1)
        count by flag(2) expect {false: 1, true: 2}
        def ones(n) = if n == 0 then [] else ones(n - 1) + [true]
        let built = ones(2)[i]
        count where ones(2)[i] == false expect 1
        count where false == built expect 1
        count where ones(2)[i] in {false} expect 1
        def same(xs, ys, n) = if n == 0 then xs[i] == ys[i] else same(xs, ys, n - 1)
        count where same(flags, [true, false, false], 2) expect 2
        count where same([1, 1], [1, 0, 0], 2) expect 1
        "#,
    );
    fails(
        "def ones(n) = if n == 0 then [] else ones(n - 1) + [true]\nprint ones(2)[3] == false",
        "no item 3",
    );
}

#[test]
fn a_file_means_the_same_however_it_is_saved() {
    let clean = "# Réti’s étude ♞\nlet board = shape(\"\"\"\n  xxx\n  xx.\n  \"\"\")\n\
                 let g = grid(\"\"\"\n  12\n  34\n  \"\"\")\n\
                 case \"a\" {\n  find c: board\n  require c.x > 1\n    and c.y > 1\n  count\n}\nprint g\n";
    let expected = ["2", "{a1: 3, a2: 1, b1: 4, b2: 2}"];
    for variant in [
        clean.to_owned(),
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', "\r\r\n"),
        clean.replace('\n', "  \n"),
        clean.replace("  ", "\t"),
        clean.trim_end().to_owned(),
    ] {
        assert_eq!(answers(&variant), expected, "{variant:?}");
    }
    assert_eq!(answers("print shape(\"x\u{a0}x\")"), answers("print shape(\"x x\")"));
    fails("find x: 1..3\n# the rule\u{2028}require x > 1\ncount", "line break");
    fails(&clean.replace("c.x > 1", "c.x\u{a0}> 1"), "non-breaking space");
}

#[test]
fn a_file_that_is_not_utf8_text_is_named_for_what_it_is() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect_vec();
    files_hold(&[("a.puz", utf16("\u{feff}print 1 expect 1\n"))]);
    files_fail(&[("a.puz", utf16("print 1\n"))], "UTF-8");
    files_fail(&[("a.puz", b"print 1\n# caf\xe9\n")], "line 2 of a.puz is not UTF-8");
    files_fail(&[("a.puz", b"\x9a\x01ACROSS&DOWN\0\xff")], "is a crossword");
}

#[test]
fn use_brings_in_definitions_and_nothing_else() {
    let puzzle = "param n = 3\nlet side = n + 1\nfind x: 1..n\nlet near = x + 1\nrequire false\n\
                  count as total expect 99\nlet more = total + 1\ndef double(k) = 2 * k\n\
                  game Stuck { player A, B { } }";
    let main = "use \"parts/puzzle.puz\"\nlet n = 1\nfind y: 1..double(side)\ncount expect 8\n\
                play Stuck expect \"B\"";
    files_hold(&[("main.puz", main), ("parts/puzzle.puz", puzzle)]);
    for name in ["n", "x", "near", "more"] {
        let main = format!("use \"puzzle.puz\"\nprint {name}");
        files_fail(&[("main.puz", &*main), ("puzzle.puz", puzzle)], "`use` leaves out");
    }
    files_fail(&[("a.puz", "let k = 1\nuse \"b.puz\""), ("b.puz", "let j = k")], "b.puz:1:9");
    files_fail(&[("a.puz", "let k = 1\nuse \"b.puz\""), ("b.puz", "let k = 2")], "a second `k`");
}

#[test]
fn a_file_may_be_used_by_several_ways_but_not_in_a_circle() {
    files_hold(&[
        (
            "main.puz",
            "for i in {} { use \"in/b.puz\" }\nuse \"in/a.puz\"\nuse \"in/b.puz\"\nprint a + b + c expect 7",
        ),
        ("in/a.puz", "use \"../c.puz\"\nlet a = c + 1"),
        ("in/b.puz", "use \"./../c.puz\"\nlet b = c + 3"),
        ("c.puz", "let c = 1"),
    ]);
    files_fail(&[("a.puz", "use \"b.puz\""), ("b.puz", "use \"./a.puz\"")], "uses itself");
}

#[test]
fn use_goes_64_deep() {
    // Each file uses the next twice, which must not double the work.
    let link = |n: usize| (format!("{n}.puz"), format!("use \"{}.puz\"\n", n + 1).repeat(2));
    let files = (0..65).map(link).chain([("65.puz".into(), "let k = 1".into())]).collect_vec();
    let folder = folder_with(&files);
    assert_eq!(command(folder.path(), &["1.puz"]).0, 0);
    let (status, written) = command(folder.path(), &["0.puz"]);
    assert!(status == 2 && written.contains("more than 64 deep"), "{written}");
}

#[test]
fn a_source_file_holds_16_mib() {
    let mut text = "print 1 expect 1 #".to_owned();
    text += &"x".repeat((16 << 20) - text.len());
    files_hold(&[("a.puz", &text)]);
    files_fail(&[("a.puz", text + "x")], "16 MiB");
}

#[test]
fn nesting_goes_200_deep() {
    for (before, middle, after) in [
        ("(", "1", ")"),
        ("[", "1", "]"),
        ("{", "1", "}"),
        ("abs(", "1", ")"),
        ("(1 + 0 * ", "1", ")"),
        ("[x for x in ", "1..2", "]"),
        ("- ", "1", ""),
        ("not ", "true", ""),
        ("1 ^ ", "1", ""),
        ("if true then ", "1", " else 2"),
    ] {
        let nested =
            |depth| format!("print {}{middle}{}", before.repeat(depth), after.repeat(depth));
        assert_eq!(answers(&nested(200)).len(), 1);
        fails(&nested(201), "more than 200 deep");
        fails(&nested(50_000), "more than 200 deep");
        fails(&format!("print {}", before.repeat(150)), "help:");
    }
    let blocks =
        |depth| format!("{}print 1{}", "case \"a\" {\n".repeat(depth), "\n}".repeat(depth));
    assert_eq!(answers(&blocks(200)), ["1"]);
    fails(&blocks(201), "more than 200 deep");
    fails(&format!("print [1 for {}]", "x in {1}, ".repeat(201)), "more than 200 deep");
    let chains = format!("print {}1{}", "if 0 < (".repeat(60), ") < 2 then 1 else 0".repeat(60));
    fails(&chains, "chains of comparisons");
}

#[test]
fn a_flat_chain_may_be_of_any_length() {
    assert_eq!(answers(&format!("print 0{}", " + 1".repeat(100_000))), ["100000"]);
    for link in [" and true", " or true", " implies true", " == true"] {
        assert_eq!(answers(&format!("print true{}", link.repeat(10_000))), ["true"]);
    }
    let branches = (1..=2_000).map(|n| format!("if n <= {n} then {n} else ")).join("");
    holds(&format!(
        "def f(n) = {branches}0\nprint f(2001) == 0 and all(f(n) == n for n in 1..2000 if n mod 125 < 2) expect true"
    ));
    let doubling = (1..300).map(|n| format!("def f{n}(x) = f{0}((x, x)) + f{0}([x])\n", n - 1));
    assert_eq!(
        answers(&format!("def f0(x) = 1\n{}print f3(1)", doubling.collect::<String>())),
        ["8"]
    );
}

#[test]
fn a_mistake_far_along_a_line_is_shown() {
    fails(&format!("print 0{} + oops", " + 1".repeat(20_000)), ":1:80011]");
}
