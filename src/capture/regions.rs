//! Parting the cells that lie on skin into regions, at the necks between them.

use std::f32::consts::SQRT_2;

use super::survey::{LIKELY, Survey};

/// A cell inside an outline belongs to a region if skin is this probable there, or if skin surrounds it.
const LEAST_SKIN: f32 = 0.25;
/// Two regions stay apart if the neck between them is under this share of the thinner one's width.
const NECK: f32 = 0.72;
/// A region that reaches less far than this from its rim, in cells, is part of whatever it touches.
pub(super) const LEAST_DEPTH: f32 = 3.0;

/// Cells that hang together.
pub(super) struct Region {
    pub cells: Vec<usize>,
    /// The most cells from its rim to its inside: half its width.
    pub depth: f32,
}

/// What lies past the image's border.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Beyond {
    /// Nothing: a finger that fills the sensor ends there.
    Nothing,
    /// More of whatever the border cuts, so that a neighbour's edge is as deep as it looks.
    More,
}

/// The largest first.
pub(super) fn regions(survey: &Survey, beyond: Beyond) -> Vec<Region> {
    let grid = Grid {
        width: survey.live.width,
        height: survey.live.height,
    };
    let is_skin =
        |cell: usize| survey.outline.values[cell] > LIKELY && survey.skin.values[cell] > LEAST_SKIN;
    let mut regions = grid.basins(&grid.depths(
        &grid.without_holes(survey.cells().map(is_skin).collect()),
        beyond,
    ));
    regions.sort_by_key(|region| std::cmp::Reverse(region.cells.len()));
    regions
}

#[derive(Clone, Copy)]
struct Grid {
    width: usize,
    height: usize,
}

impl Grid {
    /// The cell `right` and `down` of `cell`, unless that is outside.
    fn beside(self, cell: usize, (right, down): (isize, isize)) -> Option<usize> {
        let x = (cell % self.width)
            .checked_add_signed(right)
            .filter(|&x| x < self.width)?;
        let y = (cell / self.width)
            .checked_add_signed(down)
            .filter(|&y| y < self.height)?;
        Some(y * self.width + x)
    }

    fn neighbours(self, cell: usize) -> impl Iterator<Item = Option<usize>> {
        [(-1, 0), (1, 0), (0, -1), (0, 1)]
            .into_iter()
            .map(move |step| self.beside(cell, step))
    }

    /// `mask` with every cell that has no way to the border.
    fn without_holes(self, mask: Vec<bool>) -> Vec<bool> {
        let mut filled = vec![true; mask.len()];
        let mut open = Vec::from_iter(
            (0..mask.len()).filter(|&cell| self.neighbours(cell).any(|next| next.is_none())),
        );
        while let Some(cell) = open.pop() {
            if !mask[cell] && filled[cell] {
                filled[cell] = false;
                open.extend(self.neighbours(cell).flatten());
            }
        }
        filled
    }

    /// Each cell's distance from the nearest that is not in `mask`.
    fn depths(self, mask: &[bool], beyond: Beyond) -> Vec<f32> {
        let outside = if beyond == Beyond::More {
            self.width.max(self.height) as f32
        } else {
            0.0
        };
        let mut depths =
            Vec::from_iter(mask.iter().map(|&is_in| if is_in { f32::MAX } else { 0.0 }));
        let forward = (0..mask.len()).map(|cell| (cell, 1));
        for (cell, sign) in forward
            .clone()
            .chain(forward.rev().map(|(cell, _)| (cell, -1)))
        {
            for (right, down, length) in [
                (-1, 0, 1.0),
                (0, -1, 1.0),
                (-1, -1, SQRT_2),
                (1, -1, SQRT_2),
            ] {
                let before = self
                    .beside(cell, (sign * right, sign * down))
                    .map_or(outside, |before| depths[before]);
                depths[cell] = depths[cell].min(before + length);
            }
        }
        depths
    }

    /// A watershed from the deepest cells outward.
    fn basins(self, depths: &[f32]) -> Vec<Region> {
        let mut order = Vec::from_iter((0..depths.len()).filter(|&cell| depths[cell] > 0.0));
        order.sort_by(|&a, &b| depths[b].total_cmp(&depths[a]));
        // Each reached cell points toward the deepest of its basin.
        let mut parents: Vec<Option<usize>> = vec![None; depths.len()];
        fn root(parents: &mut [Option<usize>], cell: usize) -> Option<usize> {
            let mut root = parents[cell]?;
            while parents[root] != Some(root) {
                root = parents[root]?;
            }
            parents[cell] = Some(root);
            Some(root)
        }
        for &cell in &order {
            let mut own = cell;
            parents[cell] = Some(cell);
            for next in self.neighbours(cell).flatten() {
                let Some(other) = root(&mut parents, next).filter(|&other| other != own) else {
                    continue;
                };
                let (shallow, deep) = if depths[own] <= depths[other] {
                    (own, other)
                } else {
                    (other, own)
                };
                if depths[shallow] < LEAST_DEPTH || depths[cell] >= NECK * depths[shallow] {
                    parents[shallow] = Some(deep);
                    own = deep;
                }
            }
        }
        let mut regions = std::collections::BTreeMap::new();
        for cell in order {
            let deepest = root(&mut parents, cell).unwrap_or(cell);
            let region = regions.entry(deepest).or_insert(Region {
                cells: Vec::new(),
                depth: depths[deepest],
            });
            region.cells.push(cell);
        }
        regions.into_values().collect()
    }
}

#[test]
fn discs_that_touch_stay_apart_even_if_cut_and_a_ring_or_a_long_shape_is_one() {
    let grid = Grid {
        width: 44,
        height: 24,
    };
    let sizes = |is_in: &dyn Fn(f32, f32) -> bool| {
        let mask = (0..44 * 24).map(|cell| is_in((cell % 44) as f32, (cell / 44) as f32 - 12.0));
        Vec::from_iter(
            grid.basins(&grid.depths(&grid.without_holes(mask.collect()), Beyond::More))
                .iter()
                .map(|region| region.cells.len()),
        )
    };
    let two = sizes(&|x, y| (x - 12.0).hypot(y) < 9.0 || (x - 28.0).hypot(y) < 9.0);
    assert!(
        two.len() == 2 && two.iter().all(|size| (225..260).contains(size)),
        "{two:?}"
    );
    assert_eq!(
        sizes(&|x, y| (4.0..9.0).contains(&(x - 12.0).hypot(y))),
        sizes(&|x, y| (x - 12.0).hypot(y) < 9.0)
    );
    assert_eq!(
        sizes(&|x, y| (x + 4.0).hypot(y) < 9.5 || (x - 12.0).hypot(y) < 8.5).len(),
        2
    );
    assert_eq!(sizes(&|x, y| ((x - 22.0) / 2.2).hypot(y) < 8.0).len(), 1);
}
