//! The files that the command is given.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::base::archive::unreadable;
use crate::base::fault::Mistake;
use crate::base::host::HOST;
use crate::base::source::Source;
use crate::check;

pub fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

/// It may be a pipe: until a search begins, a signal ends the process at once.
pub fn read(path: &Path) -> Result<Source, Mistake> {
    if is_standard_input(path) {
        return check::read_from("standard input", Path::new(""), io::stdin().lock());
    }
    let name = path.display().to_string();
    let file = File::open(path).map_err(|error| unreadable(&name, &error))?;
    check::read_from(&name, path.parent().unwrap_or(Path::new("")), file)
}

/// The files as they are, and in place of each folder its `.puz` files, in order.
pub fn puzzles(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Mistake> {
    let mut puzzles = Vec::new();
    for path in paths {
        if !path.is_dir() {
            puzzles.push(path.clone());
            continue;
        }
        let before = puzzles.len();
        let is_visible = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_visible) {
            let file = entry
                .map_err(|error| Mistake::new(format!("can't search a folder: {error}")))?
                .into_path();
            // A broken link is kept, so that it is reported.
            if file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("puz"))
                && (file.is_file() || !file.exists())
            {
                puzzles.push(file);
            }
        }
        if puzzles.len() == before {
            return Err(Mistake::new(format!("there is no `.puz` file in `{}`", path.display())));
        }
    }
    Ok(puzzles)
}

/// Whether a path that is meant for a folder of pictures is rather the name of one picture.
pub fn names_a_picture(path: &Path) -> bool {
    const ENDINGS: [&str; 12] =
        ["svg", "svgz", "png", "jpg", "jpeg", "gif", "webp", "bmp", "tif", "tiff", "pdf", "eps"];
    let ending = path.extension().unwrap_or_default();
    ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known))
        && !path.is_dir()
        && !path.to_string_lossy().ends_with(std::path::is_separator)
}

pub fn make_folder(folder: &Path) -> Result<(), Mistake> {
    let failed =
        |error| Mistake::new(format!("can't make the folder `{}`: {error}", folder.display()));
    fs::create_dir_all(folder).map_err(failed)
}

/// Writes a puzzle to the file that the user named.
pub fn write(path: &Path, text: &str) -> Result<(), Mistake> {
    HOST.rewrite(path, text.as_bytes()).map_err(|error| unwritable(path, &error))
}

/// The user did not choose every picture's name, so a link of that name is not followed.
pub fn write_picture(path: &Path, text: &str) -> Result<(), Mistake> {
    let written = HOST.replace(path, false, &|file| file.write_all(text.as_bytes()));
    written.map_err(|error| unwritable(path, &error))
}

fn unwritable(path: &Path, error: &io::Error) -> Mistake {
    Mistake::new(format!("can't write `{}`: {error}", path.display()))
}
