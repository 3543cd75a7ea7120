//! Reads a source file.

use std::io::Read;
use std::path::Path;

use crate::base::archive::unreadable;
use crate::base::limits::SOURCE_BYTES;
use crate::base::source::decode;
use crate::base::{Archive, Diagnostic, Source, refuse};

/// What a crossword in the Across Lite format, which is also named `.puz`, holds from its third byte.
const CROSSWORD_MARK: &[u8] = b"ACROSS&DOWN";

pub fn read_through(archive: &Archive, path: &Path) -> Result<Source, Diagnostic> {
    let (name, file) = (path.display().to_string(), archive.open(path)?);
    read_from(&name, path.parent().unwrap_or(Path::new("")), file)
}

/// Reads a source whose `use`s are relative to `folder`.
pub fn read_from(name: &str, folder: &Path, reader: impl Read) -> Result<Source, Diagnostic> {
    let mut bytes = Vec::new();
    let read = reader.take(SOURCE_BYTES + 1).read_to_end(&mut bytes);
    read.map_err(|error| unreadable(name, &error))?;
    if bytes.len() as u64 > SOURCE_BYTES {
        let limit = SOURCE_BYTES >> 20;
        let hint = "keep a large graph in a file of its own, and read it with `read_graph`";
        return refuse(format!("{name} passes the limit of {limit} MiB for a source file"), hint);
    }
    if bytes.get(2..).is_some_and(|rest| rest.starts_with(CROSSWORD_MARK)) {
        let hint = "crossword programs also name their files `.puz`: open it with one of those";
        return refuse(format!("{name} is a crossword, not a puzzle in this language"), hint);
    }
    Ok(Source::new(name, folder, &decode(name, &bytes)?))
}
