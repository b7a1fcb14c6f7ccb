//! What is wrong with one finger's capture, and how much that costs its quality.

use super::crossing::crossing;
use super::layout::{Extent, centre};
use super::scan::Scan;
use super::survey::{LIKELY, by_cell};
use crate::fault::{Edge, Fault};
use crate::image::plane::ramp;
use crate::nn::logistic;

/// Each measure starts to lower the quality at the first of its values, and is a fault from halfway
/// to the second, where it leaves [`WORST_QUALITY`].
type Ramp = (f32, f32);
const WORST_QUALITY: f32 = 0.3;

/// The finger's contrast, in units of the least that is accepted.
const FAINT: Ramp = (2.4, 1.0);
/// The share of its cells that are darker than this grey, with less than this contrast.
const DARK: Ramp = (0.1, 0.5);
const DARK_GREY: f32 = 95.0;
const DARK_CONTRAST: f32 = 20.0;
/// The mean probability of blur.
const BLURRED: Ramp = (0.15, 0.65);
/// That of a second finger, plus so many times the share of the ridges that cross. The two err on
/// different prints.
const OVERLAID: Ramp = (0.42, 0.86);
const CROSSING_WEIGHT: f32 = 9.0;
/// From so many cells of other marks for each living one, an overlay is taken for such marks.
const CLUTTERED: f32 = 0.2;
/// The living cells, as a share of this many or of most of a smaller image.
const LITTLE: Ramp = (1.1, 0.35);
const ENOUGH_CELLS: f32 = 190.0;
const ENOUGH_SHARE: f32 = 0.6;
/// The cells of residue for each living one.
const RESIDUE: Ramp = (0.15, 0.65);
/// The mean probability that skin shows, inside the finger's outline.
const NOISY: Ramp = (0.95, 0.7);
/// The finger's distance from the centre toward a border that it touches, as a share of the image.
const OFF_CENTRE: Ramp = (0.12, 0.24);

/// With no finger found, cells this much darker than the lightest are a blot if they are within
/// this share of the image, and lie in its middle.
const BLOT_GREYS: f32 = 40.0;
const BLOT_SHARES: std::ops::Range<f32> = 0.1..0.85;
const BLOT_OFFSET: f32 = 0.15;

pub(crate) struct Assessment {
    /// The worst first.
    pub faults: Vec<Fault>,
    /// From 0 to 1: what is left of a template's quality.
    pub quality: f32,
}

impl Assessment {
    /// Of what is living in `scan`, which may be a part of `whole`. Only one that has the image to
    /// itself can be off centre.
    pub(crate) fn of(scan: &Scan, whole: &Scan, off_centre: Option<(Edge, f32)>) -> Self {
        let survey = &scan.survey;
        let living = Vec::from_iter(survey.living());
        let mean = |cells: &[usize], value: &dyn Fn(usize) -> f32| {
            cells.iter().map(|&cell| value(cell)).sum::<f32>() / cells.len().max(1) as f32
        };
        let greys = by_cell(&scan.ridges.mean, scan.ridges.size());
        let is_dark = |cell: usize| {
            greys.values[cell] < DARK_GREY && survey.contrast.values[cell] < DARK_CONTRAST
        };
        let dirt = survey.dirt();
        let inside = Vec::from_iter(
            survey
                .cells()
                .filter(|&cell| survey.outline.values[cell] > LIKELY),
        );
        let enough = ENOUGH_CELLS.min(ENOUGH_SHARE * whole.survey.cells().len() as f32);
        // What crosses the ridges is likely more of the marks that lie around them.
        let overlaid = if dirt.clutter > CLUTTERED {
            Fault::Noisy
        } else {
            Fault::SeveralFingers
        };
        let measures = [
            (
                Fault::TooFaint,
                FAINT,
                survey.contrast_of(survey.living()) / scan.ridges.sensor.min_contrast,
            ),
            (
                Fault::TooDark,
                DARK,
                mean(&inside, &|cell| f32::from(is_dark(cell))),
            ),
            (
                Fault::Blurred,
                BLURRED,
                mean(&living, &|cell| logistic(survey.blurred.values[cell])),
            ),
            (
                overlaid,
                OVERLAID,
                dirt.overlay + CROSSING_WEIGHT * crossing(scan),
            ),
            (Fault::TooLittleFinger, LITTLE, living.len() as f32 / enough),
            (Fault::Residue, RESIDUE, dirt.residue),
            (
                Fault::Noisy,
                NOISY,
                mean(&inside, &|cell| {
                    if is_dark(cell) {
                        1.0
                    } else {
                        survey.skin.values[cell]
                    }
                }),
            ),
        ];
        let off_centre =
            off_centre.map(|(edge, offset)| (Fault::OffCentre(edge), OFF_CENTRE, offset));
        let severity = |(fault, ends, value): (Fault, Ramp, f32)| (fault, ramp(ends, value));
        let mut severities = Vec::from_iter(measures.into_iter().chain(off_centre).map(severity));
        severities.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut faults = Vec::new();
        for &(fault, severity) in &severities {
            if severity >= 0.5 && !faults.contains(&fault) {
                faults.push(fault);
            }
        }
        Self {
            faults,
            quality: severities
                .iter()
                .map(|(_, severity)| 1.0 - (1.0 - WORST_QUALITY) * severity)
                .product(),
        }
    }
}

