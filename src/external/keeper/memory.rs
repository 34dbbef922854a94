//! How much memory a program holds, as Linux's `/proc` shows it.
//!
//! Resident memory is watched rather than address space capped, because Java, Go and NumPy reserve
//! far more than they touch and would not start under a cap.

use std::fs;
use std::path::Path;

use rustix::process::Pid;
use serde::{Deserialize, Serialize};

use super::family::Member;
use super::spawn::Spawning;
use crate::files::{self, MIB};

/// A program that holds less is never to blame for a full machine.
const HARMLESS_BYTES: u64 = 256 * MIB;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Excess {
    /// It passed `memory_mb`.
    OverLimit,
    /// The machine was about to run out.
    MachineFull,
}

pub struct MemoryWatch {
    limit_bytes: Option<u64>,
    pub excess: Option<Excess>,
    spawning: Spawning,
    /// A peak up to this size may be the keeper's, which its child inherits.
    inherited_bytes: u64,
    /// The highest peak that is surely the program's own, or 0.
    own_peak_bytes: u64,
    reaped_peak_bytes: u64,
}

impl MemoryWatch {
    pub fn new(limit_mb: Option<u64>, spawning: Spawning) -> Self {
        /// For the code that a child runs before it starts its program.
        const ALLOWANCE: u64 = 2 * MIB;
        let keeper = status(rustix::process::getpid());
        let inherited = match spawning {
            Spawning::Fork => keeper.of("RssAnon"),
            Spawning::PosixSpawn => keeper.of("VmHWM"),
        };
        Self {
            limit_bytes: limit_mb.map(|limit| limit * MIB),
            excess: None,
            spawning,
            inherited_bytes: inherited + ALLOWANCE,
            own_peak_bytes: 0,
            reaped_peak_bytes: 0,
        }
    }

    pub fn check(&mut self, members: &[Member]) {
        let statuses: Vec<Sizes> = members
            .iter()
            .map(|member| status(member.process))
            .collect();
        for status in &statuses {
            self.note(status.of("VmHWM"));
        }
        // This is quick to find, and never less than the true count.
        let at_most: u64 = statuses.iter().map(|status| status.of("VmRSS")).sum();
        // A process that forks or exits during one count can inflate it, so two must agree.
        if at_most > self.own_peak_bytes
            && let first = count(members)
            && first > self.own_peak_bytes
        {
            self.note(first.min(count(members)));
        }
        if at_most > HARMLESS_BYTES && Room::find().is_threatened_by(at_most) {
            self.excess.get_or_insert(Excess::MachineFull);
        }
    }

    /// Takes the peak of the processes that have exited, which a look may have missed.
    pub fn check_peak(&mut self, reaped_peak_bytes: u64) {
        self.reaped_peak_bytes = reaped_peak_bytes;
        if reaped_peak_bytes > self.inherited_bytes {
            self.note(reaped_peak_bytes);
        }
    }

    /// For a program that ended before the first look, and held less than a fork inherits, this is
    /// what it inherited.
    pub fn peak_bytes(&self) -> Option<u64> {
        let bytes = match (self.own_peak_bytes, self.spawning) {
            (0, Spawning::Fork) => self.reaped_peak_bytes,
            (own, _) => own,
        };
        (bytes > 0).then_some(bytes)
    }

    fn note(&mut self, held_bytes: u64) {
        self.own_peak_bytes = self.own_peak_bytes.max(held_bytes);
        if self.limit_bytes.is_some_and(|limit| held_bytes > limit) {
            self.excess = Some(Excess::OverLimit);
        }
    }
}

/// Counts a page that members share once, and nothing for less because other trials map it too.
fn count(members: &[Member]) -> u64 {
    let (mut anonymous, mut mapped) = (0, 0);
    for member in members.iter().filter(|member| !is_in_vfork(member)) {
        let status = status(member.process);
        let shares = Sizes::read(format!("/proc/{}/smaps_rollup", member.process));
        anonymous += shares.get("Pss_Anon").unwrap_or(status.of("RssAnon"));
        mapped = mapped.max(status.of("RssFile") + status.of("RssShmem"));
    }
    anonymous + mapped
}

