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
use minutia::matching::{MAX_TEMPLATE_MINUTIAE, MIN_TEMPLATE_MINUTIAE, TEXTURE_LENGTH};
use minutia::{Angle, Image, Minutia, Template};

const SCALES: [f32; 3] = [1.0, 0.9, 1.1];
/// The largest bend in pixels, and its wavelength.
const BEND: f32 = 8.0;
const BEND_LENGTH: f32 = 400.0;
/// The bytes of a stored template's envelope before its payload, and of one descriptor.
const HEADER: usize = 10;
const PACKED: usize = TEXTURE_LENGTH / 2;

/// Minutiae at 500 dpi about their centre, with their descriptors as they are stored.
type Source = Vec<(Minutia, [u8; PACKED])>;

pub struct Distractors {
    /// The training prints themselves.
    pub real: Vec<Template>,
    sources: Vec<Source>,
    header: Vec<u8>,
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
                    sources.extend(described.as_ref().map(source));
                }
            }
            real.push(template);
        }
        ensure!(!sources.is_empty(), "the data folder has no training sets");
        Ok(Self {
            header: real[0].to_bytes()[..HEADER].to_vec(),
            real,
            sources,
        })
    }

    /// Equal seeds give equal distractors.
    pub fn make(&self, seed: u64) -> Result<Template> {
        let mut rng = Rng::with_seed(seed);
        let mut joined = Source::new();
        while joined.len() < MIN_TEMPLATE_MINUTIAE {
            let (right, down) = Angle::from_radians(TAU * rng.f32()).step();
            for side in [1.0, -1.0] {
                let whole = self.sources[rng.usize(..self.sources.len())].iter();
                joined.extend(whole.filter(|(m, _)| side * (m.x * right + m.y * down) > 0.0));
            }
        }
        joined.truncate(MAX_TEMPLATE_MINUTIAE);
        let [turn, phase_x, phase_y] = [(); 3].map(|_| TAU * rng.f32());
        let bend = |at: f32, phase: f32| BEND * (TAU * at / BEND_LENGTH + phase).sin();
        let turn = Angle::from_radians(turn);
        for (m, _) in &mut joined {
            (m.x, m.y) = turn.turn(m.x + bend(m.y, phase_x), m.y + bend(m.x, phase_y));
            m.direction = m.direction + turn;
        }
        Ok(Template::from_bytes(&self.stored(&joined))?)
    }

    /// The library takes descriptors from nothing but an image or a stored template.
    fn stored(&self, source: &Source) -> Vec<u8> {
        let mut bytes = self.header.clone();
        bytes.extend(STANDARD_DPI.to_le_bytes());
        bytes.extend((source.len() as u16).to_le_bytes());
        for (m, _) in source {
            let values = [m.x, m.y, m.direction.radians(), m.quality];
            bytes.extend(values.map(f32::to_le_bytes).as_flattened());
            bytes.push(0);
        }
        bytes.extend(((source.len() * PACKED) as u32).to_le_bytes());
        source.iter().for_each(|(_, packed)| bytes.extend(packed));
        bytes.extend(self.real[0].texture_model().unwrap_or(0).to_le_bytes());
        // A faultless capture with ridges of the usual period, not pinned and not dirty.
        bytes.extend([1f32.to_le_bytes(); 3].as_flattened());
        bytes.extend([0; 1 + 3 * size_of::<f32>()]);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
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

fn source(template: &Template) -> Source {
    let (minutiae, bytes) = (template.minutiae(), template.to_bytes());
    let mean =
        |of: fn(&Minutia) -> f32| minutiae.iter().map(of).sum::<f32>() / minutiae.len() as f32;
    let (x, y, scale) = (mean(|m| m.x), mean(|m| m.y), STANDARD_DPI / template.dpi());
    let centred = minutiae.iter().map(|m| Minutia {
        x: (m.x - x) * scale,
        y: (m.y - y) * scale,
        ..*m
    });
    // The resolution, the count, the minutiae and the texture's length come first.
    let packed = &bytes[HEADER + 4 + 2 + 17 * minutiae.len() + 4..];
    centred.zip(packed.as_chunks().0.iter().copied()).collect()
}
