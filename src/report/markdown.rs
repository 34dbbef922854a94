//! A page as Markdown, for a code host.

use super::Table;
use super::page::{Block, Page};

pub fn render(page: &Page) -> String {
    let blocks = Vec::from_iter(
        page.blocks
            .iter()
            .map(render_block)
            .filter(|block| !block.is_empty()),
    );
    format!("# {}\n\n{}\n", escape(&page.title), blocks.join("\n\n"))
}

fn render_block(block: &Block) -> String {
    let joined = |parts: Vec<String>, gap: &str| parts.join(gap);
    match block {
        Block::Section(title) => format!("## {}", escape(title)),
        Block::Paragraph(text) => escape(text),
        Block::Caution(text) => format!("> **Note:** {}", escape(text)),
        Block::Findings(all) => joined(
            all.iter()
                .map(|one| format!("- **{}** {}", escape(&one.headline), escape(&one.evidence)))
                .collect(),
            "\n",
        ),
        Block::Table {
            title, note, table, ..
        } => format!(
            "### {}\n\n{}\n\n{}",
            escape(title),
            render_table(table),
            escape(note)
        )
        .trim_end()
        .to_owned(),
        Block::Figures(all) => joined(
            all.iter()
                .map(|one| {
                    format!(
                        "![{}]({})\n\n{}",
                        escape(&one.title),
                        one.file,
                        escape(&one.caption)
                    )
                })
                .collect(),
            "\n\n",
        ),
        Block::Links(all) => joined(
            all.iter()
                .map(|(file, about)| format!("- [{file}]({file}): {}", escape(about)))
                .collect(),
            "\n",
        ),
    }
}

fn render_table(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let columns = || table.columns.iter();
    let headings = columns().map(|column| escape(&column.heading)).collect();
    let rules = columns()
        .map(|column| if column.is_text { ":--" } else { "--:" }.to_owned())
        .collect();
    let rows =
        (0..table.len()).map(|row| columns().map(|column| escape(&column.cells[row])).collect());
    Vec::from_iter([headings, rules].into_iter().chain(rows).map(line)).join("\n")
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
