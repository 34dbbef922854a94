//! The variables that programs inherit, by their hashes alone.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::hash::{BuildHasher, RandomState};

use glob::Pattern;
use serde::{Deserialize, Serialize};

use crate::files;

/// Variables that only name a terminal, a login or a job. A `*` stands for any letters.
const NO_EDIT: [&str; 4] = [
    "_ ALACRITTY_* CLICOLOR* COLORFGBG COLORTERM COLUMNS DISPLAY GHOSTTY_* GNOME_* GPG_* ITERM_* \
     KITTY_* KONSOLE_* LC_TERMINAL* LINES LS_COLORS NO_COLOR STY TERM TERM_* TERMCAP TERMINAL_* \
     TERMINATOR_* TERMINFO* TILIX_* TMUX* VSCODE_* VTE_* WAYLAND_* WEZTERM_* WINDOWID WINDOWPATH \
     WSL_* WT_* ZELLIJ* __CF*",
    "ATUIN_* FNM_MULTISHELL_PATH JPY_* OLDPWD P9K_* PROMPT_COMMAND PS1 PWD SHLVL STARSHIP_* _P9K_*",
    "*_SESSION_ID *_SOCK *_TTY DBUS_* DESKTOP_SESSION HOME HOST HOSTNAME INVOCATION_ID \
     JOURNAL_STREAM KRB5CCNAME LOGNAME MAIL MANAGERPID MOTD_SHOWN SECURITYSESSIONID \
     SESSION_MANAGER SHELL SHELL_SESSION_* SSH_* SUDO_* SYSTEMD_* TEMP TMP TMPDIR USER USERNAME \
     XAUTHORITY XDG_* XPC_*",
    "BUILD_ID BUILD_NUMBER BUILD_TAG BUILD_URL CI_* CUDA_VISIBLE_DEVICES ENVIRONMENT GITHUB_* \
     GPU_DEVICE_ORDINAL JOB_ID JOB_NAME JOB_SCRIPT LSB_* LSF_* NSLOTS PARALLEL_ARGHOSTGROUPS \
     PARALLEL_HOSTGROUPS PARALLEL_JOBSLOT PARALLEL_PID PARALLEL_SEQ PARALLEL_SSH* PARALLEL_TMP \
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
    // Within `screen` this is the terminal's number. Elsewhere it is the user's own.
    let is_screens = name == "WINDOW" && std::env::var_os("STY").is_some();
    let mut patterns = NO_EDIT.iter().flat_map(|group| group.split(' '));
    is_screens || patterns.any(|own| Pattern::new(own).is_ok_and(|own| own.matches(name)))
}
