//! Where each point of a touch lies on other skin: a mesh that bends a little.

use num_complex::Complex32;

use super::banded::Banded;
use crate::geometry::{Pose, RigidMotion};
use crate::image::Frame;

/// Pixels between the nodes of a mesh.
const SPACING: f32 = 32.0;
/// The usual stretch within one cell, and the usual change of that from one cell to the next.
const STRAIN: f32 = 0.13;
const BENDING: f32 = 0.1;
/// The usual distance of a node from where a rigid motion puts it, which only keeps it finite.
const SHIFT: f32 = 60.0;

/// Nodes that cover a touch, row by row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mesh {
    columns: usize,
    rows: usize,
    first: Complex32,
}

/// How hard a mesh is bent and stretched: the mean squares, in units of the usual.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stress {
    pub bending: f32,
    pub strain: f32,
}

/// A sum of unknowns with their factors. Node n moves right by unknown 2n, and down by the next.
pub(super) type Terms<'a> = &'a [(usize, f32)];

impl Mesh {
    pub fn over((width, height): (usize, usize)) -> Self {
        // Half a block at each border may lie outside.
        let nodes = |length: usize| ((length as f32 - 12.0) / SPACING).ceil().max(1.0) as usize + 1;
        let first =
            |length: usize| (length as f32 - 1.0 - (nodes(length) - 1) as f32 * SPACING) / 2.0;
        Self {
            columns: nodes(width),
            rows: nodes(height),
            first: Complex32::new(first(width), first(height)),
        }
    }

    pub fn len(&self) -> usize {
        self.columns * self.rows
    }

    fn node(&self, index: usize) -> Complex32 {
        self.first
            + Complex32::new((index % self.columns) as f32, (index / self.columns) as f32) * SPACING
    }

    /// The four nodes around `at` with their shares, and how far it lies outside the mesh.
    #[inline(always)]
    pub(super) fn around(&self, at: Complex32) -> ([(usize, f32); 4], Complex32) {
        let along = |at: f32, nodes: usize| {
            let inside = (at / SPACING).max(0.0).min((nodes - 1) as f32);
            let cell = (inside as usize).min(nodes - 2);
            (cell, inside - cell as f32, at - inside * SPACING)
        };
        let (column, right, beside) = along(at.re - self.first.re, self.columns);
        let (row, down, below) = along(at.im - self.first.im, self.rows);
        let (upper, lower) = (
            row * self.columns + column,
            (row + 1) * self.columns + column,
        );
        let shares = [
            (upper, (1.0 - right) * (1.0 - down)),
            (upper + 1, right * (1.0 - down)),
            (lower, (1.0 - right) * down),
            (lower + 1, right * down),
        ];
        (shares, Complex32::new(beside, below))
    }

    /// Tells `each` of every sum that skin at rest keeps near zero, and whether it is a strain.
    fn restraints(&self, mut each: impl FnMut(Terms, bool)) {
        let (right, down) = (2, 2 * self.columns);
        let (bend, pull) = (1.0 / (BENDING * SPACING), 0.5 / (STRAIN * SPACING));
        for node in 0..self.len() {
            let (across, under) = (
                self.columns - 1 - node % self.columns,
                self.rows - 1 - node / self.columns,
            );
            let (x, y) = (2 * node, 2 * node + 1);
            for at in [x, y] {
                for (room, step) in [(across, right), (under, down)] {
                    if room >= 2 {
                        each(
                            &[(at, bend), (at + step, -2.0 * bend), (at + 2 * step, bend)],
                            false,
                        );
                    }
                }
                if across > 0 && under > 0 {
                    let twist = std::f32::consts::SQRT_2 * bend;
                    each(
                        &[
                            (at, twist),
                            (at + right, -twist),
                            (at + down, -twist),
                            (at + right + down, twist),
                        ],
                        false,
                    );
                }
            }
            if across > 0 && under > 0 {
                let slope = |at: usize, step: usize, side: usize, pull: f32| {
                    [
                        (at, -pull),
                        (at + side, -pull),
                        (at + step, pull),
                        (at + step + side, pull),
                    ]
                };
                each(&slope(x, right, down, pull), true);
                each(&slope(y, down, right, pull), true);
                // A turn costs nothing.
                let shear = pull * std::f32::consts::FRAC_1_SQRT_2;
                each(
                    [slope(x, down, right, shear), slope(y, right, down, shear)].as_flattened(),
                    true,
                );
            }
        }
    }

    /// The equations that hold the nodes where nothing pulls them.
    pub(super) fn stiffness(&self) -> Banded {
        let mut equations = Banded::zeros(2 * self.len(), 4 * self.columns);
        self.restraints(|terms, _| equations.add(terms, 0.0, 1.0));
        (0..2 * self.len()).for_each(|at| equations.add(&[(at, SHIFT.recip())], 0.0, 1.0));
        equations
    }

