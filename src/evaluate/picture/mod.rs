//! Prints side by side, with minutiae, lines and a legend drawn on them.

mod compared;
mod inspected;
mod raster;
mod scene;
mod svg;
mod verified;

use std::path::Path;

pub(super) use svg::printable;

use crate::error::{Error, Result};
use crate::geometry::Minutia;
use crate::image::Image;

/// Red, green and blue. The named ones are Okabe and Ito's, which colour-blind people tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub [u8; 3]);

impl Colour {
    /// Blue.
    pub const BLUE: Self = Self([0, 114, 178]);
    /// Vermilion.
    pub const RED: Self = Self([213, 94, 0]);
    /// Bluish green.
    pub const GREEN: Self = Self([0, 158, 115]);
    /// Orange.
    pub const ORANGE: Self = Self([230, 159, 0]);
    /// Reddish purple.
    pub const PURPLE: Self = Self([204, 121, 167]);
    /// Sky blue.
    pub const SKY: Self = Self([86, 180, 233]);
    /// Black.
    pub const BLACK: Self = Self([0, 0, 0]);
}

/// The outline of a mark, so that colour never stands alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// ○
    Circle,
    /// □
    Square,
    /// ◇
    Diamond,
    /// △
    Triangle,
    /// ×
    Cross,
}

/// How one kind of minutia is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    /// Its colour.
    pub colour: Colour,
    /// Its outline.
    pub shape: Shape,
}

impl Mark {
    /// A mark of this colour and outline.
    pub const fn new(colour: Colour, shape: Shape) -> Self {
        Self { colour, shape }
    }
}

/// One of a picture's prints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Panel(usize);

impl Panel {
    /// The point (`x`, `y`) of this print, in its own pixels.
    pub fn at(self, x: f32, y: f32) -> Place {
        Place {
            panel: self.0,
            x,
            y,
        }
    }
}

/// A point of one of a picture's prints; see [`Panel::at`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    panel: usize,
    x: f32,
    y: f32,
}

/// A drawing of one or more prints, written as PNG or SVG.
///
/// ```
/// use minutia::evaluate::{Colour, Mark, Picture, Shape};
/// use minutia::{Angle, Image, Minutia};
///
/// let image = Image::new(vec![200; 64 * 64], 64, 64, 500.0)?;
/// let kept = Mark::new(Colour::BLUE, Shape::Circle);
/// let mut picture = Picture::new();
/// let (left, right) = (picture.add("before", &image), picture.add("after", &image));
/// picture.mark(left, &[Minutia::new(20.0, 30.0, Angle::ZERO)], kept);
/// picture.line(left.at(20.0, 30.0), right.at(22.0, 31.0), Colour::ORANGE);
/// picture.legend(kept, "kept");
/// assert!(picture.to_png()?.starts_with(b"\x89PNG"));
/// # Ok::<(), minutia::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Picture {
    panels: Vec<Titled>,
    marks: Vec<(usize, Minutia, Mark)>,
    lines: Vec<(Place, Place, Colour)>,
    /// Text on the prints, by its top left.
    captions: Vec<(Place, String)>,
    legend: Vec<(Mark, String)>,
}

#[derive(Clone, Debug)]
struct Titled {
    title: String,
    image: Image,
    /// Pixels of the picture for one of the image.
    zoom: f32,
    tint: Option<(Colour, Vec<f32>)>,
}

/// Prints are shown at this resolution, so that marks keep their size against the ridges.
const SHOWN_DPI: f32 = 1000.0;
/// A print that would be larger is shown smaller.
const LONGEST_SIDE: f32 = 2048.0;

impl Picture {
    /// A picture of nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a print to the right of the others.
    pub fn add(&mut self, title: &str, image: &Image) -> Panel {
        self.add_zoomed(title, image, SHOWN_DPI / image.dpi())
    }

    pub(super) fn add_zoomed(&mut self, title: &str, image: &Image, zoom: f32) -> Panel {
        self.panels.push(Titled {
            title: printable(title),
            image: image.clone(),
            zoom: zoom.min(LONGEST_SIDE / image.width().max(image.height()) as f32),
            tint: None,
        });
        Panel(self.panels.len() - 1)
    }

    /// Draws `minutiae` on a print, each with a tail in its direction.
    pub fn mark<'a>(
        &mut self,
        panel: Panel,
        minutiae: impl IntoIterator<Item = &'a Minutia>,
        mark: Mark,
    ) {
        self.marks.extend(
            minutiae
                .into_iter()
                .map(|&minutia| (panel.0, minutia, mark)),
        );
    }

    /// Draws a line, within a print or between two.
    pub fn line(&mut self, from: Place, to: Place, colour: Colour) {
        self.lines.push((from, to, colour));
    }

    /// Washes a print with `colour`, by a strength from 0 to 1 for each pixel, row by row.
    pub fn tint(&mut self, panel: Panel, strengths: &[f32], colour: Colour) {
        if let Some(panel) = self.panels.get_mut(panel.0) {
            panel.tint = Some((colour, strengths.to_vec()));
        }
    }

    /// Explains a mark below the prints.
    pub fn legend(&mut self, mark: Mark, label: &str) {
        self.legend.push((mark, printable(label)));
    }

    /// The picture as a PNG file. Letters outside Latin-1 show as `?`.
    pub fn to_png(&self) -> Result<Vec<u8>> {
        raster::png(&self.scene()?)
    }

    /// The picture as an SVG file, with its text as text.
    pub fn to_svg(&self) -> Result<String> {
        svg::svg(&self.scene()?)
    }

    /// Writes a `.png` or `.svg` file, by the extension of `path`.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let write = || {
            let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
            let bytes = match extension.to_str() {
                Some("png") => self.to_png()?,
                Some("svg") => self.to_svg()?.into_bytes(),
                _ => {
                    return Err(Error::Unsupported(
                        "a picture's name must end in .png or .svg".into(),
                    ));
                }
            };
            Ok(std::fs::write(path, bytes)?)
        };
        write().map_err(|error| error.in_file(path))
    }
}
