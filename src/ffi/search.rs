//! Searching a gallery, whole or in parts.

use std::mem::MaybeUninit;

use super::gallery::{minutia_gallery, read};
use super::input::{UNSTATED, array, stated};
use super::options;
use super::output::give_array;
use super::status::{Failure, Outcome, minutia_status};
use super::template::minutia_template;
use crate::matching::{Hit, SearchOptions, ShortList, Threshold};

/// A template that a search found, and what `minutia_compare` gives for it and the probe.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct minutia_hit {
    pub id: u64,
    pub score: f32,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct minutia_search_options {
    pub size: usize,
    /// The most hits to report.
    pub count: usize,
    /// How many templates the first pass hands to the matcher.
    pub short_list: usize,
    /// How many threads work on the search, the caller's included. The default is 1.
    pub threads: usize,
    /// The share of searches for a stranger that may report anyone. The default is 0.001.
    pub false_identification_rate: f64,
    /// -1, or the least score in place of that rate, whatever the gallery's size.
    pub min_score: f32,
}

impl Default for minutia_search_options {
    fn default() -> Self {
        let defaults = SearchOptions::default();
        let (false_identification_rate, min_score) = match defaults.threshold {
            Threshold::FalseIdentificationRate(rate) => (rate, UNSTATED),
            Threshold::Score(score) => (0.0, score),
        };
        Self {
            size: size_of::<Self>(),
            count: defaults.count,
            short_list: defaults.short_list,
            threads: defaults.threads,
            false_identification_rate,
            min_score,
        }
    }
}

/// # Safety
/// As for [`options::read`].
pub(super) unsafe fn search_options(
    options: *const minutia_search_options,
) -> Outcome<SearchOptions> {
    // SAFETY: the caller's promise.
    let options = unsafe { options::read(options) }?;
    Ok(SearchOptions {
        count: options.count,
        threshold: threshold(options.false_identification_rate, options.min_score),
        short_list: options.short_list,
        threads: options.threads,
    })
}

pub(super) fn threshold(rate: f64, min_score: f32) -> Threshold {
    stated(min_score).map_or(Threshold::FalseIdentificationRate(rate), Threshold::Score)
}

fn to_hits(hits: Vec<Hit>) -> Vec<minutia_hit> {
    hits.iter()
        .map(|&Hit { id, score, .. }| minutia_hit { id, score })
        .collect()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_search_options_init(
    options: *mut minutia_search_options,
    size: usize,
) -> minutia_status {
    // SAFETY: by the contract, `options` has room for `size` bytes.
    unsafe { options::init(options, size) }
}

/// The templates that match `probe`, the best first, and the lower id first among equals.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_search(
    gallery: Option<&minutia_gallery>,
    probe: Option<&minutia_template>,
    options: *const minutia_search_options,
    out: Option<&mut MaybeUninit<*mut minutia_hit>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || {
        // SAFETY: by the contract, `options` was initialised.
        let options = unsafe { search_options(options) }?;
        Ok(to_hits(read(gallery)?.search(&need!(probe).0, &options)?))
    })
}

/// Searches a gallery that is one part of a larger one. The bytes, which hold ids and scores and no
/// fingerprint, are for `minutia_search_merge` on any machine.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_search_part(
    gallery: Option<&minutia_gallery>,
    probe: Option<&minutia_template>,
    options: *const minutia_search_options,
    out: Option<&mut MaybeUninit<*mut u8>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || {
        // SAFETY: by the contract, `options` was initialised.
        let options = unsafe { search_options(options) }?;
        Ok(read(gallery)?
            .search_part(&need!(probe).0, &options)?
            .to_bytes())
    })
}

/// The hits of one gallery that holds everything, from `count` parts' bytes, in any order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_search_merge(
    parts: *const *const u8,
    lengths: *const usize,
    count: usize,
    out: Option<&mut MaybeUninit<*mut minutia_hit>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || {
        // SAFETY: by the contract, both hold `count`.
        let parts = unsafe {
            array("parts", parts, count)?
                .iter()
                .zip(array("lengths", lengths, count)?)
        };
        let mut lists = parts.map(|(&part, &length)| -> Outcome<_> {
            // SAFETY: by the contract, each part holds its length.
            Ok(ShortList::from_bytes(unsafe {
                array("part", part, length)
            }?)?)
        });
        let mut merged = lists
            .next()
            .ok_or_else(|| Failure::invalid("there are no parts"))??;
        for list in lists {
            merged.merge(&list?)?;
        }
        Ok(to_hits(merged.hits()))
    })
}
