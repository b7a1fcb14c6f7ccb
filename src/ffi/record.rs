//! ISO 19794-2 and ANSI 378 records.

use std::mem::MaybeUninit;

use super::image::minutia_image;
use super::input::{array, choice, code_of, item};
use super::output::{give, give_array, give_handle, offer};
use super::point::{from_points, minutia_point, to_points};
use super::status::{Failure, guard, minutia_status};
use super::template::minutia_template;
use crate::files::FileFinger;
use crate::formats::{Label, Record, Standard, View};
use crate::{Engine, Template};

/// A standard and its edition: a `MINUTIA_STANDARD_`.
pub type minutia_standard = u32;
pub const MINUTIA_STANDARD_ISO_2005: minutia_standard = 0;
pub const MINUTIA_STANDARD_ISO_2011: minutia_standard = 1;
pub const MINUTIA_STANDARD_ANSI_2004: minutia_standard = 2;
pub const MINUTIA_STANDARD_ANSI_2009: minutia_standard = 3;

const STANDARDS: &[(minutia_standard, Standard)] = &[
    (MINUTIA_STANDARD_ISO_2005, Standard::Iso2005),
    (MINUTIA_STANDARD_ISO_2011, Standard::Iso2011),
    (MINUTIA_STANDARD_ANSI_2004, Standard::Ansi2004),
    (MINUTIA_STANDARD_ANSI_2009, Standard::Ansi2009),
];

/// The minutiae of one or more fingers or impressions. Vendors' extension blocks stay in it.
pub struct minutia_record(pub(super) Record);

/// What a record says of one impression of one finger.
#[repr(C)]
pub struct minutia_view {
    pub width: u16,
    pub height: u16,
    /// Pixels per centimetre: 197 for 500 dpi.
    pub x_resolution: u16,
    pub y_resolution: u16,
    /// From 0 to 100, 255 where measuring it failed, or -1 where it is not stated.
    pub quality: i16,
    /// 0 for unknown, 1 to 5 from the right thumb to the little finger, 6 to 10 for the left.
    pub finger: u8,
    /// Which view of that finger this is.
    pub number: u8,
    /// 0 for live plain, 1 live rolled, 2 and 3 the same from paper, 8 swiped.
    pub impression: u8,
}

/// A record with no views.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_record_new(
    out: Option<&mut MaybeUninit<Box<minutia_record>>>,
) -> minutia_status {
    give_handle(out, || Ok(minutia_record(Record::new(Vec::new()))))
}

/// Reads a record of any of the four standards, told apart by content: bare, in base64 or XML, or as
/// the ANSI 378 fields of an ANSI/NIST-ITL transaction.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_record_from_bytes(
    bytes: *const u8,
    length: usize,
    out: Option<&mut MaybeUninit<Box<minutia_record>>>,
) -> minutia_status {
    give_handle(out, || {
        // SAFETY: by the contract, `bytes` holds `length`.
        let bytes = unsafe { array("bytes", bytes, length) }?;
        Ok(minutia_record(Record::from_bytes(bytes)?))
    })
}

/// The record in `standard`. A view keeps its best 255 minutiae. The last two outputs, which may be
/// NULL, say how many minutiae and how many standard extension blocks were left out.
///
/// A finger code that the standard lacks, such as a slap's, becomes 0, and an impression code the
/// nearest. ISO 19794-2:2005 refuses a contactless view.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_record_to_bytes(
    record: Option<&minutia_record>,
    standard: minutia_standard,
    out: Option<&mut MaybeUninit<*mut u8>>,
    out_count: Option<&mut MaybeUninit<usize>>,
    out_dropped_minutiae: Option<&mut MaybeUninit<usize>>,
    out_dropped_extensions: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || {
        let encoded = need!(record)
            .0
            .encode(choice("standard", standard, STANDARDS)?)?;
        offer(out_dropped_minutiae, || encoded.dropped_minutiae);
        offer(out_dropped_extensions, || encoded.dropped_extensions);
        Ok(encoded.bytes)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_record_free(record: Option<Box<minutia_record>>) {
    drop(record);
}

/// Adds a view of points that lie in an image of this size; see `minutia_view` for the last three.
/// No other thread may use the record meanwhile.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_record_add_view(
    record: Option<&mut minutia_record>,
    points: *const minutia_point,
    count: usize,
    width: usize,
    height: usize,
    dpi: f32,
    finger: u8,
    number: u8,
    impression: u8,
) -> minutia_status {
    guard(|| {
        // SAFETY: by the contract, `points` holds `count`.
        let mut view = View::new(&unsafe { from_points(points, count) }?, width, height, dpi)?;
        (view.finger, view.number, view.impression) = (finger, number, impression);
        need!(record).0.views.push(view);
        Ok(())
    })
}

/// Adds a view for each finger that the built-in extractor finds in `image`, with the image's size,
/// the minutiae's kinds and the finger's quality. `finger` may be a slap's code, such as 13.
/// No other thread may use the record meanwhile.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_record_add_image(
    record: Option<&mut minutia_record>,
    image: Option<&minutia_image>,
    finger: u8,
    impression: u8,
) -> minutia_status {
    guard(|| {
        let (record, engine) = (need!(record), Engine::embedded());
        let label = Label::new(finger, impression);
        let fingers = FileFinger::all_in(need!(image).image.clone(), &label, engine)?;
        let views = fingers.iter().map(|finger| finger.view(engine));
        for view in views.collect::<crate::Result<Vec<_>>>()? {
            record.0.add_view(view);
        }
        Ok(())
    })
}

/// The standard that it was read as.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_record_standard(record: Option<&minutia_record>) -> minutia_standard {
    record.map_or(0, |record| code_of(record.0.standard(), STANDARDS))
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_record_view_count(record: Option<&minutia_record>) -> usize {
    record.map_or(0, |record| record.0.views.len())
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_record_view(
    record: Option<&minutia_record>,
    index: usize,
    out: Option<&mut MaybeUninit<minutia_view>>,
) -> minutia_status {
    give(out, || {
        let view = item("view", &need!(record).0.views, index)?;
        Ok(minutia_view {
            width: view.width,
            height: view.height,
            x_resolution: view.x_resolution,
            y_resolution: view.y_resolution,
            quality: view.quality.map_or(-1, i16::from),
            finger: view.finger,
            number: view.number,
            impression: view.impression,
        })
    })
}

/// A view's minutiae, in its pixels, which are not square if its resolutions differ.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_record_points(
    record: Option<&minutia_record>,
    index: usize,
    out: Option<&mut MaybeUninit<*mut minutia_point>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || {
        Ok(to_points(
            &item("view", &need!(record).0.views, index)?.minutiae,
        ))
    })
}

/// A template of a view's minutiae, stretched to square pixels.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_record_template(
    record: Option<&minutia_record>,
    index: usize,
    out: Option<&mut MaybeUninit<Box<minutia_template>>>,
) -> minutia_status {
    give_handle(out, || {
        let view = item("view", &need!(record).0.views, index)?.with_square_pixels();
        let unusable = || {
            Failure::invalid("the view states no usable resolution; make a template of its points")
        };
        let dpi = view.dpi().ok_or_else(unusable)?;
        Ok(minutia_template(Template::from_minutiae(
            &view.minutiae,
            dpi,
        )?))
    })
}
