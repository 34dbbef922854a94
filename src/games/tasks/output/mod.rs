//! The numbers among what a program or its checker prints.

mod entry;
mod pattern;

use std::collections::BTreeMap;

use regex::Regex;

use self::entry::{Entry, words};
use self::pattern::{last_match, without_thousands_commas};
use crate::external::reply;
use crate::files;
use crate::search::metrics::{LARGEST, MOST_METRICS};
use crate::words::{excerpt, nearest};

/// Finds the objective and the metrics in a process's output.
pub struct Reader {
    pub objective: String,
    /// Those of the key `read`, by the name of their number.
    pub patterns: BTreeMap<String, Regex>,
}

/// What one process printed.
#[derive(Debug, Default)]
pub struct Numbers {
    /// From the last line that names it. The error quotes that line.
    pub objective: Option<Result<Number, String>>,
    /// The last value under each other name. One that is no number is NaN.
    pub metrics: BTreeMap<String, f64>,
    /// The last line with a number in it, whatever that means.
    pub line_with_number: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    pub value: f64,
    /// What its last printed digit is worth.
    step: f64,
}

impl Reader {
    /// Stdout goes before stderr. Patterns are tried on both, and go before the usual forms.
    /// Contest checkers print their objective on stderr, so with `is_checker` it counts there too.
    pub fn read(&self, stdout: &[u8], stderr: &[u8], is_checker: bool) -> Numbers {
        let streams = [stdout, stderr].map(plain_text);
        let mut numbers = self.read_usual_forms(&streams[0]);
        if is_checker && numbers.objective.is_none() {
            let on_stderr = self.read_usual_forms(&streams[1]);
            numbers.objective = on_stderr.objective;
            numbers.line_with_number = numbers.line_with_number.or(on_stderr.line_with_number);
        }
        for (name, pattern) in &self.patterns {
            if let Some((line, value)) = streams.iter().find_map(|text| last_match(pattern, text)) {
                let value = value.map(without_thousands_commas).unwrap_or_default();
                self.take(name, &value, line, &mut numbers);
            }
        }
        numbers
    }

    /// The objective's values among some lines, each after the seconds at which it came.
    pub fn trace<'a>(
        &self,
        lines: impl Iterator<Item = (f64, &'a [u8])>,
        is_stderr: bool,
    ) -> Vec<(f64, f64)> {
        let value = |(seconds, line): (f64, &[u8])| {
            let numbers = match is_stderr {
                true => self.read(b"", line, false),
                false => self.read(line, b"", false),
            };
            Some((seconds, numbers.objective?.ok()?.value))
        };
        lines.filter_map(value).collect()
    }

    /// Lines of `name=value`, and JSON objects that start a line.
    fn read_usual_forms(&self, text: &str) -> Numbers {
        let text = match text.contains('{') {
            true => reply::with_odd_numbers_quoted(text),
            false => text.into(),
        };
        let objective = self.objective.to_lowercase();
        let mut numbers = Numbers::default();
        let mut rest = text.trim_start();
        while !rest.is_empty() {
            let entry = Entry::first_of(rest);
            if entry.names(&objective) {
                numbers.objective = Some(Err(self.unreadable(entry.text)));
            }
            for (name, value) in &entry.pairs {
                self.take(name, value, entry.text, &mut numbers);
            }
            rest = rest[entry.text.len()..].trim_start();
        }
        let with_number = lines(&text).rfind(|line| words(line).any(is_quantity));
        numbers.line_with_number = with_number.map(excerpt);
        numbers
    }

    fn take(&self, name: &str, value: &str, line: &str, numbers: &mut Numbers) {
        /// The two counters are no metrics, and one name too many must be seen to be refused.
        const MOST_NAMES: usize = MOST_METRICS + 3;
        let has_pattern = self.patterns.contains_key(name);
        let is_new_metric = value.parse::<f64>().is_ok() && numbers.metrics.len() < MOST_NAMES;
        if name.eq_ignore_ascii_case(&self.objective) {
            numbers.objective = Some(self.objective_of(value, line));
        } else if has_pattern || is_new_metric || numbers.metrics.contains_key(name) {
            let number = value.parse().unwrap_or(f64::NAN);
            numbers.metrics.insert(name.into(), number);
        }
    }

