//! Names this build by a digest of its code, and has the bundled examples read again when they change.

use xxhash_rust::xxh3::Xxh3;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Shards add up only if they all cut their trees alike, which only the same code is sure to do.
    let mut digest = Xxh3::new();
    let sources = ["src", "grammar", "Cargo.lock"]
        .into_iter()
        .filter(|path| std::path::Path::new(path).exists());
    sources.clone().for_each(|path| println!("cargo::rerun-if-changed={path}"));
    for entry in sources.flat_map(|path| walkdir::WalkDir::new(path).sort_by_file_name()) {
        let entry = entry?;
        if entry.file_type().is_file() {
            digest.update(&std::fs::read(entry.path())?);
        }
    }
    println!("cargo::rustc-env=PUZ_BUILD={:016x}", digest.digest());
    println!("cargo::rerun-if-changed=examples");
    Ok(())
}
