//! One made-up capture, and what the finder should say of each of its cells.

use fastrand::Rng;
use num_complex::Complex32;

use super::source::Source;
use crate::capture::finder::{self, CELL, USUAL_PERIOD, output};
use crate::capture::survey::{SECOND_LOOK_RATIO, by_cell, typical_contrast};
use crate::geometry::STANDARD_DPI;
use crate::image::plane::Plane;
use crate::image::taps::{Taps, position};
use crate::image::{COARSE_STEP, Image, Ridges};
use crate::train::augment::{
    any_direction, any_marks, bell, between, ink_of, log_between, noise, scatter,
};

/// The longest side of a scene, in pixels.
pub(super) const SIDE: usize = 320;
/// Within this many pixels of where two fingers meet, a cell is inside neither's outline.
const SEAM: f32 = 14.0;
/// Two fingers are wholly overlaid if the weaker's contrast, times this, reaches the other's.
const OVERLAY_GAIN: f32 = 1.7;
/// A blur of this share of the ridge period is a fault.
const BLURRED: std::ops::Range<f32> = 0.22..0.38;
/// Ridges under this share of the scene's contrast cannot be read, even with nothing over them.
const LEAST_READABLE: f32 = 0.06;
/// Ridges can be followed through other marks of this much more contrast.
const RIDGE_ADVANTAGE: f32 = 1.15;

/// What each output should be, or NaN where that is not known.
pub(super) type Targets = [f32; output::COUNT];

pub(super) struct Scene {
    pub input: Plane,
    /// Row by row.
    pub cells: Vec<Targets>,
}

/// What a second print is to the first.
#[derive(Clone, Copy, PartialEq)]
enum Company {
    Neighbour,
    Overlaid,
    Residue,
}

/// A print as it lies in a scene.
struct Placed {
    /// How much light it takes, from 0 to 1.
    ink: Plane,
    /// For each cell; NaN where it is not known.
    inside: Vec<f32>,
    period: f32,
    is_blurred: bool,
}

impl Placed {
    /// `source`, `scale` times as large and turned by `turn`, with its middle `away` from the scene's.
    fn new(
        source: &Source,
        size: (usize, usize),
        (scale, turn): (f32, Complex32),
        away: Complex32,
        rng: &mut Rng,
    ) -> Self {
        let (image, cut) = match rng.f32() < 0.45 {
            true => source.image.degraded(between(rng, 0.2, 1.0), rng),
            false => (source.image.clone(), None),
        };
        let mut ink = ink_of(&image);
        let is_blurred = rng.f32() < 0.08;
        if is_blurred {
            let sigma = source.period * between(rng, BLURRED.start, BLURRED.end);
            // A moving finger is blurred along one axis.
            let [across, down] = [
                [sigma, sigma],
                [sigma, sigma],
                [1.5 * sigma, 0.5],
                [0.5, 1.5 * sigma],
            ][rng.usize(..4)];
            let taps = |length, sigma| Taps::gaussian(length, length, 1.0, sigma);
            ink = ink.filtered(&taps(ink.width, across), &taps(ink.height, down));
        }
        if rng.f32() < 0.05 {
            // A wet finger's ridges swell until its valleys close.
            let swelling = between(rng, 1.8, 4.0);
            ink = ink
                .blurred(between(rng, 0.8, 1.6))
                .mapped(|ink| (swelling * ink).min(1.0));
        }
        let is_mirrored = rng.bool();
        let middle = |width: usize, height: usize| {
            Complex32::new(width as f32 - 1.0, height as f32 - 1.0) / 2.0
        };
        let (from, to) = (middle(size.0, size.1) + away, middle(ink.width, ink.height));
        let in_source = |x: f32, y: f32| {
            let at = (Complex32::new(x, y) - from) * turn / scale;
            let at = to + if is_mirrored { -at.conj() } else { at };
            let depth = at
                .re
                .min(at.im)
                .min(2.0 * to.re - at.re)
                .min(2.0 * to.im - at.im);
            (at, depth)
        };
        let softness = log_between(rng, 1.0, 20.0);
        let mut placed = Plane::zeros(size.0, size.1);
        for (y, row) in placed.values.chunks_exact_mut(size.0).enumerate() {
            for (x, value) in row.iter_mut().enumerate() {
                if let (at, depth @ 0.0..) = in_source(x as f32, y as f32) {
                    *value = ink.between(at.re, at.im) * (depth / softness).min(1.0);
                }
            }
        }
        let inside = cell_centres(size).map(|(x, y)| {
            let (at, depth) = in_source(x, y);
            let is_left = depth > 0.0 && cut.is_none_or(|cut| cut.depth(at.re, at.im) > 0.0);
            let at = at / COARSE_STEP as f32;
            if is_left {
                source.inside.nearest(at.re - 0.5, at.im - 0.5)
            } else {
                0.0
            }
        });
        Self {
            ink: placed,
            inside: inside.collect(),
            period: source.period * scale,
            is_blurred,
        }
    }