/// Until it starts its own program, the child of `vfork` shows its parent's very memory.
fn is_in_vfork(member: &Member) -> bool {
    let sizes = |process: Pid| fs::read(format!("/proc/{process}/statm")).ok();
    (member.parent).is_some_and(|parent| sizes(parent) == sizes(member.process))
}

/// The memory of the machine, or of the control group that has the least to spare.
#[derive(Clone, Copy)]
struct Room {
    total: u64,
    available: u64,
}

impl Room {
    fn find() -> Self {
        let machine = Sizes::read("/proc/meminfo");
        let mut rooms = vec![Self {
            total: machine.of("MemTotal"),
            available: machine.of("MemAvailable"),
        }];
        let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
        for line in groups.lines() {
            let (root, group, files) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
                [_, "", group] => ("/sys/fs/cgroup", group, &CGROUP_2),
                [_, "memory", group] => ("/sys/fs/cgroup/memory", group, &CGROUP_1),
                _ => continue,
            };
            let of_group = |group: &Path| files.room(&format!("{root}{}", group.display()));
            rooms.extend(Path::new(group).ancestors().filter_map(of_group));
        }
        let tightest = rooms.iter().min_by_key(|room| room.available);
        *tightest.unwrap_or(&rooms[0])
    }

    /// Whether under a tenth is left, and a program holds more than that.
    fn is_threatened_by(self, held: u64) -> bool {
        self.available < self.total / 10 && held > self.available
    }
}

/// What a version of Linux's control groups calls things.
struct CgroupFiles {
    limit: &'static str,
    usage: &'static str,
    /// The keys in `memory.stat` of the file cache, which the system frees when it must.
    cache: [&'static str; 2],
}

const CGROUP_1: CgroupFiles = CgroupFiles {
    limit: "memory.limit_in_bytes",
    usage: "memory.usage_in_bytes",
    cache: ["total_inactive_file", "total_active_file"],
};
const CGROUP_2: CgroupFiles = CgroupFiles {
    limit: "memory.max",
    usage: "memory.current",
    cache: ["inactive_file", "active_file"],
};

impl CgroupFiles {
    /// `None` if the group has no limit.
    fn room(&self, folder: &str) -> Option<Room> {
        let number = |file| {
            let text = fs::read_to_string(format!("{folder}/{file}")).ok()?;
            text.trim().parse::<u64>().ok()
        };
        let total = number(self.limit)?;
        let stat = Sizes::read(format!("{folder}/memory.stat"));
        let cache: u64 = self.cache.iter().map(|key| stat.of(key)).sum();
        let available = total.saturating_sub(number(self.usage)?.saturating_sub(cache));
        Some(Room { total, available })
    }
}

fn status(process: Pid) -> Sizes {
    Sizes::read(format!("/proc/{process}/status"))
}

/// Lines such as `VmRSS: 120 kB`, or `active_file 4096` in bytes.
struct Sizes(String);

impl Sizes {
    fn read(path: impl AsRef<Path>) -> Self {
        Self(files::decode(&fs::read(path).unwrap_or_default()).into())
    }

    fn get(&self, key: &str) -> Option<u64> {
        let after_key = |line: &'_ str| {
            let mut words = line
                .strip_prefix(key)?
                .strip_prefix([':', ' '])?
                .split_whitespace();
            let number: u64 = words.next()?.parse().ok()?;
            Some(number * words.next().map_or(1, |_| 1024))
        };
        self.0.lines().find_map(after_key)
    }

    fn of(&self, key: &str) -> u64 {
        self.get(key).unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_control_group_is_threatened_by_what_programs_hold_and_not_by_its_cache() {
        let group = tempfile::tempdir().unwrap();
        let room = |limit: &str, cache: u64| {
            let write = |name, text: &str| fs::write(group.path().join(name), text).unwrap();
            write("memory.max", limit);
            write("memory.current", "950\n");
            write("memory.stat", &format!("anon 1\nactive_file {cache}\n"));
            CGROUP_2.room(group.path().to_str().unwrap())
        };
        assert!(room("1000\n", 0).unwrap().is_threatened_by(900));
        assert!(!room("1000\n", 0).unwrap().is_threatened_by(40));
        assert!(!room("1000\n", 500).unwrap().is_threatened_by(900));
        assert!(room("max\n", 0).is_none());
    }
}
