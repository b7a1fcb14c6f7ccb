//! The papers' classifiers, on arrays.

use minutia::learn::{self, BayesOptions, LabelledFeatures, MlpOptions};
use minutia::ndarray::ArrayView2;
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};

use crate::arguments::{Bytes, extract_all};
use crate::arrays::{Floats, Rows, matrix, vector};
use crate::errors::{Result, invalid};
use crate::results::{Object, pickled};
use crate::running::released;

pub fn labelled(features: &Object, labels: &Object) -> Result<LabelledFeatures> {
    let label = |value| match value {
        0.0 => Ok(false),
        1.0 => Ok(true),
        _ => Err(invalid(format!(
            "a label is {value}, and not 1 for genuine or 0 for false"
        ))),
    };
    let labels = vector(labels)?
        .into_iter()
        .map(label)
        .collect::<Result<_>>()?;
    Ok(LabelledFeatures::new(matrix(features)?, labels)?)
}

/// One value for each row of `inputs` features.
fn for_rows<'py>(
    features: &Object<'py>,
    inputs: usize,
    run: impl FnOnce(ArrayView2<f32>) -> minutia::Result<Vec<f32>> + Send,
) -> Result<Floats<'py>> {
    let (py, rows) = (features.py(), Rows::of(features, &[inputs])?);
    rows.stacked(py, released(py, || Ok(run(rows.values.view())?))?, &[])
}

/// A class around the library's `learn::$class`, with its own `$methods` and those that store it.
macro_rules! classifier {
    ($(#[$doc:meta])* $class:ident { $($methods:tt)* }) => {
        $(#[$doc])*
        #[pyclass(frozen, eq, module = "minutia.learn")]
        #[derive(PartialEq)]
        pub struct $class(learn::$class);

        #[pymethods]
        impl $class {
            $($methods)*

            /// Reads what `to_bytes` wrote.
            #[classmethod]
            fn from_bytes(_class: &Bound<PyType>, data: Bytes) -> Result<Self> {
                Ok(Self(learn::$class::from_bytes(&data.0)?))
            }

            /// The classifier in the library's versioned, checksummed format.
            fn to_bytes(&self) -> Vec<u8> {
                self.0.to_bytes()
            }

            fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
                pickled(this, &this.get().to_bytes())
            }

            fn __repr__(&self) -> String {
                format!("<minutia.learn.{} of {} features>", stringify!($class), self.inputs())
            }
        }
    };
}

/// The same for one that gives log odds.
macro_rules! probabilistic_classifier {
    ($(#[$doc:meta])* $class:ident { $($methods:tt)* }) => {
        classifier! {
            $(#[$doc])* $class {
                $($methods)*

                /// The number of features that it takes.
                #[getter]
                fn inputs(&self) -> usize {
                    self.0.inputs()
                }

                /// For each row of `features`, the log odds that it is genuine.
                fn log_odds<'py>(&self, features: &Object<'py>) -> Result<Floats<'py>> {
                    for_rows(features, self.inputs(), |rows| self.0.log_odds(rows))
                }

                /// For each row of `features`, the probability that it is genuine.
                fn probabilities<'py>(&self, features: &Object<'py>) -> Result<Floats<'py>> {
                    for_rows(features, self.inputs(), |rows| self.0.probabilities(rows))
                }
            }
        }
    };
}

probabilistic_classifier! {
    /// Two Gaussians with diagonal covariance, and their priors.
    Bayes {
        /// Fits a row of `features` for each of `labels`, which are true for the genuine samples.
        ///
        /// The `prior` of a genuine sample is by default their share. `added_variance` keeps any
        /// feature from being trusted more finely.
        #[staticmethod]
        #[pyo3(signature = (features, labels, *, prior=None, added_variance=0.0))]
        fn train(
            features: &Object,
            labels: &Object,
            prior: Option<f32>,
            added_variance: f32,
        ) -> Result<Self> {
            let samples = labelled(features, labels)?;
            let options = BayesOptions { prior, added_variance };
            released(features.py(), || Ok(Self(learn::Bayes::train(&samples, &options)?)))
        }
    }
}

probabilistic_classifier! {
    /// A network of dense layers with the sigmoid `x / (1 + |x|)` between them.
    Mlp {
        /// Fits a row of `features` for each of `labels` by RPROP. One `seed` gives one network.
        ///
        /// By default it has one `hidden` layer of 10, 400 `epochs` and a `weight_decay` of 1e-4.
        #[staticmethod]
        #[pyo3(signature = (features, labels, *, hidden=None, epochs=None, weight_decay=None, seed=0))]
        fn train(
            features: &Object,
            labels: &Object,
            hidden: Option<&Object>,
            epochs: Option<usize>,
            weight_decay: Option<f32>,
            seed: u64,
        ) -> Result<Self> {
            let (samples, default) = (labelled(features, labels)?, MlpOptions::default());
            let options = MlpOptions {
                hidden: hidden.map_or(Ok(default.hidden), extract_all)?,
                epochs: epochs.unwrap_or(default.epochs),
                weight_decay: weight_decay.unwrap_or(default.weight_decay),
                seed,
            };
            released(features.py(), || Ok(Self(learn::Mlp::train(&samples, &options)?)))
        }
    }
}

classifier! {
    /// Fisher's discriminant: the direction along which two classes lie furthest apart.
    Fisher {
        /// Fits a row of `features` for each of `labels`, which are true for the genuine samples.
        #[staticmethod]
        fn train(features: &Object, labels: &Object) -> Result<Self> {
            let samples = labelled(features, labels)?;
            released(features.py(), || Ok(Self(learn::Fisher::train(&samples)?)))
        }

        /// The number of features that it takes.
        #[getter]
        fn inputs(&self) -> usize {
            self.0.direction().len()
        }

        /// The weight of each feature.
        #[getter]
        fn direction<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f32>> {
            PyArray1::from_slice(py, self.0.direction())
        }

        /// The squared distance of the classes' means over the sum of their variances, in training.
        #[getter]
        fn criterion(&self) -> f32 {
            self.0.criterion()
        }

        /// Each row's place along the direction: zero midway, and positive for genuine.
        fn project<'py>(&self, features: &Object<'py>) -> Result<Floats<'py>> {
            for_rows(features, self.inputs(), |rows| self.0.project(rows))
        }
    }
}
