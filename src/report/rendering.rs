//! A page becomes files: itself in two formats, and each of its plots and tables.

use std::collections::HashSet;

use super::html::{self, Drawings};
use super::page::{File, Page};
use super::{latex, markdown};
use crate::words::printable;
use crate::{Result, files};

pub const HTML_PAGE: &str = "index.html";
pub const MARKDOWN_PAGE: &str = "README.md";

/// The files of two reports. Where both have a name, the second's file stands.
pub fn overlay(mut first: Vec<File>, second: Vec<File>) -> Vec<File> {
    first.retain(|file| second.iter().all(|other| other.name != file.name));
    first.extend(second);
    first
}

/// Every file of a report, the two pages last.
pub fn render(title: &str, mut page: Page) -> Result<Vec<File>> {
    let title = printable(title);
    let mut drawings = Drawings::new();
    for figure in page.all_figures() {
        drawings.insert(figure.file.clone(), figure.svg()?);
    }
    for (file, svg) in &drawings {
        page.attach(file, svg.clone().into());
    }
    attach_tables(&mut page);
    let markdown = markdown::render(&title, &page.blocks);
    page.attach(MARKDOWN_PAGE, markdown.into());
    let html = html::render(&title, &page.blocks, &drawings);
    page.attach(HTML_PAGE, html.into());
    Ok(page.files)
}

fn attach_tables(page: &mut Page) {
    let (mut taken, mut attached) = (HashSet::new(), Vec::new());
    for exhibit in page.all_tables() {
        let stem = match &exhibit.latex_file {
            Some(file) => file.trim_end_matches(".tex").into(),
            None => slug(&exhibit.title),
        };
        let name = files::unique_name(&stem, taken.len(), &mut taken);
        exhibit.csv_file = format!("tables/{name}.csv");
        attached.push((exhibit.csv_file.clone(), exhibit.table.csv()));
        exhibit.cut_to_size();
        if let Some(file) = &exhibit.latex_file {
            attached.push((file.clone(), latex::render(&exhibit.table).into()));
        }
    }
    for (name, contents) in attached {
        page.attach(&name, contents);
    }
}

/// A title as a file's name that needs no quoting in a link.
fn slug(title: &str) -> String {
    const MOST_WORDS: usize = 8;
    let words = title.split(|letter: char| !letter.is_ascii_alphanumeric());
    let words: Vec<_> = words
        .filter(|word| !word.is_empty())
        .take(MOST_WORDS)
        .collect();
    match words[..] {
        [] => "table".into(),
        _ => words.join("-").to_lowercase(),
    }
}
