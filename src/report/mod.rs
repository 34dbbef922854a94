//! Summaries and findings become tables, plots and pages.

mod baseline;
pub mod benchmarks;
pub mod bisect;
pub mod breakdown;
pub mod brief;
mod captions;
mod cautions;
pub mod colours;
pub mod comparison;
mod failures;
pub mod findings;
mod folder;
pub mod gate;
pub mod headline;
pub mod history;
mod html;
mod latex;
mod markdown;
pub mod numbers;
mod overview;
pub mod page;
pub mod placement;
pub mod plot;
mod provenance;
pub mod quantity;
mod race;
pub mod ranking;
mod rendering;
pub mod replay;
pub mod reported;
pub mod standings;
mod summary;
pub mod sweeps;
pub mod table;
mod tuning;
pub mod weak_spots;

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value as Json, json};

pub use self::brief::Length;
use self::folder::Folder;
use self::headline::Headline;
use self::overview::GameAnswer;
pub use self::overview::Overview;
use self::page::{Finding, Link, Page};
use self::plot::Figure;
use self::rendering::{HTML_PAGE, MARKDOWN_PAGE, overlay, render};
pub use self::table::Table;
use crate::Result;
use crate::analysis::{Agreement, Contest, Gated, Group, Portfolio, Ranking};
use crate::domain::Domain;
use crate::experiment::Conclusion;
use crate::store::{GameResults, StoredResults, Version};
use crate::words::printable;

/// Lists the files that a report wrote, and that the next one may replace.
const LEDGER: &str = ".report-files";
const SUMMARY_FILE: &str = "summary.json";

/// What a report needs of a game, besides its measures.
pub trait Reported: Domain {
    /// The files that its chapter always writes.
    fn report_files(&self) -> &'static [&'static str];

    /// Its own tables, plots and replays.
    fn chapter(&self, results: GameResults, ranking: &Ranking, contest: &Contest) -> Chapter;
}

/// What one game adds to a report.
#[derive(Default)]
pub struct Chapter {
    /// What was run, in a sentence.
    pub scope: String,
    /// Whether the first in the ranking is clearly better than every other, or has won a race.
    pub is_decided: bool,
    /// What puts every finding in doubt, and so comes before them.
    pub alarms: Vec<String>,
    /// The first is the answer.
    pub findings: Vec<Finding>,
    /// Those of the game's own findings that its keys asked for. The brief report shows them too.
    pub requested_findings: Vec<Finding>,
    /// Of the variants ranked, for beside the answer.
    pub picture: Option<Figure>,
    /// Shown below the findings of all games.
    pub finding_tables: Page,
    /// What a reader should be wary of.
    pub cautions: Vec<String>,
    /// The game's own section.
    pub body: Page,
    /// Its part of the brief report. A game may leave it empty, and gets the ranking.
    pub brief: Page,
    /// The main table, for a terminal.
    pub terminal_table: Table,
    /// The findings that a terminal shows below it.
    pub terminal_findings: Vec<String>,
    /// By each program's name.
    pub against_baseline: BTreeMap<String, Agreement>,
}

/// Fails if a report could not be written to the folder, so that a run can say so before its work.
pub fn check_folder(folder: &Path, games: &[&dyn Reported]) -> Result<()> {
    let games_files = games.iter().flat_map(|game| game.report_files());
    let names = [HTML_PAGE, MARKDOWN_PAGE, SUMMARY_FILE]
        .into_iter()
        .chain(games_files.copied());
    Folder::open(folder, LEDGER)?.check(names)
}

pub fn write(
    results: &StoredResults,
    games: &[&'static dyn Reported],
    folder: &Path,
    length: Length,
) -> Result<Overview> {
    let mut chapters = Vec::new();
    let mut answers = Vec::new();
    let mut all_groups = Vec::new();
    let mut summary = serde_json::Map::new();
    let mut gate_finding = gate::finding(&Gated::all(results));
    for (game, game_results) in games
        .iter()
        .filter_map(|&game| Some((game, results.of_game(game)?)))
    {
        let groups = Group::reported(game_results);
        if !groups.is_empty() {
            let ranking = Ranking::new(&groups);
            let mut chapter = chapter(game, game_results, &ranking, results.by_game().count());
            if !results.is_partial {
                history::add(
                    &mut chapter,
                    versions_of(&groups, results),
                    groups.len() > 1,
                );
            }
            chapter.findings.splice(..0, gate_finding.take());
            summary.insert(
                game_results.game.info().key.into(),
                summarise(&ranking, &chapter, results.is_partial),
            );
            answers.push(GameAnswer::new(&chapter, &ranking));
            chapters.push(chapter);
            all_groups.extend(groups);
        }
    }
    let mut warnings: Vec<_> = cautions::partial(results).into_iter().collect();
    warnings.extend(chapters.iter().flat_map(|chapter| chapter.alarms.clone()));
    warnings.extend(cautions::unfinished(&all_groups));
    let mut cautions = cautions::others(results, &all_groups, &chapters);
    let tables: String = chapters.iter().map(terminal_text).collect();

    let mut brief = brief::page(&[&warnings[..], &cautions].concat(), &mut chapters);
    let mut page = Page::default();
    findings::add(&mut page, &warnings, &mut chapters);
    page.cautions(&cautions);
    link_benchmarks(&mut page, folder);
    for chapter in chapters {
        page.append(chapter.body);
    }
    failures::add(&mut page, &all_groups);
    provenance::add(&mut page, results);
    page.attach(
        SUMMARY_FILE,
        format!("{:#}\n", Json::Object(summary)).into(),
    );
    let experiment = &results.manifest.experiment;
    cautions.extend(captions::apply(&experiment.report, &mut page));
    let title = experiment.report.title.as_ref().unwrap_or(&experiment.name);
    let mark = if results.is_partial { " (partial)" } else { "" };
    let title = format!("{title}{mark}");
    let mut files = render(&title, page)?;
    if length == Length::Brief {
        captions::apply(&experiment.report, &mut brief);
        files = overlay(files, render(&title, brief)?);
    }
    Folder::open(folder, LEDGER)?.replace_with(&files)?;
    let names = files.into_iter().map(|file| file.name);
    Ok(Overview {
        plots: names.filter(|name| name.ends_with(".svg")).collect(),
        warnings,
        tables,
        answers,
        cautions,
    })
}

/// The versions of each of some variants that has any.
fn versions_of<'a>(groups: &[Group], results: &'a StoredResults) -> Vec<Vec<Version<'a>>> {
    let mut lines = results.history().lines;
    let is_shown = |key: &str, label: &str| {
        let is_it = |group: &Group| (group.game.info().key, group.label()) == (key, label);
        groups.iter().any(is_it)
    };
    lines.retain(|(key, label), versions| versions.len() > 1 && is_shown(key, label));
    lines.into_values().collect()
}

