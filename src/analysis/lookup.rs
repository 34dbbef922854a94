//! Finding the variant that a user has named.

use super::{Group, Scored};
use crate::Solvers;
use crate::domain::Game;
use crate::domain::Label;
use crate::experiment::VariantSpec;
use crate::words::{excerpt, suggest};

/// The variant with exactly this label, or else the one whose parameters it spells with defaults filled in.
pub fn find<'g, 'a, R: Scored>(
    groups: &'g [Group<'a, R>],
    text: &str,
    solvers: &Solvers,
) -> Result<&'g Group<'a, R>, String> {
    if let Some(exact) = groups.iter().find(|group| group.label() == text.trim()) {
        return Ok(exact);
    }
    let label = text.parse::<Label>().ok();
    let fits = |group: &&Group<R>| {
        label
            .as_ref()
            .is_some_and(|label| spells::<R::Game>(label, &group.spec, solvers))
    };
    match &Vec::from_iter(groups.iter().filter(fits))[..] {
        [only] => Ok(only),
        [] => Err(format!(
            "no variant is `{}`; {}",
            excerpt(text),
            suggest(text, groups.iter().map(Group::label))
        )),
        several => {
            let labels = Vec::from_iter(several.iter().map(|group| format!("`{}`", group.label())));
            Err(format!(
                "`{}` fits several variants; write one of {}",
                excerpt(text),
                labels.join(", ")
            ))
        }
    }
}

fn spells<G: Game>(label: &Label, spec: &VariantSpec, solvers: &Solvers) -> bool {
    if ![&*spec.name, &*spec.solver]
        .iter()
        .any(|name| name.eq_ignore_ascii_case(&label.name))
    {
        return false;
    }
    match solvers.find::<G>(&spec.solver) {
        Ok(entry) => entry
            .description
            .resolve(&label.params)
            .is_ok_and(|params| params == spec.params),
        // This solver's defaults are not known, so only what is written must agree.
        Err(_) => label.params.iter().all(|(name, text)| {
            spec.params
                .0
                .get(name)
                .is_some_and(|value| value.to_string().eq_ignore_ascii_case(text))
        }),
    }
}
