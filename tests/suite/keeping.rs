//! The command reads files however they were saved, and writes none at the cost of another.

use std::fs;

use serde_json::json;

use crate::command::{Ran, folder_of, within};
use crate::support::puz;

/// The same text as other programs save it.
fn encodings(text: &str) -> [Vec<u8>; 3] {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let wide = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
    [wide(u16::to_le_bytes), wide(u16::to_be_bytes), marked.clone().into_bytes()]
}

#[test]
fn every_file_may_be_utf16_or_have_a_byte_order_mark() {
    let text = "use \"k.puz\"\n# Grüße, 上\nfind x: 1..k\ncount\n";
    for encoding in 0..3 {
        let folder = folder_of(&[]);
        let folder = folder.path();
        let encoded = |text: &str| encodings(text)[encoding].clone();
        let save = |name: &str, text: &str| fs::write(folder.join(name), encoded(text)).unwrap();
        let answer = |arguments: &[&str], input: Vec<u8>| {
            let ran =
                Ran::of(puz().current_dir(folder).args(arguments).arg("--json").write_stdin(input));
            assert_eq!(
                (ran.status, ran.field("answer")),
                (0, json!(["5"])),
                "{arguments:?}: {}",
                ran.err
            );
        };
        save("p.puz", text);
        save("k.puz", "let k = 5\n");
        answer(&["-"], encoded(text));
        answer(&["repl"], encoded(text));
        answer(&["repl", "p.puz"], Vec::new());
        answer(&["p.puz", "--checkpoint", "saved"], Vec::new());
        save("saved", &fs::read_to_string(folder.join("saved")).unwrap());
        answer(&["p.puz", "--checkpoint", "saved"], Vec::new());
        let shards =
            ["0/2", "1/2"].map(|shard| within(folder, &["p.puz", "--json", "--shard", shard]).out);
        fs::remove_file(folder.join("k.puz")).unwrap();
        save("0.json", &shards[0]);
        answer(&["merge", "0.json", "-"], encoded(&shards[1]));
        answer(&["merge", "-"], shards.iter().flat_map(|shard| encoded(shard)).collect());
    }
}

