//! The commands that start with a colon.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::Repl;
use super::line::{Line, Role};
use super::mentions::Mention;
use super::session::{Done, refusal, typed};
use crate::base::fault::Mistake;
use crate::base::words::{counted, nearest};
use crate::check;
use crate::cli::{files, printer};
use crate::render::reference;
use crate::render::style::{PLAIN, STRONG, styled};
use crate::render::text::{Setting, shortened, table};
use crate::syntax;

pub struct Command {
    pub name: &'static str,
    /// In brackets, if it may be left out.
    argument: &'static str,
    help: &'static str,
    run: fn(&mut Repl, &str) -> Done,
}

pub const COMMANDS: [Command; 14] = [
    Command { name: "help", argument: "[NAME]", help: "show this", run: help },
    Command {
        name: "doc",
        argument: "[NAME]",
        help: "list the library and the keywords, or explain one",
        run: doc,
    },
    Command {
        name: "rules",
        argument: "",
        help: "show what is in force, with the rules numbered",
        run: rules,
    },
    Command {
        name: "drop",
        argument: "N|NAME",
        help: "take out a rule by its number, or a declaration",
        run: drop_one,
    },
    Command { name: "undo", argument: "", help: "take back the last entry", run: undo },
    Command {
        name: "next",
        argument: "",
        help: "show another solution of the last question",
        run: next,
    },
    Command {
        name: "explain",
        argument: "[QUESTION]",
        help: "say how it, or the last one, is searched",
        run: explain,
    },
    Command { name: "svg", argument: "FILE.svg|DIR", help: "draw the last answer", run: svg },
    Command {
        name: "load",
        argument: "FILE",
        help: "start afresh from a file, and answer its questions",
        run: load,
    },
    Command { name: "reload", argument: "", help: "load that file again", run: reload },
    Command {
        name: "save",
        argument: "[FILE]",
        help: "write a file that gives the same answers",
        run: |repl, file| save(repl, file, false),
    },
    Command {
        name: "save!",
        argument: "[FILE]",
        help: "the same, over a file that holds something else",
        run: |repl, file| save(repl, file, true),
    },
    Command { name: "reset", argument: "", help: "forget everything", run: reset },
    Command { name: "quit", argument: "", help: "leave (so does Ctrl-D)", run: quit },
];

/// `text` is what follows the colon. A name may be cut short while no other starts the same way.
pub fn run(repl: &mut Repl, text: &str) -> Done {
    let (name, argument) =
        text.split_once(char::is_whitespace).map_or((text, ""), |(name, rest)| (name, rest.trim()));
    let fitting = COMMANDS.iter().filter(|command| {
        command.name.starts_with(name) && command.name.ends_with('!') == name.ends_with('!')
    });
    let Ok(command) = fitting.exactly_one() else {
        let near = nearest(name, COMMANDS.iter().map(|command| command.name));
        let hint = near.map_or_else(
            || "`:help` lists the commands, and `:quit` leaves".to_owned(),
            |near| format!("did you mean `:{near}`?"),
        );
        return refuse(format!("there is no command `:{name}`"), hint);
    };
    let usage = format!("write `{}`", format!(":{} {}", command.name, command.argument).trim_end());
    match (command.argument, argument) {
        ("", "") => {}
        ("", _) => return refuse(format!("`:{}` takes nothing after it", command.name), usage),
        (wanted, "") if !wanted.starts_with('[') => {
            return refuse(format!("`:{}` needs more", command.name), usage);
        }
        _ => {}
    }
    (command.run)(repl, argument)
}

fn refuse(message: impl Into<String>, hint: impl Into<String>) -> Done {
    Err(refusal(Mistake::new(message).hint(hint)))
}

/// As it was typed, quoted, or completed with backslashes.
fn path(argument: &str) -> PathBuf {
    let unquoted =
        ['"', '\''].iter().find_map(|&quote| argument.strip_prefix(quote)?.strip_suffix(quote));
    let text = unquoted.map_or_else(
        || rustyline::completion::unescape(argument, cfg!(unix).then_some('\\')),
        Into::into,
    );
    match (text.strip_prefix("~/"), dirs::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => PathBuf::from(&*text),
    }
}

