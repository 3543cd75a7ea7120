//! The commands that don't search: `check`, `fmt` and `doc`.

use std::path::{Path, PathBuf};

use super::console::{Console, Status, placeless};
use super::files;
use crate::base::fault::Mistake;
use crate::base::report::Report;
use crate::base::source::Sources;
use crate::base::words::counted;
use crate::query::{Interpreter, Options};
use crate::render::style::{PLAIN, styled};
use crate::render::{json, reference};
use crate::syntax;

pub fn check(paths: &[PathBuf], as_json: bool, console: &mut Console) -> Result<(), Mistake> {
    for path in files::puzzles(paths)? {
        let (warnings, errors) = match files::read(&path) {
            Ok(source) => Interpreter::new(Options::default()).check(source),
            Err(mistake) => (Vec::new(), vec![placeless(&mistake)]),
        };
        if !errors.is_empty() {
            console.note(Status::Mistaken);
        }
        for report in warnings.iter().chain(&errors) {
            if as_json { console.line(&json::line(report)) } else { console.warning(report) }
        }
        if errors.is_empty() && !as_json {
            let but = if warnings.is_empty() {
                String::new()
            } else {
                format!(", {}", counted(warnings.len(), "warning"))
            };
            console.line(&styled(PLAIN, format!("{}: no mistakes{but}", path.display())));
        }
    }
    Ok(())
}

pub fn format(paths: &[PathBuf], only_check: bool, console: &mut Console) -> Result<(), Mistake> {
    // A link that lies in a folder may lead to a file that the user never meant to change.
    let is_meant = |path: &PathBuf| !path.is_symlink() || paths.contains(path);
    for path in files::puzzles(paths)?.into_iter().filter(is_meant) {
        if let Err(report) = format_file(&path, only_check, console) {
            console.errors(&[report]);
        }
    }
    Ok(())
}

fn format_file(path: &Path, only_check: bool, console: &mut Console) -> Result<(), Report> {
    let mut sources = Sources::default();
    let id = sources.add(files::read(path).map_err(|mistake| placeless(&mistake))?);
    let source = sources.get(id);
    let text = syntax::format(source).map_err(|mistake| Report::new(&mistake, &sources))?;
    let is_piped = files::is_standard_input(path);
    // A source has lost its byte-order mark and carriage returns, which the file should lose too.
    let is_laid_out = text == source.text
        && (is_piped || path.metadata().is_ok_and(|file| file.len() == text.len() as u64));
    if only_check && !is_laid_out {
        console.note(Status::Failed);
        console.line(&styled(PLAIN, format!("{} would change", source.name)));
    } else if is_piped && !only_check {
        console.file(&text);
    } else if !is_laid_out {
        files::write(path, &text).map_err(|mistake| placeless(&mistake))?;
    }
    Ok(())
}

pub fn doc(name: Option<&str>, markdown: bool, console: &mut Console) -> Result<(), Mistake> {
    match name {
        Some(name) => console.line(&reference::help(name)?),
        None if markdown => console.file(&reference::markdown()),
        None => console.line(&reference::contents()),
    }
    Ok(())
}
