//! Series of points on two axes, with a legend below them.

use std::f64::consts::TAU;

use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::canvas::{
    self, Area, COLOURS, Drawn, FONT_SIZE, Frame, INK, LETTER_WIDTH, Place, WIDTH, pen, px,
};
use super::labels::Labels;
use super::{Axis, Figure, Plot};
use crate::stats::Interval;
use crate::words::{printable, shortened_apart};

/// More series than this cannot be told apart.
const MOST_SERIES: usize = 14;
/// Nor can more than this be seen as a crowd.
const MOST_FAINT: usize = 100;
const FAINT: RGBColor = RGBColor(150, 156, 164);
const LONGEST_NAME: usize = 60;
const PLOT_HEIGHT: f64 = 350.0;
/// As plotters spaces them.
const LEGEND_LINE: f64 = 1.55 * FONT_SIZE;
/// The room for a legend's sample, before its name.
const SAMPLE_WIDTH: f64 = 36.0;

#[derive(Clone, Default)]
pub struct Point {
    pub x: f64,
    pub y: f64,
    /// An error bar.
    pub bar: Option<Interval>,
    /// Set if no other is both faster and better. It then gets a ring.
    pub is_unbeaten: bool,
    /// Written beside it, if there is room.
    pub name: String,
}

pub struct Series {
    pub name: String,
    pub points: Vec<Point>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// A marker on every point.
    Measured,
    /// The same, with the series shifted a little so that their error bars do not hide each other.
    Dodged,
    /// A marker on every point, and a band in place of the error bars, as on a learning curve.
    Banded,
    /// A marker only on the last point.
    Continuous,
    /// The same, but once the colours run out, the other series are faint and have no names.
    Crowd,
}

pub struct Curves {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub style: Style,
    pub series: Vec<Series>,
}

/// The legend's layout.
struct Legend {
    columns: usize,
    item_width: f64,
}

impl Plot for Curves {
    fn height(&self) -> f64 {
        let lines = self.drawn().count().div_ceil(self.legend().columns);
        let lines = lines + usize::from(self.has_rings());
        PLOT_HEIGHT + 14.0 + LEGEND_LINE * lines as f64
    }

    fn draw(&self, area: &Area) -> Drawn {
        self.draw_curves(area)?;
        self.draw_legend(area)?;
        if self.has_rings() {
            let (x, y) = (px(WIDTH / 2.0 - 140.0), px(self.height() - 14.0));
            area.draw(&ring((x, y)))?;
            let key = "nothing else is both faster and better";
            canvas::write(area, key, (x + px(16.0), y), HPos::Left, FONT_SIZE)?;
        }
        Ok(())
    }

    fn names(&mut self) -> Vec<&mut String> {
        self.series
            .iter_mut()
            .map(|series| &mut series.name)
            .collect()
    }
}

impl Curves {
    /// `None` if there is nothing to draw.
    pub fn figure(mut self, file: &str, caption: &str) -> Option<Figure> {
        for series in &mut self.series {
            series
                .points
                .retain(|point| self.x.holds(point.x) && self.y.holds(point.y));
        }
        let mut caption = caption.to_owned();
        if self.style == Style::Crowd && self.series.len() > COLOURS.len() {
            self.series.truncate(COLOURS.len() + MOST_FAINT);
            caption += &format!(" The next {} are grey.", self.series.len() - COLOURS.len());
        }
        let places: Vec<usize> = self.drawn().map(|(place, _)| place).collect();
        if let Some(&end) = places.get(MOST_SERIES) {
            caption += &format!(
                " Only the first {MOST_SERIES} of {} series are drawn.",
                places.len()
            );
            self.series.truncate(end);
        }
        (!places.is_empty()).then(|| Figure::new(file, self.title.clone(), caption, self))
    }

    /// The series that have points and a name. Each keeps its place, and so the colour that it has
    /// in other plots.
    fn drawn(&self) -> impl Iterator<Item = (usize, &Series)> {
        let named = self.series.iter().enumerate().take(self.most_named());
        named.filter(|(_, series)| !series.points.is_empty())
    }

