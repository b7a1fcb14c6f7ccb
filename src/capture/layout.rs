//! Which regions are fingers, and which are lower joints, residue or scraps. Lengths are in cells.

use std::cell::LazyCell;

use num_complex::Complex32;

use super::regions::{Beyond, LEAST_DEPTH, Region, regions};
use super::scan::Scan;
use crate::features::Flow;

/// Beside a larger finger, another has this share of its contrast. At least so many of its cells,
/// and a third of them, are this surely skin.
const LEAST_CELLS: usize = 60;
const SURE_SKIN: f32 = 0.85;
const LEAST_CONTRAST: f32 = 0.33;
/// Two fingers' centres lie at least this far apart.
const LEAST_DISTANCE: f32 = 11.5;
/// What reaches less far than this into the image is the edge of a neighbour. So is the only other
/// region, if it is cut by the border and has less than this share of the finger's cells.
const NEIGHBOUR_REACH: usize = 10;
const NEIGHBOUR_SHARE: f32 = 0.35;
/// A lower joint's ridges are at least this parallel. It lies within this distance under a finger,
/// within so many radians of straight down or of its ridges' normal, and is not as deep as a rolled print.
const JOINT_PARALLELISM: f32 = 0.64;
const JOINT_DISTANCE: f32 = 50.0;
const JOINT_SLANT: f32 = 0.4;
const JOINT_DEPTH: f32 = 12.5;
/// Of a finger that is longer than the first of these times its width, the second is its last joint.
const LENGTHS: (f32, f32) = (2.3, 1.8);
/// A fragment this near the only finger is part of it.
const FRAGMENT_GAP: usize = 3;
/// More fingers than one hand has are read in rows. A new row starts this far below the last finger.
const HAND: usize = 5;
const ROW_GAP: f32 = 22.0;

pub(super) struct Layout {
    /// Each finger's cells: from left to right for a hand, and row by row for more.
    pub fingers: Vec<Vec<usize>>,
    /// The cells of the other regions.
    pub rest: Vec<usize>,
}

/// The first and the last column and row.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub first: (usize, usize),
    pub last: (usize, usize),
}

impl Extent {
    pub fn of(cells: &[usize], width: usize) -> Self {
        let start = Self {
            first: (usize::MAX, usize::MAX),
            last: (0, 0),
        };
        cells.iter().map(|cell| (cell % width, cell / width)).fold(
            start,
            |Self { first, last }, (x, y)| Self {
                first: (first.0.min(x), first.1.min(y)),
                last: (last.0.max(x), last.1.max(y)),
            },
        )
    }

    fn is_within(self, gap: usize, of: Self) -> bool {
        let near = |a: Self, b: Self| a.first.0 <= b.last.0 + gap && a.first.1 <= b.last.1 + gap;
        near(self, of) && near(of, self)
    }

    /// How far it reaches into a grid of `size` from a border that it touches.
    fn reach(self, size: (usize, usize)) -> Option<usize> {
        let along = |first: usize, last: usize, length: usize| {
            (first == 0 || last + 1 == length).then_some(last - first + 1)
        };
        let reaches = [
            along(self.first.0, self.last.0, size.0),
            along(self.first.1, self.last.1, size.1),
        ];
        reaches.into_iter().flatten().min()
    }
}

fn place(cell: usize, width: usize) -> Complex32 {
    Complex32::new((cell % width) as f32, (cell / width) as f32)
}

pub(super) fn centre(cells: &[usize], width: usize) -> Complex32 {
    cells
        .iter()
        .map(|&cell| place(cell, width))
        .sum::<Complex32>()
        / cells.len() as f32
}

