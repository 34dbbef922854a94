//! The numbers among what a program or its checker prints.

use std::collections::BTreeMap;

use serde_json::{Deserializer, Map, Value as Json};

use crate::external::reply;
use crate::search::metrics::{MOST_METRICS, check_value, too_many_metrics};
use crate::words::{excerpt, nearest};

/// By name. Of several values under one name, the last counts.
#[derive(Debug, Default)]
pub struct Numbers {
    pub values: BTreeMap<String, f64>,
    /// The last line that seems to give the objective, but in no form that is read.
    near_miss: Option<String>,
}

/// What a checker printed.
#[derive(Default)]
pub struct Printed {
    pub stdout: Vec<u8>,
    /// Only its end.
    pub stderr: String,
}

impl Numbers {
    /// Adds those of lines that hold only `name=number`, and of JSON objects that start a line.
    /// The objective's name may have any letter case.
    pub fn read(&mut self, output: &[u8], objective: &str) -> Result<(), String> {
        let text = String::from_utf8_lossy(output);
        let mut rest = text.trim_start_matches('\u{feff}').trim_start();
        while !rest.is_empty() {
            let (stretch, pairs) = next_stretch(rest)?;
            if pairs.is_empty() && seems_to_give(stretch, objective) {
                self.near_miss = Some(excerpt(stretch.trim()));
            }
            for (name, value) in pairs {
                self.insert(name, value, objective)?;
            }
            rest = rest[stretch.len()..].trim_start();
        }
        Ok(())
    }

    fn insert(&mut self, name: String, value: f64, objective: &str) -> Result<(), String> {
        /// The objective and the two counters are no metrics.
        const MOST_NAMES: usize = MOST_METRICS + 3;
        if self.values.len() == MOST_NAMES && !self.values.contains_key(&name) {
            return Err(too_many_metrics(&name));
        }
        let is_objective = name.eq_ignore_ascii_case(objective);
        self.values
            .insert(if is_objective { objective.into() } else { name }, value);
        Ok(())
    }

    /// Puts a checker's numbers in place of these. Contest checkers print the objective on stderr,
    /// so that counts too.
    pub fn overrule(&mut self, verdict: &Printed, objective: &str) -> Result<(), String> {
        let (mut stdout, mut stderr) = (Self::default(), Self::default());
        stdout.read(&verdict.stdout, objective)?;
        let _ = stderr.read(verdict.stderr.as_bytes(), objective);
        let score = stdout
            .values
            .get(objective)
            .or(stderr.values.get(objective));
        match (score.copied(), stdout.near_miss.or(stderr.near_miss)) {
            (Some(score), _) => drop(self.values.insert(objective.into(), score)),
            (None, Some(line)) => {
                let name = excerpt(objective);
                return Err(format!(
                    "the checker printed `{line}`; make that `{name}=NUMBER`, on a line of its own"
                ));
            }
            (None, None) => {}
        }
        self.values.extend(stdout.values);
        Ok(())
    }

    pub fn take_objective(&mut self, objective: &str) -> Result<f64, String> {
        if let Some(value) = self.values.remove(objective) {
            return check_value(objective, value).map(|()| value);
        }
        let name = excerpt(objective);
        let clue = match (
            &self.near_miss,
            nearest(objective, self.values.keys().map(String::as_str)),
        ) {
            (Some(line), _) => format!(", only `{line}`"),
            (None, Some(other)) => format!(", only `{}`", excerpt(other)),
            (None, None) => String::new(),
        };
        Err(format!(
            "the objective `{name}` is missing from stdout{clue}; print `{name}=NUMBER` on a line \
             of its own"
        ))
    }
}

/// Whether some text has a name with a digit after it, as in `Length: 500`.
fn seems_to_give(text: &str, name: &str) -> bool {
    let text = text.to_lowercase();
    let after = text.split_once(&name.to_lowercase());
    after.is_some_and(|(_, after)| after.contains(|letter: char| letter.is_ascii_digit()))
}

/// The JSON object or the line that some text starts with, and its numbers.
fn next_stretch(text: &str) -> Result<(&str, reply::Reported), String> {
    let line = text.split(['\n', '\r']).next().unwrap_or(text);
    if !line.starts_with('{') {
        return Ok((line, reply::pairs(line).unwrap_or_default()));
    }
    let mut objects = Deserializer::from_str(text).into_iter::<Map<String, Json>>();
    let object = match objects.next() {
        Some(Ok(object)) => object,
        Some(Err(cause)) => {
            let faulty_line = text.lines().nth(cause.line().saturating_sub(1));
            return faulty_line
                .and_then(reply::why_no_json)
                .map_or(Ok((line, Vec::new())), Err);
        }
        None => Map::new(),
    };
    let number = |(name, value): (String, Json)| Some((name, value.as_f64()?));
    let numbers = object.into_iter().filter_map(number).collect();
    Ok((&text[..objects.byte_offset()], numbers))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{mangled, seeded};

    fn read(text: &str) -> Result<(f64, Vec<(String, f64)>), String> {
        let mut numbers = Numbers::default();
        numbers.read(text.as_bytes(), "length")?;
        let objective = numbers.take_objective("length")?;
        Ok((objective, Vec::from_iter(numbers.values)))
    }

    #[test]
    fn every_form_gives_the_same() {
        for text in [
            "3 1 2\nlength=12.5\nsteps=7",
            "length=99\r\n  Length = 1.25e1\r\nsteps = 7\r\nthe length = 3\r\n",
            "steps=7, length=12.5",
            "3 1 2\n{\"length\": 12.5, \"steps\": 7, \"tour\": [3, 1, 2], \"how\": \"2opt\"}\n",
            "{1, 2}\n{\n  \"length\": 12.5,\n  \"steps\": 7\n}",
        ] {
            assert_eq!(
                read(text),
                Ok((12.5, vec![("steps".into(), 7.0)])),
                "{text}"
            );
        }
    }

    #[test]
    fn an_objective_that_is_no_number_is_named() {
        for (text, complaint) in [
            ("", "`length` is missing from stdout; print `length=NUMBER`"),
            ("lenght=3", "only `lenght`"),
            ("length: 3", "only `length: 3`"),
            ("length=1,250", "only `length=1,250`"),
            ("length=nan", "`length` is NaN"),
            ("length = -inf", "`length` is -inf"),
            ("{\"length\": NaN}", "holds NaN"),
            ("{\n\"length\": Infinity\n}", "holds Infinity"),
        ] {
            let refusal = read(text).unwrap_err();
            assert!(refusal.contains(complaint), "{refusal}");
        }
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn any_text_is_refused_or_gives_a_finite_objective(
            text in mangled("é\n{\"length\": 1,\n\"a\": 2} b=3\nlength = 4\n"),
        ) {
            prop_assert!(read(&text).is_err() || read(&text).unwrap().0.is_finite());
        }
    }
}
