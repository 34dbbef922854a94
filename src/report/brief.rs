//! The report that fits two printed pages.

use super::page::{Block, Finding, Page};
use super::{Chapter, findings, ranking};
use crate::analysis::Ranking;
use crate::words::shortened_apart;

const MOST_CAUTIONS: usize = 2;
/// The rows of each ranking, in a report of one chapter, of two, and of more.
const MOST_ROWS: [usize; 3] = [20, 10, 4];
/// The findings before the rankings, of all chapters together.
const MOST_FINDINGS: usize = 5;
/// A finding whose reason is longer than this keeps only its headline.
const LONGEST_REASON: usize = 400;
const LONGEST_LABEL: usize = 56;

/// How much of a report its two pages show. The files beside them are the same either way.
#[derive(Clone, Copy, PartialEq)]
pub enum Length {
    Full,
    Brief,
}

/// Completes a chapter's part of the brief report, which it shares with others. The chapter's first
/// `asked` findings answer what its experiment asks in particular, such as where a bot stands.
pub fn complete(chapter: &mut Chapter, ranking: &Ranking, asked: usize, chapters: usize) {
    let own_part = std::mem::take(&mut chapter.brief);
    let has_own_part = !own_part.blocks.is_empty();
    let findings = match has_own_part {
        true => asked.min(1),
        false => asked.min(MOST_FINDINGS / chapters).max(1),
    };
    let page = &mut chapter.brief;
    page.section(ranking.groups[0].game.info().title);
    page.paragraph(&chapter.scope);
    let room = (MOST_FINDINGS / chapters).saturating_sub(findings);
    let requested = chapter.requested_findings.iter().take(room);
    let shown = chapter.findings.iter().take(findings).chain(requested);
    page.findings(shown.map(shortened));
    match has_own_part {
        true => page.append(own_part),
        false => add_ranking(page, ranking, MOST_ROWS[chapters.min(MOST_ROWS.len()) - 1]),
    }
}

pub fn shortened(finding: &Finding) -> Finding {
    let fits = finding.reason.chars().count() <= LONGEST_REASON;
    Finding::new(&finding.headline, if fits { &finding.reason } else { "" })
}

fn add_ranking(page: &mut Page, ranking: &Ranking, rows: usize) {
    let shown = ranking.first_few(rows);
    let mut table = ranking::table_with_times(ranking, &shown);
    table.columns[0].cells = shortened_apart(&table.columns[0].cells, LONGEST_LABEL);
    let title = match ranking.standings.len() {
        all if all > shown.len() => format!("{} of {all} variants, best first", shown.len()),
        _ => "The variants, best first".into(),
    };
    page.table(&title, &ranking::explanation(ranking), table);
}

pub fn page(cautions: &[String], chapters: &mut [Chapter]) -> Page {
    let mut page = Page::default();
    page.cautions(&cautions[..cautions.len().min(MOST_CAUTIONS)]);
    for chapter in chapters {
        page.append(std::mem::take(&mut chapter.brief));
    }
    let more = match cautions.len() {
        ..=MOST_CAUTIONS => "",
        _ => " The full report has further notes.",
    };
    page.blocks
        .push(Block::Footnote([findings::METHOD, more].concat()));
    page
}
