//! Touches that overlap, stitched into one picture.

use std::sync::{Arc, LazyLock};

use num_complex::Complex32;

use super::keypoints::{KeypointModel, Keypoints};
use super::picture::Picture;
use super::refine::Skin;
use super::warp::{Warp, carried_frame};
use crate::features::flow::COARSE_PIXELS;
use crate::geometry::Pose;
use crate::image::plane::Plane;
use crate::image::plane::ramp;
use crate::image::taps::Taps;
use crate::image::{Frame, Grid, Wave};

/// A piece is painted in squares of this many pixels, within which its warp is straight.
const TILE: usize = 12;
/// A touch's weight fades in over this many pixels from its border.
const FEATHER: f32 = 10.0;
/// Its weight grows as the mean square of its wave, in a window of this sigma, goes through this range.
const PRESENCE_SIGMA: f32 = 4.0;
const PRESENCE: (f32, f32) = (0.04, 0.55);
/// The weight of ridges with no direction, beside 1 more for the clearest.
const LEAST_CLARITY: f32 = 0.2;
/// Less weight than this is no skin.
const LEAST_WEIGHT: f32 = 0.03;

/// An enrolled touch.
pub(crate) struct Enrolled {
    pub picture: Picture,
    pub keypoints: Keypoints,
}

/// A touch in its place on a mosaic.
pub(crate) struct Piece {
    pub touch: Arc<Enrolled>,
    pub warp: Warp,
    /// Its keypoints and minutiae, on the mosaic.
    pub keypoints: Vec<Pose>,
    pub minutiae: Vec<(Pose, f32)>,
    paint: Paint,
}

/// Weighted values and their weights, from `corner` on.
struct Paint {
    corner: (i32, i32),
    sums: Plane,
    weights: Plane,
}

#[derive(Clone)]
pub(crate) struct Mosaic {
    pub pieces: Vec<Arc<Piece>>,
    canvas: Arc<Canvas>,
}

struct Canvas {
    corner: Complex32,
    wave: Wave,
    /// The pixels that hold skin.
    area: usize,
}

impl Enrolled {
    pub fn new(picture: Picture, model: &KeypointModel) -> Self {
        Self {
            keypoints: model.dense(&picture.map),
            picture,
        }
    }
}

impl Piece {
    pub fn new(touch: Arc<Enrolled>, warp: Warp) -> Self {
        let (picture, carry) = (&touch.picture, |pose| warp.carry_pose(pose));
        Self {
            keypoints: touch.keypoints.poses.iter().map(carry).collect(),
            minutiae: picture
                .minutiae
                .iter()
                .map(|(pose, quality)| (carry(pose), *quality))
                .collect(),
            paint: Paint::of(picture, &warp),
            touch: touch.clone(),
            warp,
        }
    }

    /// Whether it shows skin at this point of the mosaic.
    pub fn covers(&self, at: Complex32) -> bool {
        let Paint {
            corner, weights, ..
        } = &self.paint;
        let (x, y) = (at.re - corner.0 as f32, at.im - corner.1 as f32);
        (0.0..weights.width as f32).contains(&x)
            && (0.0..weights.height as f32).contains(&y)
            && weights.nearest(x, y) > LEAST_WEIGHT
    }
}

/// The first column and the width, and the first row and the height, of the tiles that hold `warps`.
pub(super) fn extent<'a>(warps: impl IntoIterator<Item = &'a Warp> + Clone) -> [(i32, usize); 2] {
    [|at: &Complex32| at.re, |at: &Complex32| at.im].map(|part| {
        let nodes = warps
            .clone()
            .into_iter()
            .flat_map(|warp| &warp.nodes)
            .map(part);
        let (low, high) = nodes.fold((f32::MAX, f32::MIN), |(low, high), at| {
            (low.min(at), high.max(at))
        });
        // The mesh may end half a tile inside the touch.
        let (first, end) = (
            (low / TILE as f32 - 0.5).floor(),
            (high / TILE as f32 + 0.5).ceil(),
        );
        (first as i32 * TILE as i32, (end - first) as usize * TILE)
    })
}

impl Paint {
    fn of(picture: &Picture, warp: &Warp) -> Self {
        static GRID: LazyLock<Grid> = LazyLock::new(|| Grid::square(TILE, 1.0));
        let (wave, weights) = (&picture.map.wave, weights_of(picture));
        let [(left, width), (top, height)] = extent([warp]);
        let mut paint = Self {
            corner: (left, top),
            sums: Plane::zeros(width, height),
            weights: Plane::zeros(width, height),
        };
        let (mut values, mut shares) = ([[0.0; TILE]; TILE], [[0.0; TILE]; TILE]);
        for (x, y) in (0..height)
            .step_by(TILE)
            .flat_map(|y| (0..width).step_by(TILE).map(move |x| (x, y)))
        {
            let middle =
                |corner: i32, at: usize| corner as f32 + at as f32 + (TILE - 1) as f32 / 2.0;
            let pose = Pose {
                at: Complex32::new(middle(left, x), middle(top, y)),
                heading: Complex32::ONE,
            };
            let back = warp.back(pose.at);
            // So near a point that is known, one step of the search is enough.
            let frame = carried_frame(&pose, TILE as f32 / 3.0, |to| {
                let guess = back + (to - pose.at) * warp.turn.conj();
                guess + (to - warp.carry(guess)) * warp.turn.conj()
            });
            wave.sample(&GRID, &frame, values.as_flattened_mut());
            weights.sample(&GRID, &frame, shares.as_flattened_mut());
            for (row, (values, shares)) in values.iter().zip(&shares).enumerate() {
                let start = (y + row) * width + x;
                paint.weights.values[start..][..TILE].copy_from_slice(shares);
                let weighted: [f32; TILE] = std::array::from_fn(|i| values[i] * shares[i]);
                paint.sums.values[start..][..TILE].copy_from_slice(&weighted);
            }
        }
        paint
    }
}

