//! The file that a session stands for.

use std::path::{Path, PathBuf};

use crate::base::{HOST, Source};

/// One is shared by all the states from a `:load` or `:reset` to the next, so that `:undo` brings back the right one.
#[derive(Default)]
pub struct Document {
    /// The file that was last loaded or saved.
    pub file: Option<PathBuf>,
    /// Each file that was loaded or saved, by its canonical path, with what it then held.
    known: Vec<(PathBuf, String)>,
}

impl Document {
    /// Notes that the file holds the session, as this text.
    pub fn is_in(&mut self, file: &Path, text: String) {
        self.file = Some(file.to_owned());
        self.known.extend(HOST.canonical(file).map(|file| (file, text)));
    }

    /// Whether writing over the file would lose anything but an earlier form of this session.
    pub fn would_destroy(&self, file: &Path) -> bool {
        let is_expendable = |text: String| {
            text.trim().is_empty()
                || HOST.canonical(file).is_ok_and(|file| self.known.contains(&(file, text)))
        };
        HOST.is_file(file) && !Source::open(file).is_ok_and(|old| is_expendable(old.text))
    }
}
