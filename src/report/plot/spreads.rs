//! A row for each of some things, with its spread along one axis: a box plot, or a point with
//! its interval.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::axis::Scale;
use super::canvas::{
    self, Area, COLOURS, Drawn, FONT_SIZE, Frame, INK, LETTER_WIDTH, Place, WIDTH, pen, px,
};
use super::{Axis, Figure, Plot};
use crate::stats::{Interval, quantile};
use crate::words::shortened_apart;

const MOST_ROWS: usize = 40;
const ROW_HEIGHT: f64 = 22.0;
const TICK_WIDTH: f64 = 72.0;
/// For the tick marks, and for names whose letters are wider than most.
const NAME_MARGIN: f64 = 22.0;
const LONGEST_NAME: usize = 36;

pub struct Spread {
    pub name: String,
    pub centre: f64,
    pub whiskers: Interval,
    pub quartiles: Option<Interval>,
    /// Written to the right of the plot.
    pub note: String,
    /// Set for the reader's own solver, which stands out.
    pub is_own: bool,
}

impl Spread {
    pub fn point(name: &str, centre: f64, interval: Option<Interval>) -> Self {
        Self {
            name: name.into(),
            centre,
            whiskers: interval.unwrap_or(Interval::around(centre, 0.0)),
            quartiles: None,
            note: String::new(),
            is_own: false,
        }
    }

    /// The box of some values, if there are any.
    pub fn of(name: &str, values: impl Iterator<Item = f64>) -> Option<Self> {
        let mut sorted: Vec<_> = values.collect();
        sorted.sort_unstable_by(f64::total_cmp);
        let at = |share: f64| quantile(&sorted, share);
        (!sorted.is_empty()).then(|| Self {
            name: name.into(),
            centre: at(0.5),
            whiskers: Interval {
                low: at(0.05),
                high: at(0.95),
            },
            quartiles: Some(Interval {
                low: at(0.25),
                high: at(0.75),
            }),
            note: String::new(),
            is_own: false,
        })
    }

    fn draw(&self, area: &Area, y: i32, place: impl Fn(f64) -> Place) -> Drawn {
        let tick = |value: f64, reach: f64| {
            let (x, _) = place(value);
            [(x, y - px(reach)), (x, y + px(reach))]
        };
        let Interval { low, high } = self.whiskers;
        for line in [[place(low), place(high)], tick(low, 3.5), tick(high, 3.5)] {
            area.draw(&PathElement::new(line, pen(INK, 1.0)))?;
        }
        let Some(quartiles) = self.quartiles else {
            return area.draw(&Circle::new(
                place(self.centre),
                px(3.5),
                COLOURS[0].filled(),
            ));
        };
        let [top_left, _] = tick(quartiles.low, 6.5);
        let [_, bottom_right] = tick(quartiles.high, 6.5);
        let corners = [top_left, bottom_right];
        area.draw(&Rectangle::new(corners, RGBColor(190, 223, 244).filled()))?;
        area.draw(&Rectangle::new(corners, pen(COLOURS[0], 1.0)))?;
        area.draw(&PathElement::new(tick(self.centre, 6.5), pen(INK, 2.0)))
    }
}

pub struct Spreads {
    pub title: String,
    pub x: Axis,
    pub rows: Vec<Spread>,
}

impl Spreads {
    /// `None` if there is nothing to draw.
    pub fn figure(mut self, file: &str, caption: &str) -> Option<Figure> {
        let mut caption = caption.to_owned();
        if self.rows.len() > MOST_ROWS {
            caption += &format!(
                " Only the first {MOST_ROWS} of {} rows are drawn.",
                self.rows.len()
            );
            self.rows.truncate(MOST_ROWS);
        }
        (!self.rows.is_empty()).then(|| Figure::new(file, self.title.clone(), caption, self))
    }

    fn bottom(&self) -> f64 {
        Frame::TOP + ROW_HEIGHT * self.rows.len() as f64 + Frame::BELOW + 6.0
    }

    fn has_boxes(&self) -> bool {
        self.rows.iter().any(|row| row.quartiles.is_some())
    }
}

impl Plot for Spreads {
    fn height(&self) -> f64 {
        self.bottom() + if self.has_boxes() { 24.0 } else { 6.0 }
    }

    fn names(&mut self) -> Vec<&mut String> {
        self.rows.iter_mut().map(|row| &mut row.name).collect()
    }

    fn draw(&self, area: &Area) -> Drawn {
        let widest = |text: fn(&Spread) -> &String| {
            let letters = self.rows.iter().map(|row| text(row).chars().count());
            LETTER_WIDTH * letters.max().unwrap_or(0).min(LONGEST_NAME) as f64
        };
        let left = NAME_MARGIN + widest(|row| &row.name);
        let right = Frame::RIGHT + widest(|row| &row.note);
        let room = (((WIDTH - left - right) / TICK_WIDTH) as usize).max(2);
        let values = self.rows.iter().flat_map(|row| row.whiskers.ends());
        let names: Vec<_> = self.rows.iter().map(|row| &row.name).collect();
        let frame = Frame {
            x: self.x.fit(values, room),
            y: Scale::categories("", shortened_apart(&names, LONGEST_NAME), 1).reversed(),
            top: Frame::TOP,
            left,
            right,
            bottom: self.bottom(),
        };
        let place = frame.draw(area)?;
        if self.has_boxes() {
            let key = "Box: the middle half, and the median. Whiskers: 5% to 95%.";
            let place = (px(WIDTH / 2.0), px(self.bottom() + 12.0));
            canvas::write(area, key, place, HPos::Center, FONT_SIZE - 1.0)?;
        }
        for (index, row) in self.rows.iter().enumerate() {
            let (_, y) = place(row.centre, index as f64);
            if row.is_own {
                let reach = px(ROW_HEIGHT / 2.0);
                let band = [(0, y - reach), (px(WIDTH), y + reach)];
                area.draw(&Rectangle::new(band, COLOURS[4].mix(0.25).filled()))?;
            }
            if !row.note.is_empty() {
                canvas::write(
                    area,
                    &row.note,
                    (px(WIDTH - 6.0), y),
                    HPos::Right,
                    FONT_SIZE,
                )?;
            }
            row.draw(area, y, |value| place(value, index as f64))?;
        }
        Ok(())
    }
}
