//! The built-in extractor and matcher.

use std::mem::MaybeUninit;

use super::image::minutia_image;
use super::input::array;
use super::output::{give, give_array, give_handle};
use super::point::{from_points, minutia_point, to_points};
use super::status::{Outcome, minutia_status};
use super::verifier::{Chosen, minutia_verifier};
use crate::extract::Extractor;
use crate::matching::{Basis, score_for_rate};
use crate::{Engine, Minutia, Template};

/// A print, ready to be compared: its minutiae, and descriptors of the ridges if there was an image.
pub struct minutia_template(pub(super) Template);

/// The motion is the best that was found, and means something only for a match.
#[repr(C)]
pub struct minutia_comparison {
    /// -10 log10 of the rate at which different fingers score as high: 40 is 1 in 10,000.
    pub score: f32,
    /// The turn that brings the first print onto the second, from -180 to 180 degrees.
    pub rotation: f32,
    /// Where the first print's origin lies in the second, in the second's pixels.
    pub shift_x: f32,
    pub shift_y: f32,
    /// How many minutiae were paired; see `minutia_compare_pairs`.
    pub pair_count: usize,
    /// Whether both templates had descriptors of their ridges, from the model in use.
    pub used_texture: bool,
}

impl From<crate::Comparison> for minutia_comparison {
    fn from(comparison: crate::Comparison) -> Self {
        Self {
            score: comparison.score,
            rotation: comparison.rotation.signed_degrees(),
            shift_x: comparison.shift.0,
            shift_y: comparison.shift.1,
            pair_count: comparison.pairs.len(),
            used_texture: comparison.basis == Basis::Texture,
        }
    }
}

/// Two minutiae taken for the same, by their places in their templates.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct minutia_pair {
    pub first: usize,
    pub second: usize,
}

pub(super) fn template_of(
    engine: &Engine,
    minutiae: &[Minutia],
    image: Option<&minutia_image>,
    dpi: f32,
) -> Outcome<minutia_template> {
    Ok(minutia_template(match image {
        Some(image) => engine.template_from_minutiae_and_image(minutiae, &image.image)?,
        None => engine.template_from_minutiae(minutiae, dpi)?,
    }))
}

/// The built-in extractor's minutiae. `verifier` is NULL, or a trained or fine-tuned default one.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_extract(
    image: Option<&minutia_image>,
    verifier: Option<&minutia_verifier>,
    out: Option<&mut MaybeUninit<*mut minutia_point>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || {
        let found = Chosen::of(verifier)
            .extractor()?
            .extract(&need!(image).image)?;
        Ok(to_points(found.as_ref()))
    })
}

/// Finds the minutiae and describes the ridges around them. An image that gives no template says
/// why: no finger, a bad capture, too few minutiae, or a resolution that its ridges contradict.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_template_from_image(
    image: Option<&minutia_image>,
    out: Option<&mut MaybeUninit<Box<minutia_template>>>,
) -> minutia_status {
    give_handle(out, || {
        Ok(minutia_template(Template::from_image(&need!(image).image)?))
    })
}

/// A template of your own minutiae. With their `image` it matches far better, and `dpi` is not used;
/// `image` may be NULL. With it, qualities that are all the same are replaced by the verifier's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_template_from_points(
    points: *const minutia_point,
    count: usize,
    image: Option<&minutia_image>,
    dpi: f32,
    out: Option<&mut MaybeUninit<Box<minutia_template>>>,
) -> minutia_status {
    give_handle(out, || {
        // SAFETY: by the contract, `points` holds `count`.
        let minutiae = unsafe { from_points(points, count) }?;
        template_of(Engine::embedded(), &minutiae, image, dpi)
    })
}

/// Reads what `minutia_template_to_bytes` wrote.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_template_from_bytes(
    bytes: *const u8,
    length: usize,
    out: Option<&mut MaybeUninit<Box<minutia_template>>>,
) -> minutia_status {
    give_handle(out, || {
        // SAFETY: by the contract, `bytes` holds `length`.
        let bytes = unsafe { array("bytes", bytes, length) }?;
        Ok(minutia_template(Template::from_bytes(bytes)?))
    })
}

/// The template in the library's versioned, checksummed format.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_template_to_bytes(
    print: Option<&minutia_template>,
    out: Option<&mut MaybeUninit<*mut u8>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || Ok(need!(print).0.to_bytes()))
}

/// The same minutiae alone.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_template_without_texture(
    print: Option<&minutia_template>,
    out: Option<&mut MaybeUninit<Box<minutia_template>>>,
) -> minutia_status {
    give_handle(out, || {
        Ok(minutia_template(need!(print).0.without_texture()))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_template_free(print: Option<Box<minutia_template>>) {
    drop(print);
}

/// Its minutiae, in pixels at `minutia_template_dpi`.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_template_points(
    print: Option<&minutia_template>,
    out: Option<&mut MaybeUninit<*mut minutia_point>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || Ok(to_points(need!(print).0.minutiae())))
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_template_dpi(print: Option<&minutia_template>) -> f32 {
    print.map_or(0.0, |print| print.0.dpi())
}

/// From 0 to 1: the higher, the less often the template fails to match its own finger.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_template_quality(
    print: Option<&minutia_template>,
    out: Option<&mut MaybeUninit<f32>>,
) -> minutia_status {
    give(out, || Ok(need!(print).0.quality()))
}

fn compared(
    first: Option<&minutia_template>,
    second: Option<&minutia_template>,
) -> Outcome<crate::Comparison> {
    Ok(need!(first).0.compare(&need!(second).0)?)
}

/// Compares two prints. Swapping them gives the same score and the opposite motion.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_compare(
    first: Option<&minutia_template>,
    second: Option<&minutia_template>,
    out: Option<&mut MaybeUninit<minutia_comparison>>,
) -> minutia_status {
    give(out, || Ok(compared(first, second)?.into()))
}

/// Compares the one finger of each image. One of up to 192 by 192 pixels is compared by its ridges
/// too, which misses far fewer owners than its template does, and needs no minutiae.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_compare_images(
    first: Option<&minutia_image>,
    second: Option<&minutia_image>,
    out: Option<&mut MaybeUninit<minutia_comparison>>,
) -> minutia_status {
    give(out, || {
        Ok(need!(first).image.compare(&need!(second).image)?.into())
    })
}

/// The score alone, which is quicker.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_compare_score(
    first: Option<&minutia_template>,
    second: Option<&minutia_template>,
    out: Option<&mut MaybeUninit<f32>>,
) -> minutia_status {
    give(out, || Ok(need!(first).0.score(&need!(second).0)?))
}

/// The second print's pixels for each of the first's, which the motion of `minutia_compare` includes.
/// It is the ratio of their stated resolutions, unless they agree better at the scale of their ridges.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_compare_scale(
    first: Option<&minutia_template>,
    second: Option<&minutia_template>,
    out: Option<&mut MaybeUninit<f32>>,
) -> minutia_status {
    give(out, || Ok(compared(first, second)?.scale))
}

/// The minutiae that the comparison takes for the same.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_compare_pairs(
    first: Option<&minutia_template>,
    second: Option<&minutia_template>,
    out: Option<&mut MaybeUninit<*mut minutia_pair>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || {
        let pairs = compared(first, second)?.pairs.into_iter();
        Ok(pairs
            .map(|(first, second)| minutia_pair { first, second })
            .collect())
    })
}

/// The least score that is a match, if different fingers may match at `false_match_rate`, such as
/// 1e-4. No score reaches that of a rate that is not above 0 and at most 1.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_score_for_rate(false_match_rate: f64) -> f32 {
    score_for_rate(false_match_rate)
}
