//! Prints from a dirty sensor, and the strangers that the dirt would pass for them.

use fastrand::Rng;

use super::population::{Round, extracted};
use super::prints::TrainingPrint;
use crate::engine::Models;
use crate::image::Image;
use crate::image::plane::Plane;
use crate::train::augment::{any_marks, bell, ink_of, log_between, tones_of};

/// The range of a mark's contrast, as a share of the finger's own.
const RESIDUE_STRENGTHS: (f32, f32) = (0.1, 0.7);
const MARK_STRENGTHS: (f32, f32) = (0.25, 1.0);
/// Of one sensor's prints, this many in a row share their marks.
const SHARING: usize = 20;
/// A print on residue is compared with this many impressions of the finger that left it, and of its own.
const IMPRESSIONS: usize = 3;

/// One version of each print, and pairs of places in it and in a clean round.
#[derive(Default)]
pub(super) struct Dirty {
    pub round: Round,
    /// Both from this round.
    pub sharing_marks: Vec<[usize; 2]>,
    /// The second from a clean round: the finger that left the residue, and the print's own.
    pub residue_owners: Vec<[usize; 2]>,
    pub mates: Vec<[usize; 2]>,
}

impl Dirty {
    /// Each print pressed on the mark that another finger left.
    pub fn on_residue(prints: &[TrainingPrint], models: &Models, rng: &mut Rng) -> Self {
        let mut dirty = Self::default();
        for (index, print) in prints.iter().enumerate() {
            let is_stranger = |&other: &usize| {
                prints[other].sensor == print.sensor && prints[other].finger != print.finger
            };
            let Some(&last) = rng.choice(&Vec::from_iter((0..prints.len()).filter(is_stranger)))
            else {
                dirty.round.push(None);
                continue;
            };
            let strength =
                log_between(rng, RESIDUE_STRENGTHS.0, RESIDUE_STRENGTHS.1) * darkness(&print.image);
            dirty.round.push(extracted(
                models,
                &through(&print.image, &ink_of(&prints[last].image), strength, rng),
            ));
            dirty
                .residue_owners
                .extend(impressions_like(prints, last, rng).map(|owner| [index, owner]));
            dirty
                .mates
                .extend(impressions_like(prints, index, rng).map(|mate| [index, mate]));
        }
        dirty
    }

    /// Each print through a caption, noise or a pattern that its neighbours in the list share.
    pub fn through_marks(prints: &[TrainingPrint], models: &Models, rng: &mut Rng) -> Self {
        let mut dirty = Self::default();
        for group in prints
            .chunk_by(|a, b| a.sensor == b.sensor)
            .flat_map(|sensor| sensor.chunks(SHARING))
        {
            let (first, image) = (dirty.round.len(), &group[0].image);
            let marks = any_marks((image.width(), image.height()), rng);
            let strength = log_between(rng, MARK_STRENGTHS.0, MARK_STRENGTHS.1);
            for (index, print) in (first..).zip(group) {
                dirty.round.push(extracted(
                    models,
                    &through(&print.image, &marks, strength, rng),
                ));
                let strangers =
                    (first..index).filter(|&other| prints[other].finger != print.finger);
                dirty
                    .sharing_marks
                    .extend(strangers.map(|other| [index, other]));
                dirty
                    .mates
                    .extend(impressions_like(prints, index, rng).map(|mate| [index, mate]));
            }
        }
        dirty
    }
}

/// A few other impressions of the finger of print `index`, from its sensor.
fn impressions_like(
    prints: &[TrainingPrint],
    index: usize,
    rng: &mut Rng,
) -> impl Iterator<Item = usize> + use<> {
    let is_mate = |&other: &usize| {
        other != index
            && (&prints[other].sensor, &prints[other].finger)
                == (&prints[index].sensor, &prints[index].finger)
    };
    rng.choose_multiple((0..prints.len()).filter(is_mate), IMPRESSIONS)
        .into_iter()
}

/// The share of the light that a print's darkest ridges take.
fn darkness(image: &Image) -> f32 {
    let (dark, light) = tones_of(image);
    1.0 - dark / light.max(1.0)
}

/// `image` seen through `strength` times the layer `ink`, which lies on its top left.
fn through(image: &Image, ink: &Plane, strength: f32, rng: &mut Rng) -> Image {
    let mut pixels = image.pixels().to_vec();
    let grain = Vec::from_iter((0..pixels.len().isqrt()).map(|_| 0.5 + 2.0 * bell(rng)));
    for (row, inks) in pixels
        .chunks_mut(image.width())
        .zip(ink.values.chunks(ink.width))
    {
        for (pixel, ink) in row.iter_mut().zip(inks) {
            *pixel = (f32::from(*pixel) * (1.0 - strength * ink.clamp(0.0, 1.0))
                + grain[rng.usize(..grain.len())]) as u8;
        }
    }
    Image::new(pixels, image.width(), image.height(), image.dpi()).expect("the shape is unchanged")
}
