//! The user's own options for `sbatch`, some of which would break a submission.

use std::ffi::OsString;

use crate::{Error, Result};

/// Short options that take no value, and so may stand before others as in `-vQ`.
const SWITCHES: &str = "HOQsvW";

#[derive(Debug, Default, PartialEq)]
pub struct SbatchOptions {
    /// For both calls.
    pub common: Vec<OsString>,
    /// The most shards that may run at once.
    pub throttle: Option<u32>,
    /// Whether they make `sbatch` wait for the job.
    pub waits: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Known {
    Array,
    Clusters,
    Error,
    Output,
    Quiet,
    TestOnly,
    Wrap,
}

impl Known {
    /// `sbatch` takes any start of a long name that no other name has.
    fn of_long(name: &str) -> Option<Self> {
        let all = [
            ("ar", "array", Self::Array),
            ("cluster", "clusters", Self::Clusters),
            ("er", "error", Self::Error),
            ("ou", "output", Self::Output),
            ("qu", "quiet", Self::Quiet),
            ("te", "test-only", Self::TestOnly),
            ("wr", "wrap", Self::Wrap),
        ];
        let is_meant = |(shortest, whole, _): &(&str, &str, Self)| {
            name.starts_with(shortest) && whole.starts_with(name)
        };
        all.into_iter().find(is_meant).map(|(_, _, known)| known)
    }

    fn of_short(letter: char) -> Option<Self> {
        match letter {
            'a' => Some(Self::Array),
            'M' => Some(Self::Clusters),
            'e' => Some(Self::Error),
            'o' => Some(Self::Output),
            _ => None,
        }
    }
}

/// One word, as far as it matters here.
struct Parsed<'a> {
    known: Known,
    /// The switches before it.
    switches: &'a str,
    /// `None` if that is the next word.
    value: Option<&'a str>,
}

fn parse(word: &str) -> Option<Parsed<'_>> {
    if let Some(long) = word.strip_prefix("--") {
        let (name, value) = long
            .split_once('=')
            .map_or((long, None), |(name, value)| (name, Some(value)));
        return Some(Parsed {
            known: Known::of_long(name)?,
            switches: "",
            value,
        });
    }
    let letters = word.strip_prefix('-')?;
    let rest = letters.trim_start_matches(|letter| SWITCHES.contains(letter));
    let switches = &letters[..letters.len() - rest.len()];
    if switches.contains('Q') {
        return Some(Parsed {
            known: Known::Quiet,
            switches,
            value: None,
        });
    }
    let known = Known::of_short(rest.chars().next()?)?;
    Some(Parsed {
        known,
        switches,
        value: Some(&rest[1..]).filter(|value| !value.is_empty()),
    })
}

impl SbatchOptions {
    pub fn read(words: Vec<OsString>) -> Result<Self> {
        let mut options = Self::default();
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            options.waits |= word == "--wait" || word == "-W";
            let Some(parsed) = word.to_str().and_then(parse) else {
                options.common.push(word);
                continue;
            };
            if !parsed.switches.is_empty() {
                options.common.push(format!("-{}", parsed.switches).into());
            }
            let value = parsed
                .value
                .map(OsString::from)
                .or_else(|| words.next())
                .unwrap_or_default();
            options
                .take(parsed.known, &value.to_string_lossy())
                .map_err(|cause| {
                    Error::Input(format!(
                        "the sbatch option `{}` cannot be used: {cause}",
                        word.display()
                    ))
                })?;
        }
        Ok(options)
    }

    fn take(&mut self, known: Known, value: &str) -> Result<(), &'static str> {
        const ARRAY: &str =
            "--shards makes the array; to run at most 4 at once, write `--array=%4`";
        match known {
            Known::Quiet => return Err("with -Q or --quiet, sbatch does not say the job's number"),
            Known::TestOnly => {
                return Err("--test-only submits nothing; to see the jobs, use --dry-run");
            }
            Known::Wrap => return Err("the harness writes the job scripts"),
            Known::Clusters if value.contains(',') || value == "all" => {
                return Err("the merge must follow the shards on one cluster, so give -M one name");
            }
            Known::Clusters => self.common.extend(["-M".into(), value.into()]),
            Known::Array => {
                let (_, most) = value.split_once('%').ok_or(ARRAY)?;
                self.throttle = Some(most.parse().map_err(|_| ARRAY)?);
            }
            Known::Output => self.add_path("--output=", value)?,
            Known::Error => self.add_path("--error=", value)?,
        }
        Ok(())
    }

    /// The jobs start in another folder, from which a relative path would lead astray.
    fn add_path(&mut self, option: &str, path: &str) -> Result<(), &'static str> {
        let path = std::path::absolute(path).map_err(|_| "it needs the path of a file")?;
        self.common
            .push(OsString::from_iter([option.as_ref(), path.as_os_str()]));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str) -> Result<SbatchOptions> {
        SbatchOptions::read(line.split(' ').map(Into::into).collect())
    }

    #[test]
    fn an_array_only_throttles_however_it_is_spelled() {
        for line in [
            "--array=1-8%2",
            "--array 0-3%2",
            "--arr=%2",
            "-a 1-8%2",
            "-a1-8%2",
        ] {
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
        for line in ["--output=logs/%j", "-o logs/%j", "--out logs/%j"] {
            assert_eq!(read(line).unwrap().common, [&*expected]);
        }
    }

    #[test]
    fn what_cannot_work_is_refused_by_name() {
        for line in [
            "-Q",
            "-vQ",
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
