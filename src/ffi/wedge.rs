//! Steerable wedge filters.

use std::mem::MaybeUninit;

use super::features::flat;
use super::input::{angle, matrix};
use super::output::{give_array, give_handle};
use super::status::minutia_status;
use crate::features::WedgeFilters;

/// Samples along the side of a patch for the wedge filters.
pub const MINUTIA_WEDGE_SIDE: usize = 24;
/// The directions of an orientation energy: 2 degrees apart, from east.
pub const MINUTIA_WEDGE_DIRECTIONS: usize = 180;
const _: () = assert!(MINUTIA_WEDGE_SIDE == WedgeFilters::SIDE);
const _: () = assert!(MINUTIA_WEDGE_DIRECTIONS == WedgeFilters::DIRECTIONS);

/// The steerable wedge filters of one order.
pub struct minutia_wedge(pub(super) WedgeFilters);

/// The filters of `order` harmonics, from 1 to 180. The published order is 18.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_wedge_new(
    order: usize,
    out: Option<&mut MaybeUninit<Box<minutia_wedge>>>,
) -> minutia_status {
    give_handle(out, || Ok(minutia_wedge(WedgeFilters::new(order)?)))
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_wedge_free(wedge: Option<Box<minutia_wedge>>) {
    drop(wedge);
}

/// A patch for each even basis, from the first harmonic, and then for each odd one.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_wedge_bases(
    wedge: Option<&minutia_wedge>,
    out: Option<&mut MaybeUninit<*mut f32>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || {
        let filters = &need!(wedge).0;
        Ok([filters.even_bases(), filters.odd_bases()]
            .map(flat)
            .concat())
    })
}

/// Two patches: the even and the odd filter that point at `degrees`.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_wedge_steer(
    wedge: Option<&minutia_wedge>,
    degrees: f32,
    out: Option<&mut MaybeUninit<*mut f32>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || {
        Ok(need!(wedge).0.steered(angle(degrees)?).concat())
    })
}

/// For each of `count` patches, its energy in each direction.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_wedge_energies(
    wedge: Option<&minutia_wedge>,
    patches: *const f32,
    count: usize,
    out: Option<&mut MaybeUninit<*mut f32>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || {
        // SAFETY: by the contract, `patches` holds `count` patches.
        let patches = unsafe { matrix("patches", patches, count, MINUTIA_WEDGE_SIDE.pow(2)) }?;
        Ok(flat(need!(wedge).0.energies(patches)?.view()))
    })
}
