//! The variables that programs inherit, by their hashes alone.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::hash::{BuildHasher, RandomState};

use serde::{Deserialize, Serialize};

use crate::files;

/// Variables that only name a terminal, a login or a job. One that ends in `*` is a name's start.
const NO_EDIT: [&str; 3] = [
    "_ ALACRITTY_* CLICOLOR* COLOR* COLUMNS DISPLAY GHOSTTY_* GNOME_* GPG_* ITERM_* KITTY_* \
     KONSOLE_* LC_TERMINAL* LINES LS_COLORS NO_COLOR OLDPWD PROMPT_COMMAND PS1 PWD SHLVL STY TERM* \
     TILIX_* TMUX* VSCODE_* VTE_* WAYLAND_* WEZTERM_* WINDOW* WSL_* WT_* ZELLIJ* __CF*",
    "DBUS_* HOME HOST HOSTNAME INVOCATION_ID JOURNAL_STREAM KRB5CCNAME LOGNAME MAIL MANAGERPID \
     MOTD_SHOWN SECURITYSESSIONID SESSION_MANAGER SHELL SHELL_SESSION_* SSH_* SUDO_* SYSTEMD_* \
     TEMP TMP TMPDIR USER USERNAME XAUTHORITY XDG_* XPC_*",
    "CI_* CUDA_VISIBLE_DEVICES ENVIRONMENT GITHUB_* GPU_DEVICE_ORDINAL JOB_* LSB_* LSF_* NSLOTS \
     PBS_* PMI* ROCR_VISIBLE_DEVICES RUNNER_* SALLOC_* SBATCH_* SGE_* SLURM* SRUN_*",
];
/// One of these is set within a cluster's job.
const JOB_NUMBERS: [&str; 4] = ["SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "JOB_ID"];

#[derive(Clone, Serialize, Deserialize)]
pub struct Environment {
    salt: u64,
    /// A hash of the host's name, and of whether this is a cluster's job.
    place: String,
    hashes: BTreeMap<String, String>,
}

impl Environment {
    pub fn now() -> Self {
        Self::salted(RandomState::new().hash_one(0))
    }

    fn salted(salt: u64) -> Self {
        // Short enough that many values share each hash, so that none can be told from it.
        let hash = |value: &OsStr| {
            let salted = [&salt.to_le_bytes(), value.as_encoded_bytes()].concat();
            blake3::hash(&salted).to_hex()[..6].to_owned()
        };
        let job = JOB_NUMBERS.iter().find_map(std::env::var_os);
        let job = job.map(|number| number.to_string_lossy().into_owned());
        // A site's scripts may give each job a folder of its own, under any name.
        let names_job = |value: &OsStr| {
            let text = value.to_string_lossy();
            let mut numbers = text.split(|letter: char| !letter.is_ascii_digit());
            text.contains('/') && numbers.any(|number| Some(number) == job.as_deref())
        };
        let mut hashes = BTreeMap::new();
        for (name, value) in std::env::vars_os() {
            let name = name.to_string_lossy();
            if !is_no_edit(&name) && !names_job(&value) {
                hashes.insert(name.into(), hash(&value));
            }
        }
        let place = format!("{} {}", files::host_name(), job.is_some());
        Self {
            salt,
            place: hash(place.as_ref()),
            hashes,
        }
    }

    /// Each as `$NAME`.
    pub fn edited(&self) -> Vec<String> {
        let now = Self::salted(self.salt);
        let is_edited = |name: &&String| match (self.hashes.get(*name), now.hashes.get(*name)) {
            (before, after) if self.place == now.place => before != after,
            // Each machine sets some variables of its own, and has its own search paths.
            (Some(before), Some(after)) => before != after && *name != "PATH",
            _ => false,
        };
        let names = self.hashes.keys().chain(now.hashes.keys());
        let edited = names.filter(is_edited);
        edited.map(|name| format!("${name}")).collect()
    }
}

fn is_no_edit(name: &str) -> bool {
    let mut patterns = NO_EDIT.iter().flat_map(|group| group.split(' '));
    patterns.any(|pattern| match pattern.strip_suffix('*') {
        Some(start) => name.starts_with(start),
        None => name == pattern,
    })
}
