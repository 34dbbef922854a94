//! The report that fits two printed pages.

use super::page::{Block, Page};
use super::{Chapter, findings, ranking};
use crate::analysis::Ranking;
use crate::report::numbers::duration;

const MOST_CAUTIONS: usize = 3;
const MOST_VARIANTS: usize = 10;

/// How much of a report its two pages show. The files beside them are the same either way.
#[derive(Clone, Copy, PartialEq)]
pub enum Length {
    Full,
    Brief,
}

/// Gives a chapter a part of the brief report, unless its game has. Either way that part starts with
/// the chapter's answer.
pub fn complete(chapter: &mut Chapter, ranking: &Ranking) {
    let info = ranking.groups[0].game.info();
    let own_part = std::mem::take(&mut chapter.brief);
    let page = &mut chapter.brief;
    page.section(info.title);
    page.paragraph(&chapter.scope);
    page.findings([chapter.findings[0].without_details()]);
    if !own_part.blocks.is_empty() {
        return page.append(own_part);
    }
    let shown = ranking.first_few(MOST_VARIANTS);
    let heading = format!("Mean time per {}", info.trial);
    let table = ranking::table(ranking, &shown, |standing| standing)
        .number(&heading, |standing| duration(standing.seconds_per_trial()));
    let title = match ranking.standings.len() {
        all if all > shown.len() => format!("{} of {all} variants, best first", shown.len()),
        _ => "The variants, best first".into(),
    };
    page.table(&title, &ranking::explanation(ranking), table.build());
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
