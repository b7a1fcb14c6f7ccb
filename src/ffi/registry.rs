//! A registry of people: opening, asking and removing.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use super::engine::minutia_engine;
use super::impressions::minutia_impressions;
use super::input::{file_path, string};
use super::options;
use super::output::{give, give_handle, give_named};
use super::record::minutia_record;
use super::search::{minutia_search_options, search_options};
use super::status::{guard, minutia_status};
use crate::registry::{Key, RegistryOptions};
use crate::{Engine, Registry};

/// The length of a key, whose bytes must be random.
pub const MINUTIA_KEY_BYTES: usize = 32;

/// People and their fingers in one SQLite file, which threads and processes may share. A change is
/// on the disk when its call returns. A `person` is an id of 1 to 1,024 bytes of UTF-8. A handle
/// must not be used across a `fork`.
pub struct minutia_registry(pub(super) Registry);

#[repr(C)]
#[derive(Clone, Copy)]
pub struct minutia_registry_options {
    pub size: usize,
    /// NULL, or the `MINUTIA_KEY_BYTES` that seal a new registry or open a sealed one.
    pub key: *const u8,
    /// NULL for the embedded models.
    pub engine: *const minutia_engine,
    /// Whether a missing or empty file becomes a new registry, which only its owner can read.
    pub create: bool,
}

impl Default for minutia_registry_options {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            key: std::ptr::null(),
            engine: std::ptr::null(),
            create: false,
        }
    }
}

/// A person whom a probe matches. The id is freed with the array.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct minutia_person_hit {
    pub person: *const c_char,
    pub score: f32,
}

/// A person, how many fingers they have, and how many captures those were made of. The id is freed
/// with the array.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct minutia_person {
    pub id: *const c_char,
    pub fingers: usize,
    pub captures: usize,
}

/// # Safety
/// `key` is NULL, or holds `MINUTIA_KEY_BYTES`.
unsafe fn key_of(key: *const u8) -> Option<Key> {
    // SAFETY: the caller's promise, and bytes need no alignment.
    unsafe { key.cast::<[u8; MINUTIA_KEY_BYTES]>().as_ref() }
        .copied()
        .map(Key::new)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_registry_options_init(
    options: *mut minutia_registry_options,
    size: usize,
) -> minutia_status {
    // SAFETY: by the contract, `options` has room for `size` bytes.
    unsafe { options::init(options, size) }
}

/// The time does not depend on the registry's size: its first search loads the templates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_registry_open(
    path: *const c_char,
    options: *const minutia_registry_options,
    out: Option<&mut MaybeUninit<Box<minutia_registry>>>,
) -> minutia_status {
    give_handle(out, || {
        // SAFETY: by the contract, `path` is a C string and `options` was initialised.
        let (path, options) = unsafe { (file_path(path)?, options::read(options)?) };
        // SAFETY: by the contract, each is NULL or what its field says.
        let (key, engine) = unsafe { (key_of(options.key), options.engine.as_ref()) };
        let engine = engine.map_or_else(Engine::default, |engine| engine.0.clone());
        let options = RegistryOptions {
            create: options.create,
            key,
            engine,
        };
        Ok(minutia_registry(Registry::open_with(path, options)?))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_registry_free(registry: Option<Box<minutia_registry>>) {
    drop(registry);
}

/// Loads the templates now, so that the first search does not wait for that.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_registry_load(registry: Option<&minutia_registry>) -> minutia_status {
    guard(|| Ok(need!(registry).0.load()?))
}

/// The score of `probe` against one person. It is on the scale of `minutia_score_for_rate`, however
/// many fingers and impressions either side has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_registry_check(
    registry: Option<&minutia_registry>,
    person: *const c_char,
    probe: Option<&minutia_impressions>,
    out: Option<&mut MaybeUninit<f32>>,
) -> minutia_status {
    give(out, || {
        // SAFETY: by the contract, `person` is a C string.
        let person = unsafe { string("person", person) }?;
        Ok(need!(registry).0.check(person, &need!(probe).0)?.score)
    })
}

/// The people whom `probe` matches, the best first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_registry_identify(
    registry: Option<&minutia_registry>,
    probe: Option<&minutia_impressions>,
    options: *const minutia_search_options,
    out: Option<&mut MaybeUninit<*mut minutia_person_hit>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    let hits = || {
        // SAFETY: by the contract, `options` was initialised.
        let options = unsafe { search_options(options) }?;
        let hits = need!(registry).0.identify(&need!(probe).0, &options)?;
        Ok(hits
            .into_iter()
            .map(|hit| ([hit.person], hit.score))
            .collect())
    };
    give_named(out, out_count, hits, |[person], score| minutia_person_hit {
        person,
        score,
    })
}

/// No byte of their templates stays in the file or its journal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_registry_remove(
    registry: Option<&minutia_registry>,
    person: *const c_char,
) -> minutia_status {
    guard(|| {
        // SAFETY: by the contract, `person` is a C string.
        let person = unsafe { string("person", person) }?;
        Ok(need!(registry).0.remove(person)?)
    })
}

/// The number of people.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_registry_count(
    registry: Option<&minutia_registry>,
    out: Option<&mut MaybeUninit<u64>>,
) -> minutia_status {
    give(out, || Ok(need!(registry).0.count()?))
}

/// Everybody, in the order of their ids' bytes.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_registry_list(
    registry: Option<&minutia_registry>,
    out: Option<&mut MaybeUninit<*mut minutia_person>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    let people = || {
        let all = need!(registry).0.list()?.into_iter();
        Ok(all
            .map(|one| ([one.id], (one.positions.len(), one.captures)))
            .collect())
    };
    give_named(out, out_count, people, |[id], (fingers, captures)| {
        minutia_person {
            id,
            fingers,
            captures,
        }
    })
}

/// A person's templates as they were enrolled, finger by finger.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_registry_get(
    registry: Option<&minutia_registry>,
    person: *const c_char,
    out: Option<&mut MaybeUninit<Box<minutia_impressions>>>,
) -> minutia_status {
    give_handle(out, || {
        // SAFETY: by the contract, `person` is a C string.
        let fingers = need!(registry)
            .0
            .get(unsafe { string("person", person) }?)?
            .fingers;
        Ok(minutia_impressions(
            fingers
                .into_iter()
                .flat_map(|finger| finger.impressions)
                .collect(),
        ))
    })
}

/// A record with a view for each of a person's impressions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_registry_record(
    registry: Option<&minutia_registry>,
    person: *const c_char,
    out: Option<&mut MaybeUninit<Box<minutia_record>>>,
) -> minutia_status {
    give_handle(out, || {
        let registry = &need!(registry).0;
        // SAFETY: by the contract, `person` is a C string.
        let person = registry.get(unsafe { string("person", person) }?)?;
        Ok(minutia_record(person.record(registry.engine())?))
    })
}

/// Seals every template with the `MINUTIA_KEY_BYTES` of `key`, or unseals them for NULL, in one
/// transaction. Other handles then give `MINUTIA_ERROR_WRONG_KEY` until they are opened with it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_registry_change_key(
    registry: Option<&minutia_registry>,
    key: *const u8,
) -> minutia_status {
    // SAFETY: by the contract, `key` is NULL or holds a key.
    guard(|| Ok(need!(registry).0.change_key(unsafe { key_of(key) })?))
}