fn help(repl: &mut Repl, name: &str) -> Done {
    const PREFACE: &str = "\
Type any statement, or an expression to see its value. For example:
  find p: path of knight on rect(3, 4)
  require uncrossed(p)
  maximize length(p)
A name that is declared again is replaced, and what was built on it follows.
Tab completes. Ctrl-C stops a search, and shows the best so far.
";
    if !name.is_empty() {
        return doc(repl, name);
    }
    let usage =
        |command: &Command| styled(STRONG, format!(":{} {}", command.name, command.argument));
    let rows = COMMANDS.iter().map(|command| vec![usage(command), command.help.to_owned()]);
    repl.say(&format!("{PREFACE}\n{}", table(rows.collect())));
    Ok(())
}

fn doc(repl: &mut Repl, name: &str) -> Done {
    let text = match declaration(repl, name) {
        Some((place, _)) => styled(PLAIN, repl.session.state.script.lines[place].text().trim()),
        None if name.is_empty() => reference::contents(),
        None => reference::help(name).map_err(refusal)?,
    };
    repl.say(&text);
    Ok(())
}

fn declaration(repl: &Repl, name: &str) -> Option<(usize, Mention)> {
    let mut lines = repl.session.state.script.lines.iter().enumerate();
    lines.find_map(|(place, line)| {
        Some((place, line.mentions.declared.iter().find(|own| own.name == name)?.clone()))
    })
}

fn rules(repl: &mut Repl, _: &str) -> Done {
    let mut numbers = 1..;
    let standing = repl
        .session
        .state
        .script
        .lines
        .iter()
        .filter(|line| line.lasts() && line.role != Role::Comment);
    let rows = standing.map(|line| {
        let number = numbers.by_ref().take(usize::from(line.role == Role::Rule)).join("");
        format!(
            "{}  {}",
            styled(STRONG, format!("{number:>3}")),
            styled(PLAIN, line.code.replace('\n', "\n     "))
        )
    });
    let text = rows.collect_vec().join("\n");
    repl.say(if text.is_empty() { "nothing is declared yet" } else { &text });
    Ok(())
}

fn drop_one(repl: &mut Repl, which: &str) -> Done {
    let script = &repl.session.state.script;
    let rule = which
        .parse::<usize>()
        .ok()
        .and_then(|number| script.rules().get(number.checked_sub(1)?).copied());
    let named = declaration(repl, which).map(|(place, name)| (place, Some(name)));
    let Some((place, name)) = rule.map(|place| (place, None)).or(named) else {
        return refuse(
            format!("no rule or declaration is `{which}`"),
            "`:rules` shows the numbers and the names",
        );
    };
    let user = name.as_ref().and_then(|name| {
        script.lines[place + 1..].iter().find(|line| line.lasts() && line.uses(name))
    });
    if let Some(user) = user {
        return refuse(
            format!("`{which}` is used by `{}`", shortened(&user.code)),
            "drop that first",
        );
    }
    let dropped =
        if name.is_some() { which.to_owned() } else { shortened(&script.lines[place].code) };
    repl.showing(Setting::Session, |session, sink| {
        session.change(&format!(":drop {which}"), |state| state.remove(place, name.as_ref(), sink))
    })?;
    repl.note(&format!("dropped: {dropped}"));
    Ok(())
}

fn undo(repl: &mut Repl, _: &str) -> Done {
    let Some(undone) = repl.session.undo() else {
        return Err(refusal(Mistake::new("there is nothing to undo")));
    };
    repl.refused_file = None;
    repl.note(&format!("undone: {}", shortened(undone.trim())));
    Ok(())
}

fn next(repl: &mut Repl, _: &str) -> Done {
    if !repl.showing(Setting::Prompt, |session, sink| session.state.next_solution(sink))? {
        repl.say("there is no other solution");
    }
    Ok(())
}

fn explain(repl: &mut Repl, question: &str) -> Done {
    let is_search = |line: &&std::rc::Rc<Line>| {
        line.role == Role::Question
            && !["print", "case", "for"].iter().any(|word| line.code.starts_with(word))
    };
    let last =
        repl.session.state.script.lines.iter().rfind(is_search).map_or("solve", |line| &line.code);
    let question = if question.is_empty() { last } else { question }.to_owned();
    repl.showing(Setting::Session, |session, sink| session.state.explain(&question, sink))
}

