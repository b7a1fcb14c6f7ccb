//! What the matcher allows between two impressions of one finger.

use crate::error::Result;
use crate::stored::{Reader, Writer};

/// Within these, no stage divides by zero or overflows.
const LEAST_SPREAD: f32 = 1e-2;
const LARGEST: f32 = 1e3;

/// How far two impressions of one finger may differ. Lengths are in pixels at 500 dpi.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Tolerances {
    /// What a seed loses for each unit of cosine that it lies below its row's and column's best.
    pub rivalry: f32,
    /// The cosine at which a seed starts to count.
    pub seed_cosine: f32,
    /// What the weights of its minutiae add to that cosine.
    pub seed_weight: f32,
    /// The difference in two seeds' distance at which they stop agreeing: a constant and a share.
    pub length: f32,
    pub stretch: f32,
    /// The same for their bearing and their turns, in radians.
    pub bearing: f32,
    pub twist: f32,
    /// The spread of the warp's affine part, as a share.
    pub affine: f32,
    /// The spread of its elastic part, and the distance over which that changes.
    pub elastic: f32,
    pub reach: f32,
    /// The spread of a minutia's place along and across its ridge, and of its direction in radians.
    pub along: f32,
    pub across: f32,
    pub direction: f32,
    /// A pair's log odds when nothing speaks for or against it, and what each unit of cosine, of
    /// weight and of crowding adds.
    pub odds: f32,
    pub cosine_odds: f32,
    pub weight_odds: f32,
    pub crowding_odds: f32,
    /// What the judge's logit loses for each unit of the impostor bias.
    pub bias_weight: f32,
}

impl Tolerances {
    pub const COUNT: usize = size_of::<Self>() / size_of::<f32>();

    /// Those of version 1's models, and where a refit starts.
    pub const GEOMETRY: Self = Self {
        rivalry: 1.4,
        seed_cosine: 0.0,
        seed_weight: 0.28,
        length: 8.3,
        stretch: 0.115,
        bearing: 0.36,
        twist: 0.62,
        affine: 0.06,
        elastic: 6.6,
        reach: 140.0,
        along: 3.9,
        across: 2.9,
        direction: 0.185,
        odds: 6.3,
        cosine_odds: 3.2,
        weight_odds: 1.1,
        crowding_odds: -0.95,
        bias_weight: 1.1,
    };
    pub const TEXTURE: Self = Self {
        rivalry: 1.0,
        seed_cosine: 0.1,
        seed_weight: 0.3,
        length: 11.0,
        stretch: 0.145,
        bearing: 0.41,
        twist: 0.6,
        affine: 0.065,
        elastic: 8.3,
        reach: 145.0,
        along: 2.8,
        across: 2.3,
        direction: 0.21,
        odds: 4.9,
        cosine_odds: 8.0,
        weight_odds: 1.2,
        crowding_odds: -0.6,
        bias_weight: 1.45,
    };

    /// Every value, in the order in which they are stored.
    pub fn values_mut(&mut self) -> [&mut f32; Self::COUNT] {
        bytemuck::cast_mut::<_, [f32; Self::COUNT]>(self).each_mut()
    }

    pub fn write(&self, description: &mut Writer) {
        description.list(bytemuck::cast_ref::<_, [f32; Self::COUNT]>(self));
    }

    pub fn read(description: &mut Reader) -> Result<Self> {
        let mut t = Self::TEXTURE;
        for (value, stored) in t
            .values_mut()
            .into_iter()
            .zip(description.finite_list(Self::COUNT)?)
        {
            *value = stored;
        }
        let divisors = [
            t.length,
            t.bearing,
            t.twist,
            t.reach,
            t.along,
            t.across,
            t.direction,
        ];
        let is_sane = divisors.iter().all(|&value| value >= LEAST_SPREAD)
            && t.rivalry >= 0.0
            && t.values_mut().iter().all(|value| value.abs() <= LARGEST);
        is_sane
            .then_some(t)
            .ok_or_else(|| description.malformed("a tolerance is out of range"))
    }

    /// The variance of each coordinate of a minutia's place.
    #[inline(always)]
    pub fn noise(&self) -> f32 {
        (self.along.powi(2) + self.across.powi(2)) / 2.0
    }
}
