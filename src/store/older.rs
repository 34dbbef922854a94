//! Formats 1 and 2 stored home paths and the values of `env`. They are taken out as those are read.

use std::sync::Arc;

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

/// Returns whether any row had something to hide.
pub fn make_shareable(rows: &mut [Row], secrets: &Secrets) -> bool {
    let mut has_changed = false;
    let mut replace = |text: &mut Arc<str>, hide: &dyn Fn(&str) -> String| {
        let hidden = hide(text);
        if hidden != **text {
            (*text, has_changed) = (hidden.into(), true);
        }
    };
    let (of_paths, of_output) = (
        |text: &str| without_home(text).into_owned(),
        |text: &str| secrets.hide_in(text),
    );
    for row in rows {
        let texts = [&mut row.variant, &mut row.params].into_iter();
        for text in texts
            .chain(&mut row.files)
            .filter(|text| text.contains('/'))
        {
            replace(text, &of_paths);
        }
        if let Some(detail) = &mut row.detail {
            replace(detail, &of_output);
        }
        if let Some(mut stderr) = row.extras().stderr.clone() {
            replace(&mut stderr, &of_output);
            row.edit_extras(|extras| extras.stderr = Some(stderr));
        }
    }
    has_changed
}