    pub(super) fn stress(&self, moves: &[f32]) -> Stress {
        let mut squares = [0.0; 2];
        self.restraints(|terms, is_strain| {
            let sum: f32 = terms.iter().map(|&(at, factor)| moves[at] * factor).sum();
            squares[usize::from(is_strain)] += sum * sum;
        });
        let [bending, strain] =
            squares.map(|sum| sum / ((self.columns - 1) * (self.rows - 1)) as f32);
        Stress { bending, strain }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Warp {
    mesh: Mesh,
    /// Where each node lies.
    pub nodes: Vec<Complex32>,
    /// The mean turn, of length 1. It also carries what lies outside the mesh.
    pub turn: Complex32,
}

impl Warp {
    pub fn new(mesh: Mesh, nodes: Vec<Complex32>) -> Self {
        let pair = |(index, &to)| {
            let pose = |at| Pose {
                at,
                heading: Complex32::ZERO,
            };
            ([pose(mesh.node(index)), pose(to)], 1.0)
        };
        let turn = RigidMotion::fitted(nodes.iter().enumerate().map(pair), 0.0).turn;
        Self { mesh, nodes, turn }
    }

    /// It leaves every point where it is.
    pub fn identity(mesh: Mesh) -> Self {
        Self::new(
            mesh,
            (0..mesh.len()).map(|index| mesh.node(index)).collect(),
        )
    }

    /// First the nodes make their `moves`, and then all follow `motion`.
    pub(super) fn moved(mesh: Mesh, moves: &[f32], motion: &RigidMotion) -> Self {
        let carry = |(index, &[right, down]): (usize, &[f32; 2])| {
            motion.to + (mesh.node(index) + Complex32::new(right, down) - motion.from) * motion.turn
        };
        Self::new(
            mesh,
            moves.as_chunks().0.iter().enumerate().map(carry).collect(),
        )
    }

    /// Where the touch's middle lies.
    pub fn middle(&self) -> Complex32 {
        self.nodes.iter().sum::<Complex32>() / self.nodes.len() as f32
    }

    #[inline]
    pub fn carry(&self, at: Complex32) -> Complex32 {
        let (shares, outside) = self.mesh.around(at);
        shares
            .iter()
            .fold(outside * self.turn, |sum, &(node, share)| {
                sum + self.nodes[node] * share
            })
    }

    /// The point that is carried to `to`.
    pub fn back(&self, to: Complex32) -> Complex32 {
        const STEPS: usize = 5;
        let closer = |at: Complex32, _| at + (to - self.carry(at)) * self.turn.conj();
        (0..STEPS).fold(self.mesh.node(self.mesh.len() / 2), closer)
    }

    pub fn carry_pose(&self, pose: &Pose) -> Pose {
        const REACH: f32 = 8.0;
        let step =
            self.carry(pose.at + pose.heading * REACH) - self.carry(pose.at - pose.heading * REACH);
        Pose {
            at: self.carry(pose.at),
            heading: step / (step.norm_sqr() + 1e-6).sqrt(),
        }
    }
}

/// The frame that is nearest to what `carry` makes of the frame at `pose`, within `reach` pixels.
#[inline(always)]
pub(crate) fn carried_frame(
    pose: &Pose,
    reach: f32,
    carry: impl Fn(Complex32) -> Complex32,
) -> Frame {
    let step = pose.heading * reach;
    let [ahead, behind, right, left] =
        [step, -step, step * Complex32::I, -step * Complex32::I].map(|step| carry(pose.at + step));
    let pair = |point: Complex32| (point.re, point.im);
    Frame {
        origin: pair((ahead + behind + right + left) / 4.0),
        along: pair((ahead - behind) / (2.0 * reach)),
        across: pair((right - left) / (2.0 * reach)),
    }
}

#[test]
fn a_warp_carries_points_there_and_back_and_a_turn_is_no_stress() {
    let mesh = Mesh::over((176, 54));
    let moves = |step: &dyn Fn(Complex32) -> Complex32| {
        Vec::from_iter(
            (0..mesh.len())
                .map(|node| step(mesh.node(node)))
                .flat_map(|step| [step.re, step.im]),
        )
    };
    let motion = RigidMotion {
        from: Complex32::new(9.0, 4.0),
        to: Complex32::new(-70.0, 30.0),
        turn: Complex32::cis(2.0),
    };
    let stretch = moves(&|at| Complex32::new(0.09 * at.re, 0.0));
    let warp = Warp::moved(mesh, &stretch, &motion);
    for at in [Complex32::new(20.0, 20.0), Complex32::new(150.0, 41.0)] {
        let stretched = Complex32::new(1.09 * at.re, at.im);
        assert!(
            (warp.carry(at) - motion.to - (stretched - motion.from) * motion.turn).norm() < 0.01
        );
        assert!((warp.back(warp.carry(at)) - at).norm() < 0.01);
    }
    let (stretched, turned) = (
        mesh.stress(&stretch),
        mesh.stress(&moves(&|at| at * Complex32::new(0.0, 0.1))),
    );
    assert!((stretched.strain - (0.09 / STRAIN).powi(2)).abs() < 1e-3 && stretched.bending < 1e-3);
    assert!(turned.strain < 1e-3 && turned.bending < 1e-3);
}
