//! The commands that don't search: `check`, `fmt` and `doc`.

use std::path::{Path, PathBuf};

use puzlang::terminal::{PLAIN, counted, styled};
use puzlang::{Error, Interpreter, Options, ide};

use super::console::{Console, Status};
use super::files;

pub fn check(paths: &[PathBuf], as_json: bool, console: &mut Console) -> Result<(), Error> {
    for path in files::puzzles(paths)? {
        let check = |source| Interpreter::new(Options::default()).check(source);
        let reports = files::read(&path).map_or_else(Vec::from, check);
        let is_sound = reports.iter().all(Error::is_warning);
        if !is_sound {
            console.note(Status::Mistaken);
        }
        for report in &reports {
            if as_json { console.line(&report.to_json()) } else { console.warning(report) }
        }
        if is_sound && !as_json {
            let but = match reports.len() {
                0 => String::new(),
                warnings => format!(", {}", counted(warnings, "warning")),
            };
            console.line(&styled(PLAIN, format!("{}: no mistakes{but}", path.display())));
        }
    }
    Ok(())
}

pub fn format(paths: &[PathBuf], only_check: bool, console: &mut Console) -> Result<(), Error> {
    // A link that lies in a folder may lead to a file that the user never meant to change.
    let is_meant = |path: &PathBuf| !path.is_symlink() || paths.contains(path);
    for path in files::puzzles(paths)?.into_iter().filter(is_meant) {
        if let Err(report) = format_file(&path, only_check, console) {
            console.errors(&[report]);
        }
    }
    Ok(())
}

fn format_file(path: &Path, only_check: bool, console: &mut Console) -> Result<(), Error> {
    let source = files::read(path)?;
    let formatted = source.formatted()?;
    let (text, is_piped) = (formatted.text(), files::is_standard_input(path));
    // A source has lost its byte-order mark and carriage returns, which the file should lose too.
    let is_laid_out = text == source.text()
        && (is_piped || path.metadata().is_ok_and(|file| file.len() == text.len() as u64));
    if only_check && !is_laid_out {
        console.note(Status::Failed);
        console.line(&styled(PLAIN, format!("{} would change", source.name())));
    } else if is_piped && !only_check {
        console.file(text);
    } else if !is_laid_out {
        formatted.save(path)?;
    }
    Ok(())
}

pub fn doc(name: Option<&str>, markdown: bool, console: &mut Console) -> Result<(), Error> {
    match name {
        Some(name) => console.line(&ide::help(name)?),
        None if markdown => console.file(&ide::markdown()),
        None => console.line(&ide::contents()),
    }
    Ok(())
}
