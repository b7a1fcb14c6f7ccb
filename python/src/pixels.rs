//! Arrays and Pillow's images as the library's.

use minutia::files::NoteKind;
use minutia::formats::{ImageFile, PixelArray, ResolutionSource};
use minutia::ndarray::{ArrayView3, Ix3};
use minutia::{Error, Image};
use numpy::prelude::*;
use numpy::{Element, PyReadonlyArrayDyn};
use pyo3::prelude::*;

use crate::arrays::{cast, numbers};
use crate::errors::Result;
use crate::notes::warn;
use crate::results::Object;

pub fn image_of(object: &Object, dpi: Option<f32>) -> Result<Image> {
    let pillow = object.py().import("minutia._pillow")?;
    let (pixels, stated): (Object, Option<[f32; 2]>) =
        pillow.call_method1("unpack", (object,))?.extract()?;
    let array = numbers(&pixels)?;
    let shape = match *array.shape() {
        [height, width] => (height, width, 1),
        [height, width, channels] => (height, width, channels),
        ref shape => {
            let reason =
                format!("its shape is {shape:?}, and not rows, columns and perhaps channels");
            return Err(Error::InvalidImage(reason).into());
        }
    };
    PixelArray::check_shape(shape)?;
    let decode = |samples: PixelArray| ImageFile::from_array(samples, stated, dpi);
    let ImageFile { image, resolution } = match (array.dtype().kind(), array.dtype().itemsize()) {
        (b'u', 1) => decode(PixelArray::Bytes(view(&cast(&array)?, shape)))?,
        (b'u' | b'i', _) => decode(PixelArray::Integers(view(&cast(&array)?, shape)))?,
        _ => decode(PixelArray::Reals(view(&cast(&array)?, shape)))?,
    };
    if let ResolutionSource::Resampled { x_dpi, y_dpi } = resolution {
        let (dpi, size) = ((x_dpi, y_dpi), (image.width(), image.height()));
        warn(object.py(), NoteKind::Resampled { dpi, size }.to_string())?;
    }
    Ok(image)
}

fn view<'a, T: Element>(
    array: &'a PyReadonlyArrayDyn<T>,
    shape: (usize, usize, usize),
) -> ArrayView3<'a, T> {
    let view = array
        .as_array()
        .into_shape_with_order(Ix3(shape.0, shape.1, shape.2));
    view.expect("the cast array is contiguous, and as large")
}
