//! A shard carries all the files that `merge` needs, and none that it should not.

use std::fs;
use std::path::Path;

use serde_json::json;

use super::assert_refused;
use crate::command::{Ran, folder_of, within};

/// A graph of three nodes.
const PATH: &str = "1 2\n2 3\n";

fn shard(folder: &Path, puzzle: &str, options: &[&str]) -> Ran {
    within(folder, &[&[puzzle, "--json", "--shard", "0/1"], options].concat())
}

/// Merges it where files of the same names hold something else, and gives the last answer.
fn received(shard: Ran) -> String {
    assert_eq!(shard.status, 0, "{}", shard.err);
    let decoys =
        ["g.txt", "a/g.txt", "a/lib/g.txt", "k.puz", "a/k.puz"].map(|name| (name, "7 8\n"));
    let receiver = folder_of(&[&decoys[..], &[("0.json", &shard.out)]].concat());
    let ran = within(receiver.path(), &["merge", "--json", "0.json"]);
    assert_eq!(ran.status, 0, "{}", ran.err);
    ran.records().last().unwrap()["answer"].as_str().unwrap().to_owned()
}

#[test]
fn a_file_that_only_merge_comes_to_read_is_carried() {
    let graphs = [
        "read_graph(\"g.txt\")",
        "read_graph(if n > 2 then \"g.txt\" else \"missing.txt\")",
        "read_graph(file)",
        "beside_me(n)",
        "read_graphs(\"./lib/../g.txt\")[1]",
    ];
    let library = "def beside_me(n) = read_graph(if n > 0 then \"g.txt\" else \"notes\")";
    for graph in graphs {
        let text = format!(
            "use \"lib/l.puz\"\nparam file = \"unread.txt\"\nfind x: 1..3\ncount as n\nfind c: 1..n -> nodes({graph})\ncount"
        );
        let sender = folder_of(&[
            ("a/p.puz", &text),
            ("a/g.txt", PATH),
            ("a/unread.txt", "private1 private2\nprivate2 private1\n"),
            ("a/notes", "private"),
            ("a/lib/l.puz", library),
            ("a/lib/g.txt", PATH),
        ]);
        let sent = shard(sender.path(), "a/p.puz", &["-p", "file=\"g.txt\""]);
        assert!(!sent.out.contains("private"), "{graph}");
        assert_eq!(received(sent), "81", "{graph}");
    }
}

#[test]
fn a_file_is_found_again_under_each_of_its_names() {
    let sender = folder_of(&[("a/k.puz", "let k = 4"), ("a/lib/l.puz", "use \"../k.puz\"")]);
    let whole = sender.path().join("a/k.puz");
    let mut text = format!("use {whole:?}\nuse \"k.puz\"\nuse \"lib/l.puz\"\n");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("k.puz", sender.path().join("a/link.puz")).unwrap();
        text += "use \"link.puz\"\n";
    }
    let puzzle = sender.path().join("a/p.puz");
    fs::write(&puzzle, text + "find x: 1..k\ncount").unwrap();
    let sent = ["a/p.puz", puzzle.to_str().unwrap()].map(|name| shard(sender.path(), name, &[]));
    drop(sender);
    assert_eq!(sent.map(received), ["4", "4"]);
}

#[test]
fn a_file_outside_the_folder_is_carried_only_with_leave() {
    let home = folder_of(&[
        ("own/g.txt", PATH),
        ("own/k.puz", "let g = ring(3)"),
        ("a/lib/l.puz", "let g = read_graph(\"../../own/g.txt\")"),
        ("a-side/g.txt", PATH),
    ]);
    let (home, whole) = (home.path(), home.path().join("own/g.txt"));
    let mut openings = vec![
        "let g = read_graph(\"../own/g.txt\")".to_owned(),
        format!("let g = read_graph({whole:?})"),
        "use \"../own/k.puz\"".into(),
        "use \"lib/l.puz\"".into(),
        "param file = \"../own/g.txt\"\nlet g = read_graph(file)".into(),
        "case \"first\" {\n  find y: 1..2\n  count as n\n  print read_graph(if n > 0 then \"../own/g.txt\" else \"\")\n}\nlet g = ring(3)".into(),
    ];
    #[cfg(unix)]
    for (target, link, path) in
        [("../own/g.txt", "g.txt", "g.txt"), ("../own", "door", "door/g.txt")]
    {
        std::os::unix::fs::symlink(target, home.join("a").join(link)).unwrap();
        openings.push(format!("let g = read_graph({path:?})"));
    }
    let write = |opening: &str| {
        let text = format!("param other = \"\"\n{opening}\nfind x: nodes(g)\ncount");
        fs::write(home.join("a/p.puz"), text).unwrap();
    };
    for opening in &openings {
        write(opening);
        // A folder that is typed as a parameter is no leave, nor is leave for another folder.
        for options in [&[][..], &["-p", "other=\"../own\""], &["--allow-read", "a-side"]] {
            assert_refused(&shard(home, "a/p.puz", options), &["outside", "--allow-read", "own"]);
        }
        assert_eq!(received(shard(home, "a/p.puz", &["--allow-read", "own"])), "3", "{opening}");
        assert_eq!(within(home, &["a/p.puz"]).status, 0);
    }
    write("let g = read_graph(\"../a-side/g.txt\")");
    assert_refused(&shard(home, "a/p.puz", &[]), &["outside"]);
    assert_refused(&shard(home, "a/p.puz", &["--allow-read", "typo"]), &["no folder `typo`"]);
    write("let g = read_graph(other)");
    for typed in ["other=\"../own/g.txt\"".to_owned(), format!("other={whole:?}")] {
        assert_eq!(received(shard(home, "a/p.puz", &["-p", &typed])), "3");
    }
}

#[cfg(unix)]
#[test]
fn the_slurm_script_keeps_a_finished_shard() {
    let folder = folder_of(&[("p.puz", "param n = 3\nfind x: 1..n\ncount")]);
    let programs = Path::new(env!("CARGO_BIN_EXE_puz")).parent().unwrap().display();
    let submit = |param: &str| {
        let mut task = assert_cmd::Command::new("bash");
        task.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/slurm/shards.sbatch"))
            .args(["1", "p.puz", "-p", param])
            .env("PATH", format!("{programs}:{}", std::env::var("PATH").unwrap()))
            .env("SLURM_ARRAY_TASK_ID", "0");
        let status = Ran::of(task.current_dir(folder.path())).status;
        let merged = within(folder.path(), &["merge", "--json", "p-shards/0.json"]);
        (status, merged.field("answer"))
    };
    assert_eq!(["n=4", "n=4", "n=5"].map(submit), [0, 0, 2].map(|status| (status, json!(["4"]))));
    assert_eq!(fs::read_dir(folder.path().join("p-shards")).unwrap().count(), 2);
    fs::remove_file(folder.path().join("p-shards/0.checkpoint")).unwrap();
    assert_eq!(submit("n=5"), (2, json!(["4"])));
}
