//! A page as one HTML file that needs nothing else.

use std::collections::BTreeMap;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::Table;
use super::page::{Block, Finding};
use super::plot::Figure;

/// Text of more bytes than this may wrap in its cell.
const LONG_CELL: usize = 60;

/// Each figure's SVG, by its file.
pub type Drawings = BTreeMap<String, String>;

pub fn render(title: &str, blocks: &[Block], drawings: &Drawings) -> String {
    let markup = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                main {
                    h1 { (title) }
                    (render_contents(blocks))
                    @for (index, block) in blocks.iter().enumerate() {
                        (render_block(index, block, drawings)) "\n"
                    }
                }
                script { (PreEscaped(include_str!("sorting.js"))) }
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
            Block::Table { title, note, table, is_folded: true, .. } => details {
                summary { (title) }
                (render_table(table, note))
            },
            Block::Table { title, note, table, latex_file, .. } => {
                h3 { (title) @if let Some(file) = latex_file { " " a.note href=(file) { "LaTeX" } } }
                (render_table(table, note))
            },
            Block::Listing { title, text, is_folded } => details open[!is_folded] {
                summary { (title) }
                pre { (text) }
            },
            Block::Figures(figures) => div.figures {
                @for figure in figures { (render_figure(figure, drawings)) }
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
    html! { figure { (PreEscaped(&drawings[&figure.file])) figcaption { (figure.caption) } } }
}

fn render_table(table: &Table, note: &str) -> Markup {
    html! {
        div.scroll {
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
        @if !note.is_empty() { p.note { (note) } }
    }
}

fn render_row(table: &Table, row: usize) -> Markup {
    html! {
        tr {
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
