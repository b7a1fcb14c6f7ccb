//! Verifying and converting NBIS's own structures.

use std::mem::MaybeUninit;

use super::image::from_pixels;
use super::input::at_most;
use super::nbis_structs::{NbisMinutiae, NbisXyt, XYT_ROWS};
use super::output::{give, give_array, offer};
use super::point::{from_points, invalid_minutia, minutia_point, to_points};
use super::status::{Outcome, guard, minutia_status};
use super::verifier::{kept, minutia_verify_options};
use crate::Minutia;
use crate::image::MAX_SIDE;
use crate::verify::Kept;

/// `bozorth3` cuts a list down to this many unless it is told otherwise.
const BOZORTH3_ROWS: usize = 150;

fn minutiae_of(kept: &[Kept]) -> Vec<Minutia> {
    kept.iter().map(|kept| kept.minutia).collect()
}

pub(super) fn check_height(height: usize) -> Outcome<()> {
    at_most("the image's height", height, MAX_SIDE)
}

/// Cleans the list that `get_minutiae` found in `pixels`, in place: it frees the false entries,
/// corrects the rest, and renumbers their neighbours. `free_minutiae` then frees it as usual.
///
/// The list holds only 32 directions, so give `bozorth_main` `out_xyt`, which may be NULL: it gets
/// the best 150 with their directions to the degree.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_verify_nbis(
    minutiae: Option<&mut NbisMinutiae>,
    pixels: *const u8,
    width: usize,
    height: usize,
    dpi: f32,
    options: *const minutia_verify_options,
    out_xyt: Option<&mut MaybeUninit<NbisXyt>>,
) -> minutia_status {
    guard(|| {
        let minutiae = need!(minutiae);
        // SAFETY: by the contract, `pixels` holds the image, `options` was initialised, and the
        // list is as NBIS allocates it. `keep` follows a `read` that passed, and cannot fail.
        let kept = unsafe {
            let image = from_pixels(pixels, [width, height, width], dpi)?;
            let kept = kept(&image, &minutiae.read()?, options)?;
            minutiae.keep(&kept, &image);
            kept
        };
        offer(out_xyt, || {
            NbisXyt::new(minutiae_of(&kept), height, BOZORTH3_ROWS)
        });
        Ok(())
    })
}

/// Cleans an `xyt_struct` of MINDTCT's native form, not `-m1`, in place, and sorts it again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_verify_xyt(
    xyt: *mut NbisXyt,
    pixels: *const u8,
    width: usize,
    height: usize,
    dpi: f32,
    options: *const minutia_verify_options,
) -> minutia_status {
    guard(|| {
        // SAFETY: by the contract, `pixels` holds the image, `options` was initialised, and `xyt`
        // is a whole struct; `read` has refused NULL before the write.
        unsafe {
            let image = from_pixels(pixels, [width, height, width], dpi)?;
            let kept = kept(&image, &NbisXyt::read(xyt, height)?, options)?;
            xyt.write(NbisXyt::new(minutiae_of(&kept), height, XYT_ROWS));
        }
        Ok(())
    })
}

/// The minutiae of an NBIS list, with their reliability as their quality.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_points_from_nbis(
    minutiae: Option<&NbisMinutiae>,
    out: Option<&mut MaybeUninit<*mut minutia_point>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || {
        let minutiae = need!(minutiae);
        // SAFETY: by the contract, the list is as NBIS allocates it.
        Ok(to_points(&unsafe { minutiae.read() }?))
    })
}

/// The minutiae of an `xyt_struct` of the native form, whose image has `height` rows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_points_from_xyt(
    xyt: *const NbisXyt,
    height: usize,
    out: Option<&mut MaybeUninit<*mut minutia_point>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || {
        check_height(height)?;
        // SAFETY: by the contract, `xyt` is a whole struct.
        Ok(to_points(&unsafe { NbisXyt::read(xyt, height) }?))
    })
}

/// The best 150 points, ready for `bozorth_main`. It sees only differences, so where the image's
/// `height` is not known, `MINUTIA_MAX_SIDE` serves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_points_to_xyt(
    points: *const minutia_point,
    count: usize,
    height: usize,
    out: Option<&mut MaybeUninit<NbisXyt>>,
) -> minutia_status {
    give(out, || {
        check_height(height)?;
        // SAFETY: by the contract, `points` holds `count`.
        let minutiae = unsafe { from_points(points, count) }?;
        // BOZORTH3 squares the distances between rows in an `int`.
        let is_far = |minutia: &Minutia| minutia.x.abs().max(minutia.y.abs()) > MAX_SIDE as f32;
        if let Some(index) = minutiae.iter().position(is_far) {
            return Err(invalid_minutia(index, "it lies outside the largest image").into());
        }
        Ok(NbisXyt::new(minutiae, height, BOZORTH3_ROWS))
    })
}
