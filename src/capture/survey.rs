//! What the finder says of each cell of an image, and what follows for a minutia there.

use super::finder::{self, CELL, Finder, USUAL_PERIOD, output};
use crate::geometry::Minutia;
use crate::image::plane::{Plane, ramp};
use crate::image::taps::{Taps, position};
use crate::image::{COARSE_STEP, Ridges, typical_variance};
use crate::nn::logistic;

/// A cell of more than this probability counts.
pub(super) const LIKELY: f32 = 0.5;
/// The finder looks again if the skin's contrast is this far below that of the whole image.
pub(crate) const SECOND_LOOK_RATIO: f32 = 1.3;
/// A minutia is worth nothing where life is less probable than the first, and all from the second on.
const TRUSTED: (f32, f32) = (0.12, 0.55);
/// The logit of life falls by up to so much, as residue's share of the living cells goes through the
/// first range and a cell's share of the finger's contrast through the second.
const RESIDUE_ODDS: f32 = 2.5;
const RESIDUE_SEEN: (f32, f32) = (0.01, 0.06);
const FAINTER: (f32, f32) = (0.85, 0.55);
/// Descriptors see the ridges in full from this probability of life on.
const SHOWN: f32 = 0.35;
/// What is not living is worth hiding if it has this share of the finger's contrast, in this share
/// of the cells.
const HIDDEN_CONTRAST: f32 = 0.12;
const HIDDEN_SHARE: f32 = 0.03;
/// Marks count as clutter from this share of the finger's contrast on.
const CLUTTER_CONTRAST: f32 = 0.35;
/// A finger has this many cells that are this surely living, or this share of a smaller image.
const SURE: f32 = 0.7;
const LEAST_CELLS: usize = 14;
const LEAST_SHARE: f32 = 0.3;

/// Each from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Dirt {
    /// How strongly another finger shows through the living one.
    pub overlay: f32,
    /// The cells of residue, and of other marks, for each living one.
    pub residue: f32,
    pub clutter: f32,
}

/// One value for each cell. The cells share the image's centre.
pub(crate) struct Survey {
    /// Probabilities; see [`output`].
    pub(super) skin: Plane,
    pub live: Plane,
    pub(super) outline: Plane,
    /// Logits, as they are seldom read.
    pub(super) blurred: Plane,
    overlaid: Plane,
    life: Plane,
    log_period: Plane,
    /// In grey levels.
    pub contrast: Plane,
    /// Of the wave.
    size: (usize, usize),
}

/// A plane of the wave's coarse grid, for each cell.
pub(crate) fn by_cell(coarse: &Plane, (width, height): (usize, usize)) -> Plane {
    let step = (CELL / COARSE_STEP) as f32;
    let shrink = |from, length: usize| Taps::gaussian(from, length.div_ceil(CELL), step, 1.0);
    coarse.filtered(&shrink(coarse.width, width), &shrink(coarse.height, height))
}

/// The contrast of whatever has the most, however little room it takes.
pub(crate) fn typical_contrast(contrasts: impl Iterator<Item = f32>) -> f32 {
    typical_variance(contrasts.map(|contrast| contrast * contrast)).sqrt()
}

/// The cells whose logit is positive with all their neighbours', so that no contrast of print
/// beside them reaches in.
fn well_inside(logits: &Plane) -> impl Iterator<Item = usize> {
    let (width, height) = (logits.width, logits.height);
    let around = |at: usize, length: usize| at.saturating_sub(1)..(at + 2).min(length);
    let is_inside = move |&(x, y): &(usize, usize)| {
        around(y, height).all(|y| {
            logits.values[y * width..][around(x, width)]
                .iter()
                .all(|&logit| logit > 0.0)
        })
    };
    (0..height)
        .flat_map(move |y| (0..width).map(move |x| (x, y)))
        .filter(is_inside)
        .map(move |(x, y)| y * width + x)
}

impl Survey {
    /// `halved` is the wave at half resolution, and the zeros around it.
    pub fn new(finder: &Finder, ridges: &Ridges, halved: (&Plane, usize)) -> Self {
        let contrast = by_cell(&ridges.contrast, ridges.size());
        let look = |reference: f32| finder.run(finder::input(ridges, halved, reference.max(1.0)));
        let of_all = typical_contrast(contrast.values.iter().copied());
        let mut outputs = look(of_all);
        // Residue is faint beside a finger, but so is a finger beside black print.
        let of_skin =
            typical_contrast(well_inside(&outputs[output::SKIN]).map(|cell| contrast.values[cell]));
        if of_skin > 0.0 && of_all > SECOND_LOOK_RATIO * of_skin {
            outputs = look(of_skin);
        }
        let [skin, live, outline, blurred, overlaid, log_period] = outputs;
        Self {
            skin: skin.mapped(logistic),
            live: live.mapped(logistic),
            outline: outline.mapped(logistic),
            life: live,
            blurred,
            overlaid,
            log_period,
            contrast,
            size: ridges.size(),
        }
    }

