//! The files that a user names on a command line: images, minutiae, templates and folders.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use minutia::formats::{self, FileKind, ImageFile, MinFile, Record, ResolutionSource, XytForm};
use minutia::image::{MAX_SIDE, STANDARD_DPI};
use minutia::{Image, Minutia, Template};

const IMAGE_EXTENSIONS: [&str; 8] = ["wsq", "png", "tif", "tiff", "bmp", "jpg", "jpeg", "pgm"];
const TEMPLATE_EXTENSIONS: [&str; 7] = ["xyt", "min", "iso", "ansi", "fmr", "dat", "template"];

// What a file may not say about itself. Add it to a program with `#[command(flatten)]`.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Inputs {
    /// The resolution, in place of what a file states
    #[arg(long, value_name = "N")]
    pub dpi: Option<f32>,
    /// The form of an xyt file: MINDTCT's default, or its -m1
    #[arg(long, value_name = "FORM")]
    pub from: Option<Form>,
    /// The size of raw pixels, or of an xyt file's image
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    pub size: Option<(usize, usize)>,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Form {
    Xyt,
    M1,
}

/// A file's content.
pub enum Input {
    Image(Image),
    Minutiae(Minutiae),
    /// The bytes of a stored template.
    Stored(Vec<u8>),
}

/// The minutiae of an xyt or `.min` file, or of a record's first view.
pub struct Minutiae {
    pub minutiae: Vec<Minutia>,
    /// The image's size. Where a native xyt file has none, y is right but for a shift.
    pub size: Option<(usize, usize)>,
    pub dpi: f32,
}

/// An image in a folder of prints.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PrintFile {
    /// The file's name without its extension.
    pub name: String,
    pub path: PathBuf,
}

impl Inputs {
    /// Reads a file of any kind, told apart by content.
    pub fn open(&self, path: &Path) -> Result<Input> {
        if let Some(image) = self.raw_pixels(path).with_context(|| named(path))? {
            return Ok(Input::Image(image));
        }
        let (kind, bytes) = formats::read_file(path)?;
        self.parse(path, kind, &bytes).with_context(|| named(path))
    }

    /// Reads an image, and says on stderr if its resolution was assumed.
    pub fn image(&self, path: &Path) -> Result<Image> {
        if let Some(image) = self.raw_pixels(path).with_context(|| named(path))? {
            return Ok(image);
        }
        let (_, bytes) = formats::read_file(path)?;
        self.decode(path, &bytes).with_context(|| named(path))
    }

    /// Reads a file of any kind as a template, extracting if it is an image.
    pub fn template(&self, path: &Path) -> Result<Template> {
        let template = match self.open(path)? {
            Input::Image(image) => Template::from_image(&image),
            Input::Minutiae(file) => Template::from_minutiae(&file.minutiae, file.dpi),
            Input::Stored(bytes) => Template::from_bytes(&bytes),
        };
        template.with_context(|| named(path))
    }

    /// Reads minutiae in any format.
    pub fn minutiae(&self, path: &Path) -> Result<Minutiae> {
        let (kind, bytes) = formats::read_file(path)?;
        let minutiae = match kind {
            FileKind::Image | FileKind::Stored => {
                Err(anyhow!("not an xyt, .min, ISO or ANSI file"))
            }
            _ => self.parse_minutiae(path, kind, &bytes),
        };
        minutiae.with_context(|| named(path))
    }

    /// Reads the minutiae that were found in `image`, in any format.
    pub fn candidates(&self, path: &Path, image: &Image) -> Result<Vec<Minutia>> {
        let (width, height) = (image.width(), image.height());
        let size = Some((width, height));
        let file = Self { size, ..*self }.minutiae(path)?;
        if let Some((w, h)) = file.size.filter(|_| file.size != size) {
            let reason = format!("they are from one of {w}x{h}, not {width}x{height}");
            return Err(minutia::Error::CandidatesDoNotFit(reason)
                .in_file(path)
                .into());
        }
        Ok(file.minutiae)
    }

    /// The images in `folder`, in the order of their names. Other and hidden files are passed over.
    pub fn prints(&self, folder: &Path) -> Result<Vec<PrintFile>> {
        self.images_and(&[], folder)
    }

    /// The same, with the files of minutiae and the stored templates.
    pub fn templates(&self, folder: &Path) -> Result<Vec<PrintFile>> {
        self.images_and(&TEMPLATE_EXTENSIONS, folder)
    }

    fn images_and(&self, others: &[&str], folder: &Path) -> Result<Vec<PrintFile>> {
        let raw: &[&str] = if self.size.is_some() { &["raw"] } else { &[] };
        files_in(folder, &[&IMAGE_EXTENSIONS, raw, others].concat())
    }

    fn parse(&self, path: &Path, kind: FileKind, bytes: &[u8]) -> Result<Input> {
        Ok(match kind {
            FileKind::Image => Input::Image(self.decode(path, bytes)?),
            FileKind::Stored => Input::Stored(bytes.to_vec()),
            _ => Input::Minutiae(self.parse_minutiae(path, kind, bytes)?),
        })
    }

    fn parse_minutiae(&self, path: &Path, kind: FileKind, bytes: &[u8]) -> Result<Minutiae> {
        match kind {
            FileKind::Record => self.first_view(path, &Record::from_bytes(bytes)?),
            _ => self.text(kind, bytes),
        }
    }

