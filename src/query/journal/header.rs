//! The wrapping of a checkpoint or a shard's result: a line with its kind, version and checksum, then JSON.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::source::decode;

/// Of checkpoints, layers and shards. A later one must read every earlier one: see `tests/fixtures`.
pub const VERSION: u32 = 2;

pub fn digest(bytes: &[u8]) -> String {
    format!("{:032x}", xxhash_rust::xxh3::xxh3_128(bytes))
}

/// It covers the version too, since that decides which results are trusted.
fn checksum(version: u32, json: &str) -> String {
    let plain = digest(json.as_bytes());
    if version == 1 { plain } else { digest(format!("{version} {plain}").as_bytes()) }
}

pub fn seal(kind: &str, contents: &impl Serialize) -> serde_json::Result<String> {
    let json = serde_json::to_string(contents)?;
    Ok(format!("puz {kind} {VERSION} {}\n{json}\n", checksum(VERSION, &json)))
}

/// The version and the contents, or else the end of a sentence that begins with the file's name.
pub fn open<T: DeserializeOwned>(kind: &str, bytes: &[u8]) -> Result<(u32, T), String> {
    let foreign = || format!("is not a {kind} of puz, or is damaged");
    let text = decode(kind, bytes).map_err(|_| foreign())?;
    let (heading, json) = text.split_once('\n').unwrap_or((&text, ""));
    let (words, json): (Vec<&str>, _) = (heading.split_whitespace().collect(), json.trim_end());
    match words[..] {
        ["puz", found, version, _]
            if found == kind && version.parse().is_ok_and(|version: u32| version > VERSION) =>
        {
            Err(format!("is a {kind} of format {version}, from a later version of puz"))
        }
        ["puz", found, version, checksum]
            if found == kind
                && let Ok(version @ 1..) = version.parse()
                && checksum == self::checksum(version, json) =>
        {
            let contents =
                serde_json::from_str(json).map_err(|error| format!("is damaged: {error}"))?;
            Ok((version, contents))
        }
        ["puz", found, ..] if found == kind => {
            Err("is damaged: its checksum does not match".into())
        }
        _ => Err(foreign()),
    }
}
