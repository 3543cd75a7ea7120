//! Writes files, so that a full disk or a sudden end never costs what they held.

use std::fs::{self, File, Metadata};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use super::Writer;

pub fn replace(path: &Path, durable: bool, write: Writer) -> io::Result<()> {
    let mut draft = draft_beside(path)?;
    if let Some(old) = path.symlink_metadata().ok().filter(Metadata::is_file) {
        inherit(draft.as_file(), &old)?;
    }
    write(draft.as_file_mut())?;
    if durable {
        draft.as_file().sync_all()?;
    }
    draft.persist(path)?;
    Ok(())
}

pub fn rewrite(path: &Path, text: &[u8]) -> io::Result<()> {
    match path.metadata() {
        Err(_) => return fs::write(path, text),
        Ok(old) if !old.is_file() => return Err(io::Error::other("it is not a plain file")),
        Ok(_) => {}
    }
    let path = path.canonicalize()?;
    let mut file = File::options().write(true).open(&path)?;
    let (old, mut draft) = (file.metadata()?, draft_beside(&path)?);
    let can_stand_in = inherit(draft.as_file(), &old)?;
    draft.write_all(text)?;
    draft.as_file().sync_all()?;
    if can_stand_in {
        draft.persist(path)?;
        return Ok(());
    }
    // It must be written in place. It grows first, so that a full disk leaves its text as it was.
    let (head, tail) = text.split_at(old.len().min(text.len() as u64) as usize);
    file.seek(SeekFrom::End(0))?;
    file.write_all(tail).or_else(|error| file.set_len(old.len()).and(Err(error)))?;
    let mut overwrite = || {
        file.rewind()?;
        file.write_all(head)?;
        file.set_len(text.len() as u64)?;
        file.sync_all()
    };
    overwrite().or_else(|error| {
        let (_, kept) = draft.keep()?;
        Err(io::Error::other(format!("{error}; its whole text is in `{}`", kept.display())))
    })
}

fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    let path = std::path::absolute(path)?;
    // Opened as any new file is, so that the umask decides who may read it.
    tempfile::Builder::new()
        .prefix(".puz")
        .make_in(path.parent().unwrap_or(&path), |draft| File::create_new(draft))
}

/// Gives the draft the old file's permissions, and its owner if that is allowed. Says whether renaming then loses nothing.
fn inherit(draft: &File, old: &Metadata) -> io::Result<bool> {
    #[cfg(unix)]
    let is_alike = {
        use std::os::unix::fs::{MetadataExt, fchown};
        fchown(draft, Some(old.uid()), Some(old.gid())).is_ok() && old.nlink() == 1
    };
    #[cfg(not(unix))]
    let is_alike = false;
    draft.set_permissions(old.permissions())?;
    Ok(is_alike)
}
