//! Giving a page the titles and names that its experiment sets.

use super::page::Page;
use crate::experiment::Captions;
use crate::words::{excerpt, printable, suggest};

/// Returns a caution for each title that has no plot.
pub fn apply(captions: &Captions, page: &mut Page) -> Vec<String> {
    rename_in_main_tables(captions, page);
    let mut plots = Vec::new();
    for figure in page.all_figures() {
        for name in figure.names() {
            *name = captions.name_of(name);
        }
        let plot = figure.file.trim_end_matches(".svg");
        if let Some(title) = captions.titles.get(plot) {
            figure.title = printable(title);
        }
        plots.push(plot.to_owned());
    }
    let unused = captions.titles.keys().filter(|plot| !plots.contains(plot));
    let complain = |plot: &String| {
        let cure = suggest(plot, plots.iter().map(String::as_str));
        format!(
            "The experiment has a title for `{}`, but there is no such plot; {cure}",
            excerpt(plot)
        )
    };
    unused.map(complain).collect()
}

fn rename_in_main_tables(captions: &Captions, page: &mut Page) {
    for main in page
        .all_tables()
        .filter(|exhibit| exhibit.latex_file.is_some())
    {
        let columns = main.table.columns.iter_mut();
        let labels = columns.filter(|column| column.heading == "Variant");
        for cell in labels.flat_map(|column| &mut column.cells) {
            *cell = captions.name_of(cell);
        }
    }
}
