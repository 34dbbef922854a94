//! A grid of values, the better the darker.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::axis::Scale;
use super::canvas::{self, Area, Drawn, FONT_SIZE, Frame, LETTER_WIDTH, Place, WIDTH, pen, px};
use super::{Figure, Plot};
use crate::report::numbers::number;
use crate::words::shortened;

const TOP: f64 = 58.0;
const GRID_WIDTH: f64 = WIDTH - Frame::LEFT - Frame::RIGHT;
const LONGEST_TICK: usize = 8;
/// For text on cells, which keep their colours in a dark theme.
const ON_PALE: RGBColor = RGBColor(20, 24, 28);
const ON_DARK: RGBColor = RGBColor(250, 250, 250);

/// A parameter, and the values that it takes.
pub struct Side {
    pub name: String,
    pub ticks: Vec<String>,
}

impl Side {
    /// `room` is the length of one cell, as a share of what a tick's label needs.
    fn scale(&self, longest_name: usize, room: f64) -> Scale {
        let ticks = self.ticks.iter().map(|tick| shortened(tick, LONGEST_TICK));
        Scale::categories(
            &shortened(&self.name, longest_name),
            ticks.collect(),
            room.recip().ceil() as usize,
        )
    }
}

pub struct HeatCell {
    pub column: usize,
    /// From the bottom.
    pub row: usize,
    pub value: f64,
}

impl HeatCell {
    /// The top left one, and the bottom right one.
    fn corners(&self, place: &dyn Fn(f64, f64) -> Place) -> [Place; 2] {
        let (column, row) = (self.column as f64, self.row as f64);
        [
            place(column - 0.5, row + 0.5),
            place(column + 0.5, row - 0.5),
        ]
    }
}

pub struct HeatMap {
    pub title: String,
    /// Whose parameters they are.
    pub series: String,
    pub x: Side,
    pub y: Side,
    pub cells: Vec<HeatCell>,
    pub higher_is_better: bool,
}

impl HeatMap {
    /// `None` if there is nothing to draw.
    pub fn figure(self, file: &str) -> Option<Figure> {
        const CAPTION: &str = "Darker is better. The best mean has a frame, though chance may have \
            put it there. A blank cell has no value.";
        (!self.cells.is_empty())
            .then(|| Figure::new(file, self.title.clone(), CAPTION.into(), self))
    }

    fn cell_width(&self) -> f64 {
        GRID_WIDTH / self.x.ticks.len() as f64
    }

    fn cell_height(&self) -> f64 {
        (300.0 / self.y.ticks.len() as f64).min(44.0)
    }

    /// Where the x axis's labels end.
    fn bottom(&self) -> f64 {
        TOP + self.cell_height() * self.y.ticks.len() as f64 + Frame::BELOW
    }

    fn frame(&self) -> Frame {
        let letters = self
            .x
            .ticks
            .iter()
            .map(String::len)
            .max()
            .unwrap_or(0)
            .min(LONGEST_TICK);
        Frame {
            x: self.x.scale(
                50,
                self.cell_width() / (LETTER_WIDTH * (letters + 1) as f64),
            ),
            y: self.y.scale(18, self.cell_height() / (FONT_SIZE + 2.0)),
            top: TOP,
            left: Frame::LEFT,
            right: Frame::RIGHT,
            bottom: self.bottom(),
        }
    }

    fn draw_cells(
        &self,
        area: &Area,
        place: &dyn Fn(f64, f64) -> Place,
        worst: f64,
        best: f64,
    ) -> Drawn {
        let size = FONT_SIZE - 1.0;
        let longest = self.cells.iter().map(|cell| number(cell.value).len()).max();
        let has_room = self.cell_height() > size + 2.0
            && self.cell_width() > LETTER_WIDTH * longest.unwrap_or(0) as f64;
        for cell in &self.cells {
            let merit = if best == worst {
                0.5
            } else {
                // Halves cannot overflow.
                (cell.value / 2.0 - worst / 2.0) / (best / 2.0 - worst / 2.0)
            };
            area.draw(&Rectangle::new(cell.corners(place), shade(merit).filled()))?;
            if has_room {
                let centre = place(cell.column as f64, cell.row as f64);
                let ink = if merit > 0.6 { ON_DARK } else { ON_PALE };
                canvas::write_in(ink, area, &number(cell.value), centre, HPos::Center, size)?;
            }
        }
        Ok(())
    }

    /// plotters has no colour bar.
    fn draw_legend(&self, area: &Area, worst: f64, best: f64) -> Drawn {
        const STEPS: i32 = 16;
        const STEP: f64 = 10.0;
        let left = Frame::LEFT + (GRID_WIDTH - STEP * f64::from(STEPS)) / 2.0;
        let y = self.bottom() + 16.0;
        let x = |step: i32| px(left + STEP * f64::from(step));
        for step in 0..STEPS {
            let corners = [(x(step), px(y - 6.0)), (x(step + 1), px(y + 6.0))];
            let colour = shade(f64::from(step) / f64::from(STEPS - 1));
            area.draw(&Rectangle::new(corners, colour.filled()))?;
        }
        let (worst, best) = (
            format!("worst, {}", number(worst)),
            format!("best, {}", number(best)),
        );
        canvas::write(area, &worst, (x(-1), px(y)), HPos::Right, FONT_SIZE)?;
        canvas::write(area, &best, (x(STEPS + 1), px(y)), HPos::Left, FONT_SIZE)
    }
}

impl Plot for HeatMap {
    fn height(&self) -> f64 {
        self.bottom() + 34.0
    }

    fn draw(&self, area: &Area) -> Drawn {
        let sign = if self.higher_is_better { 1.0 } else { -1.0 };
        let mut ranked: Vec<_> = self.cells.iter().collect();
        ranked.sort_by(|a, b| (sign * a.value).total_cmp(&(sign * b.value)));
        let (worst, best) = (ranked[0], ranked[ranked.len() - 1]);
        let series = shortened(&self.series, 70);
        canvas::write(
            area,
            &series,
            (px(WIDTH / 2.0), px(39.0)),
            HPos::Center,
            FONT_SIZE,
        )?;
        let place = self.frame().draw(area)?;
        self.draw_cells(area, &place, worst.value, best.value)?;
        let [(left, top), (right, bottom)] = best.corners(&place);
        let frame = [
            (left, top),
            (right, top),
            (right, bottom),
            (left, bottom),
            (left, top),
            (right, top),
        ];
        area.draw(&PathElement::new(frame, pen(canvas::COLOURS[4], 2.5)))?;
        self.draw_legend(area, worst.value, best.value)
    }

    fn names(&mut self) -> Vec<&mut String> {
        vec![&mut self.series]
    }
}

/// From pale blue at 0 to dark blue at 1.
fn shade(merit: f64) -> RGBColor {
    let mix = |pale: f64, dark: f64| (pale + merit * (dark - pale)).round() as u8;
    RGBColor(mix(228.0, 4.0), mix(240.0, 66.0), mix(249.0, 122.0))
}
