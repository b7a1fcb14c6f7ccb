//! Plain arguments: names, collections, bytes and the number of threads.

use std::num::NonZero;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyByteArray, PyBytes, PyMapping, PyMemoryView, PyString};

use crate::errors::{Result, invalid, wrong_type};
use crate::results::Object;

/// The value that `name` stands for among the `choices` of the argument `what`.
pub fn choose<T: Copy>(what: &str, name: &str, choices: &[(&str, T)]) -> Result<T> {
    let chosen = choices.iter().find(|choice| choice.0 == name);
    chosen.map(|choice| choice.1).ok_or_else(|| {
        let names = Vec::from_iter(choices.iter().map(|choice| choice.0));
        invalid(format!(
            "{what} is {name:?}, and not one of {}",
            names.join(", ")
        ))
    })
}

/// What `convert` makes of each item of any iterable. It trusts no length, and heeds Ctrl-C.
pub fn collect<'py, T>(
    items: &Object<'py>,
    mut convert: impl FnMut(Object<'py>) -> Result<T>,
) -> Result<Vec<T>> {
    if items.is_instance_of::<PyString>() || items.is_instance_of::<PyBytes>() {
        return Err(wrong_type("a list or another iterable", items));
    }
    let mut all = Vec::new();
    for item in items.try_iter()? {
        items.py().check_signals()?;
        all.push(convert(item?)?);
    }
    Ok(all)
}

pub fn extract_all<'py, T: FromPyObjectOwned<'py>>(items: &Object<'py>) -> Result<Vec<T>> {
    collect(items, |item| {
        Ok(item.extract::<T>().map_err(Into::<PyErr>::into)?)
    })
}

/// The keys and values of a mapping, or `None` for anything else.
pub fn items_of<'py, K: FromPyObjectOwned<'py>>(
    object: &Object<'py>,
) -> Result<Option<Vec<(K, Object<'py>)>>> {
    let mapping = object.cast::<PyMapping>().ok();
    mapping
        .map(|mapping| extract_all(mapping.items()?.as_any()))
        .transpose()
}

pub fn mapping<'py, K: FromPyObjectOwned<'py>>(
    object: &Object<'py>,
) -> Result<Vec<(K, Object<'py>)>> {
    items_of(object)?.ok_or_else(|| wrong_type("a dict", object))
}

/// The content of `bytes`, a `bytearray` or a `memoryview`.
pub struct Bytes(pub PyBackedBytes);

impl Bytes {
    pub fn of(object: &Object) -> PyResult<Option<Self>> {
        if object.is_instance_of::<PyMemoryView>() {
            return Self::of(&object.call_method0("tobytes")?);
        }
        if object.is_instance_of::<PyBytes>() || object.is_instance_of::<PyByteArray>() {
            return Ok(Some(Self(object.extract()?)));
        }
        Ok(None)
    }
}

impl FromPyObject<'_, '_> for Bytes {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Ok(Self::of(&object)?.ok_or_else(|| wrong_type("bytes", &object))?)
    }
}

/// The number of threads, where 0 stands for one on each core.
pub fn thread_count(threads: isize) -> Result<usize> {
    match threads {
        0 => Ok(std::thread::available_parallelism().map_or(1, NonZero::get)),
        1.. => Ok(threads.unsigned_abs()),
        _ => Err(invalid(format!(
            "threads is {threads}; give 0 for every core"
        ))),
    }
}
