//! Any number of distinct prints that are nobody's, made cheaply from the training prints.
//!
//! Each training print is described six times: as it is and mirrored, each at its own size and 10%
//! larger and smaller. A distractor joins the halves of two such sources, cut along one random line
//! through their centres, then bends and turns the whole. So it has real descriptors in real
//! neighbourhoods, about the usual number of minutiae, and an arrangement of its own.

use std::f32::consts::TAU;

use anyhow::{Result, ensure};
use fastrand::Rng;
use minutia::dataset::Set;
use minutia::image::STANDARD_DPI;
use minutia::matching::{MAX_TEMPLATE_MINUTIAE, MIN_TEMPLATE_MINUTIAE};
use minutia::{Angle, Gallery, Image, Minutia, Template};

const SCALES: [f32; 3] = [1.0, 0.9, 1.1];
/// The largest bend in pixels, and its wavelength.
const BEND: f32 = 8.0;
const BEND_LENGTH: f32 = 400.0;

/// A described print, and its minutiae at 500 dpi about their centre.
type Source = (Template, Vec<Minutia>);

pub struct Distractors {
    /// The training prints themselves.
    pub real: Vec<Template>,
    sources: Vec<Source>,
}

impl Distractors {
    pub fn new(training: &[Set]) -> Result<Self> {
        let (mut real, mut sources) = (Vec::new(), Vec::new());
        for print in training.iter().flat_map(|set| &set.prints) {
            let Ok(template) = Template::from_image(&print.image) else {
                continue;
            };
            let plain = (print.image.clone(), template.minutiae().to_vec());
            for (image, minutiae) in [mirrored(&plain)?, plain] {
                for scale in SCALES {
                    let image = image.clone().with_dpi(image.dpi() / scale)?;
                    let described = Template::from_minutiae_and_image(&minutiae, &image);
                    sources.extend(described.map(source));
                }
            }
            real.push(template);
        }
        ensure!(!sources.is_empty(), "the data folder has no training sets");
        Ok(Self { real, sources })
    }

    /// Brings `gallery` to `size` templates with ids from 0, each new one under so many `copies`.
    pub fn fill(&self, gallery: &mut Gallery, size: u64, copies: u64) -> Result<()> {
        for first in (gallery.len() as u64..size).step_by(copies as usize) {
            let template = self.make(first)?;
            (first..first + copies).try_for_each(|id| gallery.add(id, &template))?;
        }
        Ok(())
    }

    /// Equal seeds give equal distractors.
    pub fn make(&self, seed: u64) -> Result<Template> {
        let mut rng = Rng::with_seed(seed);
        let mut joined = Vec::new();
        while joined.len() < MIN_TEMPLATE_MINUTIAE {
            let (right, down) = Angle::from_radians(TAU * rng.f32()).step();
            for side in [1.0, -1.0] {
                let (template, minutiae) = &self.sources[rng.usize(..self.sources.len())];
                let whole = minutiae
                    .iter()
                    .enumerate()
                    .map(|(index, &m)| (m, template, index));
                joined.extend(whole.filter(|(m, ..)| side * (m.x * right + m.y * down) > 0.0));
            }
        }
        joined.truncate(MAX_TEMPLATE_MINUTIAE);
        let [turn, phase_x, phase_y] = [(); 3].map(|_| TAU * rng.f32());
        let bend = |at: f32, phase: f32| BEND * (TAU * at / BEND_LENGTH + phase).sin();
        let turn = Angle::from_radians(turn);
        for (m, ..) in &mut joined {
            (m.x, m.y) = turn.turn(m.x + bend(m.y, phase_x), m.y + bend(m.x, phase_y));
            m.direction = m.direction + turn;
        }
        Ok(Template::assembled(&joined)?)
    }
}

fn mirrored((image, minutiae): &(Image, Vec<Minutia>)) -> Result<(Image, Vec<Minutia>)> {
    let (width, height) = (image.width(), image.height());
    let rows = image.pixels().chunks(width);
    let pixels = rows.flat_map(|row| row.iter().rev().copied()).collect();
    let mirror = |m: &Minutia| Minutia {
        x: (width - 1) as f32 - m.x,
        direction: Angle::from_degrees(180.0) - m.direction,
        ..*m
    };
    let image = Image::new(pixels, width, height, image.dpi())?;
    Ok((image, minutiae.iter().map(mirror).collect()))
}

fn source(template: Template) -> Source {
    let minutiae = template.minutiae();
    let mean =
        |of: fn(&Minutia) -> f32| minutiae.iter().map(of).sum::<f32>() / minutiae.len() as f32;
    let (x, y, scale) = (mean(|m| m.x), mean(|m| m.y), STANDARD_DPI / template.dpi());
    let centred = minutiae.iter().map(|m| Minutia {
        x: (m.x - x) * scale,
        y: (m.y - y) * scale,
        ..*m
    });
    let centred = centred.collect();
    (template, centred)
}
