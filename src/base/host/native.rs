//! The host that an operating system gives.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};
use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate};

use super::{Entry, Guard, Host, Instant, Spool, Writer, saving};

/// Room for the evaluator, which judges solutions on the helpers' threads.
const STACK_BYTES: usize = 4 << 20;
/// More of a spool than this waits in a file.
const SPOOL_BYTES: usize = 1 << 20;

pub struct Native;

impl Host for Native {
    fn now(&self) -> Instant {
        Instant::now()
    }

    fn available_memory(&self) -> u64 {
        // Stacks and the allocator claim addresses that they never fill.
        let addressable = addresses() - (addresses() / 2).min(256 << 20);
        let Ok(mut system) = sysinfo::System::new() else { return addressable };
        let own = Pid::from_u32(std::process::id());
        system.refresh_memory();
        let only_own = ProcessesToUpdate::Some(&[own]);
        system.refresh_processes_specifics(only_own, false, ProcessRefreshKind::nothing());
        // A cgroup's "free" memory leaves out the file cache, which it gives up on demand.
        let group = system.process(own).and_then(Process::cgroup_limits);
        let in_group = group.map_or(u64::MAX, |group| group.total_memory.saturating_sub(group.rss));
        system.available_memory().min(in_group).min(addressable)
    }

    fn has_room(&self, bytes: u64, limit: u64) -> bool {
        let Some(used) = memory_stats::memory_stats() else { return true };
        let fits = |used: usize, limit| (used as u64).saturating_add(bytes) <= limit;
        // An allocation that `ulimit -v` refuses would abort, so some addresses are kept in hand.
        fits(used.physical_mem, limit) && fits(used.virtual_mem, addresses() / 8 * 7)
    }

    fn every(&self, period: Duration, mut tick: Box<dyn FnMut() + Send>) -> Guard {
        let (alive, dropped) = mpsc::channel::<()>();
        thread::spawn(move || {
            while dropped.recv_timeout(period) == Err(RecvTimeoutError::Timeout) {
                tick();
            }
        });
        Box::new(alive)
    }

    fn helpers(&self, threads: Option<usize>) -> Option<ThreadPool> {
        let threads = threads.or_else(|| Some(thread::available_parallelism().ok()?.get()));
        let helpers = threads.filter(|&threads| threads > 1)? - 1;
        ThreadPoolBuilder::new().num_threads(helpers).stack_size(STACK_BYTES).build().ok()
    }

    fn dispose(&self, garbage: Box<dyn Send>) {
        let _ = thread::Builder::new().spawn(move || drop(garbage));
    }

    fn entry(&self, path: &Path) -> io::Result<Entry> {
        Ok(match path.metadata()? {
            found if found.is_file() => Entry::File { bytes: found.len() },
            found if found.is_dir() => Entry::Folder,
            _ => Entry::Other,
        })
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        path.canonicalize()
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(File::open(path)?))
    }

    fn replace(&self, path: &Path, durable: bool, write: Writer) -> io::Result<()> {
        saving::replace(path, durable, write)
    }

    fn rewrite(&self, path: &Path, text: &[u8]) -> io::Result<()> {
        saving::rewrite(path, text)
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        fs::remove_file(path)
    }

    fn spool(&self) -> Box<dyn Spool> {
        Box::new(tempfile::spooled_tempfile(SPOOL_BYTES))
    }
}

/// What `ulimit -v` allows.
fn addresses() -> u64 {
    #[cfg(unix)]
    if let Some(most) = rustix::process::getrlimit(rustix::process::Resource::As).current {
        return most;
    }
    u64::MAX
}
