//! The rigid motion that best brings poses onto their mates.

use num_complex::Complex32;

use super::angle::Angle;
use super::pose::Pose;

/// A pose, its mate, and how much the two count.
type WeightedPair = ([Pose; 2], f32);

/// Turns about `from`, and moves that to `to`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RigidMotion {
    pub from: Complex32,
    pub to: Complex32,
    /// A fit gives it the length 1, or 0 if nothing was known of it. Another length also scales.
    pub turn: Complex32,
}

impl RigidMotion {
    pub const NONE: Self = Self {
        from: Complex32::ZERO,
        to: Complex32::ZERO,
        turn: Complex32::ONE,
    };

    /// The weighted least-squares motion. A direction counts like a step of `lever` pixels.
    #[inline(always)]
    pub fn fitted(pairs: impl Iterator<Item = WeightedPair> + Clone, lever: f32) -> Self {
        let total: f32 = pairs.clone().map(|(_, weight)| weight).sum();
        let mut means = [Complex32::ZERO; 2];
        for ([p, q], weight) in pairs.clone() {
            let share = weight / total;
            means = [means[0] + p.at * share, means[1] + q.at * share];
        }
        Self::fitted_about(means, Complex32::ZERO, pairs, lever)
    }

    /// The same among the motions that bring `from` onto `to`. With places measured from those, the
    /// turn is the argument of `prior + Σ w (p̄ q + lever² p̄' q')`, where `'` marks a heading.
    #[inline(always)]
    pub fn fitted_about(
        [from, to]: [Complex32; 2],
        prior: Complex32,
        pairs: impl Iterator<Item = WeightedPair>,
        lever: f32,
    ) -> Self {
        const LEAST_SQUARE: f32 = 1e-6;
        let mut turn = prior;
        for ([p, q], weight) in pairs {
            let by_step = (q.at - to) * (p.at - from).conj();
            let by_heading = q.heading * p.heading.conj() * lever.powi(2);
            turn += (by_step + by_heading) * weight;
        }
        let turn = turn / (turn.norm_sqr() + LEAST_SQUARE).sqrt();
        Self { from, to, turn }
    }

    #[inline(always)]
    pub fn apply(&self, pose: &Pose) -> Pose {
        Pose {
            at: self.to + (pose.at - self.from) * self.turn,
            heading: pose.heading * self.turn,
        }
    }

    pub fn inverse(&self) -> Self {
        Self {
            from: self.to,
            to: self.from,
            turn: self.turn.inv(),
        }
    }

    pub fn rotation(&self) -> Angle {
        Angle::of_step(self.turn.re, self.turn.im)
    }

    /// Where the origin goes.
    pub fn shift(&self) -> Complex32 {
        self.apply(&Pose::default()).at
    }
}

#[test]
fn the_fit_recovers_a_motion_and_a_pair_of_no_weight_does_not_move_it() {
    let truth = RigidMotion {
        from: Complex32::ZERO,
        to: Complex32::new(30.0, -12.0),
        turn: Complex32::cis(-0.7),
    };
    let pose = |n: u8| Pose {
        at: Complex32::from_polar(20.0 * f32::from(n), 2.4 * f32::from(n)),
        heading: Complex32::cis(n.into()),
    };
    for count in [1, 6] {
        let pairs = (0..count).map(|n| ([pose(n), truth.apply(&pose(n))], 1.0 + f32::from(n)));
        let fit = RigidMotion::fitted(pairs.chain([([pose(1), pose(9)], 0.0)]), 10.0);
        assert!((fit.rotation().signed_radians() - 0.7).abs() < 1e-4);
        assert!((fit.shift() - truth.to).norm() < 1e-2);
    }
}