    fn objective_of(&self, text: &str, line: &str) -> Result<Number, String> {
        let value: f64 = text.parse().map_err(|_| self.unreadable(line))?;
        let is_rounded = text.parse().is_ok_and(|whole: i128| whole != value as i128);
        let cause = if value.is_nan() || value.abs() > LARGEST {
            "the objective must be a finite number of at most 1e100"
        } else if is_rounded {
            "the results cannot hold such a score exactly, since it is past 2^53; print a smaller \
             one, such as the distance to a bound"
        } else {
            let step = step_of(text);
            return Ok(Number { value, step });
        };
        Err(format!("`{}`, but {cause}", excerpt(line.trim())))
    }

    fn unreadable(&self, line: &str) -> String {
        format!("`{}`; {}", excerpt(line.trim()), self.advice())
    }

    pub fn advice(&self) -> String {
        let name = excerpt(&self.objective);
        match self.patterns.contains_key(&self.objective) {
            true => "the pattern under `read` must match a whole number there".into(),
            false => {
                format!(
                    "print `{name}=NUMBER` on a line of its own, or give a pattern under `read`"
                )
            }
        }
    }

    pub fn missing_from(&self, numbers: &Numbers) -> String {
        let near = nearest(&self.objective, numbers.metrics.keys().map(String::as_str));
        let clue = near.map(|other| format!(", only `{}`", excerpt(other)));
        format!(
            "the objective `{}` is missing from stdout{}; {}",
            excerpt(&self.objective),
            clue.unwrap_or_default(),
            self.advice()
        )
    }
}

impl Number {
    /// Whether the two differ by more than the rounding of their digits explains.
    pub fn contradicts(self, other: Self) -> bool {
        let gap = (self.value - other.value).abs();
        let step = self.step.max(other.step);
        gap > 0.999 * step && (step == 1.0 || gap > 1e-9 * self.value.abs())
    }
}

/// Without colours.
fn plain_text(bytes: &[u8]) -> String {
    let text = files::decode(bytes);
    match text.contains('\x1b') {
        true => anstream::adapter::strip_str(&text).to_string(),
        false => text.into(),
    }
}

/// A progress line often ends in a bare carriage return.
fn lines(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(['\n', '\r'])
}

/// `12`, `500km` and `inf` are, but `0001.txt` is not.
fn is_quantity(word: &str) -> bool {
    let number = word.trim_end_matches(|letter: char| letter.is_alphabetic() || letter == '%');
    word.parse::<f64>().is_ok() || (!number.ends_with('.') && number.parse::<f64>().is_ok())
}

