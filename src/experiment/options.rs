//! The keys of an outside program that say how it is run, and are not swept.

use std::collections::BTreeMap;

use super::settings::switch;
use super::yaml::{Fault, Node};
use crate::domain::Options;
use crate::search::ActionOrder;
use crate::words::excerpt;

pub(super) const VARIABLE_PREFIX: &str = "env.";

/// A key with one value, which becomes one of a variant's [`Options`].
#[derive(Clone, Copy)]
pub struct ProgramKey {
    pub name: &'static str,
    pub is_only_for_python: bool,
    /// Gets the value and the name. It gives `None` for the default.
    pub read: fn(&Node, &str) -> Result<Option<String>, Fault>,
}

impl ProgramKey {
    pub const ACTIONS: Self = Self::new("actions", read_actions);
    pub(super) const CWD: Self = Self::new("cwd", read_cwd);
    pub(super) const KEEP_STDERR: Self = Self::new("keep_stderr", switch);
    pub(super) const FRESH_PROCESS: Self = Self::new("fresh_process", switch);

    pub const fn new(
        name: &'static str,
        read: fn(&Node, &str) -> Result<Option<String>, Fault>,
    ) -> Self {
        Self {
            name,
            is_only_for_python: false,
            read,
        }
    }

    pub const fn only_for_python(self) -> Self {
        Self {
            is_only_for_python: true,
            ..self
        }
    }

    pub fn get(self, options: &Options) -> Option<&str> {
        options.get(self.name).map(String::as_str)
    }
}

fn read_cwd(node: &Node, key: &str) -> Result<Option<String>, Fault> {
    let path = node.text(key)?.trim_end_matches('/');
    Ok((path != ".").then(|| if path.is_empty() { "/" } else { path }.into()))
}

fn read_actions(node: &Node, key: &str) -> Result<Option<String>, Fault> {
    let words = node.items(key)?.iter().map(|item| item.text(key));
    let text = words.collect::<Result<Vec<_>, _>>()?.join(" ");
    match text.parse::<ActionOrder>() {
        Ok(order) => Ok(Some(order.to_string())),
        Err(()) => Err(node.fault(format!(
            "`{key}` must give what 0, 1, 2 and 3 mean, each of U, D, L and R once, not `{}`",
            excerpt(&text)
        ))),
    }
}

/// Reads `env`, with an option for each variable.
pub(super) fn read_variables(node: &Node) -> Result<Options, Fault> {
    let mut options = Options::new();
    for entry in node.fields("`env`")?.entries {
        let (name, value) = (entry.name, entry.value.text(entry.name)?);
        if name.is_empty() || name.contains(['=', '\0']) || value.contains('\0') {
            let cause = format!("`{}` cannot be set as a variable", excerpt(name));
            return Err(entry.key.fault(cause));
        }
        options.insert([VARIABLE_PREFIX, name].concat(), value.into());
    }
    Ok(options)
}

pub(super) fn variables(options: &Options) -> BTreeMap<String, String> {
    let variable = |(key, value): (&String, &String)| {
        Some((key.strip_prefix(VARIABLE_PREFIX)?.into(), value.clone()))
    };
    options.iter().filter_map(variable).collect()
}
