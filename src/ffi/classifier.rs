//! The Bayes classifier, the small network and the Fisher discriminant.

use std::mem::MaybeUninit;

use super::input::{array, at_most, matrix, stated};
use super::options;
use super::output::{give_array, give_each, give_handle};
use super::samples::minutia_samples;
use super::status::{Failure, Outcome, minutia_status};
use crate::Error;
use crate::learn::{Bayes, BayesOptions, Fisher, MAX_FEATURES, Mlp, MlpOptions};

/// Tells genuine feature vectors from false ones.
pub struct minutia_classifier(Classifier);

enum Classifier {
    Bayes(Box<Bayes>),
    Network(Mlp),
    Fisher(Fisher),
}

/// How a network is trained, by RPROP. The same samples and options give the same network.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct minutia_network_options {
    pub size: usize,
    /// The size of each hidden layer; NULL for one of 10.
    pub hidden: *const usize,
    pub hidden_count: usize,
    pub epochs: usize,
    pub seed: u64,
    pub weight_decay: f32,
}

impl Default for minutia_network_options {
    fn default() -> Self {
        let defaults = MlpOptions::default();
        Self {
            size: size_of::<Self>(),
            hidden: std::ptr::null(),
            hidden_count: 0,
            epochs: defaults.epochs,
            seed: defaults.seed,
            weight_decay: defaults.weight_decay,
        }
    }
}

/// # Safety
/// `options` is as [`options::read`] needs, and its `hidden` is NULL or holds `hidden_count`.
pub(super) unsafe fn network(options: *const minutia_network_options) -> Outcome<MlpOptions> {
    // SAFETY: the caller's promise.
    let options = unsafe { options::read(options) }?;
    at_most("the number of layers", options.hidden_count, MAX_FEATURES)?;
    // SAFETY: the caller's promise.
    let hidden = unsafe { array("hidden", options.hidden, options.hidden_count) }?;
    Ok(MlpOptions {
        hidden: match options.hidden.is_null() {
            true => MlpOptions::default().hidden,
            false => hidden.to_vec(),
        },
        epochs: options.epochs,
        weight_decay: options.weight_decay,
        seed: options.seed,
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_network_options_init(
    options: *mut minutia_network_options,
    size: usize,
) -> minutia_status {
    // SAFETY: by the contract, `options` has room for `size` bytes.
    unsafe { options::init(options, size) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_classifier_train_network(
    samples: Option<&minutia_samples>,
    options: *const minutia_network_options,
    out: Option<&mut MaybeUninit<Box<minutia_classifier>>>,
) -> minutia_status {
    give_handle(out, || {
        // SAFETY: by the contract, `options` was initialised.
        let options = unsafe { network(options) }?;
        let network = Mlp::train(&need!(samples).0, &options)?;
        Ok(minutia_classifier(Classifier::Network(network)))
    })
}

/// Fits two Gaussians with diagonal covariance. `prior` is the probability of a genuine sample, or
/// -1 for their share among `samples`.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_classifier_train_bayes(
    samples: Option<&minutia_samples>,
    prior: f32,
    out: Option<&mut MaybeUninit<Box<minutia_classifier>>>,
) -> minutia_status {
    give_handle(out, || {
        let options = BayesOptions {
            prior: stated(prior),
            ..BayesOptions::default()
        };
        let bayes = Bayes::train(&need!(samples).0, &options)?;
        Ok(minutia_classifier(Classifier::Bayes(bayes.into())))
    })
}

/// Finds the direction along which the classes lie furthest apart for their spread.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_classifier_train_fisher(
    samples: Option<&minutia_samples>,
    out: Option<&mut MaybeUninit<Box<minutia_classifier>>>,
) -> minutia_status {
    give_handle(out, || {
        Ok(minutia_classifier(Classifier::Fisher(Fisher::train(
            &need!(samples).0,
        )?)))
    })
}

/// Writes a score for each of `count` rows of `width` features, positive for genuine: the log odds,
/// or the place along Fisher's direction.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_classifier_scores(
    classifier: Option<&minutia_classifier>,
    features: *const f32,
    count: usize,
    width: usize,
    out: *mut f32,
) -> minutia_status {
    let scores = || {
        // SAFETY: by the contract, `features` holds `count` rows.
        let rows = unsafe { matrix("features", features, count, width) }?;
        Ok(match &need!(classifier).0 {
            Classifier::Bayes(bayes) => bayes.log_odds(rows),
            Classifier::Network(network) => network.log_odds(rows),
            Classifier::Fisher(fisher) => fisher.project(rows),
        }?)
    };
    // SAFETY: by the contract, `out` has room for `count`.
    unsafe { give_each(out, count, scores) }
}

/// Writes each row's probability of being genuine. A Fisher discriminant has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_classifier_probabilities(
    classifier: Option<&minutia_classifier>,
    features: *const f32,
    count: usize,
    width: usize,
    out: *mut f32,
) -> minutia_status {
    let probabilities = || {
        // SAFETY: by the contract, `features` holds `count` rows.
        let rows = unsafe { matrix("features", features, count, width) }?;
        match &need!(classifier).0 {
            Classifier::Bayes(bayes) => Ok(bayes.probabilities(rows)?),
            Classifier::Network(network) => Ok(network.probabilities(rows)?),
            Classifier::Fisher(_) => {
                Err(Failure::invalid("a Fisher discriminant gives only scores"))
            }
        }
    };
    // SAFETY: by the contract, `out` has room for `count`.
    unsafe { give_each(out, count, probabilities) }
}

/// The classifier in the library's versioned, checksummed format.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_classifier_to_bytes(
    classifier: Option<&minutia_classifier>,
    out: Option<&mut MaybeUninit<*mut u8>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || {
        Ok(match &need!(classifier).0 {
            Classifier::Bayes(bayes) => bayes.to_bytes(),
            Classifier::Network(network) => network.to_bytes(),
            Classifier::Fisher(fisher) => fisher.to_bytes(),
        })
    })
}

/// Reads a stored classifier of any of the three kinds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_classifier_from_bytes(
    bytes: *const u8,
    length: usize,
    out: Option<&mut MaybeUninit<Box<minutia_classifier>>>,
) -> minutia_status {
    give_handle(out, || {
        // SAFETY: by the contract, `bytes` holds `length`.
        let bytes = unsafe { array("bytes", bytes, length) }?;
        // A newer version or a passed limit is the answer; only another kind's bytes go on.
        let or_next = |result, next: &dyn Fn() -> crate::Result<Classifier>| match result {
            Err(Error::Malformed { .. }) => next(),
            result => result,
        };
        let read = Bayes::from_bytes(bytes).map(|bayes| Classifier::Bayes(bayes.into()));
        let read = or_next(read, &|| Fisher::from_bytes(bytes).map(Classifier::Fisher));
        let read = or_next(read, &|| Mlp::from_bytes(bytes).map(Classifier::Network));
        Ok(minutia_classifier(read?))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_classifier_free(classifier: Option<Box<minutia_classifier>>) {
    drop(classifier);
}
