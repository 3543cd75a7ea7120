//! The file of a checkpoint: reading it, knowing it for this run's, and replacing it whole.

use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::records::Checkpoint;
use super::{header, note_format};
use crate::base::archive::unreadable;
use crate::base::host::{Entry, Writer};
use crate::base::{Archive, Diagnostic, HOST, Instant};

const KIND: &str = "checkpoint";
/// The time between saves grows with the run, from the first to the second of these.
const INTERVALS: (Duration, Duration) = (Duration::from_millis(50), Duration::from_secs(60));
/// Saving may take about one part in this many of the run.
const TIME_SHARE: u32 = 30;

#[derive(Debug)]
pub struct CheckpointFile {
    pub path: PathBuf,
    opened: Instant,
    pub due: Instant,
}

impl CheckpointFile {
    pub fn at(path: &Path) -> CheckpointFile {
        CheckpointFile { path: path.to_owned(), opened: HOST.now(), due: HOST.now() }
    }

    fn refusal(&self, why: &str) -> Diagnostic {
        Diagnostic::new(format!("`{}` {why}", self.path.display()))
            .hint("it is left as it was; to start afresh, name another file")
    }

    /// What it holds, if that is of the same run as `fresh`; or `fresh`, if there is no such file or it is empty.
    pub fn read(
        &self,
        fresh: Checkpoint,
        folder: &Path,
        archive: &Archive,
    ) -> Result<Checkpoint, Diagnostic> {
        let mut bytes = Vec::new();
        match HOST.entry(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(fresh),
            Ok(Entry::Folder | Entry::Other) => return Err(self.refusal("is not a plain file")),
            _ => HOST
                .open(&self.path)
                .and_then(|mut file| file.read_to_end(&mut bytes))
                .map_err(|error| self.refusal(&format!("can't be read: {error}")))?,
        };
        if bytes.is_empty() {
            return Ok(fresh);
        }
        let (version, mut saved): (_, Checkpoint) =
            header::open(KIND, &bytes).map_err(|why| self.refusal(&why))?;
        let keys = saved.finished.keys().chain(saved.unfinished.keys());
        note_format(&mut saved.formats, version, keys);
        let difference = if saved.puzzle != fresh.puzzle {
            "another puzzle, or this one before it was edited".into()
        } else if saved.call != fresh.call {
            "this puzzle with another `-p`, `--case` or `--max-solutions`".into()
        } else if saved.shard != fresh.shard {
            saved.shard.map_or("a run with no `--shard`".into(), |shard| format!("shard {shard}"))
        } else if let Some(name) = changed_file(&saved, folder, archive)? {
            format!("this puzzle with another `{}`", name.display())
        } else {
            return Ok(saved);
        };
        Err(self.refusal(&format!("is the checkpoint of {difference}")))
    }

    pub fn write(&mut self, checkpoint: &Checkpoint) -> Result<(), Diagnostic> {
        let began = HOST.now();
        let sealed = header::seal(KIND, checkpoint).map_err(io::Error::from);
        sealed.and_then(|text| replace(&self.path, &|file| file.write_all(text.as_bytes()))).map_err(|error| {
            Diagnostic::new(format!("can't save the checkpoint `{}`: {error}", self.path.display()))
                .hint("the last one saved there is kept: once this is mended, the same command resumes from it")
        })?;
        self.put_off(began);
        Ok(())
    }

    /// Sets the time of the next save, after one that began then.
    pub fn put_off(&mut self, began: Instant) {
        let interval = (HOST.since(self.opened) / 4).clamp(INTERVALS.0, INTERVALS.1);
        self.due = HOST.now() + interval.max(HOST.since(began) * TIME_SHARE);
    }
}

fn changed_file<'a>(
    saved: &'a Checkpoint,
    folder: &Path,
    archive: &Archive,
) -> Result<Option<&'a Path>, Diagnostic> {
    for (name, then) in &saved.files {
        let mut bytes = Vec::new();
        let read = archive.open(&folder.join(name))?.read_to_end(&mut bytes);
        read.map_err(|error| unreadable(name.display(), &error))?;
        if header::digest(&bytes) != *then {
            return Ok(Some(name));
        }
    }
    Ok(None)
}

/// The file is the old one or the new one, whenever the process or the machine dies.
pub fn replace(path: &Path, write: Writer) -> io::Result<()> {
    // A link may lead to a larger disk. What it leads to has been read, and found to be ours.
    HOST.replace(HOST.canonical(path).as_deref().unwrap_or(path), true, write)
}