/// 0.01 for `12.50`, and 100 for `1.25e4`.
fn step_of(number: &str) -> f64 {
    let (digits, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
    let decimals = digits.split_once('.').map_or(0, |(_, after)| after.len());
    10f64.powf(exponent.parse().unwrap_or(0.0) - decimals as f64)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{mangled, seeded};

    fn reader(patterns: &[(&str, &str)]) -> Reader {
        let compile = |&(name, pattern): &(&str, &str)| (name.into(), pattern.parse().unwrap());
        Reader {
            objective: "length".into(),
            patterns: patterns.iter().map(compile).collect(),
        }
    }

    fn read(text: &str) -> Numbers {
        reader(&[]).read(text.as_bytes(), b"length=1", false)
    }

    fn objective(text: &str) -> Result<f64, String> {
        read(text).objective.unwrap().map(|number| number.value)
    }

    #[test]
    fn every_form_gives_the_same() {
        for text in [
            "3 1 2\nlength=12.5\nsteps=7",
            "the length = 3\r\nlength=99\r  Length = 1.25e1\r\nsteps = 7\r\n",
            "steps=7, length=12.5 how=2opt\nwrote the length to run2.log\nmax_length: 3",
            "steps=7 length=12.5\nmin-length: 3\nwrote out/length.csv in 3 ms",
            "steps=7 tour=[3, 1, 2] gap= length=12.5, status=time limit\ngoal=length steps=7",
            "length=99\n\x1b[1;32mlength = 12.5\x1b[0m\nsteps=7",
            "3 1 2\n{\"length\": 12.5, \"steps\": 7, \"tour\": [3, NaN], \"how\": \"2opt\"}\n",
            "{1, 2}\n{\n  \"length\": 12.5,\n  \"steps\": 7,\n  \"first\": {\"length\": 99}\n}",
        ] {
            assert_eq!(objective(text), Ok(12.5), "{text}");
            assert_eq!(read(text).metrics, [("steps".into(), 7.0)].into(), "{text}");
        }
    }

    #[test]
    fn a_last_line_that_cannot_be_read_is_quoted_and_no_earlier_one_stands_in() {
        for line in [
            "length: 12",
            "length = 1,234",
            "length = 12 (optimal)",
            "length=None",
            "length=",
            "length=nan",
            "length = -inf",
            "final length=12",
            "The length is 12.",
            "steps=1,length=12",
            "steps=1 final length=12",
            "time=3.2s, final length 12",
            "INFO:root:length=12",
            "....length=12",
            "{'length': 12}",
            r#"{"length": null}"#,
            r#"{"length": 12"#,
            r#"{"best": {"length": 12}}"#,
            "length=4000000000000004097",
        ] {
            let refusal = objective(&format!("length=900\n{line}\n")).unwrap_err();
            assert!(refusal.starts_with(&format!("`{line}`")), "{refusal}");
        }
        assert!(objective("length=900\n{\"length\": NaN}").is_err());
    }

    #[test]
    fn an_odd_metric_is_passed_on_as_such() {
        for text in [
            "gap=inf\nlength=12",
            "gap=5\ngap=None\nlength=12",
            r#"{"length": 12, "gap": Infinity}"#,
        ] {
            assert_eq!(objective(text), Ok(12.0));
            assert!(!read(text).metrics["gap"].is_finite(), "{text}");
        }
    }

    #[test]
    fn a_pattern_reads_its_last_match_on_either_stream() {
        let reader = reader(&[("length", r"^o (\S+)"), ("nodes", r"(\d+) nodes")]);
        let read = |stdout: &str| reader.read(stdout.as_bytes(), b"o 7\nc 40 nodes", false);
        let value = |stdout| read(stdout).objective.unwrap().map(|number| number.value);
        assert_eq!(value("o 9000\r\no 1,234\r\nc length: 3"), Ok(1234.0));
        assert_eq!(value(""), Ok(7.0));
        assert!(value("o 900\no 1,5").is_err() && value("o 0,125").is_err());
        assert_eq!(read("").metrics["nodes"], 40.0);
    }

    #[test]
    fn a_pattern_never_reads_part_of_a_number() {
        let value = |pattern: &str, line: &str| {
            let numbers = reader(&[("length", pattern)]).read(line.as_bytes(), b"", false);
            numbers.objective.unwrap().ok().map(|number| number.value)
        };
        for number in ["12.75", "1,250", "15e+06", "-3"] {
            assert_eq!(value(r"(\d+)", &format!("o {number}")), None, "{number}");
            assert_eq!(
                value(r"(\d+) km", &format!("{number} km")),
                None,
                "{number}"
            );
        }
        assert_eq!(value(r"(\d+),", "12,345"), Some(12.0));
        assert_eq!(value(r"o (\d+)", "o 12. Done"), Some(12.0));
    }

    #[test]
    fn rounding_is_no_contradiction() {
        let number = |text: &str| read(&format!("length={text}")).objective.unwrap().unwrap();
        let contradict = |a, b| number(a).contradicts(number(b));
        assert!(!contradict("500.12", "500.1234") && !contradict("1.23457e+06", "1234567"));
        assert!(!contradict("0.30000000000000004", "0.29999999999999999"));
        assert!(contradict("500.1", "500.2") && contradict("4000000000000", "4000000000001"));
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn any_text_is_refused_or_gives_a_finite_objective(
            text in mangled("é\n{\"length\": 1,\n\"a\": 2} b=3\nlength = 4\n"),
        ) {
            if let Some(Ok(number)) = read(&text).objective {
                prop_assert!(number.value.is_finite());
            }
        }
    }
}