    /// Ends the print `gap` short of a line, which lies `middle` from the scene's middle and faces
    /// `toward`. Says for each cell whether it is on that line.
    fn pressed_against(
        &mut self,
        middle: Complex32,
        toward: Complex32,
        gap: f32,
        rng: &mut Rng,
    ) -> Vec<bool> {
        let size = (self.ink.width, self.ink.height);
        let middle = middle + Complex32::new(size.0 as f32, size.1 as f32) / 2.0;
        let depth = |(x, y): (f32, f32)| ((middle - Complex32::new(x, y)) * toward.conj()).re;
        let softness = between(rng, 1.0, 10.0);
        for (index, ink) in self.ink.values.iter_mut().enumerate() {
            *ink *= ((depth(((index % size.0) as f32, (index / size.0) as f32)) - gap) / softness)
                .clamp(0.0, 1.0);
        }
        for (inside, _) in self
            .inside
            .iter_mut()
            .zip(cell_centres(size))
            .filter(|(_, at)| depth(*at) < 0.0)
        {
            *inside = 0.0;
        }
        cell_centres(size)
            .map(|at| depth(at).abs() < SEAM)
            .collect()
    }

    fn faded(mut self, strength: f32) -> Self {
        self.ink = self.ink.mapped(|ink| ink * strength);
        self
    }
}

fn cell_centres((width, height): (usize, usize)) -> impl Iterator<Item = (f32, f32)> {
    let (columns, rows) = (width.div_ceil(CELL), height.div_ceil(CELL));
    let centre = |cell: usize, cells, length| position(cell as f32, cells, length, CELL as f32);
    (0..columns * rows).map(move |cell| {
        (
            centre(cell % columns, columns, width),
            centre(cell / columns, rows, height),
        )
    })
}

impl Scene {
    pub fn new(sources: &[Source], rng: &mut Rng) -> Self {
        let size = match rng.f32() < 0.2 {
            true => (rng.usize(54..=SIDE), rng.usize(54..=SIDE)),
            false => (SIDE - rng.usize(..CELL), SIDE - rng.usize(..CELL)),
        };
        let scale = match rng.f32() < 0.55 {
            true => (0.08 * bell(rng)).exp(),
            false => log_between(rng, 0.38, 2.5),
        };
        // People put their fingers down alike, so a second print mostly lies as the first does.
        let upright = if rng.bool() {
            any_direction(rng)
        } else {
            Complex32::I.powu(rng.u32(..4))
        };
        let place = |away: Complex32, rng: &mut Rng| {
            let turn = match rng.u32(..10) {
                0..3 => upright,
                3..8 => upright * Complex32::cis(0.25 * bell(rng)),
                _ => any_direction(rng),
            };
            Placed::new(
                &sources[rng.usize(..sources.len())],
                size,
                (scale, turn),
                away,
                rng,
            )
        };
        let (has_finger, strength) = (rng.f32() < 0.85, log_between(rng, 0.2, 1.2).min(0.95));
        let mut away = scatter(rng) * 45.0 * scale;
        let company = [
            (10, Company::Neighbour),
            (20, Company::Overlaid),
            (52, Company::Residue),
        ];
        let roll = rng.u32(..100);
        let company = company
            .into_iter()
            .find(|(limit, _)| has_finger && roll < *limit)
            .map(|found| found.1);
        let step = any_direction(rng) * between(rng, 150.0, 300.0) * scale;
        if company == Some(Company::Neighbour) {
            away -= step / 2.0;
        }
        let mut finger = has_finger.then(|| place(away, rng).faded(strength));
        let mut second = company.map(|company| match company {
            Company::Neighbour => place(away + step, rng).faded(strength * between(rng, 0.7, 1.05)),
            Company::Overlaid => {
                place(scatter(rng) * 45.0, rng).faded(strength * between(rng, 0.6, 1.05))
            }
            Company::Residue => {
                place(scatter(rng) * 55.0, rng).faded(strength * log_between(rng, 0.07, 0.6))
            }
        });
        let mut seam = Vec::new();
        if let (Some(Company::Neighbour), Some(finger), Some(second)) =
            (company, &mut finger, &mut second)
        {
            let (middle, gap) = (away + step / 2.0, between(rng, -2.0, 8.0));
            seam = finger.pressed_against(middle, step / step.norm(), gap, rng);
            second.pressed_against(middle, -step / step.norm(), gap, rng);
        }
        let is_residue = company == Some(Company::Residue);
        let marks = (!has_finger || rng.f32() < 0.45).then(|| {
            let strength = if rng.bool() {
                between(rng, 0.6, 1.0)
            } else {
                log_between(rng, 0.08, 0.7)
            };
            any_marks(size, rng).mapped(|ink| ink * strength)
        });

        let (paper, is_added) = (between(rng, 170.0, 265.0), rng.f32() < 0.25);
        let mut light = Plane::zeros(size.0, size.1).mapped(|_| paper);
        // The contrast that each layer adds to those under it.
        let mut lay = |ink: Option<&Plane>| {
            let Some(ink) = ink else {
                return vec![0.0; cell_centres(size).count()];
            };
            let mut taken = ink.clone();
            for (light, taken) in light.values.iter_mut().zip(&mut taken.values) {
                *taken = (*taken * if is_added { paper } else { *light }).min(*light);
                *light -= *taken;
            }
            cell_contrasts(&taken)
        };
        let [own, rival] =
            [&finger, &second].map(|placed| lay(placed.as_ref().map(|placed| &placed.ink)));
        let covering = lay(marks.as_ref());
        let (grain, amount) = (noise(&light, (1.0, 1.0), rng), log_between(rng, 0.5, 10.0));
        let pixels = light
            .values
            .iter()
            .zip(&grain.values)
            .map(|(light, grain)| (light + amount * grain) as u8);
        let image = Image::new(pixels.collect(), size.0, size.1, STANDARD_DPI)
            .expect("the size is in range");
        let ridges = Ridges::new(&image);

        let on_skin = (0..own.len()).filter(|&cell| {
            finger
                .iter()
                .chain(&second)
                .any(|placed| placed.inside[cell] == 1.0)
        });
        let of_skin = typical_contrast(on_skin.map(|cell| own[cell].hypot(rival[cell]))).max(1.0);
        let of_all = typical_contrast(ridges.contrast.values.iter().copied()).max(1.0);
        // A first look takes the strongest thing for the finger, and is not asked what is living.
        let is_first_look = of_skin < 2.0 || of_all > SECOND_LOOK_RATIO * of_skin && rng.bool();
        let reference = if is_first_look { of_all } else { of_skin } * (0.12 * bell(rng)).exp();
        let cells = (0..own.len()).map(|cell| {
            let inside =
                |placed: &Option<Placed>| placed.as_ref().map_or(0.0, |placed| placed.inside[cell]);
            let clutter = (covering[cell] / RIDGE_ADVANTAGE)
                .hypot(0.2 * amount)
                .max(LEAST_READABLE * of_skin);
            let layers = [
                (inside(&finger), own[cell], &finger),
                (inside(&second), rival[cell], &second),
            ];
            let mut targets = targets(layers, clutter, is_residue);
            if seam.get(cell) == Some(&true) {
                targets[output::OUTLINE] = 0.0;
            }
            if has_finger && is_first_look {
                targets[output::LIVE] = f32::NAN;
            }
            targets
        });
        Self {
            input: finder::input(&ridges, (&ridges.wave.halved(0), 0), reference),
            cells: cells.collect(),
        }
    }
}