#[test]
fn the_name_of_a_picture_is_not_made_a_folder() {
    let folder = folder_of(&[("p.puz", "print 1")]);
    let typed = |keys: &str| Ran::of(puz().current_dir(folder.path()).write_stdin(keys));
    assert!(typed("1\n:svg y.png").err.contains(":svg y.svg"));
    assert!(within(folder.path(), &["p.puz", "--svg", "y.svg"]).err.contains("takes a folder"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    assert_eq!(typed("1\n:svg y.png/\n:svg y.png\n:svg run-1.5").status, 0);
    assert!(folder.path().join("y.png/puzzle-2.svg").is_file());
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
    use std::path::Path;
    use std::process::Command;
    use std::time::Duration;

    use super::*;

    fn read(folder: &Path, name: &str) -> String {
        fs::read_to_string(folder.join(name)).unwrap()
    }

    fn make_pipes(folder: &Path, names: &[&str]) {
        assert!(Command::new("mkfifo").current_dir(folder).args(names).status().unwrap().success());
    }

    /// The time limit only keeps a failure from hanging the suite.
    fn typed(folder: &Path, arguments: &[&str], input: &str) -> Ran {
        let patience = Duration::from_secs(120);
        Ran::of(puz().current_dir(folder).args(arguments).write_stdin(input).timeout(patience))
    }

    #[test]
    fn a_pipe_or_a_device_is_refused_and_not_waited_for() {
        let folder = folder_of(&[("p.puz", "print 1\n")]);
        let folder = folder.path();
        make_pipes(folder, &["f.puz", "f.txt"]);
        let calls: [(&[&str], &str); 8] = [
            (&["-"], "use \"f.puz\""),
            (&["-"], "use \"/dev/zero\""),
            (&["-"], "print read_graph(\"f.txt\")"),
            (&["-", "--shard", "0/1"], "print read_graph(\"f.txt\")"),
            (&["p.puz", "--checkpoint", "f.txt"], ""),
            (&["repl", "f.puz"], ""),
            (&["repl"], ":load f.puz"),
            (&["repl"], "1\n:save! f.puz"),
        ];
        for (arguments, input) in calls {
            let ran = typed(folder, arguments, input);
            assert!(
                ran.status == 2 && ran.err.contains("not a plain file"),
                "{input}: {}",
                ran.err
            );
        }
        assert!(typed(folder, &["test", "."], "").out.contains("in 1 file"));
        let endless = typed(folder, &["merge", "/dev/zero", "--memory-limit", "30M"], "");
        assert!(endless.err.contains("too large"), "{}", endless.err);
        // A pipe that the user names is read.
        assert_eq!(
            typed(folder, &["/dev/stdin", "--json"], "print 7").field("answer"),
            json!(["7"])
        );
    }

    #[test]
    fn a_picture_is_never_written_through_a_link() {
        let folder = folder_of(&[("p.puz", "print 1\nprint 2\nprint 3\nprint 4"), ("own", "mine")]);
        let folder = folder.path();
        fs::create_dir(folder.join("out")).unwrap();
        for (target, link) in [("own", "p-1"), ("new", "p-2"), ("new", "puzzle-1"), ("own", "one")]
        {
            symlink(folder.join(target), folder.join(format!("out/{link}.svg"))).unwrap();
        }
        fs::hard_link(folder.join("own"), folder.join("out/p-3.svg")).unwrap();
        make_pipes(folder, &["out/p-4.svg"]);
        assert_eq!(typed(folder, &["p.puz", "--svg", "out"], "").status, 0);
        assert_eq!(typed(folder, &[], "1\n:svg out\n:svg out/one.svg").status, 0);
        assert!(read(folder, "own") == "mine" && !folder.join("new").exists());
        for name in ["p-1", "p-2", "p-3", "p-4", "puzzle-1", "one"] {
            assert!(read(folder, &format!("out/{name}.svg")).contains("<svg"));
        }
    }

    #[test]
    fn a_file_that_is_rewritten_keeps_its_owner_mode_and_links() {
        let writings: [(&[&str], &str); 2] =
            [(&["fmt", "link.puz"], ""), (&["repl", "link.puz"], ":save")];
        for (arguments, input) in writings {
            for (text, has_twin) in
                [("let x=1", false), ("let x=1", true), ("let   x   =   1", true)]
            {
                let folder = folder_of(&[("p.puz", text)]);
                let (folder, file) = (folder.path(), folder.path().join("p.puz"));
                symlink("p.puz", folder.join("link.puz")).unwrap();
                if has_twin {
                    fs::hard_link(&file, folder.join("twin.puz")).unwrap();
                }
                fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
                // Only root may give a file away; for anyone else it stays their own.
                let _ = chown(&file, Some(1234), Some(5678));
                let facts = || {
                    let (found, names) = (file.metadata().unwrap(), fs::read_dir(folder).unwrap());
                    (found.uid(), found.gid(), found.mode(), found.nlink(), names.count())
                };
                let before = facts();
                assert_eq!(typed(folder, arguments, input).status, 0);
                assert_eq!((facts(), read(folder, "p.puz").as_str()), (before, "let x = 1\n"));
                assert!(folder.join("link.puz").is_symlink());
            }
        }
    }

    #[test]
    fn fmt_leaves_a_linked_file_whole_when_the_disk_is_full() {
        let text = "print 1+1\n".repeat(400);
        let folder = folder_of(&[("p.puz", &text)]);
        fs::hard_link(folder.path().join("p.puz"), folder.path().join("twin")).unwrap();
        let mut cramped = assert_cmd::Command::new("sh");
        cramped.args(["-c", "ulimit -f 2; exec \"$0\" fmt p.puz", env!("CARGO_BIN_EXE_puz")]);
        assert!(Ran::of(cramped.current_dir(folder.path())).err.contains("can't write"));
        assert_eq!(read(folder.path(), "p.puz"), text);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }

    #[test]
    fn fmt_follows_no_link_that_it_finds_in_a_folder() {
        let folder = folder_of(&[("own.puz", "let x=1"), ("a/p.puz", "let x=1")]);
        symlink("../own.puz", folder.path().join("a/link.puz")).unwrap();
        assert_eq!(within(folder.path(), &["fmt", "a"]).status, 0);
        assert_eq!(
            ["own.puz", "a/p.puz"].map(|name| read(folder.path(), name)),
            ["let x=1", "let x = 1\n"]
        );
    }
}
