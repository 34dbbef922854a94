//! Finding the two variants that a user has named, and the game that has both.

use super::scores::Scores;
use super::{Comparison, Group, Sides, measure};
use crate::domain::{Catalogue, Domain, Games, Label};
use crate::privacy::without_home;
use crate::store::StoredResults;
use crate::words::{excerpt, mean_the_same, nearest, suggest};
use crate::{Error, Result};

/// What is asked of two variants, in the user's own words.
#[derive(Clone, Copy, Default)]
pub struct Question<'a> {
    pub game: Option<&'a str>,
    pub measure: Option<&'a str>,
    pub higher_is_better: Option<bool>,
    pub margin: Option<&'a str>,
}

/// Compares within the one game that has both labels. Each game's catalogue knows the defaults that
/// a label may leave out.
pub fn compare_labels(
    folders: Sides<&StoredResults>,
    labels: Sides<&str>,
    question: Question,
    catalogues: &[&dyn Catalogue],
) -> Result<Comparison> {
    let named = question
        .game
        .map(|key| find_game(key, &folders.a.games))
        .transpose()?;
    let is_meant = |solvers: &&&dyn Catalogue| {
        named.is_none_or(|game| game.info().key == solvers.game().info().key)
    };
    let (mut found, mut misses) = (Vec::new(), Vec::new());
    for &solvers in catalogues.iter().filter(is_meant) {
        let a = LabelSearch::new(folders.a, labels.a, solvers);
        let b = LabelSearch::new(folders.b, labels.b, solvers);
        match (a.group(), b.group()) {
            (Ok(own), Ok(other)) => {
                found.push(compare_groups(
                    Sides { a: own, b: other },
                    a.reported(),
                    question,
                ));
            }
            (Err(error), _) | (_, Err(error)) => misses.push(Miss {
                closeness: a.closeness() + b.closeness(),
                error,
            }),
        }
    }
    if found.len() > 1 {
        return Err(Error::Input(
            "several games have these variants; choose one with --game".into(),
        ));
    }
    found.pop().unwrap_or_else(|| {
        let nearest = misses.into_iter().max_by_key(|miss| miss.closeness);
        Err(nearest.expect("one game at least is tried").error)
    })
}

/// The variant of one game that a label means.
pub fn find_variant<'a>(
    results: &'a StoredResults,
    label: &'a str,
    solvers: &dyn Catalogue,
) -> Result<Group<'a>> {
    let mut search = LabelSearch::new(results, label, solvers);
    search.group()?;
    Ok(search.groups.swap_remove(search.matches[0]))
}

/// `reported` are the variants of A's report. They are scored too, so that the pair gets the same
/// verdict as it does there.
fn compare_groups<'a>(
    groups: Sides<&'a Group<'a>>,
    reported: impl Iterator<Item = &'a Group<'a>>,
    question: Question,
) -> Result<Comparison> {
    let aims = groups
        .map(|group| &group.objective.measure)
        .map(|own| (&own.name, own.higher_is_better));
    let mut measure = match measure::find(question.measure.unwrap_or(measure::OBJECTIVE), groups)? {
        Some(measure) => measure,
        None if aims.a == aims.b => groups.a.objective.measure.clone(),
        None => {
            let cause =
                "the two folders have different objectives, so their scores cannot be compared";
            return Err(Error::Input(cause.into()));
        }
    };
    measure.higher_is_better = question.higher_is_better.or(measure.higher_is_better);
    let margin = question
        .margin
        .map(str::parse)
        .transpose()
        .map_err(Error::Input)?;

    let mut scored = vec![groups.a, groups.b];
    if measure.depends_on_rivals(groups.a.has_instances()) {
        let is_neither =
            |other: &&Group| ![groups.a.label(), groups.b.label()].contains(&other.label());
        scored.extend(reported.filter(is_neither));
    }
    let mut comparison = Comparison::new(groups, &Scores::new(scored, &measure));
    if let Some(margin) = margin {
        comparison = comparison.with_margin(groups, margin);
    }
    Ok(comparison.with_large_losses(groups))
}

