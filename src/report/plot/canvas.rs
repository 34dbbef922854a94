//! What all plots share: size, type, colours and the frame.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis::Scale;
use crate::words::{printable, shortened};
use crate::{Error, Result};

/// plotters places things on whole pixels, so plots are drawn this many times too large and then
/// scaled down.
const ZOOM: f64 = 4.0;
pub const WIDTH: f64 = 560.0;
pub const FONT_SIZE: f64 = 14.0;
/// About the width of a letter. No font is loaded, so text cannot be measured.
pub const LETTER_WIDTH: f64 = 0.55 * FONT_SIZE;
/// `style.css` turns this colour, the grid's and white into those of its dark theme.
pub const INK: RGBColor = RGBColor(28, 31, 35);
/// Okabe and Ito's colours, which stay distinct under colour blindness, less the yellow that fades
/// on white.
pub const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    INK,
];

pub type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;
pub type Place = (i32, i32);

pub fn px(length: f64) -> i32 {
    (length * ZOOM).round() as i32
}

pub fn pen(colour: RGBColor, width: f64) -> ShapeStyle {
    colour.stroke_width(px(width) as u32)
}

pub fn font(size: f64) -> TextStyle<'static> {
    // plotters divides a font's size by this.
    const EM: f64 = 1.24;
    ("Helvetica, Arial, sans-serif", EM * ZOOM * size)
        .into_font()
        .color(&INK)
}

/// Writes a line of text, centred on the height of `place`.
pub fn write(area: &Area, text: &str, place: Place, side: HPos, size: f64) -> Drawn {
    write_in(INK, area, text, place, side, size)
}

pub fn write_in(
    ink: RGBColor,
    area: &Area,
    text: &str,
    place: Place,
    side: HPos,
    size: f64,
) -> Drawn {
    let style = font(size).color(&ink).pos(Pos::new(side, VPos::Center));
    area.draw_text(&printable(text), &style, place)
}

/// Draws on a titled white ground, and returns the SVG.
pub fn render(title: &str, height: f64, draw: &dyn Fn(&Area) -> Drawn) -> Result<String> {
    let mut svg = String::new();
    let paint = |svg: &mut String| {
        let area =
            SVGBackend::with_string(svg, (px(WIDTH) as u32, px(height) as u32)).into_drawing_area();
        area.fill(&WHITE)?;
        write(
            &area,
            &shortened(title, 60),
            (px(WIDTH / 2.0), px(16.0)),
            HPos::Center,
            FONT_SIZE + 2.0,
        )?;
        draw(&area)?;
        area.present()
    };
    paint(&mut svg).map_err(|cause| Error::Failed(format!("cannot draw `{title}`: {cause}")))?;
    let zoomed = format!(r#"width="{}" height="{}""#, px(WIDTH), px(height));
    Ok(svg.replacen(
        &zoomed,
        &format!(r#"width="{WIDTH}" height="{height}" role="img""#),
        1,
    ))
}

/// Axes and grid, below the title.
pub struct Frame {
    pub x: Scale,
    pub y: Scale,
    pub top: f64,
    /// The room for the labels of the y axis.
    pub left: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Frame {
    /// The room for a title.
    pub const TOP: f64 = 36.0;
    /// The room on the left for an axis's name and ticks of six digits.
    pub const LEFT: f64 = 86.0;
    /// The least room on the right, for half of the last tick's label.
    pub const RIGHT: f64 = 26.0;
    /// The room for the x axis's ticks and name.
    pub const BELOW: f64 = 44.0;

    /// Returns the mapping from values to places.
    pub fn draw(self, area: &Area) -> Drawn<impl Fn(f64, f64) -> Place + use<>> {
        let (above, _) = area.split_vertically(px(self.bottom));
        let mut chart = ChartBuilder::on(&above)
            .margin_top(px(self.top))
            .margin_right(px(self.right))
            .margin_left(px(4.0))
            .x_label_area_size(px(Self::BELOW))
            .y_label_area_size(px(self.left))
            .build_cartesian_2d(self.x.clone(), self.y.clone())?;
        chart
            .configure_mesh()
            .bold_line_style(pen(RGBColor(226, 229, 233), 0.75))
            .axis_style(pen(INK, 1.0))
            .set_all_tick_mark_size(px(4.0))
            .label_style(font(FONT_SIZE))
            .axis_desc_style(font(FONT_SIZE + 1.0))
            .x_desc(printable(&self.x.label))
            .y_desc(printable(&self.y.label))
            .draw()?;
        let mapping = chart.as_coord_spec().clone();
        Ok(move |x: f64, y: f64| mapping.translate(&(self.x.position(x), self.y.position(y))))
    }
}
