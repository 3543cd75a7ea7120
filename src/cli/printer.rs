//! Shows the events of a run as they come.

use std::path::{Path, PathBuf};

use super::console::{Console, Status};
use super::files;
use super::records::Records;
use crate::base::fault::Mistake;
use crate::base::words::counted;
use crate::query::{Answer, Event};
use crate::render::style::{FAINT, STRONG, styled};
use crate::render::text::{self, Listing, Setting};
use crate::render::{explanation, svg};

pub struct Printer {
    pub json: bool,
    pub records: Records,
    setting: Setting,
    /// A list whose solutions are still coming.
    listing: Option<Listing>,
    /// That of the puzzle at hand, for its pictures.
    pub title: Option<String>,
    album: Option<Album>,
    case: Vec<String>,
    last: Paragraph,
}

/// What was written last. An empty line parts paragraphs, save headings and short values that follow each other.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Paragraph {
    Nothing,
    Heading,
    ShortValue,
    Other,
}

impl Printer {
    pub fn new(json: bool, album: Option<Album>) -> Printer {
        Printer {
            json,
            records: Records::default(),
            setting: Setting::File,
            listing: None,
            title: None,
            album,
            case: Vec::new(),
            last: Paragraph::Nothing,
        }
    }

    pub fn draws(&self) -> bool {
        self.album.is_some()
    }

    /// Starts again as at the top of a page.
    pub fn turn_page(&mut self, setting: Setting) {
        (self.setting, self.last, self.case) = (setting, Paragraph::Nothing, Vec::new());
    }

    pub fn show(&mut self, event: &Event, console: &mut Console) {
        match event {
            Event::Title(title) => {
                self.title = Some(title.clone());
                self.write(Paragraph::Heading, &styled(STRONG, title), console);
            }
            Event::Source(source) => {
                self.write(Paragraph::Heading, &styled(FAINT, source), console)
            }
            Event::Warning(report) => console.warning(report),
            Event::Solutions(answer) if self.json => self.records.solutions(answer, console),
            Event::Solutions(answer) => self.in_words(answer, false, console),
            Event::Answer(answer) => self.answer(answer, console),
            Event::Explanation(plan) if self.json => console.line(&explanation::json(plan)),
            Event::Explanation(plan) => {
                self.enter(&plan.case, console);
                self.paragraph(&explanation::text(plan, self.setting), console);
            }
        }
        console.flush();
    }

    /// Text beside the answers, which JSON leaves out.
    pub fn paragraph(&mut self, text: &str, console: &mut Console) {
        self.write(Paragraph::Other, text, console);
    }

    /// A heading under which the cases are named afresh.
    pub fn section(&mut self, name: &str, console: &mut Console) {
        self.paragraph(&styled(STRONG, format!("══ {name} ══")), console);
        self.case.clear();
    }

    /// Says where the pictures went.
    pub fn finish(&self, console: &mut Console) {
        if let Some(album) = self.album.as_ref().filter(|album| album.pictures > 0) {
            let note =
                format!("{} in {}", counted(album.pictures, "picture"), album.folder.display());
            console.aside(&styled(FAINT, note));
        }
    }

    fn write(&mut self, kind: Paragraph, text: &str, console: &mut Console) {
        if !self.json {
            if self.last != Paragraph::Nothing && (self.last != kind || kind == Paragraph::Other) {
                console.line("");
            }
            self.last = kind;
            console.line(text);
        }
    }

    fn enter(&mut self, case: &[String], console: &mut Console) {
        if self.case != case {
            let name =
                if case.is_empty() { "the whole puzzle".to_owned() } else { case.join(", ") };
            self.paragraph(&styled(STRONG, format!("── {name} ──")), console);
            self.case = case.to_vec();
        }
    }

    /// An answer, or if it is not final, the next solutions of a list.
    fn in_words(&mut self, answer: &Answer, is_final: bool, console: &mut Console) {
        self.enter(&answer.case, console);
        let (setting, mut listing) = (self.setting, self.listing.take());
        let mut started = listing.is_some();
        let put = &mut |lines: String| {
            if std::mem::replace(&mut started, true) {
                console.line(&lines);
                self.last = Paragraph::Other;
            } else {
                let is_short = answer.question == "print" && !lines.contains('\n');
                self.write(
                    if is_short { Paragraph::ShortValue } else { Paragraph::Other },
                    &lines,
                    console,
                );
            }
        };
        match listing.take() {
            Some(listing) if is_final => listing.finish(answer, put),
            None if is_final => text::answer(answer, setting, put),
            begun => listing
                .insert(begun.unwrap_or_else(|| Listing::begin(answer, setting, put)))
                .extend(answer, put),
        }
        self.listing = listing;
    }

    fn answer(&mut self, answer: &Answer, console: &mut Console) {
        console.note(Status::of(answer));
        if self.json {
            self.records.answer(answer, console);
        } else {
            self.in_words(answer, true, console);
        }
        if let Some(Err(mistake)) =
            self.album.as_mut().map(|album| album.add(answer, self.title.as_deref()))
        {
            console.mistake(&mistake);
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
    pub fn open(folder: &Path, puzzle: &Path) -> Result<Album, Mistake> {
        if files::names_a_picture(folder) {
            let message =
                format!("`--svg` takes a folder, but `{}` names a picture", folder.display());
            return Err(
                Mistake::new(message).hint("write `--svg pictures`: each answer gets a file there")
            );
        }
        files::make_folder(folder)?;
        let stem = puzzle.file_stem().filter(|&stem| stem != "-").unwrap_or("puzzle".as_ref());
        Ok(Album {
            folder: folder.to_owned(),
            stem: stem.to_string_lossy().into(),
            answers: 0,
            pictures: 0,
        })
    }

    fn add(&mut self, answer: &Answer, title: Option<&str>) -> Result<(), Mistake> {
        self.answers += 1;
        let stem = self.folder.join(format!("{}-{}", self.stem, self.answers));
        self.pictures += draw(answer, title, &stem)?.len();
        Ok(())
    }
}

/// Writes an answer's pictures under names that start with `stem`, and gives those names.
pub fn draw(answer: &Answer, title: Option<&str>, stem: &Path) -> Result<Vec<PathBuf>, Mistake> {
    let written = svg::pictures(answer, title).into_iter().map(|picture| {
        let mut path = stem.to_owned();
        path.as_mut_os_string().push(picture.suffix + ".svg");
        files::write_picture(&path, &picture.svg).map(|()| path)
    });
    written.collect()
}
