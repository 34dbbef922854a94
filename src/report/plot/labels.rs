//! Names beside the points of a plot, placed so that they cover neither each other nor a point.

use plotters::style::RGBColor;
use plotters::style::text_anchor::HPos;

use super::canvas::{self, Area, Drawn, Frame, LETTER_WIDTH, Place, WIDTH, px};
use crate::words::shortened;

const SIZE: f64 = canvas::FONT_SIZE - 1.0;
const LONGEST: usize = 26;
/// Points this near each other can share one name.
const NEAR: f64 = 22.0;

#[derive(Clone, Copy)]
struct Extent {
    centre: Place,
    half_width: i32,
    half_height: i32,
}

impl Extent {
    fn overlaps(self, other: Self) -> bool {
        (self.centre.0 - other.centre.0).abs() < self.half_width + other.half_width
            && (self.centre.1 - other.centre.1).abs() < self.half_height + other.half_height
    }

    fn square(centre: Place, side: f64) -> Self {
        Self {
            centre,
            half_width: px(side / 2.0),
            half_height: px(side / 2.0),
        }
    }
}

pub struct Labels {
    taken: Vec<Extent>,
    /// Spots along the plot's lines. A name covers those only if it has no other place.
    lines: Vec<Extent>,
    written: Vec<(Place, String)>,
    /// Where the x axis lies.
    floor: i32,
}

impl Labels {
    /// `bottom` is that of the plot's frame.
    pub fn among(points: impl Iterator<Item = Place>, bottom: f64) -> Self {
        Self {
            taken: points.map(|point| Extent::square(point, 8.0)).collect(),
            lines: Vec::new(),
            written: Vec::new(),
            floor: px(bottom - Frame::BELOW),
        }
    }

    pub fn avoid_line(&mut self, from: Place, to: Place) {
        const SPOTS: i32 = 24;
        let spot = |index: i32| {
            let along = |start: i32, end: i32| start + (end - start) * index / SPOTS;
            Extent::square((along(from.0, to.0), along(from.1, to.1)), 1.0)
        };
        self.lines.extend((0..SPOTS).map(spot));
    }

    /// Writes a name on the first side of its point that is free. With none free, it is left out.
    pub fn write(&mut self, area: &Area, point: Place, name: &str, ink: RGBColor) -> Drawn {
        let name = shortened(name, LONGEST);
        let surroundings = Extent::square(point, 2.0 * NEAR);
        let is_named = |(other, known): &(Place, String)| {
            *known == name && surroundings.overlaps(Extent::square(*other, 0.0))
        };
        if name.is_empty() || self.written.iter().any(is_named) {
            return Ok(());
        }
        let half_width = LETTER_WIDTH * name.chars().count() as f64 / 2.0;
        let aside = half_width + 5.0;
        let sides = [
            (aside, 13.0),
            (-aside, -13.0),
            (aside + 5.0, 0.0),
            (-aside - 5.0, 0.0),
            (0.0, -17.0),
            (0.0, 17.0),
            (aside, -13.0),
            (-aside, 13.0),
        ];
        let extents = sides.map(|(right, down)| Extent {
            centre: (point.0 + px(right), point.1 + px(down)),
            half_width: px(half_width),
            half_height: px(SIZE / 2.0),
        });
        let covers_line = |extent: &Extent| self.lines.iter().any(|&spot| extent.overlaps(spot));
        let free = extents.into_iter().filter(|&extent| self.is_free(extent));
        let Some(extent) = free.min_by_key(covers_line) else {
            return Ok(());
        };
        canvas::write_in(ink, area, &name, extent.centre, HPos::Center, SIZE)?;
        self.taken.push(extent);
        self.written.push((point, name));
        Ok(())
    }

    fn is_free(&self, extent: Extent) -> bool {
        let (x, y) = extent.centre;
        let is_inside = x - extent.half_width > px(Frame::LEFT + 6.0)
            && x + extent.half_width < px(WIDTH)
            && y - extent.half_height > px(Frame::TOP - 8.0)
            && y + extent.half_height < self.floor;
        is_inside && !self.taken.iter().any(|&other| extent.overlaps(other))
    }
}