impl Layout {
    /// Of a scan that shows a finger.
    pub fn of(scan: &Scan) -> Self {
        let (survey, width) = (&scan.survey, scan.survey.live.width);
        let contrast = |region: &Region| survey.contrast_of(region.cells.iter().copied());
        let is_large = |region: &Region| {
            let sure = region
                .cells
                .iter()
                .filter(|&&cell| survey.skin.values[cell] > SURE_SKIN)
                .count();
            sure >= LEAST_CELLS.max(region.cells.len() / 3) && region.depth >= LEAST_DEPTH
        };
        let mut all = regions(survey, Beyond::Nothing);
        // Several fingers are of a slap or a card, whose border is no sensor's rim.
        if all.iter().filter(|region| is_large(region)).count() > 2 {
            all = regions(survey, Beyond::More);
        }
        let strongest = all
            .iter()
            .filter(|region| is_large(region))
            .map(contrast)
            .fold(0.0, f32::max);
        let least_contrast = (LEAST_CONTRAST * strongest).max(scan.ridges.sensor.min_contrast);
        let (all, faint): (Vec<_>, Vec<_>) = all
            .into_iter()
            .partition(|region| contrast(region) >= least_contrast);

        let (mut fingers, mut fragments, mut scraps): (Vec<Region>, _, _) =
            (Vec::new(), faint, Vec::new());
        let count = all.iter().filter(|region| is_large(region)).count();
        for region in all {
            let reach = Extent::of(&region.cells, width).reach((width, survey.live.height));
            let is_near = |other: &Region| {
                (centre(&other.cells, width) - centre(&region.cells, width)).norm() < LEAST_DISTANCE
            };
            let is_small = |largest: &Region| {
                count <= 2
                    && (region.cells.len() as f32) < NEIGHBOUR_SHARE * largest.cells.len() as f32
            };
            match fingers.first() {
                None => fingers.push(region),
                Some(_) if fingers.iter().any(is_near) => fragments.push(region),
                Some(largest)
                    if reach.is_some_and(|reach| reach < NEIGHBOUR_REACH || is_small(largest)) =>
                {
                    scraps.push(region)
                }
                Some(_) if is_large(&region) => fingers.push(region),
                Some(_) => fragments.push(region),
            }
        }
        let flow = LazyCell::new(|| scan.flow());
        let are_joints = Vec::from_iter(
            fingers
                .iter()
                .map(|region| fingers.len() > 1 && is_joint(scan, &flow, region, &fingers)),
        );
        let mut are_joints = are_joints.into_iter();
        fragments.extend(fingers.extract_if(.., |_| are_joints.next() == Some(true)));

        let mut fingers = match &mut fingers[..] {
            [] => vec![survey.living().collect()],
            [only] => {
                let extent = Extent::of(&only.cells, width);
                let is_part = |part: &mut Region| {
                    Extent::of(&part.cells, width).is_within(FRAGMENT_GAP, extent)
                };
                let parts = fragments
                    .extract_if(.., is_part)
                    .flat_map(|part| part.cells);
                vec![only.cells.iter().copied().chain(parts).collect()]
            }
            several => several
                .iter_mut()
                .map(|finger| last_joint(finger, width))
                .collect(),
        };
        in_reading_order(&mut fingers, width);
        let rest = fragments
            .into_iter()
            .chain(scraps)
            .flat_map(|region| region.cells)
            .collect();
        Self { fingers, rest }
    }
}

/// A fingertip's ridges turn through half a circle, and a lower joint's all run across the finger.
fn is_joint(scan: &Scan, flow: &Flow, region: &Region, all: &[Region]) -> bool {
    let width = scan.survey.live.width;
    let (mut sum, mut total) = (Complex32::ZERO, f32::EPSILON);
    for &cell in &region.cells {
        let at = place(cell, width);
        let (x, y) = scan.survey.cell_to_wave(at.re, at.im);
        let doubled = flow.doubled_at(x, y);
        (sum, total) = (sum + doubled * doubled.norm(), total + doubled.norm_sqr());
    }
    let is_under = |upper: &Region| {
        let step = centre(&region.cells, width) - centre(&upper.cells, width);
        let is_across_ridges = (step * step * sum.conj()).arg().abs() < 2.0 * JOINT_SLANT;
        step.im > step.re.abs() / 2.0
            && step.norm() < JOINT_DISTANCE
            && (is_across_ridges || step.re.abs() < JOINT_SLANT * step.im)
    };
    region.depth < JOINT_DEPTH && sum.norm() > JOINT_PARALLELISM * total && all.iter().any(is_under)
}

/// The cells of an upright finger without the joints that hang on to it.
fn last_joint(finger: &Region, width: usize) -> Vec<usize> {
    let middle = centre(&finger.cells, width);
    let spread: Complex32 = finger
        .cells
        .iter()
        .map(|&cell| (place(cell, width) - middle).powi(2))
        .sum();
    let axis = Complex32::cis(spread.arg() / 2.0);
    let down = axis * axis.im.signum();
    let along = |cell: usize| (place(cell, width) * down.conj()).re;
    let ends =
        |(tip, base): (f32, f32), &cell: &usize| (tip.min(along(cell)), base.max(along(cell)));
    let (tip, base) = finger.cells.iter().fold((f32::MAX, f32::MIN), ends);
    let breadth = 2.0 * finger.depth;
    let is_long = base - tip > LENGTHS.0 * breadth && down.im > down.re.abs();
    finger
        .cells
        .iter()
        .copied()
        .filter(|&cell| !is_long || along(cell) - tip <= LENGTHS.1 * breadth)
        .collect()
}

fn in_reading_order(fingers: &mut [Vec<usize>], width: usize) {
    let is_hand = fingers.len() <= HAND;
    let at = |cells: &Vec<usize>| centre(cells, width);
    fingers.sort_by(|a, b| at(a).im.total_cmp(&at(b).im));
    for row in fingers.chunk_by_mut(|upper, lower| is_hand || at(lower).im - at(upper).im < ROW_GAP)
    {
        row.sort_by(|a, b| at(a).re.total_cmp(&at(b).re));
    }
}
