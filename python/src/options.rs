//! Keyword arguments as the library's options.

use minutia::files::{OpenOptions, XytConvention};
use minutia::formats::{CardForm, Standard};
use minutia::gallery::{DedupeOptions, SearchOptions, Threshold};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::{choose, thread_count};
use crate::errors::{Result, invalid};

pub type Keywords<'py> = Bound<'py, PyDict>;

pub const STANDARDS: [(&str, Standard); 4] = [
    ("iso", Standard::Iso2005),
    ("iso2011", Standard::Iso2011),
    ("ansi", Standard::Ansi2004),
    ("ansi2009", Standard::Ansi2009),
];
pub const CONVENTIONS: [(&str, XytConvention); 2] =
    [("xyt", XytConvention::Native), ("m1", XytConvention::M1)];
const CARDS: [(&str, CardForm); 2] = [("compact", CardForm::Compact), ("normal", CardForm::Normal)];

/// From the keywords of `minutia.typing.OpenOptions`.
pub fn open_options(keywords: Option<&Keywords>) -> Result<OpenOptions> {
    let mut options = OpenOptions::default();
    for (key, value) in keywords.into_iter().flatten() {
        let name = || value.extract::<Option<String>>();
        match &*key.extract::<String>()? {
            "dpi" => options.dpi = value.extract()?,
            "pin_dpi" => options.is_dpi_pinned = value.extract()?,
            "min_contrast" => options.min_contrast = value.extract()?,
            "size" => options.size = value.extract::<Option<[usize; 2]>>()?.map(Into::into),
            "xyt" => {
                options.xyt = name()?
                    .map(|name| choose("xyt", &name, &CONVENTIONS))
                    .transpose()?
            }
            "card" => {
                options.card = name()?
                    .map(|name| choose("card", &name, &CARDS))
                    .transpose()?
            }
            key => {
                return Err(
                    PyTypeError::new_err(format!("unexpected keyword argument '{key}'")).into(),
                );
            }
        }
    }
    Ok(options)
}

fn threshold(fpir: Option<f64>, min_score: Option<f32>) -> Result<Threshold> {
    match (fpir, min_score) {
        (Some(_), Some(_)) => Err(invalid("give fpir or min_score, not both")),
        (Some(rate), None) => Ok(Threshold::FalseIdentificationRate(rate)),
        (None, Some(score)) => Ok(Threshold::Score(score)),
        (None, None) => Ok(SearchOptions::default().threshold),
    }
}

pub fn search_options(
    count: Option<usize>,
    fpir: Option<f64>,
    min_score: Option<f32>,
    short_list: Option<usize>,
    threads: isize,
) -> Result<SearchOptions> {
    let default = SearchOptions::default();
    Ok(SearchOptions {
        count: count.unwrap_or(default.count),
        threshold: threshold(fpir, min_score)?,
        short_list: short_list.unwrap_or(default.short_list),
        threads: thread_count(threads)?,
    })
}

pub fn dedupe_options(
    fpir: Option<f64>,
    min_score: Option<f32>,
    threads: isize,
) -> Result<DedupeOptions<'static>> {
    Ok(DedupeOptions {
        threshold: threshold(fpir, min_score)?,
        threads: thread_count(threads)?,
        ..DedupeOptions::default()
    })
}
