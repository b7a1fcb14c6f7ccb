//! A finger that is enrolled from the touches of a small sensor.

use std::mem::MaybeUninit;
use std::sync::{RwLock, RwLockReadGuard};

use super::engine::minutia_engine;
use super::image::minutia_image;
use super::input::array;
use super::output::{give, give_array, give_handle};
use super::status::{Outcome, minutia_status};
use crate::touch::TouchComparison;
use crate::{Engine, EnrolledFinger};

/// A panic during a change may have left the finger half changed, so later calls fail too.
const POISONED: &str = "an earlier change of this finger failed";

/// One finger, as the touches of a small sensor show it. It holds pictures of the ridges.
/// Comparisons run at once; a change may come from any thread, and waits for them.
pub struct minutia_enrolled(pub(super) RwLock<EnrolledFinger>);

/// What a touch added to a finger.
#[repr(C)]
pub struct minutia_addition {
    /// The share of the touch that no earlier one shows.
    pub new_share: f32,
    /// From 0 to 1: how much of a square centimetre of skin the finger now holds.
    pub completeness: f32,
    /// Whether too little was new, so that the user should move the finger.
    pub too_alike: bool,
    /// Whether it was stitched to earlier touches. It is kept either way.
    pub stitched: bool,
}

#[repr(C)]
pub struct minutia_touch_comparison {
    /// -10 log10 of the rate at which other fingers score as high against the whole finger.
    pub score: f32,
    /// The share of the touch that lies on enrolled skin. It means something only for a match.
    pub overlap: f32,
    /// Whether the finger learnt from it, and should be stored again.
    pub learnt: bool,
}

impl From<TouchComparison> for minutia_touch_comparison {
    fn from(comparison: TouchComparison) -> Self {
        Self {
            score: comparison.score,
            overlap: comparison.overlap,
            learnt: comparison.is_learnt,
        }
    }
}

pub(super) fn read(
    finger: Option<&minutia_enrolled>,
) -> Outcome<RwLockReadGuard<'_, EnrolledFinger>> {
    Ok(need!(finger).0.read().expect(POISONED))
}

fn engine_of(engine: Option<&minutia_engine>) -> Engine {
    engine.map(|engine| engine.0.clone()).unwrap_or_default()
}

/// A finger with no touches yet. `engine` is NULL for the embedded models.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_enrolled_new(
    engine: Option<&minutia_engine>,
    out: Option<&mut MaybeUninit<Box<minutia_enrolled>>>,
) -> minutia_status {
    give_handle(out, || {
        Ok(minutia_enrolled(
            EnrolledFinger::with_engine(engine_of(engine)).into(),
        ))
    })
}

/// Reads what `minutia_enrolled_to_bytes` wrote. `engine` is NULL for the embedded models.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_enrolled_from_bytes(
    bytes: *const u8,
    length: usize,
    engine: Option<&minutia_engine>,
    out: Option<&mut MaybeUninit<Box<minutia_enrolled>>>,
) -> minutia_status {
    give_handle(out, || {
        // SAFETY: by the contract, `bytes` holds `length`.
        let bytes = unsafe { array("bytes", bytes, length) }?;
        Ok(minutia_enrolled(
            EnrolledFinger::from_bytes_with(bytes, engine_of(engine))?.into(),
        ))
    })
}

/// The finger in the library's versioned, checksummed format.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_enrolled_to_bytes(
    finger: Option<&minutia_enrolled>,
    out: Option<&mut MaybeUninit<*mut u8>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || Ok(read(finger)?.to_bytes()))
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_enrolled_free(finger: Option<Box<minutia_enrolled>>) {
    drop(finger);
}

/// Adds a touch, and stitches it to those that it overlaps. An unusable one changes nothing, and
/// gives `MINUTIA_ERROR_NO_FINGER` or `MINUTIA_ERROR_BAD_CAPTURE`.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_enrolled_add(
    finger: Option<&minutia_enrolled>,
    touch: Option<&minutia_image>,
    out: Option<&mut MaybeUninit<minutia_addition>>,
) -> minutia_status {
    give(out, || {
        let added = need!(finger)
            .0
            .write()
            .expect(POISONED)
            .add(&need!(touch).image)?;
        Ok(minutia_addition {
            new_share: added.new_share,
            completeness: added.completeness,
            too_alike: added.is_too_alike,
            stitched: added.is_stitched,
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_enrolled_completeness(finger: Option<&minutia_enrolled>) -> f32 {
    finger
        .and_then(|finger| finger.0.read().ok())
        .map_or(0.0, |finger| finger.completeness())
}

/// Compares a touch, at any rotation, with the finger as a whole.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_enrolled_compare(
    finger: Option<&minutia_enrolled>,
    touch: Option<&minutia_image>,
    out: Option<&mut MaybeUninit<minutia_touch_comparison>>,
) -> minutia_status {
    give(out, || {
        Ok(need!(finger)
            .0
            .read()
            .expect(POISONED)
            .compare(&need!(touch).image)?
            .into())
    })
}

/// The same, and if the touch matches by a wide margin, the finger keeps its new area.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_enrolled_compare_and_learn(
    finger: Option<&minutia_enrolled>,
    touch: Option<&minutia_image>,
    out: Option<&mut MaybeUninit<minutia_touch_comparison>>,
) -> minutia_status {
    give(out, || {
        Ok(need!(finger)
            .0
            .write()
            .expect(POISONED)
            .compare_and_learn(&need!(touch).image)?
            .into())
    })
}
