//! Whatever a caller may give for a print: a path, a file's content, pixels or a template.

use std::path::PathBuf;
use std::sync::Arc;

use minutia::files::{FileFinger, Input, Noted, OpenOptions, Print, Wanted};
use minutia::formats::Label;
use minutia::{Engine, Error};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyList, PyMemoryView, PyString, PyTuple};

use crate::arguments::Bytes;
use crate::errors::{Result, wrong_type};
use crate::handles::{Image, Template};
use crate::notes::{opened, without_notes};
use crate::pixels::image_of;
use crate::results::Object;

pub enum File {
    Path(PathBuf),
    Bytes(PyBackedBytes),
}

impl File {
    /// A path, a file's content, or an open binary file.
    pub fn new(object: &Object) -> Result<Self> {
        Self::of(object)?.ok_or_else(|| wrong_type("a path, bytes or a binary file", object))
    }

    fn of(object: &Object) -> Result<Option<Self>> {
        if object.is_instance_of::<PyString>() || object.hasattr("__fspath__")? {
            return Ok(Some(Self::Path(object.extract()?)));
        }
        let content = match object.hasattr("read")? {
            true => Some(object.call_method0("read")?.extract()?),
            false => Bytes::of(object)?,
        };
        Ok(content.map(|Bytes(bytes)| Self::Bytes(bytes)))
    }

    pub fn input(&self) -> Input<'_> {
        match self {
            Self::Path(path) => Input::Path(path),
            Self::Bytes(bytes) => Input::Bytes(bytes),
        }
    }
}

/// It is read with the options that it was made with, and needs no GIL for that.
pub enum Source {
    File(File, OpenOptions),
    Image(Arc<minutia::Image>),
    Template(Py<Template>),
}

impl Source {
    pub fn new(object: &Object, options: &OpenOptions) -> Result<Self> {
        if let Ok(template) = object.cast::<Template>() {
            return Ok(Self::Template(template.clone().unbind()));
        }
        let image = if let Ok(image) = object.cast::<Image>() {
            let image = &image.get().0;
            if *options == OpenOptions::default() {
                return Ok(Self::Image(image.clone()));
            }
            minutia::Image::clone(image).with_dpi(options.dpi.unwrap_or(image.dpi()))?
        } else if is_pixels(object)? {
            image_of(object, options.dpi)?
        } else {
            let expected = "a path, bytes, an array or an image";
            let file = File::of(object)?.ok_or_else(|| wrong_type(expected, object))?;
            return Ok(Self::File(file, *options));
        };
        Ok(Self::Image(options.with_sensor(image)?.into()))
    }

    pub fn image(&self) -> minutia::Result<Noted<Arc<minutia::Image>>> {
        match self {
            Self::File(file, options) => {
                let Noted { value, notes } = options.image(file.input())?;
                Ok(Noted {
                    value: value.into(),
                    notes,
                })
            }
            Self::Image(image) => Ok(without_notes(image.clone())),
            Self::Template(_) => Err(Error::InvalidArgument("a template is not an image".into())),
        }
    }

    pub fn template(&self) -> minutia::Result<Noted<minutia::Template>> {
        match self {
            Self::File(file, options) => options.template(file.input(), Engine::embedded()),
            Self::Image(image) => minutia::Template::from_image(image).map(without_notes),
            Self::Template(template) => Ok(without_notes(template.get().0.clone())),
        }
    }

    pub fn print(&self) -> minutia::Result<Noted<Print>> {
        Ok(without_notes(match self {
            Self::File(file, options) => return options.first_print(file.input()),
            Self::Image(image) => Print::Image(minutia::Image::clone(image)),
            Self::Template(template) => Print::Template(template.get().0.clone().into()),
        }))
    }

    pub fn fingers(&self) -> minutia::Result<Noted<Vec<FileFinger>>> {
        let engine = Engine::embedded();
        match self {
            Self::Image(image) => {
                FileFinger::all_in(image.clone(), &Label::default(), engine).map(without_notes)
            }
            _ => self.as_file(|options, file| options.fingers(file, Wanted::Any, engine)),
        }
    }

    /// What `read` makes of its file, or of one that would hold it.
    pub fn as_file<T>(
        &self,
        read: impl FnOnce(&OpenOptions, Input) -> minutia::Result<T>,
    ) -> minutia::Result<T> {
        match self {
            Self::File(file, options) => read(options, file.input()),
            Self::Image(image) => read(
                &OpenOptions::of_image(image),
                Input::Bytes(&image.to_png()?),
            ),
            Self::Template(template) => read(
                &OpenOptions::default(),
                Input::Bytes(&template.get().0.to_bytes()),
            ),
        }
    }
}

/// An array, anything that NumPy takes for one, a Pillow image, or a view of rows and columns.
fn is_pixels(object: &Object) -> PyResult<bool> {
    if object.is_instance_of::<PyMemoryView>() {
        return Ok(object.getattr("ndim")?.extract::<usize>()? > 1);
    }
    // Pillow makes its array interface, with a copy of the pixels, whenever an image is asked for it.
    let class = object.get_type();
    let is_array = class.hasattr("__array_interface__")? || class.hasattr("__array__")?;
    Ok(is_array && !object.is_instance_of::<PyString>())
}

/// The items of a list or a tuple, or else the object alone.
pub fn one_or_several<'py>(object: &Object<'py>) -> PyResult<Vec<Object<'py>>> {
    match object.is_instance_of::<PyList>() || object.is_instance_of::<PyTuple>() {
        true => object.try_iter()?.collect(),
        false => Ok(vec![object.clone()]),
    }
}

pub fn image(object: &Object, options: &OpenOptions) -> Result<Arc<minutia::Image>> {
    let source = Source::new(object, options)?;
    opened(object.py(), || source.image())
}

pub fn template(object: &Object, options: &OpenOptions) -> Result<minutia::Template> {
    let source = Source::new(object, options)?;
    opened(object.py(), || source.template())
}
