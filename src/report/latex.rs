//! A table as LaTeX, for `\input` in a paper.

use super::Table;
use super::table::TableColumn;

pub fn render(table: &Table) -> String {
    let line = |cell: &dyn Fn(&TableColumn) -> String| {
        table
            .columns
            .iter()
            .map(cell)
            .collect::<Vec<_>>()
            .join(" & ")
            + " \\\\\n"
    };
    let alignment = |column: &TableColumn| if column.is_text { 'l' } else { 'r' };
    let alignments: String = table.columns.iter().map(alignment).collect();
    let headings = line(&|column| escape(&column.heading));
    let rows: String = (0..table.len())
        .map(|row| line(&|column| cell(column, row)))
        .collect();
    format!(
        "% Needs \\usepackage{{booktabs}}.\n\\begin{{tabular}}{{{alignments}}}\n\
         \\toprule\n{headings}\\midrule\n{rows}\\bottomrule\n\\end{{tabular}}\n"
    )
}

fn cell(column: &TableColumn, row: usize) -> String {
    let text = &column.cells[row];
    if column.is_text {
        escape(text)
    } else {
        escape(&text.replace('-', "−"))
    }
}

/// Text that prints as it is, under any font encoding.
fn escape(text: &str) -> String {
    text.chars().map(escape_letter).collect()
}

fn escape_letter(letter: char) -> String {
    let command = match letter {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => return format!("\\{letter}"),
        // These would form a ligature, or be taken for an argument of the `\\` before them.
        '-' | '[' | '*' | '\'' => return format!("{{{letter}}}"),
        '\\' => r"\textbackslash{}",
        '~' => r"\textasciitilde{}",
        '^' => r"\textasciicircum{}",
        '`' => r"\textasciigrave{}",
        '"' => r"\texttt{\char34}",
        '<' => r"\textless{}",
        '>' => r"\textgreater{}",
        '|' => r"\textbar{}",
        '–' => "--",
        '−' => "$-$",
        '×' => r"$\times$",
        '±' => r"$\pm$",
        'µ' => r"$\mu$",
        ' '..='~' | 'À'..='ÿ' if !"ÐÞðþ".contains(letter) => return letter.into(),
        // pdfLaTeX stops at a letter that it lacks, so there its number is printed.
        _ => {
            let number = u32::from(letter);
            return format!(r"{{\ifdefined\Umathchar {letter}\else (U+{number:04X})\fi}}");
        }
    };
    command.into()
}
