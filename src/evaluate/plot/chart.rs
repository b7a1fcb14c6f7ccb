//! Curves on two axes. Each has its own colour and marker, and its name beside the chart.

use plotters::coord::Shift;
use plotters::prelude::*;

use super::axis::Axis;
use crate::error::{Result, check_limit};
use crate::evaluate::picture::{Colour, printable};

const COLOURS: [Colour; 7] = [
    Colour::BLUE,
    Colour::RED,
    Colour::GREEN,
    Colour::BLACK,
    Colour::PURPLE,
    Colour::ORANGE,
    Colour::SKY,
];
/// Corners around the origin: a disc, a square, two triangles and a diamond.
const MARKERS: [&[(i32, i32)]; 5] = [
    &[
        (-2, -5),
        (2, -5),
        (5, -2),
        (5, 2),
        (2, 5),
        (-2, 5),
        (-5, 2),
        (-5, -2),
    ],
    &[(-4, -4), (4, -4), (4, 4), (-4, 4)],
    &[(0, -7), (6, 4), (-6, 4)],
    &[(0, -7), (6, 0), (0, 7), (-6, 0)],
    &[(0, 7), (6, -4), (-6, -4)],
];
/// No two curves then look alike.
const MAX_CURVES: usize = COLOURS.len() * MARKERS.len();
const CHART_SIZE: (u32, u32) = (680, 540);
const FONT: (&str, u32) = ("sans-serif", 17);
const TITLE_FONT: (&str, u32) = ("sans-serif", 22);
const GRID: RGBColor = RGBColor(225, 225, 225);
const LEGEND_ROW: u32 = 24;
const LEGEND_TOP: u32 = 56;
/// Room for the name of a curve, for each byte of it.
const LETTER_WIDTH: usize = 9;
const MARKER_SPACING: i32 = 60;

type Drawn = std::result::Result<(), DrawingAreaErrorKind<std::io::Error>>;
type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

#[derive(Default)]
pub(super) struct Curve {
    pub name: String,
    pub points: Vec<(f64, f64)>,
    /// The low and high end of an error bar at each point.
    pub bars: Vec<(f64, f64)>,
    /// Whether the area below is shaded.
    pub filled: bool,
}

impl Curve {
    pub fn new(name: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let is_finite = |(x, y): &(f64, f64)| x.is_finite() && y.is_finite();
        Self {
            name: printable(name),
            points: points.into_iter().filter(is_finite).collect(),
            ..Self::default()
        }
    }
}

pub(super) fn svg(title: &str, x: Axis, y: Axis, curves: &[Curve]) -> Result<String> {
    check_limit("the number of curves", curves.len(), MAX_CURVES)?;
    let longest = curves
        .iter()
        .map(|curve| curve.name.len())
        .max()
        .unwrap_or(0);
    let width = CHART_SIZE.0 + (64 + LETTER_WIDTH * longest.min(1000)) as u32;
    let height = CHART_SIZE
        .1
        .max(LEGEND_TOP + LEGEND_ROW * curves.len() as u32);
    let mut text = String::new();
    let area = SVGBackend::with_string(&mut text, (width, height)).into_drawing_area();
    draw(area, &printable(title), x, y, curves).map_err(std::io::Error::other)?;
    Ok(text)
}

fn draw(area: Area, title: &str, x: Axis, y: Axis, curves: &[Curve]) -> Drawn {
    area.fill(&WHITE)?;
    let (left, legend) = area.split_horizontally(CHART_SIZE.0);
    let mut chart = ChartBuilder::on(&left)
        .caption(title, TITLE_FONT)
        .margin(18)
        .x_label_area_size(48)
        .y_label_area_size(78)
        .build_cartesian_2d(x.clone(), y.clone())?;
    let mut mesh = chart.configure_mesh();
    mesh.x_desc(x.title).y_desc(y.title).label_style(FONT);
    mesh.light_line_style(TRANSPARENT)
        .bold_line_style(GRID)
        .draw()?;

    for (index, curve) in curves.iter().enumerate() {
        let Colour([red, green, blue]) = COLOURS[index % COLOURS.len()];
        let colour = RGBColor(red, green, blue);
        let pen = colour.stroke_width(2);
        let marker = |(x, y): (i32, i32)| {
            let corners = MARKERS[index % MARKERS.len()]
                .iter()
                .map(|(dx, dy)| (x + dx, y + dy));
            Polygon::new(corners.collect::<Vec<_>>(), colour.filled())
        };
        if curve.filled {
            chart.draw_series(AreaSeries::new(
                curve.points.iter().copied(),
                0.0,
                colour.mix(0.2),
            ))?;
        }
        let mut path: Vec<_> = curve
            .points
            .iter()
            .map(|point| chart.backend_coord(point))
            .collect();
        for (&at, &(low, high)) in curve.points.iter().zip(&curve.bars) {
            let ends = [low, high].map(|y| chart.backend_coord(&(at.0, y)));
            area.draw(&PathElement::new(ends, colour))?;
        }
        path.dedup();
        let spacing = if curve.bars.is_empty() {
            MARKER_SPACING
        } else {
            0
        };
        let mut last: Option<(i32, i32)> = None;
        let floor = chart.backend_coord(&(0.0, 0.0)).1;
        for &(x, y) in path.iter().filter(|at| !curve.filled || at.1 < floor) {
            if last.is_none_or(|last| (x - last.0).abs() + (y - last.1).abs() >= spacing) {
                area.draw(&marker((x, y)))?;
                last = Some((x, y));
            }
        }
        area.draw(&PathElement::new(path, pen))?;

        let row = (LEGEND_TOP + LEGEND_ROW * index as u32) as i32;
        legend.draw(&PathElement::new([(0, row), (32, row)], pen))?;
        legend.draw(&marker((16, row)))?;
        legend.draw(&Text::new(&*curve.name, (40, row - 6), FONT))?;
    }
    area.present()
}
