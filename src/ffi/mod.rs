//! The C ABI: conversion, and no logic, over the public API.
//!
//! cbindgen makes `include/minutia.h` from this module, so names and doc comments are C's.
//!
//! A pointer to one value arrives as an `Option` of a reference or a `Box`, which has a pointer's
//! layout, so it needs no `unsafe`. For arrays, strings and option structs, soundness rests on what
//! the top of the header asks of every caller: *the contract*.
#![allow(unsafe_code, non_camel_case_types)]
#![allow(clippy::too_many_arguments, reason = "a C array is two arguments")]
#![cfg_attr(not(all(feature = "image-files", feature = "plots")), allow(unused))]

/// The value behind a pointer that must not be NULL.
macro_rules! need {
    ($pointer:ident) => {
        $pointer.ok_or_else(|| $crate::ffi::status::Failure::null(stringify!($pointer)))?
    };
}

/// `$body`, or a failure in a build without `$feature`, so that every build has the same symbols.
macro_rules! with_feature {
    ($feature:literal, $body:expr) => {{
        #[cfg(feature = $feature)]
        let outcome = $body;
        #[cfg(not(feature = $feature))]
        let outcome = Err($crate::Error::Unsupported(
            concat!("this build lacks the feature ", $feature).into(),
        )
        .into());
        outcome
    }};
}

// The header lists the functions in the order of these groups.
mod status;

mod input;
mod options;
mod output;
mod point;

mod image;
mod template;
mod verifier;

mod gallery;
mod search;

mod engine;

mod capture;

mod touch;

mod impressions;

mod registry;

mod enrol;

mod dedupe;

mod nbis;
mod nbis_structs;

mod callbacks;
mod system;
mod twist;

mod file;
mod record;
mod text;

mod features;
mod gabor;
mod wedge;

mod samples;

mod classifier;
mod training;

mod evaluate;
mod protocol;
mod rist;
mod scores;

mod audit;
mod plot;

#[cfg(test)]
mod tests {
    #[test]
    fn the_committed_header_is_the_generated_one() {
        let generated = include_str!(concat!(env!("OUT_DIR"), "/minutia.h"));
        assert!(
            generated
                .lines()
                .eq(include_str!("../../include/minutia.h").lines()),
            "the header is stale: cp {}/minutia.h include/",
            env!("OUT_DIR")
        );
    }
}
