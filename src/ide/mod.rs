//! What a REPL or an editor needs: help, completion, colours, and a session that can be changed.

mod entry;
mod highlight;
mod reference;
mod session;
mod vocabulary;

pub use entry::{ends_in_string, has_code, is_one_question, trails_off};
pub use highlight::{Highlight, highlights};
pub use reference::{contents, help, markdown};
pub use session::{Renamed, Session};
pub use vocabulary::Vocabulary;

pub use crate::syntax::is_unfinished;
