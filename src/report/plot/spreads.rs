//! A row for each of some things, with its spread along one axis: a box plot, or a point with its interval.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::axis::Scale;
use super::canvas::{self, Area, COLOURS, Drawn, FONT_SIZE, INK, LETTER_WIDTH, WIDTH, pen, px};
use super::{Axis, Figure};
use crate::Result;
use crate::stats::{Interval, quantile};

const MOST_ROWS: usize = 40;
const ROW_HEIGHT: f64 = 22.0;
const TICK_WIDTH: f64 = 64.0;
const LONGEST_NAME: usize = 40;

pub struct Spread {
    pub name: String,
    pub centre: f64,
    pub whiskers: Interval,
    pub quartiles: Option<Interval>,
}

impl Spread {
    pub const BOX_CAPTION: &str = "Boxes span the quartiles, with a line at the median; whiskers span the 5th to the 95th percentile.";

    /// The box of some values, if there are any.
    pub fn of(name: &str, values: impl Iterator<Item = f64>) -> Option<Self> {
        let mut sorted = Vec::from_iter(values);
        sorted.sort_by(f64::total_cmp);
        let at = |share: f64| quantile(&sorted, share);
        (!sorted.is_empty()).then(|| Self {
            name: name.into(),
            centre: at(0.5),
            whiskers: [0.05, 0.95].map(at),
            quartiles: Some([0.25, 0.75].map(at)),
        })
    }
}

pub struct Spreads {
    pub title: String,
    pub x: Axis,
    pub rows: Vec<Spread>,
}

impl Spreads {
    /// `None` if there is nothing to draw.
    pub fn figure(mut self, file: &str, caption: &str) -> Result<Option<Figure>> {
        let mut caption = caption.to_owned();
        if self.rows.len() > MOST_ROWS {
            caption += &format!(
                " Only the first {MOST_ROWS} of {} rows are drawn.",
                self.rows.len()
            );
            self.rows.truncate(MOST_ROWS);
        }
        if self.rows.is_empty() {
            return Ok(None);
        }
        let height = 92.0 + ROW_HEIGHT * self.rows.len() as f64;
        let svg = canvas::sheet(&self.title, height, &|area| self.draw(area, height - 6.0))?;
        Ok(Some(Figure {
            file: file.into(),
            title: self.title,
            caption,
            svg,
        }))
    }

    fn draw(&self, area: &Area, bottom: f64) -> Drawn {
        let longest = self
            .rows
            .iter()
            .map(|row| row.name.chars().count().min(LONGEST_NAME))
            .max()
            .unwrap_or(0);
        let left = 12.0 + LETTER_WIDTH * longest as f64;
        let room = ((WIDTH - left) / TICK_WIDTH) as usize;
        let scales = (
            self.x
                .fit(self.rows.iter().flat_map(|row| row.whiskers), room),
            Scale::rows(self.rows.len()),
        );
        let place = canvas::frame(area, scales, [&self.x.label, ""], left, bottom)?;
        for (index, row) in self.rows.iter().enumerate() {
            let x = |value: f64| place(value, 0.0).0;
            let y = place(row.centre, index as f64).1;
            let tick = |value: f64, half: f64| [(x(value), y - px(half)), (x(value), y + px(half))];
            canvas::write(
                area,
                &canvas::shortened(&row.name, LONGEST_NAME),
                (px(left - 4.0), y),
                HPos::Right,
                FONT_SIZE,
            )?;
            for line in [
                row.whiskers.map(|end| (x(end), y)),
                tick(row.whiskers[0], 3.5),
                tick(row.whiskers[1], 3.5),
            ] {
                area.draw(&PathElement::new(line, pen(INK, 1.0)))?;
            }
            if let Some([low, high]) = row.quartiles {
                let corners = [tick(low, 6.5)[0], tick(high, 6.5)[1]];
                area.draw(&Rectangle::new(corners, RGBColor(190, 223, 244).filled()))?;
                area.draw(&Rectangle::new(corners, pen(COLOURS[0], 1.0)))?;
                area.draw(&PathElement::new(tick(row.centre, 6.5), pen(INK, 2.0)))?;
            } else {
                area.draw(&Circle::new(
                    (x(row.centre), y),
                    px(3.5),
                    COLOURS[0].filled(),
                ))?;
            }
        }
        Ok(())
    }
}