/// Links to a benchmark report that has been written to the folder `bench` within this one.
fn link_benchmarks(page: &mut Page, folder: &Path) {
    const LINKS: [Link; 2] = [
        Link {
            file: "bench/README.md",
            about: "the benchmarks, which set each solver's speed beside its quality",
        },
        Link {
            file: "bench/index.html",
            about: "the same, as one page",
        },
    ];
    if folder.join(LINKS[0].file).is_file() {
        page.links(LINKS);
    }
}

/// The game's own chapter, with what any game's may have. The report has `chapters` in all.
fn chapter<'a>(
    game: &dyn Reported,
    results: GameResults,
    ranking: &'a Ranking<'a>,
    chapters: usize,
) -> Chapter {
    let title = results.game.info().title;
    let contest = &ranking.contest(&ranking.standings);
    let mut chapter = game.chapter(results, ranking, contest);
    let headline = Headline {
        ranking,
        contest,
        subject: title,
        noun: "variant",
        name: |group| group.label().into(),
    };
    chapter.findings.insert(0, headline.finding());
    chapter.is_decided = contest.is_decided();
    chapter.picture = ranking::picture(ranking);
    chapter.finding_tables.folded_table(
        &format!("{title}: the best against the rest"),
        "B is the leader. The p-values are corrected by Holm's method over these pairs.",
        comparison::pairs(&contest.comparisons),
    );
    // What the experiment asked about comes before the game's own section.
    let general_findings = chapter.findings.len();
    let own_section = std::mem::take(&mut chapter.body);
    if let Some(race) = results.spec.race() {
        race::add(&mut chapter, race, results, ranking, contest);
    }
    match &results.spec.baseline {
        Some(baseline) => baseline::add(&mut chapter, baseline, ranking),
        None if results.spec.tuning().is_some() => {}
        None => {
            let placed = placement::findings(ranking);
            chapter
                .terminal_findings
                .extend(placed.first().map(Finding::text));
            chapter.findings.splice(..0, placed);
        }
    }
    if let Some(tuning) = results.spec.tuning() {
        tuning::add(&mut chapter, tuning, ranking);
    }
    if let Some(Conclusion::Bisect(record)) = &results.spec.conclusion {
        bisect::add(&mut chapter, record, ranking.groups);
    }
    // A race may put its answer in place of the headline.
    let asked =
        (chapter.findings.len() - general_findings).max(results.spec.race().is_some().into());
    brief::complete(&mut chapter, ranking, asked, chapters);
    chapter.findings.extend(findings::identical(ranking.groups));
    chapter.body.append(own_section);
    let own: Vec<&str> = ranking.own().iter().map(|own| own.group.label()).collect();
    chapter.body.mark_variants(&own);
    chapter
}

fn terminal_text(chapter: &Chapter) -> String {
    let findings = chapter
        .terminal_findings
        .iter()
        .map(|finding| printable(finding) + "\n\n");
    chapter.terminal_table.text() + "\n" + &findings.collect::<String>()
}

/// A chapter's answer, for a script to read.
fn summarise(ranking: &Ranking, chapter: &Chapter, is_partial: bool) -> Json {
    let leader = ranking.best_first()[0].group;
    let mut summary = json!({
        "best": leader.has_success().then(|| leader.label()),
        "decided": !is_partial && chapter.is_decided,
        "ranking": ranking::to_json(ranking),
        "against_baseline": chapter.against_baseline,
    });
    if let Some(best) = ranking
        .par()
        .and_then(|_| Portfolio::of(ranking).virtual_best())
    {
        summary["virtual_best"] = json!({ "value": best.value, "failed": best.failed() });
    }
    if is_partial {
        summary["partial"] = true.into();
        for name in chapter.against_baseline.keys() {
            summary["against_baseline"][name] = json!(Agreement::Undecided);
        }
    }
    summary
}
