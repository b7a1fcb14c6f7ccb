//! The native module of the Python package. It converts, and the library does the work.

#![allow(
    clippy::too_many_arguments,
    reason = "they are Python's keyword arguments"
)]

mod arguments;
mod arrays;
mod batch;
mod blocks;
mod command;
mod comparison;
mod errors;
mod evaluate;
mod features;
mod formats;
mod gallery;
mod handles;
mod image;
mod impressions;
mod key;
mod learn;
mod minutiae;
mod notes;
mod options;
mod pictures;
mod pipeline;
mod pixels;
mod rates;
mod registry;
mod results;
mod rist;
mod running;
mod samples;
mod scores;
mod shared;
mod short_list;
mod source;
mod stages;
mod synthetic;
mod template;
mod touch;
mod verifier;

/// The library's classes and functions. Import them from `minutia` and its public modules.
#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        batch::{extract_many, score_matrix},
        blocks::{DedupeRow, models_id},
        command::run_command,
        comparison::{Comparison, score_for_rate},
        evaluate::score_prints,
        features::{
            GaborExpansion, WedgeFilters, as_endings, discriminability, patches, relative_phases,
            select,
        },
        formats::{convert, read, read_fingers, read_minutiae, to_min, to_record, to_xyt},
        gallery::{Gallery, clusters},
        handles::{Image, Template},
        key::Key,
        learn::{Bayes, Fisher, Mlp},
        pictures::{
            draw_comparison, draw_fingers, draw_minutiae, draw_verification, plot_det,
            plot_distributions, plot_gabor_bases, plot_gabor_reconstruction, plot_roc,
            plot_wedge_response,
        },
        pipeline::{Features, Pipeline},
        rates::ErrorRates,
        registry::Registry,
        rist::{rist, rist_on_counts},
        scores::Scores,
        short_list::ShortList,
        synthetic::{synthetic_image, synthetic_minutiae},
        touch::EnrolledFinger,
        verifier::Verifier,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
