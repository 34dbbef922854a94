//! Whether a program's rows are a new version of it.

use std::collections::{BTreeMap, BTreeSet};

use super::Version;
use crate::domain::{Outcome, StoredRow};
use crate::external::FileList;

pub enum Change {
    /// At most new times, or fewer rows.
    Nothing,
    /// The same version, played on more inputs.
    MoreRows,
    NewVersion,
}

impl Change {
    pub fn of(old: &Version, new: &Version) -> Self {
        let input_of = |row| input_of(row, new.spec.is_pooled());
        let by_input: BTreeMap<_, _> = old.rows.iter().map(|&row| (input_of(row), row)).collect();
        let with_old = |&row| Some([*by_input.get(&input_of(row))?, row]);
        let shared: Vec<_> = new.rows.iter().filter_map(with_old).collect();
        let has_new_inputs = shared.len() < new.rows.len();
        // Then nothing shows that it is the same, and the old rows must not be lost.
        let has_other_inputs = has_new_inputs && shared.len() < old.rows.len();
        if has_other_inputs || has_new_source(old, new) || has_new_results([old, new], &shared) {
            Self::NewVersion
        } else if has_new_inputs {
            Self::MoreRows
        } else {
            Self::Nothing
        }
    }
}

/// With it come the parameters of any replicate.
fn input_of(row: StoredRow<'_>, is_pooled: bool) -> (Option<&str>, Option<u64>, Option<&str>) {
    (
        row.input_hash(),
        row.input_seed(),
        is_pooled.then(|| row.params()),
    )
}

/// Whether its commit, its command, its replicates, its executable or a file that it names has changed.
fn has_new_source(old: &Version, new: &Version) -> bool {
    let hashes = |version: &Version| -> BTreeSet<Option<String>> {
        let list = version
            .rows
            .iter()
            .find_map(|row| FileList::parse(row.files()?));
        let files = list.into_iter().flat_map(|list| list.used);
        files.map(|file| file.hash).collect()
    };
    let [old_hashes, new_hashes] = [old, new].map(hashes);
    let are_listed = !old_hashes.is_empty() && !new_hashes.is_empty();
    (old.commit(), &old.spec.params, &old.spec.watched)
        != (new.commit(), &new.spec.params, &new.spec.watched)
        || old.spec.replicates != new.spec.replicates
        || (are_listed && old_hashes != new_hashes)
}

/// `shared` are the two versions' rows for each input that both have.
fn has_new_results(versions: [&Version; 2], shared: &[[StoredRow; 2]]) -> bool {
    let [old, new] = versions.map(|own| own.results);
    let [old_objective, objective] = [old, new].map(|own| own.game.objective(&own.spec.settings));
    if old_objective.rules != objective.rules {
        return true;
    }
    let (old_measure, measure) = (old_objective.measure, objective.measure);
    let is_timed = measure.par().is_some();
    let columns = new.game.info().play.iter();
    let columns = columns.filter(|&&name| !(is_timed && name == measure.column));
    let cells: Vec<_> = columns
        .map(|name| [old, new].map(|own| own.table.cells(name)))
        .collect();
    let differ = |[a, b]: &[StoredRow; 2]| {
        // Where time is the objective, to reach the limit is a matter of time too.
        let is_late = is_timed && [a, b].iter().any(|row| row.outcome() == Outcome::TimeLimit);
        let mut values = cells
            .iter()
            .map(|[old, new]| (old.value(a.index), new.value(b.index)));
        !is_late
            && (a.outcome() != b.outcome() || values.any(|(old, new)| old != new && !old.is_null()))
    };
    (&old_measure.name, old_measure.higher_is_better) != (&measure.name, measure.higher_is_better)
        || shared.iter().any(differ)
}
