//! Reading, laying out and saving a source.

use std::io::{self, Read};
use std::path::Path;

use super::{Error, Source};
use crate::base::archive::unreadable;
use crate::base::limits::SOURCE_BYTES;
use crate::base::{Archive, HOST, Sources};
use crate::check;
use crate::syntax::{self, tree::Action};

impl Source {
    /// The most that is read for one source.
    pub const MOST_BYTES: u64 = SOURCE_BYTES;

    /// Reads a file of UTF-8, or of UTF-16 with a byte-order mark.
    ///
    /// # Errors
    /// If it can't be read, is too large or is not text, or is a pipe or a device.
    pub fn open(path: &Path) -> Result<Source, Error> {
        Ok(check::read_through(&Archive::default(), path)?)
    }

    /// Likewise from any reader, such as a pipe. The paths in the source are relative to `folder`.
    ///
    /// # Errors
    /// As for [`open`](Self::open). A reader that could not be opened is reported in the same words.
    pub fn read(name: &str, folder: &Path, reader: io::Result<impl Read>) -> Result<Source, Error> {
        Ok(check::read_from(name, folder, reader.map_err(|error| unreadable(name, &error))?)?)
    }

    /// What reports call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its lines end in `\n`.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text of its `title` statement, if it has one and no mistake of syntax.
    pub fn title(&self) -> Option<String> {
        syntax::with_deep_stack(|| {
            let mut statements = syntax::parse(&self.text, 0, false).ok()?.into_iter();
            statements.find_map(|statement| match statement.action {
                Action::Title(title) => Some(title),
                _ => None,
            })
        })
    }

    /// The same puzzle, laid out as `puz fmt` does.
    ///
    /// # Errors
    /// Its first mistake of syntax.
    pub fn formatted(&self) -> Result<Source, Error> {
        let mut sources = Sources::default();
        sources.add(self.clone());
        let text = syntax::format(self).map_err(|mistake| Error::of(&mistake, &sources))?;
        Ok(Source::new(&self.name, &self.folder, &text))
    }

    /// Writes it to a file, which keeps its owner, its permissions and its links.
    ///
    /// # Errors
    /// If it can't be written. A full disk leaves the file as it was.
    pub fn save(&self, path: &Path) -> Result<(), Error> {
        HOST.rewrite(path, self.text.as_bytes()).map_err(|error| unwritable(path, &error))
    }
}

pub(super) fn unwritable(path: &Path, error: &io::Error) -> Error {
    Error::new(format!("can't write `{}`: {error}", path.display()))
}
