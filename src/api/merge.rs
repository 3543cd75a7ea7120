//! Takes each shard's result from its lines of JSON.

use std::io::{self, Read};

use serde::Deserialize;

use super::Error;
use crate::base::source::decode;
use crate::base::{Diagnostic, Source, StopToken};
use crate::query::{Options, journal};
use crate::search::Shard;

#[derive(Deserialize)]
struct Line {
    shard: Option<Shard>,
    result: Option<String>,
}

/// The run that the shards were cut from, and options under which it takes their results and searches no more.
///
/// Each output is a name for reports, and the opened [JSON](crate::JsonLines) of one shard or several.
///
/// # Errors
/// If one can't be read, or they do not make up one whole run.
pub fn merge(
    outputs: impl IntoIterator<Item = (String, io::Result<impl Read>)>,
    options: Options,
) -> Result<(Source, Options), Error> {
    let memory = options.memory_limit.unwrap_or_else(|| StopToken::default().memory_limit());
    let mut results = Vec::new();
    for (name, reader) in outputs {
        let found = results_in(&name, reader, memory)?;
        results.extend(found.into_iter().map(|result| (name.clone(), result)));
    }
    Ok(journal::merged(&results, options)?)
}

/// A file may hold several shards, and a stopped run of one before the run that finished it.
fn results_in(
    name: &str,
    reader: io::Result<impl Read>,
    memory: u64,
) -> Result<Vec<String>, Diagnostic> {
    const HOW: &str = "save the whole output of `puz FILE --shard I/N --json`";
    const AGAIN: &str =
        "run that shard to its end; with `--checkpoint`, the same command resumes it";
    let refusal = |why: String, hint| Diagnostic::new(format!("`{name}` {why}")).hint(hint);
    // Its bytes and its text are held at once.
    let (mut bytes, most) = (Vec::new(), memory / 3);
    let read = reader.and_then(|reader| reader.take(most + 1).read_to_end(&mut bytes));
    if read.map_err(|error| refusal(format!("can't be read: {error}"), HOW))? as u64 > most {
        return Err(refusal("is too large for the memory limit".into(), "raise `--memory-limit`"));
    }
    let text = decode(&format!("`{name}`"), &bytes)?;
    drop(bytes);
    // Files that were joined end to end may each have begun with a byte-order mark.
    let files = text.split("\n\u{feff}");
    let (mut results, mut unfinished) = (Vec::new(), Vec::new());
    for line in files.flat_map(|file| serde_json::Deserializer::from_str(file).into_iter()) {
        let Line { shard, result } = line.map_err(|error| match error.classify() {
            serde_json::error::Category::Eof => {
                refusal("is cut short, so its shard is unfinished".into(), AGAIN)
            }
            _ => refusal(format!("is not the JSON of a shard, or is damaged: {error}"), HOW),
        })?;
        let shard =
            shard.ok_or_else(|| refusal("holds an answer that is not a shard's".into(), HOW))?;
        unfinished.retain(|&other| other != shard);
        match result {
            Some(result) => results.push(result),
            None => unfinished.push(shard),
        }
    }
    match unfinished.first() {
        Some(shard) => Err(refusal(format!("holds shard {shard}, which is unfinished"), AGAIN)),
        None if results.is_empty() => {
            Err(refusal("is empty, so its shard is unfinished".into(), AGAIN))
        }
        None => Ok(results),
    }
}