/// The border that the finger on `cells` runs off most, and how far it lies toward it.
pub(super) fn off_centre(scan: &Scan, cells: &[usize]) -> Option<(Edge, f32)> {
    let (width, height) = (scan.survey.live.width, scan.survey.live.height);
    let (Extent { first, last }, (right, down)) =
        (Extent::of(cells, width), offset(cells, width, height));
    let sides = [
        (Edge::Left, -right, first.0 == 0),
        (Edge::Right, right, last.0 + 1 == width),
        (Edge::Top, -down, first.1 == 0),
        (Edge::Bottom, down, last.1 + 1 == height),
    ];
    let touched = sides
        .into_iter()
        .filter(|side| side.2)
        .map(|(edge, offset, _)| (edge, offset));
    touched.max_by(|a, b| a.1.total_cmp(&b.1))
}

/// From the middle of the grid to that of `cells`, as shares of the grid.
fn offset(cells: &[usize], width: usize, height: usize) -> (f32, f32) {
    let (middle, share) = (centre(cells, width), |at: f32, length: usize| {
        (at + 0.5) / length as f32 - 0.5
    });
    (share(middle.re, width), share(middle.im, height))
}

/// Why a scan has no finger to go by, if it shows the trace of one.
pub(crate) fn why_none(scan: &Scan) -> Option<Fault> {
    let (survey, greys) = (&scan.survey, by_cell(&scan.ridges.mean, scan.ridges.size()));
    let lightest = greys.values.iter().copied().fold(0.0, f32::max);
    let blot = Vec::from_iter(
        survey
            .cells()
            .filter(|&cell| greys.values[cell] < lightest - BLOT_GREYS),
    );
    let (right, down) = offset(&blot, greys.width, greys.height);
    let is_blot = BLOT_SHARES.contains(&(blot.len() as f32 / survey.cells().len() as f32))
        && right.hypot(down) < BLOT_OFFSET;
    let most_are = |test: &dyn Fn(usize) -> bool| {
        is_blot && 2 * blot.iter().filter(|&&cell| test(cell)).count() > blot.len()
    };
    if most_are(&|cell| {
        greys.values[cell] < DARK_GREY && survey.contrast.values[cell] < DARK_CONTRAST
    }) {
        Some(Fault::TooDark)
    } else if most_are(&|cell| {
        survey.contrast.values[cell] < FAINT.0 * scan.ridges.sensor.min_contrast
    }) {
        Some(Fault::Blurred)
    } else {
        survey.shows_finger().then_some(Fault::TooFaint)
    }
}
