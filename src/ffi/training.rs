//! Training and fine-tuning verifiers.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use super::classifier::{minutia_network_options, network};
use super::features::{GABOR_FEATURES, minutia_features};
use super::image::minutia_image;
use super::input::{UNSTATED, array, choice, code_of, stated, string};
use super::options;
use super::output::give_handle;
use super::point::{from_points, minutia_point};
use super::status::{Outcome, minutia_status};
use super::verifier::{Chosen, METHODS, Method, minutia_method, minutia_verifier};
use crate::Image;
use crate::features::Selection;
use crate::learn::{MlpOptions, Schedule};
use crate::verify::{
    ConvVerifier, FusedTraining, FusedVerifier, GaborTraining, GaborVerifier, LabelledPrint,
    WedgeTraining, WedgeVerifier,
};

/// A print to learn from.
#[repr(C)]
pub struct minutia_labelled_print {
    pub image: *const minutia_image,
    /// The same for all impressions of one finger, and for no other.
    pub finger: *const c_char,
    /// The minutiae taken as true; their quality is the labeller's confidence.
    pub reference: *const minutia_point,
    pub reference_count: usize,
    /// What an extractor found, true and false. The default method can do without them.
    pub candidates: *const minutia_point,
    pub candidate_count: usize,
}

/// Told how far long work has come, on the thread that started it.
pub type minutia_progress_fn = Option<
    unsafe extern "C" fn(context: *mut c_void, stage: *const c_char, done: usize, total: usize),
>;

/// How a verifier is trained. Each method reads the fields that name it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct minutia_train_options {
    pub size: usize,
    pub seed: u64,
    /// Default: the batches; 0 for as many as made the embedded model, or 500 to fine-tune.
    pub steps: usize,
    /// Default: NULL, or called with `context` after each batch.
    pub progress: minutia_progress_fn,
    pub context: *mut c_void,
    /// Wedge and fused: NULL, or a network and a seed in place of the method's own.
    pub network: *const minutia_network_options,
    /// Gabor: how many features are kept, unless `select_above` is stated.
    pub select_best: usize,
    /// Gabor: -1, or the D above which features are kept.
    pub select_above: f32,
    /// Gabor: what is selected from.
    pub features: minutia_features,
    /// Wedge, Gabor and fused: the least probability that it keeps; -1 for the method's own.
    pub threshold: f32,
    /// Gabor: whether the features are turned onto axes along which they are uncorrelated.
    pub decorrelate: bool,
}

impl Default for minutia_train_options {
    fn default() -> Self {
        let gabor = GaborTraining::default();
        let (select_best, select_above) = match gabor.selection {
            Selection::Best(count) => (count, UNSTATED),
            Selection::Above(threshold) => (0, threshold),
        };
        Self {
            size: size_of::<Self>(),
            seed: 0,
            steps: 0,
            progress: None,
            context: std::ptr::null_mut(),
            network: std::ptr::null(),
            select_best,
            select_above,
            features: code_of(gabor.features, GABOR_FEATURES),
            threshold: UNSTATED,
            decorrelate: gabor.decorrelate,
        }
    }
}

/// The caller's prints and options, once they are read.
struct Training {
    prints: Vec<LabelledPrint>,
    options: minutia_train_options,
    network: Option<MlpOptions>,
}

impl Training {
    /// # Safety
    /// `prints` holds `count`, and they and `options` keep the contract while this lives.
    unsafe fn read(
        prints: *const minutia_labelled_print,
        count: usize,
        options: *const minutia_train_options,
    ) -> Outcome<Self> {
        // SAFETY: the caller's promise covers every pointer that is followed here.
        unsafe {
            let labelled = |print: &minutia_labelled_print| {
                let image = print.image.as_ref();
                Ok(LabelledPrint {
                    image: Image::clone(&need!(image).image),
                    finger: string("finger", print.finger)?.into(),
                    reference: from_points(print.reference, print.reference_count)?,
                    candidates: from_points(print.candidates, print.candidate_count)?,
                })
            };
            let options = options::read(options)?;
            Ok(Self {
                prints: array("prints", prints, count)?
                    .iter()
                    .map(labelled)
                    .collect::<Outcome<_>>()?,
                network: (!options.network.is_null())
                    .then(|| network(options.network))
                    .transpose()?,
                options,
            })
        }
    }

