//! Finding the two variants that a user has named, and the game that has both.

use super::scores::Scores;
use super::versions::{Versions, are_comparable};
use super::{Breakdown, Comparison, Field, Group, Sides, measure};
use crate::domain::{Catalogue, Domain, Games, Label, Measure};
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
    /// A feature, for a verdict on each group of instances.
    pub by: Option<&'a str>,
}

pub struct Compared {
    pub overall: Comparison,
    /// Set if the question has a feature.
    pub breakdown: Option<Breakdown>,
}

/// Compares within the one game that has both labels. Each game's catalogue knows the defaults that
/// a label may leave out.
pub fn compare_labels(
    folders: Sides<&StoredResults>,
    labels: Sides<&str>,
    question: Question,
    catalogues: &[&dyn Catalogue],
) -> Result<Compared> {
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
) -> Result<Compared> {
    let named = measure::find(question.measure.unwrap_or(Measure::OBJECTIVE), groups)?;
    let mut measure = named.map_or_else(|| measure::shared_objective(groups), Ok)?;
    measure.higher_is_better = question.higher_is_better.or(measure.higher_is_better);
    let margin = question
        .margin
        .map(str::parse)
        .transpose()
        .map_err(Error::Input)?;

    let mut scored = vec![groups.b, groups.a];
    if measure.depends_on_rivals(groups.a.has_instances()) {
        let is_neither =
            |other: &&Group| ![groups.a.label(), groups.b.label()].contains(&other.label());
        let is_peer = |&a: &&Group| are_comparable(Sides { a, b: groups.a });
        scored.extend(reported.filter(is_neither).filter(is_peer));
    }
    let field = Field {
        groups: &scored,
        rivals: 1,
        measure: &measure,
        margin,
    };
    let Sides { a: of_a, b: of_b } = groups.map(|group| &group.objective.features);
    let features = if of_b.is_empty() { of_a } else { of_b };
    let breakdown = question
        .by
        .map(|feature| Breakdown::new(features, feature, &field));
    let breakdown = breakdown.transpose().map_err(Error::Input)?;
    let mut comparison = Comparison::new(groups, &Scores::new(scored, &measure));
    if let Some(margin) = margin {
        comparison = comparison.with_margin(groups, margin);
    }
    Ok(Compared {
        overall: comparison.with_large_losses(groups),
        breakdown,
    })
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
    /// Why a label that ends in `@3` or `@best` means nothing.
    lacks_version: Option<String>,
}

impl<'a> LabelSearch<'a> {
    /// A variant's own label wins, even if it ends in `@3`.
    fn new(results: &'a StoredResults, label: &'a str, solvers: &dyn Catalogue) -> Self {
        let game = solvers.game();
        let groups = results.of_game(game).map(Group::all).unwrap_or_default();
        let mut search = Self {
            game,
            results,
            label,
            matches: meant_by(label, &groups, solvers),
            groups,
            lacks_version: None,
        };
        if search.matches.is_empty() {
            search.find_replicate(solvers);
        }
        if let (&[], Some((label, which))) = (&search.matches[..], label.trim().rsplit_once('@')) {
            search.find_version(label, which, solvers);
        }
        search
    }

    /// Puts its replicates in place of each pooled variant, if the label means any of them.
    fn find_replicate(&mut self, solvers: &dyn Catalogue) {
        let replicates: Vec<Group> = self.groups.iter().flat_map(Group::replicates).collect();
        let matches = meant_by(self.label, &replicates, solvers);
        if !matches.is_empty() {
            self.groups.retain(|group| !group.spec.is_pooled());
            self.groups.splice(..0, replicates);
            self.matches = matches;
        }
    }

    /// Makes the groups those of the label's versions.
    fn find_version(&mut self, label: &str, which: &str, solvers: &dyn Catalogue) {
        let mut lines = self.results.history().lines;
        lines.retain(|&(game, _), _| game == self.game.info().key);
        let mut lines: Vec<_> = lines.into_values().collect();
        let newest = lines.iter().filter_map(|line| line.last());
        let newest =
            newest.map(|own| Group::alone(own.results, own.spec.clone(), own.rows.clone()));
        let newest: Vec<Group> = newest.collect();
        let mut places = meant_by(label, &newest, solvers);
        let is_of_replicate = places.is_empty();
        if is_of_replicate {
            let has_it =
                |&place: &usize| !meant_by(label, &newest[place].replicates(), solvers).is_empty();
            places.extend((0..newest.len()).filter(has_it));
        }
        let [only] = places[..] else {
            let cure = suggest(label, newest.iter().map(Group::label));
            let cause = format!("no one outside program is `{}`; {cure}", excerpt(label));
            self.lacks_version = Some(cause).filter(|_| !newest.is_empty());
            return;
        };
        let mut versions = Versions::new(lines.swap_remove(only));
        match versions.find(which) {
            Ok(place) => self.matches = vec![place],
            Err(cause) => self.lacks_version = Some(cause),
        }
        self.groups = versions.groups;
        if let (true, &[place]) = (is_of_replicate, &self.matches[..]) {
            self.groups = self.groups[place].replicates();
            self.matches = meant_by(label, &self.groups, solvers);
            for group in &mut self.groups {
                group.spec.label = format!("{}@{which}", group.label()).into();
            }
        }
    }

    fn group(&self) -> Result<&Group<'a>> {
        let asked = excerpt(self.label);
        let cause = match self.matches[..] {
            [only] => return Ok(&self.groups[only]),
            [] => self.lacks_version.clone().unwrap_or_else(|| {
                let cure = suggest(self.label, self.labels());
                format!("no variant is `{asked}`; {cure}")
            }),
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

/// The places of the groups that a label may mean. An exact label wins. Otherwise it means the
/// variants whose parameters it spells.
fn meant_by(label: &str, groups: &[Group], solvers: &dyn Catalogue) -> Vec<usize> {
    let is_exact = |group: &Group| group.label() == without_home(label.trim());
    match (groups.iter().position(is_exact), label.parse::<Label>()) {
        (Some(exact), _) => vec![exact],
        (None, Ok(parsed)) => (0..groups.len())
            .filter(|&place| spells(&parsed, &groups[place], solvers))
            .collect(),
        (None, Err(_)) => Vec::new(),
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
            let value = spec.params.get(name).map(ToString::to_string);
            value.is_some_and(|value| mean_the_same(&value, text))
                || group.written_params().get(name) == Some(text)
        }),
    }
}