    fn most_named(&self) -> usize {
        match self.style {
            Style::Crowd => COLOURS.len(),
            _ => usize::MAX,
        }
    }

    fn points(&self) -> impl Iterator<Item = &Point> {
        self.series.iter().flat_map(|series| &series.points)
    }

    fn has_rings(&self) -> bool {
        self.points().any(|point| point.is_unbeaten)
    }

    fn legend(&self) -> Legend {
        let letters = self.drawn().map(|(_, series)| series.name.chars().count());
        let name_width = LETTER_WIDTH * letters.max().unwrap_or(0) as f64;
        let item_width = (SAMPLE_WIDTH + 12.0 + name_width).min(WIDTH - 20.0);
        Legend {
            columns: (((WIDTH - 20.0) / item_width) as usize).clamp(1, self.drawn().count()),
            item_width,
        }
    }

    fn draw_curves(&self, area: &Area) -> Drawn {
        const TICKS: usize = 7;
        let points = || self.points();
        // Where no point is below 0, a bar that reaches there is cut off.
        let floor = if points().all(|point| point.y >= 0.0) {
            0.0
        } else {
            f64::MIN
        };
        let bar_ends = points()
            .filter_map(|point| point.bar)
            .flat_map(Interval::ends);
        let heights = points()
            .map(|point| point.y)
            .chain(bar_ends.map(|end| end.max(floor)));
        let frame = Frame {
            x: self.x.fit(points().map(|point| point.x), TICKS),
            y: self.y.fit(heights, TICKS),
            top: Frame::TOP,
            left: Frame::LEFT,
            right: Frame::RIGHT,
            bottom: PLOT_HEIGHT,
        };
        let place = frame.draw(area)?;
        for series in self.series.iter().skip(self.most_named()) {
            let places: Vec<_> = series
                .points
                .iter()
                .map(|own| place(own.x, own.y))
                .collect();
            area.draw(&PathElement::new(places, pen(FAINT, 0.5)))?;
        }
        for (order, (index, _)) in self.drawn().enumerate() {
            let shift = self.shift(order);
            self.draw_series(area, index, |x, y| place(x + shift, y))?;
        }
        self.write_names(area, |point| place(point.x, point.y))
    }

    fn write_names(&self, area: &Area, place: impl Fn(&Point) -> Place) -> Drawn {
        if self.points().all(|point| point.name.is_empty()) {
            return Ok(());
        }
        let mut labels = Labels::among(self.points().map(&place), PLOT_HEIGHT);
        for [from, to] in self
            .series
            .iter()
            .flat_map(|series| series.points.array_windows())
        {
            labels.avoid_line(place(from), place(to));
        }
        for (index, series) in self.drawn() {
            for point in &series.points {
                labels.write(area, place(point), &point.name, colour(index))?;
            }
        }
        Ok(())
    }

    /// How far a series is drawn from its true place on the x axis.
    fn shift(&self, order: usize) -> f64 {
        let middle = (self.drawn().count() - 1) as f64 / 2.0;
        match self.style {
            Style::Dodged => (order as f64 - middle) * (0.25 / middle).min(0.06),
            Style::Measured | Style::Banded | Style::Continuous | Style::Crowd => 0.0,
        }
    }

    fn draw_series(&self, area: &Area, index: usize, place: impl Fn(f64, f64) -> Place) -> Drawn {
        let points = &self.series[index].points;
        let places: Vec<_> = points.iter().map(|point| place(point.x, point.y)).collect();
        if self.style == Style::Banded && points.iter().any(|point| point.bar.is_some()) {
            area.draw(&band(index, points, &place))?;
        }
        area.draw(&line(index, places.clone()))?;
        let first_marker = match self.style {
            Style::Continuous | Style::Crowd => points.len() - 1,
            Style::Measured | Style::Dodged | Style::Banded => 0,
        };
        for (point, &centre) in points.iter().zip(&places).skip(first_marker) {
            if let Some(bar) = point.bar.filter(|_| self.style != Style::Banded) {
                error_bar(
                    area,
                    index,
                    place(point.x, bar.low),
                    place(point.x, bar.high),
                )?;
            }
            area.draw(&marker(index, centre))?;
            if point.is_unbeaten {
                area.draw(&ring(centre))?;
            }
        }
        Ok(())
    }

