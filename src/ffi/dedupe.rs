//! Every matching pair in a gallery or a registry.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ffi::c_char;
use std::mem::MaybeUninit;

use super::gallery::{minutia_gallery, read};
use super::options;
use super::output::{give_array, give_named};
use super::registry::minutia_registry;
use super::search::{minutia_search_options, threshold};
use super::status::{Failure, Outcome, minutia_status};
use crate::gallery::{DedupeOptions, Pair, clusters};

#[repr(C)]
#[derive(Clone, Copy)]
pub struct minutia_dedupe_options {
    pub size: usize,
    /// How many threads work, the caller's included. The default is 1.
    pub threads: usize,
    /// 0, or the number of prints that the rate applies to, where the call sees only some blocks.
    pub population: u64,
    /// As in a search for each print or person. The default is 0.001.
    pub false_identification_rate: f64,
    /// -1, or the least score in place of that rate.
    pub min_score: f32,
}

impl Default for minutia_dedupe_options {
    fn default() -> Self {
        let search = minutia_search_options::default();
        Self {
            size: size_of::<Self>(),
            threads: search.threads,
            population: 0,
            false_identification_rate: search.false_identification_rate,
            min_score: search.min_score,
        }
    }
}

/// Two templates that match, the lower id first. Pairs that a chain joins share a cluster, from 0.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct minutia_id_pair {
    pub ids: [u64; 2],
    pub cluster: usize,
    pub score: f32,
}

/// The same of two people. The ids are freed with the array.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct minutia_person_pair {
    pub people: [*const c_char; 2],
    pub cluster: usize,
    pub score: f32,
}

/// # Safety
/// As for [`options::read`].
unsafe fn dedupe_options(
    options: *const minutia_dedupe_options,
) -> Outcome<DedupeOptions<'static>> {
    // SAFETY: the caller's promise.
    let options = unsafe { options::read(options) }?;
    Ok(DedupeOptions {
        threshold: threshold(options.false_identification_rate, options.min_score),
        population: Some(options.population).filter(|&count| count > 0),
        threads: options.threads,
        progress: None,
    })
}

/// Each pair's ids, with its cluster and its score.
fn clustered<Id: Ord + Clone>(pairs: Vec<Pair<Id>>) -> Vec<([Id; 2], (usize, f32))> {
    let members = |(number, ids): (usize, Vec<Id>)| ids.into_iter().map(move |id| (id, number));
    let numbers = BTreeMap::from_iter(clusters(&pairs).into_iter().enumerate().flat_map(members));
    let numbered = |pair: Pair<Id>| {
        let cluster = numbers[&pair.ids[0]];
        (pair.ids, (cluster, pair.score))
    };
    pairs.into_iter().map(numbered).collect()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_dedupe_options_init(
    options: *mut minutia_dedupe_options,
    size: usize,
) -> minutia_status {
    // SAFETY: by the contract, `options` has room for `size` bytes.
    unsafe { options::init(options, size) }
}

/// The matching pairs in `gallery`, each once; or, unless `other` is NULL, those between the two,
/// which must share no id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_gallery_dedupe(
    gallery: Option<&minutia_gallery>,
    other: Option<&minutia_gallery>,
    options: *const minutia_dedupe_options,
    out: Option<&mut MaybeUninit<*mut minutia_id_pair>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || {
        // SAFETY: by the contract, `options` was initialised.
        let options = unsafe { dedupe_options(options) }?;
        // Two locks are always taken in the order of their addresses.
        let pairs = match other.map(|other| {
            gallery
                .map(std::ptr::from_ref)
                .cmp(&Some(std::ptr::from_ref(other)))
        }) {
            None => read(gallery)?.dedupe(&options),
            Some(Ordering::Equal) => return Err(Failure::invalid("`other` is `gallery` itself")),
            Some(Ordering::Less) => read(gallery)?.dedupe_against(&*read(other)?, &options),
            Some(Ordering::Greater) => {
                let other = read(other)?;
                read(gallery)?.dedupe_against(&other, &options)
            }
        };
        let pair = |(ids, (cluster, score))| minutia_id_pair {
            ids,
            cluster,
            score,
        };
        Ok(clustered(pairs?).into_iter().map(pair).collect())
    })
}

/// The pairs of people who match, each once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_registry_dedupe(
    registry: Option<&minutia_registry>,
    options: *const minutia_dedupe_options,
    out: Option<&mut MaybeUninit<*mut minutia_person_pair>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    let pairs = || {
        // SAFETY: by the contract, `options` was initialised.
        let options = unsafe { dedupe_options(options) }?;
        Ok(clustered(need!(registry).0.dedupe(&options)?))
    };
    give_named(out, out_count, pairs, |people, (cluster, score)| {
        minutia_person_pair {
            people,
            cluster,
            score,
        }
    })
}
