//! A page as one HTML file that needs nothing else.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::Table;
use super::page::{Block, Page};

pub fn render(page: &Page) -> String {
    let sections = page
        .blocks
        .iter()
        .enumerate()
        .filter_map(|(index, block)| match block {
            Block::Section(title) => Some((index, title)),
            _ => None,
        });
    let markup = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (page.title) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                main {
                    h1 { (page.title) }
                    nav { @for (index, title) in sections { a href={ "#section-" (index) } { (title) } " " } }
                    @for (index, block) in page.blocks.iter().enumerate() { (render_block(index, block)) "\n" }
                }
            }
        }
    };
    markup.into_string()
}

fn render_block(index: usize, block: &Block) -> Markup {
    html! {
        @match block {
            Block::Section(title) => h2 id={ "section-" (index) } { (title) },
            Block::Paragraph(text) => p { (text) },
            Block::Caution(text) => p.caution { (text) },
            Block::Findings(findings) => ul.findings {
                @for finding in findings { li { strong { (finding.headline) } " " (finding.evidence) } }
            },
            Block::Table { title, note, table, is_folded: true } => details { summary { (title) } (render_table(table, note)) },
            Block::Table { title, note, table, is_folded: false } => { h3 { (title) } (render_table(table, note)) },
            // The plots are drawn by us, and their text is already escaped.
            Block::Figures(figures) => div.figures {
                @for figure in figures { figure { (PreEscaped(&figure.svg)) figcaption { (figure.caption) } } }
            },
            Block::Links(links) => ul { @for (file, about) in links { li { a href=(file) { (file) } ": " (about) } } },
        }
    }
}

fn render_table(table: &Table, note: &str) -> Markup {
    html! {
        div.scroll {
            table {
                thead { tr { @for column in &table.columns { th.text[column.is_text] { (column.heading) } } } }
                tbody {
                    @for row in 0..table.len() {
                        tr {
                            @for column in &table.columns {
                                @match (column.is_text, column.cells[row].len() > 60) {
                                    (false, _) => td { (column.cells[row]) },
                                    (true, is_long) => td.text.long[is_long] { (column.cells[row]) },
                                }
                            }
                        }
                        "\n"
                    }
                }
            }
        }
        @if !note.is_empty() { p.note { (note) } }
    }
}