/// The root mean square of what is left of `layer` without its local mean, in each cell.
fn cell_contrasts(layer: &Plane) -> Vec<f32> {
    let pixels = layer
        .values
        .iter()
        .map(|&value| (value + 8.0) as u8)
        .collect();
    let image =
        Image::new(pixels, layer.width, layer.height, STANDARD_DPI).expect("the size is in range");
    by_cell(&Ridges::new(&image).contrast, (layer.width, layer.height)).values
}

/// From 0 to 1 as `contrast` goes from well under its `rival` to well over it.
fn dominance(contrast: f32, rival: f32) -> f32 {
    (0.5 + ((contrast + 1e-3) / rival).ln()).clamp(0.0, 1.0)
}

/// Each of the two `layers` is how far the cell is inside a print, its contrast there, and the print.
fn targets(layers: [(f32, f32, &Option<Placed>); 2], clutter: f32, is_residue: bool) -> Targets {
    let [(own_inside, own, finger), (rival_inside, rival, second)] = layers;
    // What does not show is known not to be there, even where the outline is in doubt.
    let shown = |inside: f32, share: f32| if share == 0.0 { 0.0 } else { inside * share };
    let either = |a: f32, b: f32| {
        if a.max(b) < 1.0 && (a + b).is_nan() {
            f32::NAN
        } else {
            a.max(b)
        }
    };
    let own_live = shown(own_inside, dominance(own, rival.hypot(clutter)));
    let rival_live = shown(rival_inside, dominance(rival, own.hypot(clutter)));
    let skin = either(
        shown(own_inside, dominance(own, clutter)),
        shown(rival_inside, dominance(rival, clutter)),
    );
    let mut targets = [f32::NAN; output::COUNT];
    targets[output::SKIN] = skin;
    targets[output::LIVE] = if is_residue {
        own_live
    } else {
        either(own_live, rival_live)
    };
    targets[output::OUTLINE] = match is_residue {
        true => either(own_inside, shown(rival_inside, dominance(rival, clutter))),
        false => either(own_inside, rival_inside),
    };
    if skin > 0.5 {
        let are_both_inside = (own_inside, rival_inside) == (1.0, 1.0);
        targets[output::OVERLAID] =
            f32::from(are_both_inside) * (OVERLAY_GAIN * own.min(rival) / own.max(rival)).min(1.0);
    }
    let strongest = if own > rival { finger } else { second };
    if let Some(print) = strongest
        .as_ref()
        .filter(|_| own_live.max(rival_live) > 0.6)
    {
        targets[output::BLURRED] = f32::from(print.is_blurred);
        targets[output::PERIOD] = (print.period / USUAL_PERIOD).ln() / output::PERIOD_UNIT;
    }
    targets
}