    /// A legend of plotters has one column, so each column gets an empty chart of its own.
    fn draw_legend(&self, area: &Area) -> Drawn {
        let Legend {
            columns,
            item_width,
        } = self.legend();
        let side = px((WIDTH - columns as f64 * item_width) / 2.0);
        let below = area.margin(px(PLOT_HEIGHT + 6.0), 0, side, side);
        let names: Vec<_> = self.series.iter().map(|series| &series.name).collect();
        let names = shortened_apart(&names, LONGEST_NAME);
        for (column, part) in below.split_evenly((1, columns)).iter().enumerate() {
            let mut chart = ChartBuilder::on(part).build_cartesian_2d(0..1, 0..1)?;
            for (index, _) in self.drawn().skip(column).step_by(columns) {
                let sample = move |place| {
                    EmptyElement::at(place)
                        + line(index, vec![(0, 0), (px(28.0), 0)])
                        + marker(index, (px(14.0), 0))
                };
                let entry = chart.draw_series(None::<Pixel<_>>)?;
                entry.label(printable(&names[index])).legend(sample);
            }
            chart
                .configure_series_labels()
                .position(SeriesLabelPosition::Coordinate(0, 0))
                .margin(px(2.0))
                .legend_area_size(px(SAMPLE_WIDTH))
                .label_font(canvas::font(FONT_SIZE))
                .draw()?;
        }
        Ok(())
    }
}

/// Once the colours run out, lines are dashed.
fn line(series: usize, places: Vec<Place>) -> DashedPathElement<std::vec::IntoIter<Place>, i32> {
    let dash = if series < COLOURS.len() {
        i32::MAX
    } else {
        px(5.0)
    };
    DashedPathElement::new(places, dash, px(3.0), pen(colour(series), 1.75))
}

/// The area between the ends of some points' error bars.
fn band(series: usize, points: &[Point], place: impl Fn(f64, f64) -> Place) -> Polygon<Place> {
    let bars = || {
        points
            .iter()
            .filter_map(|point| Some((point.x, point.bar?)))
    };
    let top = bars().map(|(x, bar)| place(x, bar.high));
    let bottom = bars().rev().map(|(x, bar)| place(x, bar.low));
    Polygon::new(
        top.chain(bottom).collect::<Vec<_>>(),
        colour(series).mix(0.18).filled(),
    )
}

fn ring(centre: Place) -> Circle<Place, i32> {
    Circle::new(centre, px(8.0), pen(INK, 1.0))
}

fn error_bar(area: &Area, series: usize, (x, low): Place, (_, high): Place) -> Drawn {
    let (left, right) = (x - px(3.0), x + px(3.0));
    let path = [
        (left, low),
        (right, low),
        (x, low),
        (x, high),
        (left, high),
        (right, high),
    ];
    area.draw(&PathElement::new(path, pen(colour(series), 1.0)))
}

/// Five shapes against seven colours, so that no two series share both and the plot survives
/// grey print.
fn marker(series: usize, (x, y): Place) -> Polygon<Place> {
    let (corners, turn, radius) = match series % 5 {
        0 => (16, 0.0, 3.8),
        1 => (4, 0.125, 4.8),
        2 => (3, 0.75, 5.2),
        3 => (4, 0.0, 5.0),
        _ => (3, 0.25, 5.2),
    };
    let corner = |index: u8| {
        let (sine, cosine) = (TAU * (turn + f64::from(index) / f64::from(corners))).sin_cos();
        (x + px(radius * cosine), y + px(radius * sine))
    };
    let outline: Vec<_> = (0..corners).map(corner).collect();
    Polygon::new(outline, colour(series).filled())
}

fn colour(series: usize) -> RGBColor {
    COLOURS[series % COLOURS.len()]
}
