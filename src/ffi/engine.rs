//! Models of the caller's own.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use super::gallery::minutia_gallery;
use super::image::minutia_image;
use super::input::file_path;
use super::output::{give, give_handle};
use super::point::{from_points, minutia_point};
use super::status::minutia_status;
use super::template::{minutia_comparison, minutia_template, template_of};
use crate::{Engine, Gallery};

/// The built-in extractor and matcher with models of your own. Other calls use the embedded ones.
pub struct minutia_engine(pub(super) Engine);

/// Reads the models that `minutia train` wrote to `folder`; the embedded ones serve for the rest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_engine_open(
    folder: *const c_char,
    out: Option<&mut MaybeUninit<Box<minutia_engine>>>,
) -> minutia_status {
    give_handle(out, || {
        // SAFETY: by the contract, `folder` is a C string.
        let folder = unsafe { file_path(folder) }?;
        Ok(minutia_engine(Engine::open(folder)?))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_engine_free(engine: Option<Box<minutia_engine>>) {
    drop(engine);
}

/// As `minutia_template_from_image`.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_engine_template_from_image(
    engine: Option<&minutia_engine>,
    image: Option<&minutia_image>,
    out: Option<&mut MaybeUninit<Box<minutia_template>>>,
) -> minutia_status {
    give_handle(out, || {
        Ok(minutia_template(
            need!(engine).0.template(&need!(image).image)?,
        ))
    })
}

/// As `minutia_template_from_points`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_engine_template_from_points(
    engine: Option<&minutia_engine>,
    points: *const minutia_point,
    count: usize,
    image: Option<&minutia_image>,
    dpi: f32,
    out: Option<&mut MaybeUninit<Box<minutia_template>>>,
) -> minutia_status {
    give_handle(out, || {
        // SAFETY: by the contract, `points` holds `count`.
        let minutiae = unsafe { from_points(points, count) }?;
        template_of(&need!(engine).0, &minutiae, image, dpi)
    })
}

/// As `minutia_compare`.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_engine_compare(
    engine: Option<&minutia_engine>,
    first: Option<&minutia_template>,
    second: Option<&minutia_template>,
    out: Option<&mut MaybeUninit<minutia_comparison>>,
) -> minutia_status {
    give(out, || {
        Ok(need!(engine)
            .0
            .compare(&need!(first).0, &need!(second).0)
            .into())
    })
}

/// A gallery that is searched with these models: the one saved at `path`, or an empty one for NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_engine_gallery(
    engine: Option<&minutia_engine>,
    path: *const c_char,
    out: Option<&mut MaybeUninit<Box<minutia_gallery>>>,
) -> minutia_status {
    give_handle(out, || {
        let engine = need!(engine).0.clone();
        let gallery = match path.is_null() {
            true => Gallery::with_engine(engine),
            // SAFETY: by the contract, `path` is a C string.
            false => Gallery::open_with(unsafe { file_path(path) }?, engine)?,
        };
        Ok(minutia_gallery(gallery.into()))
    })
}
