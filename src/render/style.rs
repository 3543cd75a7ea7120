//! Colour. Text is always made with it, and the stream that takes it strips it where it is unwanted.

use std::borrow::Cow;
use std::fmt::Display;

use anstyle::{AnsiColor, Style};

/// No style.
pub const PLAIN: Style = Style::new();
/// For an answer or a heading.
pub const STRONG: Style = Style::new().bold();
/// For a remark.
pub const FAINT: Style = Style::new().dimmed();
/// For the text of a puzzle.
pub const QUESTION: Style = AnsiColor::Cyan.on_default();
/// For what is proven, or holds.
pub const GOOD: Style = AnsiColor::Green.on_default();
/// For what fails.
pub const BAD: Style = AnsiColor::Red.on_default().bold();
/// For what is left open.
pub const OPEN: Style = AnsiColor::Yellow.on_default();

/// The text in a style, with its own control characters made harmless.
pub fn styled(style: Style, text: impl Display) -> String {
    format!("{style}{}{style:#}", printable(&text.to_string()))
}

/// Spells out control characters, so that a user's text can't steer the terminal or break a picture.
pub fn printable(text: &str) -> Cow<'_, str> {
    let harmful = |c: char| c.is_control() && !"\n\t".contains(c) || "\u{fffe}\u{ffff}".contains(c);
    if !text.contains(harmful) {
        return text.into();
    }
    let spelled = |c: char| if harmful(c) { c.escape_unicode().to_string() } else { c.into() };
    text.chars().map(spelled).collect::<String>().into()
}

/// The text without its styles.
pub fn unstyled(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

/// How many columns a line takes.
pub fn width(line: &str) -> usize {
    anstream::adapter::strip_str(line).map(unicode_width::UnicodeWidthStr::width).sum()
}
