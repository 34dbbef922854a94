//! Reading each of the section's own keys.

use std::collections::BTreeMap;
use std::sync::Arc;

use regex::Regex;

use super::Tasks;
use super::instances::Source;
use super::settings::FailedScore;
use crate::domain::{Features, Par};
use crate::experiment::{Content, Fault, Node, Section, number, switch};
use crate::external::{Program, Request, Runs};
use crate::search::Clock;
use crate::words::excerpt;

pub const OBJECTIVE_ADVICE: &str = "write `objective: { minimize: NAME }` or `{ maximize: NAME }`, for \
    a program that prints `NAME=number`";

/// The key `instances`, and its text for the report.
pub fn read_sources(node: &Node, section: &Section<Tasks>) -> Result<(Vec<Source>, String), Fault> {
    let (mut sources, mut texts) = (Vec::new(), Vec::new());
    for item in node.items("instances")? {
        let written = item.text("instances")?;
        let refuse = |cause| item.fault(format!("the `instances` {written} {cause}"));
        sources.push(Source::new(written, section.folder).map_err(refuse)?);
        texts.push(written);
    }
    Ok((sources, texts.join(", ")))
}

/// The key `objective`.
pub struct Aim {
    pub name: String,
    pub maximize: bool,
    /// Set if the harness measures it.
    pub clock: Option<Clock>,
    pub par_factor: f64,
}

pub fn read_objective(node: &Node) -> Result<Aim, Fault> {
    let unclear = || {
        node.fault(format!(
            "`objective` must say which way is better; {OBJECTIVE_ADVICE}"
        ))
    };
    let Content::Map(_) = node.content else {
        return Err(unclear());
    };
    let mut fields = node.fields("`objective`")?;
    let lowest = fields.take("minimize").or_else(|| fields.take("minimise"));
    let highest = fields.take("maximize").or_else(|| fields.take("maximise"));
    let par = fields.take("par");
    fields.finish("`objective`")?;
    let name = lowest
        .xor(highest)
        .ok_or_else(unclear)?
        .text("objective")?
        .trim();
    if name.is_empty() {
        return Err(node.fault(format!("`objective` names nothing; {OBJECTIVE_ADVICE}")));
    }
    let clock = Clock::named(name).filter(|_| lowest.is_some());
    if let (Some(par), None) = (par, clock) {
        return Err(par.fault("`par` needs `minimize: seconds` or `minimize: cpu_seconds`"));
    }
    Ok(Aim {
        name: name.into(),
        maximize: highest.is_some(),
        clock,
        par_factor: number(par, "par", 1.0..=1e6)?.unwrap_or(Par::USUAL_FACTOR),
    })
}

pub fn read_patterns(node: &Node) -> Result<BTreeMap<String, Regex>, Fault> {
    let mut patterns = BTreeMap::new();
    for entry in node.fields("`read`")?.entries {
        let refuse = |cause: &str| {
            let name = excerpt(entry.name);
            entry
                .value
                .fault(format!("the pattern for `{name}` {cause}"))
        };
        let pattern = Regex::new(entry.value.text(entry.name)?).map_err(|cause| {
            let message = cause.to_string();
            let last_line = message.lines().last().unwrap_or_default();
            refuse(&format!("is no regular expression ({last_line})"))
        })?;
        if pattern.captures_len() < 2 {
            return Err(refuse(
                r"needs parentheses round the number, as in '^o (\d+)'",
            ));
        }
        patterns.insert(entry.name.into(), pattern);
    }
    Ok(patterns)
}

/// Whether a key is there, and switched on.
pub fn is_on(node: Option<&Node>, key: &str) -> Result<bool, Fault> {
    let value = node.map(|node| switch(node, key)).transpose()?;
    Ok(value.flatten().is_some())
}

pub fn read_group_by(node: &Node, features: &Features) -> Result<Vec<String>, Fault> {
    let mut names = Vec::new();
    for item in node.items("group_by")? {
        let found = features.find(item.scalar("group_by")?);
        let (name, _) = found.map_err(|cause| item.fault(cause))?;
        if !names.iter().any(|known| known == name) {
            names.push(name.into());
        }
    }
    Ok(names)
}

pub fn read_answers(node: &Node) -> Result<BTreeMap<u8, Arc<str>>, Fault> {
    const ADVICE: &str = "write it as in `answers: { 10: SAT, 20: UNSAT }`";
    let Content::Map(_) = node.content else {
        return Err(node.fault(format!(
            "`answers` must say what each exit code means; {ADVICE}"
        )));
    };
    let mut answers = BTreeMap::new();
    for entry in node.fields("`answers`")?.entries {
        let written = excerpt(entry.name);
        let refuse = |cause: &str| entry.key.fault(format!("`{written}` {cause}; {ADVICE}"));
        let code = entry.name.parse();
        let code = code.map_err(|_| refuse("is no exit code from 0 to 255"))?;
        let answer = entry.value.scalar(entry.name)?.trim();
        if answer.is_empty() {
            return Err(refuse("has no answer"));
        }
        answers.insert(code, answer.into());
    }
    Ok(answers)
}

pub fn read_failed_score(node: &Node) -> Result<FailedScore, Fault> {
    let text = node.scalar("failed_score")?;
    match text.parse::<f64>() {
        Ok(score) if score.is_finite() => Ok(FailedScore::Is(score + 0.0)),
        _ if text.eq_ignore_ascii_case("none") => Ok(FailedScore::None),
        _ => Err(node.fault(format!(
            "`failed_score` must be a number or `none`, not `{}`",
            excerpt(text)
        ))),
    }
}

pub fn find_checker(node: &Node, section: &Section<Tasks>) -> Result<Program, Fault> {
    let runs = Runs::Command(node.scalar("check")?);
    let request = Request::plain(
        runs,
        &["answer", "instance", "output", "seed"],
        section.folder,
    );
    Program::find(&request).map_err(|cause| node.fault(format!("in `check`, {cause}")))
}