    /// The minutiae of a `.min` or xyt file.
    pub fn text(&self, kind: FileKind, bytes: &[u8]) -> Result<Minutiae> {
        let (minutiae, size) = if kind == FileKind::Min {
            let file = MinFile::from_bytes(bytes)?;
            (file.minutiae, Some((file.width, file.height)))
        } else {
            (self.xyt(bytes)?, self.size)
        };
        let dpi = self.dpi.unwrap_or(STANDARD_DPI);
        Ok(Minutiae {
            minutiae,
            size,
            dpi,
        })
    }

    fn xyt(&self, bytes: &[u8]) -> Result<Vec<Minutia>> {
        if self.from == Some(Form::M1) {
            return Ok(formats::read_xyt(bytes, XytForm::M1)?);
        }
        let height = self.size.map_or(0, |(_, height)| height);
        let mut minutiae = formats::read_xyt(bytes, XytForm::Native { height })?;
        ensure!(
            self.from.is_some() || !formats::looks_like_m1(&minutiae),
            "these minutiae do not fit the native convention: no theta reaches 180, as in -m1; \
             say --from m1, or --from xyt if they are native"
        );
        if self.size.is_none() {
            let top = minutiae.iter().map(|m| m.y).fold(0.0, f32::min);
            minutiae.iter_mut().for_each(|m| m.y -= top);
        }
        Ok(minutiae)
    }

    /// The first view of `record` in square pixels. `path` is for notes.
    pub fn first_view(&self, path: &Path, record: &Record) -> Result<Minutiae> {
        let views = &record.views;
        let view = views.first().context("the record holds no view")?;
        if views.len() > 1 {
            note(path, format!("using the first of {} views", views.len()));
        }
        let view = match self.dpi {
            Some(_) => view.clone(),
            None => view.with_square_pixels(),
        };
        Ok(Minutiae {
            dpi: self
                .dpi
                .or(view.dpi())
                .unwrap_or_else(|| note_assumed(path)),
            size: Some((view.width.into(), view.height.into()))
                .filter(|(w, h)| w * h > 0)
                .or(self.size),
            minutiae: view.minutiae,
        })
    }

    fn decode(&self, path: &Path, bytes: &[u8]) -> Result<Image> {
        let ImageFile { image, resolution } = ImageFile::from_bytes(bytes, self.dpi)?;
        if let ResolutionSource::Resampled { x_dpi, y_dpi } = resolution {
            let (width, height) = (image.width(), image.height());
            note(
                path,
                format!("{x_dpi}x{y_dpi} dpi; positions are in square pixels, {width}x{height}"),
            );
        } else if resolution == ResolutionSource::Assumed {
            note_assumed(path);
        }
        Ok(image)
    }

    /// A file of exactly one byte for each pixel of `--size` is raw pixels.
    fn raw_pixels(&self, path: &Path) -> Result<Option<Image>> {
        let length = std::fs::metadata(path)?.len();
        let Some((width, height)) = self.size.filter(|(w, h)| (w * h) as u64 == length) else {
            return Ok(None);
        };
        let dpi = self.dpi.unwrap_or_else(|| note_assumed(path));
        Image::check_shape(width, height, dpi)?;
        Ok(Some(Image::new(std::fs::read(path)?, width, height, dpi)?))
    }
}

/// The files in `folder` that have one of the lower-case `extensions`, in the order of their names.
fn files_in(folder: &Path, extensions: &[&str]) -> Result<Vec<PrintFile>> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder).with_context(|| named(folder))? {
        let path = entry.with_context(|| named(folder))?.path();
        let name = path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        let extension = path.extension().unwrap_or_default();
        let is_wanted = extensions.iter().any(|e| extension.eq_ignore_ascii_case(e));
        if is_wanted && !name.starts_with('.') && !path.is_dir() {
            files.push(PrintFile { name, path });
        }
    }
    files.sort();
    if let Some([a, b]) = files.windows(2).find(|pair| pair[0].name == pair[1].name) {
        bail!(
            "{} and {} have the same name; rename or remove one",
            named(&a.path),
            named(&b.path)
        );
    }
    ensure!(
        !files.is_empty(),
        "{}: no files ending in {}",
        named(folder),
        extensions.join(", ")
    );
    Ok(files)
}

/// Tells the user, on stderr, of something that was decided for them about a file.
pub fn note(path: &Path, what: String) {
    eprintln!("note: {}: {what}", named(path));
}

fn note_assumed(path: &Path) -> f32 {
    note(
        path,
        format!("no usable resolution, so {STANDARD_DPI} dpi is assumed (see --dpi)"),
    );
    STANDARD_DPI
}

fn named(path: &Path) -> String {
    path.display().to_string()
}

fn parse_size(text: &str) -> Result<(usize, usize), String> {
    let side = |text: &str| {
        text.trim()
            .parse()
            .ok()
            .filter(|n| (1..=MAX_SIDE).contains(n))
    };
    text.split_once(['x', 'X', '×'])
        .and_then(|(width, height)| side(width).zip(side(height)))
        .ok_or_else(|| format!("a size is like 388x374, with sides from 1 to {MAX_SIDE}"))
}
