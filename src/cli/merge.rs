//! `puz merge`: takes each shard's result from its lines of JSON, and answers from them all.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::files;
use crate::base::fault::Mistake;
use crate::base::limits::Watch;
use crate::base::source::{Source, decode};
use crate::query::{Options, journal};
use crate::search::Shard;

#[derive(Deserialize)]
struct Line {
    shard: Option<Shard>,
    result: Option<String>,
}

/// The run that the shards were cut from, and options under which it takes their results.
pub fn joined(paths: &[PathBuf], options: Options) -> Result<(Source, Options), Mistake> {
    let memory = options.memory_limit.unwrap_or_else(|| Watch::default().memory_limit());
    let mut results = Vec::new();
    for path in paths {
        results.extend(
            results_in(path, memory)?
                .into_iter()
                .map(|result| (path.display().to_string(), result)),
        );
    }
    journal::merged(&results, options)
}

/// A file may hold several shards, and a stopped run of one before the run that finished it.
fn results_in(path: &Path, memory: u64) -> Result<Vec<String>, Mistake> {
    const HOW: &str = "save the whole output of `puz FILE --shard I/N --json`";
    const AGAIN: &str =
        "run that shard to its end; with `--checkpoint`, the same command resumes it";
    let refusal =
        |why: String, hint| Mistake::new(format!("`{}` {why}", path.display())).hint(hint);
    let reader: Box<dyn Read> = match files::is_standard_input(path) {
        true => Box::new(io::stdin()),
        false => Box::new(
            File::open(path).map_err(|error| refusal(format!("can't be read: {error}"), HOW))?,
        ),
    };
    // Its bytes and its text are held at once.
    let (mut bytes, most) = (Vec::new(), memory / 3);
    let read = reader.take(most + 1).read_to_end(&mut bytes);
    if read.map_err(|error| refusal(format!("can't be read: {error}"), HOW))? as u64 > most {
        return Err(refusal("is too large for the memory limit".into(), "raise `--memory-limit`"));
    }
    let text = decode(&format!("`{}`", path.display()), &bytes)?;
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
