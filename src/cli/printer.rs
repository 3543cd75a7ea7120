//! Shows the events of a run as they come.

use std::path::{Path, PathBuf};

use puzlang::terminal::{FAINT, Setting, Transcript, counted, styled};
use puzlang::{Answer, Error, Event, JsonLines};

use super::console::{Console, Status};
use super::files;

pub struct Printer {
    pub json: bool,
    pub records: JsonLines,
    pub transcript: Transcript,
    /// That of the puzzle at hand, for its pictures.
    pub title: Option<String>,
    pub album: Option<Album>,
}

impl Printer {
    pub fn new(json: bool, album: Option<Album>) -> Printer {
        let transcript = Transcript::new(Setting::File);
        Printer { json, records: JsonLines::default(), transcript, title: None, album }
    }

    pub fn show(&mut self, event: &Event, console: &mut Console) {
        match event {
            Event::Title(title) => self.title = Some(title.clone()),
            Event::Warning(report) => console.warning(report),
            Event::Answer(answer) => console.note(Status::of(answer)),
            _ => {}
        }
        if self.json {
            console.verbatim(|out| self.records.write(event, out));
        } else {
            self.transcript.show(event, &mut |lines| console.line(lines));
        }
        if let (Event::Answer(answer), Some(album)) = (event, &mut self.album)
            && let Err(mistake) = album.add(answer, self.title.as_deref())
        {
            console.errors(&[mistake]);
        }
        console.flush();
    }

    /// Says where the pictures went.
    pub fn finish(&self, console: &mut Console) {
        if let Some(album) = self.album.as_ref().filter(|album| album.pictures > 0) {
            let note =
                format!("{} in {}", counted(album.pictures, "picture"), album.folder.display());
            console.aside(&styled(FAINT, note));
        }
    }
}

/// A folder of pictures. Their names are those of the puzzle's file and a count, and hold no text of the puzzle.
pub struct Album {
    folder: PathBuf,
    stem: String,
    answers: usize,
    pictures: usize,
}

impl Album {
    pub fn open(folder: &Path, puzzle: &Path) -> Result<Album, Error> {
        if files::names_a_picture(folder) {
            let message =
                format!("`--svg` takes a folder, but `{}` names a picture", folder.display());
            return Err(Error::new(message)
                .with_hint("write `--svg pictures`: each answer gets a file there"));
        }
        files::make_folder(folder)?;
        let stem = puzzle.file_stem().filter(|&stem| stem != "-").unwrap_or("puzzle".as_ref());
        let stem = stem.to_string_lossy().into();
        Ok(Album { folder: folder.to_owned(), stem, answers: 0, pictures: 0 })
    }

    fn add(&mut self, answer: &Answer, title: Option<&str>) -> Result<(), Error> {
        self.answers += 1;
        let stem = self.folder.join(format!("{}-{}", self.stem, self.answers));
        self.pictures += draw(answer, title, &stem)?.len();
        Ok(())
    }
}

/// Writes an answer's pictures under names that start with `stem`, and gives those names.
pub fn draw(answer: &Answer, title: Option<&str>, stem: &Path) -> Result<Vec<PathBuf>, Error> {
    answer.pictures(title).iter().map(|picture| picture.save(stem)).collect()
}