    /// Where some residue is plain, what is fainter than the finger is likely more of it.
    pub(super) fn doubt_faint_cells(&mut self) {
        let doubt = RESIDUE_ODDS * ramp(RESIDUE_SEEN, self.residue());
        if doubt > 0.0 && self.living().next().is_some() {
            let mut contrasts =
                Vec::from_iter(self.living().map(|cell| self.contrast.values[cell]));
            // The strongest fifth may be a pen's stroke or the rim of a hole.
            let place = contrasts.len() * 4 / 5;
            let own = contrasts
                .select_nth_unstable_by(place, f32::total_cmp)
                .1
                .max(1.0);
            for cell in self.cells() {
                let faintness = ramp(FAINTER, self.contrast.values[cell] / own);
                self.live.values[cell] = logistic(self.life.values[cell] - doubt * faintness);
            }
        }
    }

    pub(super) fn cells(&self) -> std::ops::Range<usize> {
        0..self.live.values.len()
    }

    /// The cells that are likely living.
    pub(super) fn living(&self) -> impl Iterator<Item = usize> + Clone {
        self.cells().filter(|&cell| self.live.values[cell] > LIKELY)
    }

    pub(super) fn contrast_of(&self, cells: impl Iterator<Item = usize>) -> f32 {
        typical_contrast(cells.map(|cell| self.contrast.values[cell]))
    }

    /// Whether there is enough that is living to be a finger's, however faint.
    pub(super) fn shows_finger(&self) -> bool {
        let sure = self.live.values.iter().filter(|&&live| live > SURE).count();
        sure >= LEAST_CELLS.min((LEAST_SHARE * self.cells().len() as f32).ceil() as usize)
    }

    /// Whether there is a finger, with at least the contrast that the sensor's owner asks for.
    pub fn has_finger(&self, ridges: &Ridges) -> bool {
        self.shows_finger() && self.contrast_of(self.living()) >= ridges.sensor.min_contrast
    }

    /// The ridge period of what is living, in pixels of the wave.
    pub(super) fn period(&self) -> Option<f32> {
        let weight = |cell: usize| self.live.values[cell].powi(4);
        let total: f32 = self.living().map(weight).sum();
        let sum: f32 = self
            .living()
            .map(|cell| weight(cell) * self.log_period.values[cell])
            .sum();
        // No finger is ten times off, whatever a model says.
        let log_period = (output::PERIOD_UNIT * sum / total).clamp(-2.3, 2.3);
        self.shows_finger().then(|| USUAL_PERIOD * log_period.exp())
    }

    /// The centre of a cell, in pixels of the wave.
    pub(super) fn cell_to_wave(&self, column: f32, row: f32) -> (f32, f32) {
        let step = CELL as f32;
        (
            position(column, self.live.width, self.size.0, step),
            position(row, self.live.height, self.size.1, step),
        )
    }

    pub(super) fn wave_to_cell(&self, (x, y): (f32, f32)) -> (f32, f32) {
        let step = 1.0 / CELL as f32;
        (
            position(x, self.size.0, self.live.width, step),
            position(y, self.size.1, self.live.height, step),
        )
    }

    /// How far a minutia of the caller's image is a living finger's, from 0 to 1.
    pub fn trust(&self, ridges: &Ridges, minutia: &Minutia) -> f32 {
        let (x, y) = self.wave_to_cell(ridges.to_wave(minutia.x, minutia.y));
        ramp(TRUSTED, self.live.between(x, y))
    }

    /// The cells that pass `test` for each living one, up to 1.
    fn share(&self, test: impl Fn(usize) -> bool) -> f32 {
        let passed = self.cells().filter(|&cell| test(cell)).count();
        (passed as f32 / self.living().count().max(1) as f32).min(1.0)
    }

    fn residue(&self) -> f32 {
        self.share(|cell| self.skin.values[cell] - self.live.values[cell] > LIKELY)
    }

    /// What else than the finger shows.
    pub fn dirt(&self) -> Dirt {
        let living = self.living().count().max(1) as f32;
        let least = CLUTTER_CONTRAST * self.contrast_of(self.living());
        Dirt {
            overlay: self
                .living()
                .map(|cell| logistic(self.overlaid.values[cell]))
                .sum::<f32>()
                / living,
            residue: self.residue(),
            clutter: self.share(|cell| {
                self.skin.values[cell] < TRUSTED.0 && self.contrast.values[cell] > least
            }),
        }
    }

    /// Fades out of `ridges` whatever is not living, if there is much of it.
    pub fn hide_clutter(&self, ridges: &mut Ridges) {
        let least = HIDDEN_CONTRAST * self.contrast_of(self.living());
        let is_clutter = |&cell: &usize| {
            self.live.values[cell] < TRUSTED.0 && self.contrast.values[cell] > least
        };
        if self.cells().filter(is_clutter).count() as f32 > HIDDEN_SHARE * self.cells().len() as f32
        {
            ridges
                .wave
                .fade(&self.live.mapped(|live| (live / SHOWN).min(1.0)), CELL);
        }
    }
}
