//! The puzzles that are built into the command.

use std::path::Path;

use include_dir::{Dir, DirEntry, include_dir};
use itertools::Itertools;
use puzlang::terminal::{FAINT, PLAIN, QUESTION, styled, table};
use puzlang::{Error, Source};

use super::console::Console;

static BUNDLED: Dir = include_dir!("$CARGO_MANIFEST_DIR/examples");

struct Example {
    /// Its folder and its file, without any extension: `journal/59-mao`.
    name: String,
    text: &'static str,
    is_slow: bool,
}

impl Example {
    fn short_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }
}

fn all(folder: &'static Dir) -> Vec<Example> {
    let examples = folder.entries().iter().flat_map(|entry| match entry {
        DirEntry::Dir(inner) => all(inner),
        DirEntry::File(file) => Vec::from_iter(file.contents_utf8().and_then(|text| {
            let name = file.path().to_str()?.strip_suffix(".puz")?.replace('\\', "/");
            let is_slow = name.ends_with(".slow");
            Some(Example { name: name.trim_end_matches(".slow").to_owned(), text, is_slow })
        })),
    });
    examples.sorted_by(|a, b| a.name.cmp(&b.name)).collect()
}

fn find(name: &str) -> Result<Example, Error> {
    let wanted =
        name.trim_start_matches("examples/").trim_end_matches(".puz").trim_end_matches(".slow");
    let closeness = |example: &Example| {
        [
            example.name == wanted,
            example.short_name() == wanted,
            example.name.ends_with(&format!("-{wanted}")),
        ]
    };
    let near = all(&BUNDLED).into_iter().filter(|example| example.name.contains(wanted));
    match near.max_set_by_key(closeness).into_iter().at_most_one() {
        Ok(Some(example)) => Ok(example),
        Ok(None) => Err(Error::new(format!("no example is called `{name}`"))
            .with_hint("`puz examples` lists them")),
        Err(several) => {
            let hint = format!("choose among {}", several.map(|example| example.name).join(", "));
            Err(Error::new(format!("several examples have `{name}` in their names"))
                .with_hint(hint))
        }
    }
}

pub fn show(name: Option<&str>, console: &mut Console) -> Result<(), Error> {
    if let Some(name) = name {
        return print(name, console);
    }
    let rows = all(&BUNDLED).into_iter().map(|example| {
        let title = Source::new(&example.name, Path::new(""), example.text).title();
        let title = styled(PLAIN, title.unwrap_or_default());
        let note = styled(FAINT, if example.is_slow { " (slow)" } else { "" });
        vec![styled(QUESTION, &example.name), title + &note]
    });
    console.line(&table(rows.collect()));
    let note =
        "\n`puz examples NAME > my.puz` copies one, and `puz examples NAME | puz -` runs it.";
    console.aside(&styled(FAINT, note));
    Ok(())
}

/// An example, or by its whole name a file of data that one reads.
fn print(name: &str, console: &mut Console) -> Result<(), Error> {
    let files = BUNDLED
        .dirs()
        .flat_map(Dir::files)
        .filter_map(|file| Some((file.path().file_name()?.to_str()?, file.contents_utf8()?)));
    let data: Vec<_> = files.filter(|(file, _)| !file.ends_with(".puz")).collect();
    let text = match data.iter().find(|(file, _)| *file == name) {
        Some((_, text)) => text,
        None => find(name)?.text,
    };
    console.file(text);
    for (file, _) in data.iter().filter(|(file, _)| text.contains(&format!("\"{file}\""))) {
        let note = format!("It reads a second file: `puz examples {file} > {file}`.");
        console.aside(&styled(FAINT, note));
    }
    Ok(())
}

/// Adds a hint to the mistake of a missing file, if an example has its name.
pub fn suggested(mistake: Error, file: &Path) -> Error {
    match file.to_str().filter(|_| !file.exists() && file != "-").map(find) {
        Some(Ok(Example { name, .. })) => {
            mistake.with_hint(format!("to run the bundled example: `puz examples {name} | puz -`"))
        }
        _ => mistake,
    }
}
