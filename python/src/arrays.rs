//! NumPy arrays of any type of number and any layout.

use minutia::ndarray::{Array2, ArrayD};
use numpy::prelude::*;
use numpy::{Element, PyArrayDyn, PyReadonlyArrayDyn, PyUntypedArray};
use pyo3::prelude::*;

use crate::errors::{Result, invalid};
use crate::results::Object;

/// More than anything here needs, and fewer than `ndarray` can take from NumPy.
const MAX_AXES: usize = 16;

pub type Numbers<'py> = Bound<'py, PyUntypedArray>;

/// `object` as an array of real numbers. It copies no array.
pub fn numbers<'py>(object: &Object<'py>) -> Result<Numbers<'py>> {
    let array = object
        .py()
        .import("numpy")?
        .call_method1("asarray", (object,))?;
    let array = array.cast_into::<PyUntypedArray>().map_err(PyErr::from)?;
    if !b"biuf".contains(&array.dtype().kind()) {
        return Err(invalid(format!(
            "an array of {} is not one of real numbers",
            array.dtype()
        )));
    }
    if array.ndim() > MAX_AXES {
        return Err(invalid(format!("an array has {} axes", array.ndim())));
    }
    Ok(array)
}

/// The same values as `T`, aligned, in the machine's byte order and row by row.
pub fn cast<'py, T: Element>(array: &Numbers<'py>) -> Result<PyReadonlyArrayDyn<'py, T>> {
    let py = array.py();
    let cast =
        (py.import("numpy")?).call_method1("require", (array, numpy::dtype::<T>(py), "CA"))?;
    let cast = cast.cast_into::<PyArrayDyn<T>>().map_err(PyErr::from)?;
    Ok(cast.try_readonly().map_err(PyErr::from)?)
}

/// A copy of the values, which Python cannot change while the GIL is released.
pub fn values<T: Element + Copy>(array: &Numbers) -> Result<Vec<T>> {
    Ok(cast::<T>(array)?.to_vec().map_err(PyErr::from)?)
}

pub fn vector(object: &Object) -> Result<Vec<f32>> {
    let array = numbers(object)?;
    match array.shape() {
        [_] => values(&array),
        shape => Err(invalid(format!(
            "an array has the shape {shape:?}, and not one axis"
        ))),
    }
}

pub fn matrix(object: &Object) -> Result<Array2<f32>> {
    let array = numbers(object)?;
    match *array.shape() {
        [_, columns] => Ok(Rows::of(object, &[columns])?.values),
        ref shape => Err(invalid(format!(
            "an array has the shape {shape:?}, and not two axes"
        ))),
    }
}

/// One item of some shape, or any stack of them, as a row for each.
pub struct Rows {
    pub values: Array2<f32>,
    stack: Vec<usize>,
}

impl Rows {
    pub fn of(object: &Object, item: &[usize]) -> Result<Self> {
        let array = numbers(object)?;
        let shape = array.shape().to_vec();
        let Some(stack) = shape.strip_suffix(item) else {
            return Err(invalid(format!(
                "an array has the shape {shape:?}, which does not end in {item:?}"
            )));
        };
        let rows = (stack.iter().product(), item.iter().product());
        let values = Array2::from_shape_vec(rows, values(&array)?);
        Ok(Self {
            values: values.map_err(|error| invalid(error.to_string()))?,
            stack: stack.to_vec(),
        })
    }

    /// `results`, which hold an `item` for each row, stacked as the rows were.
    pub fn stacked<'py>(
        &self,
        py: Python<'py>,
        results: impl IntoIterator<Item = f32>,
        item: &[usize],
    ) -> Result<Floats<'py>> {
        shaped(py, results, &[&self.stack, item].concat())
    }
}

pub type Floats<'py> = Bound<'py, PyArrayDyn<f32>>;

pub fn shaped<'py>(
    py: Python<'py>,
    values: impl IntoIterator<Item = f32>,
    shape: &[usize],
) -> Result<Floats<'py>> {
    let array = ArrayD::from_shape_vec(shape, Vec::from_iter(values));
    Ok(array
        .map_err(|error| invalid(error.to_string()))?
        .into_pyarray(py))
}
