//! What each column of an imported table means.

use std::sync::Arc;

use crate::Result;
use crate::domain::METRIC_PREFIX;
use crate::sheet::{Sheet, plain};
use crate::words::{excerpt, joined, suggest};

pub const VARIANT: &str = "variant";
pub const INSTANCE: &str = "instance";
const STATUSES: [&str; 4] = ["outcome", "status", "result", "answer"];

type Numbers = Vec<Option<f64>>;

/// The places of the columns of text, and the values of those of numbers.
pub struct Columns {
    pub variant: usize,
    pub instance: usize,
    pub seed: Option<usize>,
    pub answer: Option<usize>,
    /// Those that may say that a trial failed.
    pub statuses: Vec<usize>,
    pub objective: Numbers,
    /// These three are all `None` where the table lacks them.
    pub seconds: Numbers,
    pub cpu_seconds: Numbers,
    pub peak_memory_mb: Numbers,
    pub metrics: Vec<(Arc<str>, Numbers)>,
    /// Names those that are left out.
    pub note: Option<String>,
}

impl Columns {
    pub fn of(sheet: &Sheet, objective: &str) -> Result<Self> {
        let needed = |name: &str| {
            sheet.column(name).ok_or_else(|| {
                let cause = match sheet.headings.iter().any(|own| plain(own) == plain(name)) {
                    true => format!("two columns are called `{}`", excerpt(name)),
                    false => {
                        let cure = suggest(name, sheet.headings.iter().map(String::as_str));
                        format!("there is no column `{}`; {cure}", excerpt(name))
                    }
                };
                sheet.fault(sheet.header_line, cause)
            })
        };
        let optional = |name: &str| match sheet.column(name) {
            Some(column) => sheet.numbers(column),
            None => Ok(vec![None; sheet.rows.len()]),
        };
        let mut columns = Self {
            variant: needed(VARIANT)?,
            instance: needed(INSTANCE)?,
            seed: sheet.column("seed"),
            answer: sheet.column("answer"),
            statuses: STATUSES
                .iter()
                .filter_map(|own| sheet.column(own))
                .collect(),
            objective: sheet.numbers(needed(objective)?)?,
            seconds: optional("seconds")?,
            cpu_seconds: optional("cpu_seconds")?,
            peak_memory_mb: optional("peak_memory_mb")?,
            metrics: Vec::new(),
            note: None,
        };
        let known = [
            VARIANT,
            INSTANCE,
            "seed",
            "answer",
            objective,
            "seconds",
            "cpu_seconds",
            "peak_memory_mb",
            "",
        ];
        let mut left_out = Vec::new();
        for heading in &sheet.headings {
            if known.iter().any(|name| plain(name) == plain(heading)) {
                continue;
            }
            let name = heading.strip_prefix(METRIC_PREFIX).unwrap_or(heading);
            match sheet.numbers(needed(heading)?) {
                Ok(values) => columns.metrics.push((name.into(), values)),
                Err(_) if STATUSES.contains(&&*plain(heading)) => {}
                Err(_) => left_out.push(format!("`{}`", excerpt(heading))),
            }
        }
        columns.note = (!left_out.is_empty()).then(|| {
            format!(
                "left out, since not all their cells are numbers: {}",
                joined(left_out, "and")
            )
        });
        Ok(columns)
    }
}