pub fn find_game(key: &str, games: Games) -> Result<&'static dyn Domain> {
    let found = games
        .iter()
        .find(|game| game.info().key.eq_ignore_ascii_case(key));
    found.copied().ok_or_else(|| {
        let cure = suggest(key, games.iter().map(|game| game.info().key));
        Error::Input(format!("there is no game `{}`; {cure}", excerpt(key)))
    })
}

/// A game that lacks a label.
struct Miss {
    closeness: usize,
    error: Error,
}

/// The search for one label among one game's variants.
struct LabelSearch<'a> {
    game: &'static dyn Domain,
    results: &'a StoredResults,
    label: &'a str,
    groups: Vec<Group<'a>>,
    /// The places of the groups that the label may mean.
    matches: Vec<usize>,
}

impl<'a> LabelSearch<'a> {
    /// An exact label wins. Otherwise it means the variants whose parameters it spells.
    fn new(results: &'a StoredResults, label: &'a str, solvers: &dyn Catalogue) -> Self {
        let game = solvers.game();
        let groups = results.of_game(game).map(Group::all).unwrap_or_default();
        let exact = groups
            .iter()
            .position(|group| group.label() == without_home(label.trim()));
        let matches = match (exact, label.parse::<Label>()) {
            (Some(exact), _) => vec![exact],
            (None, Ok(parsed)) => (0..groups.len())
                .filter(|&place| spells(&parsed, &groups[place], solvers))
                .collect(),
            (None, Err(_)) => Vec::new(),
        };
        Self {
            game,
            results,
            label,
            groups,
            matches,
        }
    }

    fn group(&self) -> Result<&Group<'a>> {
        let asked = excerpt(self.label);
        let cause = match self.matches[..] {
            [only] => return Ok(&self.groups[only]),
            [] => format!(
                "no variant is `{asked}`; {}",
                suggest(self.label, self.labels())
            ),
            _ => {
                let quoted = |&place: &usize| format!("`{}`", self.groups[place].label());
                let labels = self
                    .matches
                    .iter()
                    .map(quoted)
                    .collect::<Vec<_>>()
                    .join(", ");
                format!("`{asked}` fits several variants; write one of {labels}")
            }
        };
        let title = self.game.info().title;
        Err(Error::in_file(
            &self.results.folder,
            format!("in {title}, {cause}"),
        ))
    }

    /// Those of the game's variants that its report shows.
    fn reported(&self) -> impl Iterator<Item = &Group<'a>> {
        let spec = self.results.of_game(self.game).map(|section| section.spec);
        let is_shown =
            move |group: &&Group| spec.is_some_and(|spec| !spec.is_search_point(&group.spec));
        self.groups.iter().filter(is_shown)
    }

    /// The number of signs that the user meant this game.
    fn closeness(&self) -> usize {
        let has_variants = !self.groups.is_empty();
        let has_near_label = nearest(self.label, self.labels()).is_some();
        usize::from(has_variants)
            + usize::from(has_near_label)
            + usize::from(self.matches.len() == 1)
    }

    fn labels(&self) -> impl Iterator<Item = &str> {
        self.groups.iter().map(Group::label)
    }
}

/// Whether a label, with defaults filled in, gives a variant's parameters.
fn spells(label: &Label, group: &Group, solvers: &dyn Catalogue) -> bool {
    let spec = &group.spec;
    let is_called = |name: &str| mean_the_same(name, &label.name);
    if !is_called(&spec.name) && !is_called(&spec.solver) {
        return false;
    }
    match solvers
        .descriptions()
        .into_iter()
        .find(|solver| solver.name == *spec.solver)
    {
        Some(solver) => solver
            .resolve(&label.params)
            .is_ok_and(|params| params == spec.params),
        // This solver's defaults are not known, so only what is written must agree.
        None => label.params.iter().all(|(name, text)| {
            spec.params
                .get(name)
                .is_some_and(|value| mean_the_same(&value.to_string(), text))
        }),
    }
}