fn svg(repl: &mut Repl, argument: &str) -> Done {
    let Some(answer) = &repl.last_answer else {
        return refuse(
            "there is no answer to draw",
            "ask a question, or type a board, a piece or a graph",
        );
    };
    let mut stem = path(argument);
    if stem.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg")) {
        stem.set_extension("");
    } else if files::names_a_picture(&stem) {
        let hint = format!(
            "write `:svg {}`, and convert that with a program such as `rsvg-convert`",
            stem.with_extension("svg").display()
        );
        return refuse("`:svg` draws only SVG", hint);
    } else {
        files::make_folder(&stem).map_err(refusal)?;
        let mut stems = (1..).map(|number: usize| stem.join(format!("puzzle-{number}")));
        stem = stems.find(|stem| !stem.with_extension("svg").exists()).unwrap_or_default();
    }
    let written = printer::draw(answer, repl.title().as_deref(), &stem).map_err(refusal)?;
    let more = if written.len() > 1 {
        format!(" and {} beside it", counted(written.len() - 1, "picture"))
    } else {
        String::new()
    };
    repl.note(&format!("wrote {}{more}", written[0].display()));
    Ok(())
}

fn load(repl: &mut Repl, argument: &str) -> Done {
    load_file(repl, &path(argument))
}

pub fn load_file(repl: &mut Repl, file: &Path) -> Done {
    let source = check::read_source(file).map_err(refusal)?;
    let (had_lines, text) = (!repl.session.state.script.lines.is_empty(), source.text.clone());
    repl.refused_file = Some(file.to_owned());
    let cause = format!(":load {}", file.display());
    repl.showing(Setting::File, |session, sink| {
        session.change(&cause, |state| state.load(source, sink))
    })?;
    repl.refused_file = None;
    repl.session.state.document.borrow_mut().is_in(file, text);
    repl.note(&format!(
        "loaded {}{}",
        file.display(),
        if had_lines { " afresh; `:undo` brings back what was there" } else { "" }
    ));
    Ok(())
}

fn own_file(repl: &Repl) -> Option<PathBuf> {
    repl.session.state.document.borrow().file.clone()
}

fn reload(repl: &mut Repl, _: &str) -> Done {
    match repl.refused_file.clone().or_else(|| own_file(repl)) {
        Some(file) => load_file(repl, &file),
        None => refuse("no file has been loaded", "write `:load FILE`"),
    }
}

fn save(repl: &mut Repl, argument: &str, by_force: bool) -> Done {
    let Some(file) = (!argument.is_empty()).then(|| path(argument)).or_else(|| own_file(repl))
    else {
        return refuse("no file has been loaded or saved", "write `:save FILE`");
    };
    if !by_force && repl.session.state.document.borrow().would_destroy(&file) {
        let message = format!("`{}` holds something other than this session", file.display());
        return refuse(message, "choose another name, or write over it with `:save!`");
    }
    let absolute = |path: &Path| fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let (here, there) =
        (absolute(".".as_ref()), absolute(&Path::new(".").join(file.parent().unwrap_or(&file))));
    let moved = |path: &Path| {
        let whole = absolute(path);
        if here == there {
            path.to_owned()
        } else {
            whole.strip_prefix(&there).unwrap_or(&whole).to_owned()
        }
    };
    let lines = &repl.session.state.script.lines;
    let folder = lines.iter().any(|line| line.works_out_a_path()).then_some(&*here);
    let lines = lines.iter().map(|line| {
        let mut line = Line::clone(line);
        line.move_paths(&moved, folder);
        line.text()
    });
    let text: String = lines.collect();
    let text = syntax::format(&typed(&text)).unwrap_or(text);
    files::write(&file, &text).map_err(refusal)?;
    repl.note(&format!("saved {}", file.display()));
    repl.refused_file = None;
    repl.session.state.document.borrow_mut().is_in(&file, text);
    Ok(())
}

fn reset(repl: &mut Repl, _: &str) -> Done {
    repl.session.change(":reset", |state| {
        state.reset();
        Ok(())
    })?;
    (repl.last_answer, repl.refused_file) = (None, None);
    repl.note("everything is forgotten; `:undo` brings it back");
    Ok(())
}

fn quit(repl: &mut Repl, _: &str) -> Done {
    repl.is_over = true;
    Ok(())
}
