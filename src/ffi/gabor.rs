//! The Gabor expansion.

use std::mem::MaybeUninit;

use super::features::flat;
use super::input::{array, at_most, matrix};
use super::options;
use super::output::{give_array, give_handle};
use super::status::minutia_status;
use crate::features::{GaborExpansion, GaborOptions, GaborScale};
use crate::learn::MAX_FEATURES;

/// Samples along the side of a patch for the Gabor expansion.
pub const MINUTIA_GABOR_SIDE: usize = 32;
const _: () = assert!(MINUTIA_GABOR_SIDE == GaborExpansion::SIDE);
pub(super) const GABOR_PATCH: usize = MINUTIA_GABOR_SIDE.pow(2);

/// A set of Gabor bases, and the closed form of their coefficients.
pub struct minutia_gabor(pub(super) GaborExpansion);

/// The Gabor functions of one size. Lengths are in samples.
#[repr(C)]
pub struct minutia_gabor_scale {
    /// They lie on a square grid with this many centres along a side.
    pub centres: usize,
    pub period: f32,
    pub sigma: f32,
}

/// The default has (5x5 + 3x3) x 4 x 2 = 272 bases.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct minutia_gabor_options {
    pub size: usize,
    /// NULL for the default two.
    pub scales: *const minutia_gabor_scale,
    pub scale_count: usize,
    /// How many share half a turn.
    pub orientations: usize,
    /// How far the outer centres lie from the middle, along each axis.
    pub spread: f32,
    /// The penalty on the coefficients' squares: more gives steadier ones.
    pub ridge: f32,
}

impl Default for minutia_gabor_options {
    fn default() -> Self {
        let defaults = GaborOptions::default();
        Self {
            size: size_of::<Self>(),
            scales: std::ptr::null(),
            scale_count: 0,
            orientations: defaults.orientations,
            spread: defaults.spread,
            ridge: defaults.ridge,
        }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_gabor_options_init(
    options: *mut minutia_gabor_options,
    size: usize,
) -> minutia_status {
    // SAFETY: by the contract, `options` has room for `size` bytes.
    unsafe { options::init(options, size) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_gabor_new(
    options: *const minutia_gabor_options,
    out: Option<&mut MaybeUninit<Box<minutia_gabor>>>,
) -> minutia_status {
    give_handle(out, || {
        // SAFETY: by the contract, `options` was initialised.
        let options = unsafe { options::read(options) }?;
        at_most("the number of scales", options.scale_count, MAX_FEATURES)?;
        // SAFETY: by the contract, `scales` holds `scale_count`.
        let scales = unsafe { array("scales", options.scales, options.scale_count) }?;
        let scale = |&minutia_gabor_scale {
                         centres,
                         period,
                         sigma,
                     }| GaborScale {
            centres,
            period,
            sigma,
        };
        Ok(minutia_gabor(GaborExpansion::new(&GaborOptions {
            scales: match options.scales.is_null() {
                true => GaborOptions::default().scales,
                false => scales.iter().map(scale).collect(),
            },
            orientations: options.orientations,
            spread: options.spread,
            ridge: options.ridge,
        })?))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_gabor_free(gabor: Option<Box<minutia_gabor>>) {
    drop(gabor);
}

/// A patch for each basis: by scale, orientation, the centre's row, its column, and real or
/// imaginary part.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_gabor_bases(
    gabor: Option<&minutia_gabor>,
    out: Option<&mut MaybeUninit<*mut f32>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || Ok(flat(need!(gabor).0.bases())))
}

/// For each of `count` patches, its coefficients in closed form.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_gabor_expand(
    gabor: Option<&minutia_gabor>,
    patches: *const f32,
    count: usize,
    out: Option<&mut MaybeUninit<*mut f32>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || {
        // SAFETY: by the contract, `patches` holds `count` patches.
        let patches = unsafe { matrix("patches", patches, count, GABOR_PATCH) }?;
        Ok(flat(need!(gabor).0.expand(patches)?.view()))
    })
}

/// One patch's coefficients after `rounds` of Daugman's iteration, which tends to the closed form.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_gabor_iterate(
    gabor: Option<&minutia_gabor>,
    patch: *const f32,
    rounds: usize,
    out: Option<&mut MaybeUninit<*mut f32>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || {
        // SAFETY: by the contract, `patch` holds one patch.
        let patch = unsafe { array("patch", patch, GABOR_PATCH) }?;
        Ok(need!(gabor).0.iterate(patch, rounds)?)
    })
}

/// The patch that one coefficient for each basis adds up to.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_gabor_reconstruct(
    gabor: Option<&minutia_gabor>,
    coefficients: *const f32,
    count: usize,
    out: Option<&mut MaybeUninit<*mut f32>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || {
        // SAFETY: by the contract, `coefficients` holds `count`.
        let coefficients = unsafe { array("coefficients", coefficients, count) }?;
        Ok(need!(gabor).0.reconstruct(coefficients)?)
    })
}
