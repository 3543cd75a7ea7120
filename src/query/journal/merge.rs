//! Reads the results of a run's shards, and refuses any that do not make up one whole run.

use std::collections::BTreeMap;
use std::path::Path;

use itertools::Itertools;

use super::records::{Finished, Formats, ShardResult};
use super::{Journal, SHARD_KIND, header, note_format};
use crate::base::archive::{Contents, Reach};
use crate::base::{Archive, Diagnostic, Source, refuse};
use crate::query::Options;

/// The run that these shards were cut from, with options under which it takes their results and searches no more.
///
/// Each is a name for messages, and what `Journal::shard_result` gave.
pub fn merged(
    sealed: &[(String, String)],
    mut options: Options,
) -> Result<(Source, Options), Diagnostic> {
    let mut shards: BTreeMap<u64, (&String, ShardResult)> = BTreeMap::new();
    for (name, text) in sealed {
        let (version, mut result): (_, ShardResult) = header::open(SHARD_KIND, text.as_bytes())
            .map_err(|why| {
                Diagnostic::new(format!("`{name}` {why}")).hint("run that shard again")
            })?;
        note_format(&mut result.formats, version, result.finished.keys());
        if let Some((first_name, first)) = shards.values().next()
            && let Some(difference) = difference(first, &result)
        {
            let message =
                format!("`{name}` is not of the same run as `{first_name}`: it has {difference}");
            let hint = "every shard must come from one file, one command and one build of puz, and so must its checkpoint";
            return refuse(message, hint);
        }
        let shard = result.shard;
        if let Some((other, _)) = shards.insert(shard.index, (name, result)) {
            let message = format!("shard {shard} is given twice: in `{other}` and in `{name}`");
            return refuse(message, "give each shard once");
        }
    }
    let shards = shards.into_values().map(|(_, result)| result).collect_vec();
    let first = shards.first().ok_or_else(|| Diagnostic::new("there is no shard to merge"))?;
    check_all_there(&shards, first.shard.count)?;

    let files = shards.iter().flat_map(|result| &result.files);
    let files = files.map(|(name, text)| (name.clone(), text.as_bytes().into()));
    let aliases = shards.iter().flat_map(|result| result.aliases.clone()).collect();
    // The shards' own folder, so that each path comes to the name that it had there.
    let folder = Path::new(&first.name).parent().unwrap_or(Path::new(""));
    let archive =
        Archive::keeping(folder, Contents { files: files.collect(), aliases }, Reach::Nowhere);
    let mut formats = Formats::new();
    for (question, &version) in shards.iter().flat_map(|result| &result.formats) {
        let earliest = formats.entry(question.clone()).or_insert(version);
        *earliest = version.min(*earliest);
    }
    let mut parts = BTreeMap::new();
    for (key, finished) in &first.finished {
        let all = match finished {
            Finished::Game { .. } | Finished::Measure(_) => Some(vec![finished.clone()]),
            Finished::Survey(_) => {
                shards.iter().map(|result| result.finished.get(key).cloned()).collect()
            }
        };
        parts.extend(all.map(|all| (key.clone(), all)));
    }
    let call = first.call.clone();
    (options.params, options.case, options.max_solutions) =
        (call.params, call.case, call.max_solutions);
    let source = Source::new(&first.name, folder, &first.source);
    options.journal = Some(Journal::of_shards(&source, &options, archive, parts, formats));
    Ok((source, options))
}

fn difference(first: &ShardResult, other: &ShardResult) -> Option<String> {
    let builds_differ =
        |(key, finished): (&String, &Finished)| match (finished, other.finished.get(key)) {
            (Finished::Survey(one), Some(Finished::Survey(another))) => one.build != another.build,
            _ => false,
        };
    let mut files = first.files.iter();
    let changed =
        files.find(|(name, text)| other.files.get(*name).is_some_and(|other| other != *text));
    if first.source != other.source {
        Some("another puzzle".into())
    } else if let Some((name, _)) = changed {
        Some(format!("another `{}`", name.display()))
    } else if first.call != other.call {
        Some("another `-p`, `--case` or `--max-solutions`".into())
    } else if first.shard.count != other.shard.count {
        Some(format!("shard {}, not one of {}", other.shard, first.shard.count))
    } else {
        first
            .finished
            .iter()
            .any(builds_differ)
            .then(|| "results from another build of puz, or another `--engine`".into())
    }
}

/// The shards must be in order, and each given once.
fn check_all_there(shards: &[ShardResult], count: u64) -> Result<(), Diagnostic> {
    const MOST_NAMED: usize = 20;
    let is_given =
        |index: &u64| shards.binary_search_by_key(index, |result| result.shard.index).is_ok();
    let missing = (0..count).filter(|index| !is_given(index)).take(MOST_NAMED + 1).collect_vec();
    let named = missing.iter().take(MOST_NAMED).map(|index| format!("{index}/{count}")).join(", ");
    let message = match missing.len() {
        0 => return Ok(()),
        1 => format!("shard {named} is missing"),
        2..=MOST_NAMED => format!("shards {named} are missing"),
        _ => format!("shards {named} and more are missing"),
    };
    refuse(message, format!("give every shard from 0/{count} to {}/{count}", count - 1))
}
