//! What formats 1 and 2 had that format 3 has not: home paths and the values of `env`, which are
//! taken out as they are read, and a spare copy of each file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use polars::prelude::{DataFrame, IntoColumn, NewChunkedArray, StringChunked};

use crate::domain::Row;
use crate::experiment::ExperimentSpec;
use crate::privacy::{Secrets, all_without_home, without_home};

/// Adds the values that it takes out to `secrets`.
pub fn shareable_spec(mut spec: ExperimentSpec, secrets: &mut Secrets) -> ExperimentSpec {
    let sections = spec.sections.values_mut().flatten();
    for variant in sections.flat_map(|section| &mut section.variants) {
        variant.hide_variables(secrets);
    }
    all_without_home(spec)
}

/// What a column's text becomes.
fn shareable(column: &str, text: &str, secrets: &Secrets) -> String {
    match column {
        "detail" | "stderr" => secrets.hide_in(text),
        _ => without_home(text).into(),
    }
}

pub fn shareable_frame(mut frame: DataFrame, secrets: &Secrets) -> DataFrame {
    const OTHERS: [&str; 5] = ["variant", "params", "files", "detail", "stderr"];
    let mut names = frame.get_column_names_owned();
    names.retain(|name| name.starts_with("param_") || OTHERS.contains(&name.as_str()));
    for name in names.iter().map(|name| name.as_str()) {
        let Some(texts) = frame.column(name).ok().and_then(|column| column.str().ok()) else {
            continue;
        };
        let hidden = texts
            .iter()
            .map(|text| Some(shareable(name, text?, secrets)));
        let column = StringChunked::from_iter_options(name.into(), hidden).into_column();
        frame
            .with_column(column)
            .expect("it is as long as the column that it replaces");
    }
    frame
}

/// The same for a row of a journal.
pub fn make_shareable<R>(row: &mut Row<R>, secrets: &Secrets) {
    let hide = |column: &str, text: Option<&mut Arc<str>>| {
        if let Some(text) = text {
            *text = shareable(column, text, secrets).into();
        }
    };
    hide("variant", Some(&mut row.variant));
    hide("params", Some(&mut row.params));
    hide("detail", row.detail.as_mut());
    row.edit_extras(|extras| {
        hide("files", extras.files.as_mut());
        hide("stderr", extras.stderr.as_mut());
    });
}

/// The spare copies, which are out of date once the tables have been written again.
pub fn spare_copies(results: &Path) -> Vec<PathBuf> {
    let mut paths = crate::files::list(&spare_folder(results)).unwrap_or_default();
    paths.retain(|path| path.extension() == Some("copy".as_ref()));
    paths
}

pub fn spare_folder(results: &Path) -> PathBuf {
    results.join("spare")
}
