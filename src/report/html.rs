//! A page as one HTML file that needs nothing else.

use std::collections::{BTreeMap, BTreeSet};

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::Table;
use super::page::{Block, Embedded, Exhibit, Finding};
use super::plot::Figure;
use super::replay::{self, Assets};
use crate::words::printable;

/// Text of more bytes than this may wrap in its cell.
const LONG_CELL: usize = 60;

/// Each figure's SVG, by its file.
pub type Drawings = BTreeMap<String, String>;

pub fn render(title: &str, blocks: &[Block], drawings: &Drawings) -> String {
    let mut assets = BTreeSet::new();
    for block in blocks {
        if let Block::Replays { replays, .. } = block {
            assets.extend(
                replays
                    .iter()
                    .map(|embedded| embedded.replay.scene.assets()),
            );
        }
    }
    let contents = html! {
        (render_contents(blocks))
        @for (index, block) in blocks.iter().enumerate() {
            (render_block(index, block, drawings)) "\n"
        }
    };
    document(title, contents, &assets.into_iter().collect::<Vec<_>>())
}

/// `assets` are those of the games that have replays among the contents.
pub fn document(title: &str, contents: Markup, assets: &[Assets]) -> String {
    let mut styles = vec![include_str!("style.css")];
    let mut scripts = vec![include_str!("tables.js")];
    if !assets.is_empty() {
        styles.push(include_str!("replay/style.css"));
        styles.extend(assets.iter().map(|game| game.style));
        scripts.push("const scenes = {};\n");
        scripts.extend(assets.iter().map(|game| game.script));
        scripts.push(include_str!("replay/player.js"));
    }
    let markup = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(styles.concat())) }
            }
            body {
                main { h1 { (title) } (contents) }
                script { (PreEscaped(scripts.concat())) }
            }
        }
    };
    markup.into_string()
}

fn render_contents(blocks: &[Block]) -> Markup {
    html! {
        nav {
            @for (index, block) in blocks.iter().enumerate() {
                @if let Block::Section(title) = block {
                    a href={ "#section-" (index) } { (title) } " "
                }
            }
        }
    }
}

fn render_block(index: usize, block: &Block, drawings: &Drawings) -> Markup {
    html! {
        @match block {
            Block::Section(title) => h2 id={ "section-" (index) } { (title) },
            Block::Paragraph(text) => p { (text) },
            Block::Footnote(text) => p.note { (text) },
            Block::Caution(text) => p.caution { (text) },
            Block::Answers(answers) => div.answers {
                @for answer in answers {
                    section.answer {
                        div { (render_finding(&answer.finding)) }
                        @if let Some(figure) = &answer.picture { (render_figure(figure, drawings)) }
                    }
                }
            },
            Block::Findings(findings) => ul.findings {
                @for finding in findings { li { (render_finding(finding)) } }
            },
            Block::Table(exhibit) if exhibit.is_folded => details {
                summary { (exhibit.title) }
                (render_table(exhibit))
            },
            Block::Table(exhibit) => {
                h3 { (exhibit.title) }
                (render_table(exhibit))
            },
            Block::Listing { title, text, is_folded } => details open[!is_folded] {
                summary { (title) }
                pre { (text) }
            },
            Block::Figures(figures) => div.figures {
                @for figure in figures { (render_figure(figure, drawings)) }
            },
            Block::Replays { title, replays, is_folded } => details open[!is_folded] {
                summary { (title) }
                div.replays { @for embedded in replays { (render_replay(embedded)) } }
            },
            Block::Links(links) => ul {
                @for link in links {
                    li { a href=(link.file) { (link.file) } ": " (link.about) }
                }
            },
        }
    }
}

fn render_finding(finding: &Finding) -> Markup {
    html! {
        strong { (finding.headline) } " " (finding.reason)
        (render_details(finding))
    }
}

pub fn render_details(finding: &Finding) -> Markup {
    html! {
        @if !finding.details.is_empty() {
            details.note { summary { "The figures and tests" } (finding.details) }
        }
    }
}

fn render_figure(figure: &Figure, drawings: &Drawings) -> Markup {
    // The plots are drawn by us, and their text is already escaped.
    html! {
        figure.plot {
            (PreEscaped(&drawings[&figure.file]))
            figcaption { a.file href=(figure.file) { "SVG" } " " (figure.caption) }
        }
    }
}

/// It opens where it went wrong, or else at its end.
fn render_replay(
    Embedded {
        heading,
        replay,
        command,
    }: &Embedded,
) -> Markup {
    let first_step = replay
        .marks
        .last()
        .map_or(replay.last_step, |mark| mark.step);
    html! {
        section {
            h4 { (printable(heading)) }
            (replay::html::render(replay, first_step))
            pre.command { (printable(command)) }
        }
    }
}

fn render_table(exhibit: &Exhibit) -> Markup {
    html! {
        div.scroll { (table(&exhibit.table)) }
        p.note {
            @for (format, file) in exhibit.files() { a.file href=(file) { (format) } " " }
            (exhibit.note)
        }
    }
}

pub fn table(table: &Table) -> Markup {
    html! {
        table {
            thead {
                tr {
                    @for column in &table.columns {
                        th.text[column.is_text] { (column.heading) }
                    }
                }
            }
            tbody {
                @for row in 0..table.len() { (render_row(table, row)) "\n" }
            }
        }
    }
}

fn render_row(table: &Table, row: usize) -> Markup {
    html! {
        tr.marked[table.marked.contains(&row)] {
            @for column in &table.columns {
                @let cell = &column.cells[row];
                @if column.is_text {
                    td.text.long[cell.len() > LONG_CELL] { (cell) }
                } @else {
                    td { (cell) }
                }
            }
        }
    }
}
