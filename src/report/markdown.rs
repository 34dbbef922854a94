//! A page as Markdown, for a code host.

use super::page::{Answer, Block, Embedded, Finding, Link};
use super::plot::Figure;
use super::table::TableColumn;
use super::{Table, html};
use crate::words::printable;

pub fn render(title: &str, blocks: &[Block]) -> String {
    let mut parts: Vec<_> = blocks.iter().map(render_block).collect();
    parts.retain(|part| !part.is_empty());
    format!("# {}\n\n{}\n", escape(title), parts.join("\n\n"))
}

fn render_block(block: &Block) -> String {
    match block {
        Block::Section(title) => format!("## {}", escape(title)),
        Block::Paragraph(text) | Block::Footnote(text) => escape(text),
        Block::Caution(text) => format!("> **Note:** {}", escape(text)),
        Block::Answers(answers) => render_all(answers, render_answer, "\n\n"),
        Block::Findings(findings) => render_all(findings, render_finding, "\n"),
        Block::Table(exhibit) => {
            let (title, note) = (escape(&exhibit.title), escape(&exhibit.note));
            let link = |(format, file)| format!("[{format}]({file}) ");
            let links: String = exhibit.files().map(link).collect();
            let text = format!(
                "### {title}\n\n{}\n\n{links}{note}",
                render_table(&exhibit.table)
            );
            text.trim_end().to_owned()
        }
        // No text can close this block, as three backticks would a fence.
        Block::Listing { title, text, .. } => {
            let block = maud::html! { pre { (text) } };
            format!("### {}\n\n{}", escape(title), block.into_string())
        }
        Block::Figures(figures) => render_all(figures, render_figure, "\n\n"),
        Block::Replays { title, replays, .. } => {
            format!(
                "### {}\n\n{}",
                escape(title),
                render_all(replays, render_replay, "\n")
            )
        }
        Block::Links(links) => render_all(links, render_link, "\n"),
    }
}

fn render_all<T>(items: &[T], render: impl Fn(&T) -> String, separator: &str) -> String {
    items.iter().map(render).collect::<Vec<_>>().join(separator)
}

fn render_answer(answer: &Answer) -> String {
    let mut parts = vec![render_finding(&answer.finding)];
    parts.extend(answer.picture.as_ref().map(render_figure));
    parts.join("\n\n")
}

fn render_finding(finding: &Finding) -> String {
    let (headline, reason) = (escape(&finding.headline), escape(&finding.reason));
    let details = html::render_details(finding).into_string();
    format!("- **{headline}** {reason}\n  {details}")
        .trim_end()
        .to_owned()
}

fn render_figure(figure: &Figure) -> String {
    let (title, caption) = (escape(&figure.title), escape(&figure.caption));
    format!("![{title}]({0})\n\n[SVG]({0}) {caption}", figure.file)
}

fn render_replay(
    Embedded {
        heading,
        replay,
        command,
    }: &Embedded,
) -> String {
    let text = |text: &str| escape(&printable(text));
    let command = maud::html! { pre { (printable(command)) } }.into_string();
    format!(
        "- **{}.** {}\n  {command}",
        text(heading),
        text(&replay.summary)
    )
}

fn render_link(Link { file, about }: &Link) -> String {
    format!("- [{file}]({file}): {}", escape(about))
}

fn render_table(table: &Table) -> String {
    render_table_with(table, escape)
}

pub fn render_table_with(table: &Table, escape: fn(&str) -> String) -> String {
    let line = |cell: &dyn Fn(&TableColumn) -> String| {
        format!("| {} |", render_all(&table.columns, cell, " | "))
    };
    let mut lines = vec![
        line(&|column| escape(&column.heading)),
        line(&|column| if column.is_text { ":--" } else { "--:" }.into()),
    ];
    for row in 0..table.len() {
        lines.push(line(&|column| escape(&column.cells[row])));
    }
    // Marks get a column of their own, so that every other cell stays as it is.
    if !table.marked.is_empty() {
        for (index, line) in lines.iter_mut().enumerate() {
            let start = match index {
                1 => "| :-: ",
                2.. if table.marked.contains(&(index - 2)) => "| ▶ ",
                _ => "| ",
            };
            line.insert_str(0, start);
        }
    }
    lines.join("\n")
}

/// Text as code, within more backticks than it holds.
pub fn code_span(text: &str) -> String {
    let runs = text.split(|letter| letter != '`');
    let fence = "`".repeat(1 + runs.map(str::len).max().unwrap_or(0));
    let space = if text.contains('`') { " " } else { "" };
    format!("{fence}{space}{}{space}{fence}", printable(text))
}

/// Text that stays text anywhere within a line.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for (at, letter) in text.char_indices() {
        let in_word = || {
            text[..at].ends_with(char::is_alphanumeric)
                && text[at + 1..].starts_with(char::is_alphanumeric)
        };
        match letter {
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            '_' if in_word() => escaped.push(letter),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' => {
                escaped.extend(['\\', letter])
            }
            _ => escaped.push(letter),
        }
    }
    escaped
}
