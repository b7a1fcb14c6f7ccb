//! The fingers in an image, and what is wrong with them.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use super::engine::minutia_engine;
use super::image::minutia_image;
use super::input::{choice, code_of, item};
use super::output::{give, give_handle, give_text};
use super::status::{last_fault, minutia_status};
use super::template::minutia_template;
use crate::capture::{Bounds, Edge, Fault, FoundFinger};
use crate::{Engine, Error};

/// What is wrong with a capture: a `MINUTIA_FAULT_`, or several of them as bits.
pub type minutia_fault = u32;
pub const MINUTIA_FAULT_TOO_FAINT: minutia_fault = 1;
pub const MINUTIA_FAULT_TOO_DARK: minutia_fault = 2;
pub const MINUTIA_FAULT_BLURRED: minutia_fault = 4;
pub const MINUTIA_FAULT_TOO_LITTLE_FINGER: minutia_fault = 8;
/// The finger runs off this side of the image.
pub const MINUTIA_FAULT_OFF_LEFT: minutia_fault = 16;
pub const MINUTIA_FAULT_OFF_RIGHT: minutia_fault = 32;
pub const MINUTIA_FAULT_OFF_TOP: minutia_fault = 64;
pub const MINUTIA_FAULT_OFF_BOTTOM: minutia_fault = 128;
pub const MINUTIA_FAULT_SEVERAL_FINGERS: minutia_fault = 256;
pub const MINUTIA_FAULT_RESIDUE: minutia_fault = 512;
pub const MINUTIA_FAULT_NOISY: minutia_fault = 1024;

const FAULTS: &[(minutia_fault, Fault)] = &[
    (MINUTIA_FAULT_TOO_FAINT, Fault::TooFaint),
    (MINUTIA_FAULT_TOO_DARK, Fault::TooDark),
    (MINUTIA_FAULT_BLURRED, Fault::Blurred),
    (MINUTIA_FAULT_TOO_LITTLE_FINGER, Fault::TooLittleFinger),
    (MINUTIA_FAULT_OFF_LEFT, Fault::OffCentre(Edge::Left)),
    (MINUTIA_FAULT_OFF_RIGHT, Fault::OffCentre(Edge::Right)),
    (MINUTIA_FAULT_OFF_TOP, Fault::OffCentre(Edge::Top)),
    (MINUTIA_FAULT_OFF_BOTTOM, Fault::OffCentre(Edge::Bottom)),
    (MINUTIA_FAULT_SEVERAL_FINGERS, Fault::SeveralFingers),
    (MINUTIA_FAULT_RESIDUE, Fault::Residue),
    (MINUTIA_FAULT_NOISY, Fault::Noisy),
];

/// The fingers that were found in an image.
pub struct minutia_fingers(Vec<FoundFinger>);

/// One of them.
#[repr(C)]
pub struct minutia_finger {
    /// Its box, in the image's pixels.
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
    /// That of its template, or 0 if it shows too few minutiae for one.
    pub quality: f32,
    /// All that is wrong with it, and the worst of that. Both are 0 for a good capture.
    pub faults: minutia_fault,
    pub worst_fault: minutia_fault,
}

/// The reason, if this thread's last failure was `MINUTIA_ERROR_BAD_CAPTURE`; otherwise 0.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_error_fault() -> minutia_fault {
    last_fault().map_or(0, |fault| code_of(fault, FAULTS))
}

/// One fault in words, and what the operator can do about it.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_fault_text(
    fault: minutia_fault,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> minutia_status {
    give_text(out, || {
        let fault = choice("fault", fault, FAULTS)?;
        Ok(format!("{fault}: {}", fault.advice()))
    })
}

/// A copy of `image` with what you know of its sensor. With `pin_dpi`, its resolution is taken as
/// right. `min_contrast` is the least of a finger's ridges in grey levels, or NaN for the default.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_image_with_sensor(
    image: Option<&minutia_image>,
    pin_dpi: bool,
    min_contrast: f32,
    out: Option<&mut MaybeUninit<Box<minutia_image>>>,
) -> minutia_status {
    give_handle(out, || {
        let mut image = (*need!(image).image).clone();
        if pin_dpi {
            image = image.with_pinned_dpi();
        }
        if !min_contrast.is_nan() {
            image = image.with_min_contrast(min_contrast)?;
        }
        Ok(minutia_image::new(image))
    })
}

/// Every finger in `image`, and at least one: from left to right for a hand, and row by row for a
/// card. `engine` is NULL for the embedded models.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_fingers_find(
    image: Option<&minutia_image>,
    engine: Option<&minutia_engine>,
    out: Option<&mut MaybeUninit<Box<minutia_fingers>>>,
) -> minutia_status {
    let engine = engine.map_or(Engine::embedded(), |engine| &engine.0);
    give_handle(out, || {
        Ok(minutia_fingers(engine.fingers(&need!(image).image)?))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_fingers_free(fingers: Option<Box<minutia_fingers>>) {
    drop(fingers);
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_fingers_count(fingers: Option<&minutia_fingers>) -> usize {
    fingers.map_or(0, |fingers| fingers.0.len())
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_fingers_get(
    fingers: Option<&minutia_fingers>,
    index: usize,
    out: Option<&mut MaybeUninit<minutia_finger>>,
) -> minutia_status {
    give(out, || {
        let finger = item("finger", &need!(fingers).0, index)?;
        let Bounds {
            x,
            y,
            width,
            height,
        } = finger.bounds;
        let mut codes = finger.faults.iter().map(|&fault| code_of(fault, FAULTS));
        Ok(minutia_finger {
            x,
            y,
            width,
            height,
            quality: finger.quality,
            faults: codes.clone().sum(),
            worst_fault: codes.next().unwrap_or(0),
        })
    })
}

/// The template of one finger, with minutiae in the pixels of the whole image.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_fingers_template(
    fingers: Option<&minutia_fingers>,
    index: usize,
    out: Option<&mut MaybeUninit<Box<minutia_template>>>,
) -> minutia_status {
    give_handle(out, || {
        let template = item("finger", &need!(fingers).0, index)?.template.clone();
        Ok(minutia_template(
            template.ok_or(Error::BadCapture(Fault::TooLittleFinger))?,
        ))
    })
}