/// How much each pixel of `picture` counts among others of the same skin.
fn weights_of(picture: &Picture) -> Wave {
    let (coherence, size) = (&picture.map.coherence, picture.map.wave.size);
    let shrink = |from, to| Taps::gaussian(from, to, COARSE_PIXELS, PRESENCE_SIGMA);
    let squares = picture.map.wave.plane().mapped(|value| value * value);
    let mut coarse = squares.filtered(
        &shrink(size.0, coherence.width),
        &shrink(size.1, coherence.height),
    );
    for (weight, coherence) in coarse.values.iter_mut().zip(&coherence.values) {
        *weight = 1.8 * ramp(PRESENCE, *weight) * (LEAST_CLARITY + coherence * coherence);
    }
    let enlarge = |from, to| Taps::linear(from, to, COARSE_PIXELS.recip());
    let mut weights = coarse.filtered(
        &enlarge(coarse.width, size.0),
        &enlarge(coarse.height, size.1),
    );
    let feather = |length: usize| {
        Vec::from_iter(
            (0..length).map(|at| ((at.min(length - 1 - at) as f32 + 0.5) / FEATHER).min(1.0)),
        )
    };
    let across = feather(size.0);
    for (row, down) in weights.values.chunks_exact_mut(size.0).zip(feather(size.1)) {
        row.iter_mut()
            .zip(&across)
            .for_each(|(weight, across)| *weight *= across.min(down));
    }
    Wave::new(&weights.values, size)
}

impl Mosaic {
    /// Of one piece or more.
    pub fn new(pieces: Vec<Arc<Piece>>) -> Self {
        let [(left, width), (top, height)] = extent(pieces.iter().map(|piece| &piece.warp));
        let (mut sums, mut weights) = (vec![0.0; width * height], vec![0.0; width * height]);
        for Piece { paint, .. } in pieces.iter().map(|piece| &**piece) {
            let start = (paint.corner.1 - top) as usize * width + (paint.corner.0 - left) as usize;
            for (total, own) in [(&mut sums, &paint.sums), (&mut weights, &paint.weights)] {
                for (total, own) in total[start..]
                    .chunks_mut(width)
                    .zip(own.values.chunks_exact(own.width))
                {
                    total
                        .iter_mut()
                        .zip(own)
                        .for_each(|(total, own)| *total += own);
                }
            }
        }
        sums.iter_mut()
            .zip(&weights)
            .for_each(|(sum, weight)| *sum /= weight.max(LEAST_WEIGHT));
        let canvas = Canvas {
            corner: Complex32::new(left as f32, top as f32),
            wave: Wave::new(&sums, (width, height)),
            area: weights
                .iter()
                .filter(|&&weight| weight > LEAST_WEIGHT)
                .count(),
        };
        Self {
            pieces,
            canvas: canvas.into(),
        }
    }

    pub fn with(&self, piece: Piece) -> Self {
        Self::new(self.pieces.iter().cloned().chain([piece.into()]).collect())
    }

    /// The pixels that hold skin.
    pub fn area(&self) -> usize {
        self.canvas.area
    }

    /// The minutiae of all its pieces, each once, and doubted as far as other pieces do not show it.
    #[cfg(feature = "registry")]
    pub fn minutiae(&self) -> Vec<crate::geometry::Minutia> {
        use crate::geometry::{Angle, Minutia, Tolerance};
        let placed = |&(Pose { at, heading }, quality): &(Pose, f32)| Minutia {
            quality,
            ..Minutia::new(at.re, at.im, Angle::of_step(heading.re, heading.im))
        };
        let mut all = Vec::from_iter(
            self.pieces
                .iter()
                .flat_map(|piece| &piece.minutiae)
                .map(placed),
        );
        all.sort_by(|a, b| a.quality.total_cmp(&b.quality));
        let mut distinct = Vec::new();
        while let Some(best) = all.pop() {
            let is_same = |other: &mut Minutia| {
                Tolerance::SAME_MINUTIA.holds(&best, other, crate::geometry::STANDARD_DPI)
            };
            let total = best.quality
                + all
                    .extract_if(.., is_same)
                    .map(|same| same.quality)
                    .sum::<f32>();
            let depth = self.depth(Complex32::new(best.x, best.y)).max(1);
            distinct.push(Minutia {
                quality: (total / depth as f32).min(best.quality),
                ..best
            });
        }
        distinct
    }

    /// How many pieces show this point.
    pub fn depth(&self, at: Complex32) -> usize {
        self.pieces.iter().filter(|piece| piece.covers(at)).count()
    }
}

impl Skin for Mosaic {
    fn sample(&self, grid: &Grid, frame: &Frame, out: &mut [f32]) {
        let corner = self.canvas.corner;
        let origin = (frame.origin.0 - corner.re, frame.origin.1 - corner.im);
        self.canvas
            .wave
            .sample(grid, &Frame { origin, ..*frame }, out);
    }
}
