//! The user's own options for `sbatch`. They are passed on, but for the few that would break a
//! submission.

use std::ffi::OsString;

use crate::{Error, Result};

/// The short and long names of the options that are not simply passed on.
const SPECIAL: [(Option<&str>, &str); 7] = [
    (Some("-a"), "--array"),
    (Some("-M"), "--clusters"),
    (Some("-e"), "--error"),
    (Some("-o"), "--output"),
    (Some("-Q"), "--quiet"),
    (None, "--test-only"),
    (None, "--wrap"),
];

#[derive(Debug, Default, PartialEq)]
pub struct SbatchOptions {
    /// For both calls.
    pub common: Vec<OsString>,
    /// The most shards that may run at once.
    pub throttle: Option<u32>,
    /// Whether they make `sbatch` wait for the job.
    pub waits: bool,
}

impl SbatchOptions {
    pub fn read(words: Vec<OsString>) -> Result<Self> {
        let mut options = Self::default();
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            options.waits |= word == "--wait" || word == "-W";
            let text = word.to_string_lossy();
            let refuse = |cause| {
                Error::Input(format!(
                    "the sbatch option `{text}` cannot be used: {cause}"
                ))
            };
            let (name, attached) = split(&text);
            let Some(long) = special_name(name) else {
                options.common.push(word);
                continue;
            };
            if name.starts_with("--") && name != long {
                return Err(refuse(format!("write `{long}` in full")));
            }
            let value = match attached {
                "" => words.next().unwrap_or_default(),
                attached => attached.into(),
            };
            options
                .take(long, &value.to_string_lossy())
                .map_err(|cause| refuse(cause.into()))?;
        }
        Ok(options)
    }

    fn take(&mut self, long: &str, value: &str) -> Result<(), &'static str> {
        const ARRAY: &str =
            "--shards makes the array; to run at most 4 at once, write `--array=%4`";
        match long {
            "--array" => {
                let (_, most) = value.split_once('%').ok_or(ARRAY)?;
                self.throttle = Some(most.parse().map_err(|_| ARRAY)?);
            }
            "--clusters" if value.contains(',') || value == "all" => {
                return Err("the merge must follow the shards on one cluster, so give -M one name");
            }
            "--clusters" => self.common.extend(["-M".into(), value.into()]),
            // The jobs start in another folder, from which a relative path would lead astray.
            "--error" | "--output" => {
                let path = std::path::absolute(value).map_err(|_| "it needs the path of a file")?;
                self.common
                    .push(format!("{long}={}", path.display()).into());
            }
            "--quiet" => return Err("with -Q or --quiet, sbatch does not say the job's number"),
            "--wrap" => return Err("the harness writes the job scripts"),
            _ => return Err("--test-only submits nothing; to see the jobs, use --dry-run"),
        }
        Ok(())
    }
}

/// The name and value of `--array=1-8` or `-a1-8`.
fn split(word: &str) -> (&str, &str) {
    if word.starts_with("--") {
        word.split_once('=').unwrap_or((word, ""))
    } else {
        word.split_at_checked(2).unwrap_or((word, ""))
    }
}

/// The special option that a name stands for. `sbatch` also takes the start of a long name.
fn special_name(name: &str) -> Option<&'static str> {
    let is_meant = |(short, long): &(Option<&str>, &str)| {
        *short == Some(name) || (name.len() > 2 && long.starts_with(name))
    };
    SPECIAL.into_iter().find(is_meant).map(|(_, long)| long)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str) -> Result<SbatchOptions> {
        SbatchOptions::read(line.split(' ').map(Into::into).collect())
    }

    #[test]
    fn an_array_only_throttles_however_it_is_spelled() {
        for line in ["--array=1-8%2", "--array 0-3%2", "-a 1-8%2", "-a1-8%2"] {
            let options = read(&format!("-p short {line} --qos=x")).unwrap();
            assert_eq!(options.throttle, Some(2), "{line}");
            assert_eq!(options.common, ["-p", "short", "--qos=x"], "{line}");
        }
    }

    #[test]
    fn logs_go_where_the_user_stands() {
        let expected = format!(
            "--output={}/logs/%j",
            std::env::current_dir().unwrap().display()
        );
        for line in ["--output=logs/%j", "-o logs/%j"] {
            assert_eq!(read(line).unwrap().common, [&*expected]);
        }
    }

    #[test]
    fn what_cannot_work_is_refused_by_name() {
        for line in [
            "-Q",
            "--arr=%2",
            "--quiet",
            "--test-only",
            "-Ma,b",
            "--clusters=all",
            "--array=1-4",
        ] {
            assert!(
                read(line)
                    .unwrap_err()
                    .to_string()
                    .contains(&format!("`{line}`"))
            );
        }
        assert_eq!(read("--clusters=one").unwrap().common, ["-M", "one"]);
    }
}
