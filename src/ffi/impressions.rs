//! One person's prints, to enrol or to probe a registry with.

use std::mem::MaybeUninit;

use super::engine::minutia_engine;
use super::file::minutia_file;
use super::image::minutia_image;
use super::input::item;
use super::output::{give_handle, offer};
use super::status::{Failure, Outcome, guard, minutia_status};
use super::template::minutia_template;
use super::touch::{minutia_enrolled, read};
use crate::Engine;
use crate::registry::Impression;

/// Prints of one person's fingers. A `position` is 1 to 5 from the right thumb, 6 to 10 from the
/// left, or 0 for unknown. The calls that add need the handle to themselves.
pub struct minutia_impressions(pub(super) Vec<Impression>);

fn add(
    impressions: Option<&mut minutia_impressions>,
    make: impl FnOnce() -> Outcome<Vec<Impression>>,
) -> minutia_status {
    guard(|| {
        need!(impressions).0.extend(make()?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_impressions_new(
    out: Option<&mut MaybeUninit<Box<minutia_impressions>>>,
) -> minutia_status {
    give_handle(out, || Ok(minutia_impressions(Vec::new())))
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_impressions_free(impressions: Option<Box<minutia_impressions>>) {
    drop(impressions);
}

/// Adds each finger in `image`; `position` may also be a slap's, such as 13 for the right hand.
/// An image of up to 192 by 192 pixels is one touch. `engine` is NULL for the embedded models.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_impressions_add_image(
    impressions: Option<&mut minutia_impressions>,
    image: Option<&minutia_image>,
    position: u8,
    engine: Option<&minutia_engine>,
) -> minutia_status {
    let engine = engine.map_or(Engine::embedded(), |engine| &engine.0);
    add(impressions, || {
        Ok(Impression::all_in(&need!(image).image, position, engine)?)
    })
}

/// Adds each finger of `file`, in the file's positions if `position` is 0.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_impressions_add_file(
    impressions: Option<&mut minutia_impressions>,
    file: Option<&minutia_file>,
    position: u8,
) -> minutia_status {
    add(impressions, || {
        Ok(Impression::placed(need!(file).0.value.clone(), position)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_impressions_add_template(
    impressions: Option<&mut minutia_impressions>,
    print: Option<&minutia_template>,
    position: u8,
) -> minutia_status {
    add(impressions, || {
        Ok(vec![Impression::from(&need!(print).0).at(position)?])
    })
}

/// Adds a copy of a finger of touches.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_impressions_add_enrolled(
    impressions: Option<&mut minutia_impressions>,
    finger: Option<&minutia_enrolled>,
    position: u8,
) -> minutia_status {
    add(impressions, || {
        Ok(vec![Impression::from(read(finger)?.clone()).at(position)?])
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_impressions_count(impressions: Option<&minutia_impressions>) -> usize {
    impressions.map_or(0, |impressions| impressions.0.len())
}

/// A copy of one's template, and its position unless `out_position` is NULL.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_impressions_get(
    impressions: Option<&minutia_impressions>,
    index: usize,
    out: Option<&mut MaybeUninit<Box<minutia_template>>>,
    out_position: Option<&mut MaybeUninit<u8>>,
) -> minutia_status {
    give_handle(out, || {
        let impression = item("impression", &need!(impressions).0, index)?;
        let template = impression
            .template()
            .ok_or_else(|| Failure::invalid("it is of touches, and has no template"))?;
        offer(out_position, || impression.position());
        Ok(minutia_template(template.clone()))
    })
}

/// The same for one that is a finger of touches.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_impressions_get_enrolled(
    impressions: Option<&minutia_impressions>,
    index: usize,
    out: Option<&mut MaybeUninit<Box<minutia_enrolled>>>,
    out_position: Option<&mut MaybeUninit<u8>>,
) -> minutia_status {
    give_handle(out, || {
        let impression = item("impression", &need!(impressions).0, index)?;
        let finger = impression
            .touches()
            .ok_or_else(|| Failure::invalid("it is no finger of touches"))?;
        offer(out_position, || impression.position());
        Ok(minutia_enrolled(finger.clone().into()))
    })
}