    fn scheduled(
        &self,
        usual_steps: usize,
        train: impl FnOnce(&[LabelledPrint], &Schedule) -> crate::Result<ConvVerifier>,
    ) -> Outcome<Vec<u8>> {
        let minutia_train_options {
            steps,
            seed,
            progress,
            context,
            ..
        } = self.options;
        let steps = if steps == 0 { usual_steps } else { steps };
        let report = |done, _loss| {
            if let Some(progress) = progress {
                // SAFETY: `read` was promised a callback of this type.
                unsafe { progress(context, c"training".as_ptr(), done, steps) }
            }
        };
        let mut schedule = Schedule::new(steps, seed);
        schedule.progress = Some(&report);
        Ok(train(&self.prints, &schedule)?.to_bytes())
    }

    fn network(&self, own: MlpOptions) -> MlpOptions {
        let seed = self.options.seed;
        self.network.clone().unwrap_or(MlpOptions { seed, ..own })
    }

    fn train(&self, method: Method) -> Outcome<Vec<u8>> {
        let (prints, options) = (&self.prints, &self.options);
        let threshold = |own| stated(options.threshold).unwrap_or(own);
        Ok(match method {
            Method::Default => self.scheduled(ConvVerifier::STEPS, ConvVerifier::train)?,
            Method::Wedge => {
                let own = WedgeTraining::default();
                let (network, threshold) = (self.network(own.network), threshold(own.threshold));
                WedgeVerifier::train(prints, &WedgeTraining { network, threshold })?.to_bytes()
            }
            Method::Fused => {
                let own = FusedTraining::default();
                let (network, threshold) = (self.network(own.network), threshold(own.threshold));
                FusedVerifier::train(prints, &FusedTraining { network, threshold })?.to_bytes()
            }
            Method::Gabor => {
                let best = Selection::Best(options.select_best);
                let training = GaborTraining {
                    features: choice("features", options.features, GABOR_FEATURES)?,
                    selection: stated(options.select_above).map_or(best, Selection::Above),
                    decorrelate: options.decorrelate,
                    threshold: threshold(GaborTraining::default().threshold),
                    seed: options.seed,
                };
                GaborVerifier::train(prints, &training)?.to_bytes()
            }
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_train_options_init(
    options: *mut minutia_train_options,
    size: usize,
) -> minutia_status {
    // SAFETY: by the contract, `options` has room for `size` bytes.
    unsafe { options::init(options, size) }
}

/// Trains a new verifier on this thread. The same prints and options give the same model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_verifier_train(
    method: minutia_method,
    prints: *const minutia_labelled_print,
    count: usize,
    options: *const minutia_train_options,
    out: Option<&mut MaybeUninit<Box<minutia_verifier>>>,
) -> minutia_status {
    give_handle(out, || {
        let method = choice("method", method, METHODS)?;
        // SAFETY: by the contract, `prints` holds `count`, and `options` was initialised.
        minutia_verifier::load(&unsafe { Training::read(prints, count, options) }?.train(method)?)
    })
}

/// A verifier of the default method, trained further on your prints at a low rate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_verifier_fine_tune(
    verifier: Option<&minutia_verifier>,
    prints: *const minutia_labelled_print,
    count: usize,
    options: *const minutia_train_options,
    out: Option<&mut MaybeUninit<Box<minutia_verifier>>>,
) -> minutia_status {
    give_handle(out, || {
        let start = Chosen::of(verifier).correcting()?;
        // SAFETY: by the contract, `prints` holds `count`, and `options` was initialised.
        let training = unsafe { Training::read(prints, count, options) }?;
        let tune = |prints: &[_], schedule: &Schedule| start.fine_tuned(prints, schedule);
        minutia_verifier::load(&training.scheduled(ConvVerifier::FINE_TUNING_STEPS, tune)?)
    })
}
