//! Text as it is typed or pasted: the characters that print and web pages put in place of plain ones.

use std::borrow::Cow;

use itertools::Itertools;
use rustc_hash::FxHashMap;

const BRACKETS: [(char, char); 7] =
    [('(', ')'), ('[', ']'), ('{', '}'), ('“', '”'), ('‘', '’'), ('«', '»'), ('\'', '\'')];

/// Hyphens, dashes and minus signs of every width.
pub fn is_dash(mark: char) -> bool {
    matches!(
        mark,
        '-' | '\u{2010}'..='\u{2015}' | '\u{2043}' | '−' | '\u{fe58}' | '\u{fe63}' | '－'
    )
}

pub fn is_arrow(mark: char) -> bool {
    matches!(mark, '<' | '>' | '＜' | '＞' | '▶' | '►' | '◀' | '◄' | '←'..='⇿' | '➔'..='➾' | '⟰'..='⟿' | '⤀'..='⥿' | '⬀'..='⬑')
}

/// Soft hyphens, spaces of no width and marks of direction.
pub fn is_invisible(mark: char) -> bool {
    matches!(mark, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}')
}

/// These are invisible too, but emoji and some scripts need them.
pub fn is_joiner(mark: char) -> bool {
    matches!(mark, '\u{200c}' | '\u{200d}' | '\u{fe00}'..='\u{fe0f}')
}

pub fn is_line_end(mark: char) -> bool {
    matches!(mark, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// The character of the keyboard that this one stands for, or itself.
pub fn plain_character(mark: char) -> char {
    match mark {
        '！'..='～' => char::from((u32::from(mark) - 0xfee0) as u8),
        '‘' | '’' | '′' | 'ʼ' => '\'',
        '“' | '”' | '„' | '″' => '"',
        '、' => ',',
        _ if is_dash(mark) => '-',
        _ if is_line_end(mark) => '\n',
        _ if mark.is_whitespace() => ' ',
        _ => mark,
    }
}

/// The text as a keyboard would give it.
pub fn plain(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    text.chars()
        .filter(|&mark| !is_invisible(mark) && !is_joiner(mark))
        .map(plain_character)
        .collect()
}

/// A name without what can't be seen: spaces round it, the kind of a space, and invisible characters.
pub fn tidy(name: &str) -> Cow<'_, str> {
    if name.is_ascii() {
        return name.trim().into();
    }
    let space = |mark| if plain_character(mark) == ' ' { ' ' } else { mark };
    let seen: String = name.chars().filter(|&mark| !is_invisible(mark)).map(space).collect();
    seen.trim().to_owned().into()
}

/// Two of the names that differ, but that a reader would take for one.
pub fn look_alikes<'n>(names: impl IntoIterator<Item = &'n str>) -> Option<(&'n str, &'n str)> {
    let mut seen = FxHashMap::default();
    names.into_iter().find_map(|name| {
        let first = *seen.entry(plain(name).split_whitespace().join(" ")).or_insert(name);
        (first != name).then_some((first, name))
    })
}

/// What would close a bracket or a quote that the name leaves open.
pub fn opens(name: &str) -> Option<char> {
    let is_open = |&(open, close): &(char, char)| match open == close {
        true => name.strip_prefix(open).is_some_and(|rest| !rest.contains(close)),
        false => name.matches(open).count() > name.matches(close).count(),
    };
    BRACKETS.into_iter().find(is_open).map(|(_, close)| close)
}

/// Whether digits that follow a comma can only be thousands, as those of `1,000` are.
pub fn is_thousands(after_comma: &str) -> bool {
    after_comma.starts_with('0') && after_comma.bytes().take_while(u8::is_ascii_digit).count() == 3
}
