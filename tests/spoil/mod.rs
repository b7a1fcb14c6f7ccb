//! Spoiling prints as sensors and people do. A layer is ink from 0 (clear) to 1 (black).
#![allow(dead_code, reason = "each file of tests uses a part")]

use fastrand::Rng;
use minutia::Image;
use minutia::ndarray::{Array2, Zip, s};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster};

pub type Layer = Array2<f32>;

pub fn greys(image: &Image) -> Layer {
    image.view().mapv(f32::from)
}

pub fn image_of(greys: &Layer) -> Image {
    Image::from_array(greys.mapv(|grey| (grey + 0.5) as u8).view(), 500.0).unwrap()
}

pub fn blank(width: usize, height: usize) -> Image {
    image_of(&Layer::from_elem((height, width), 250.0))
}

/// The mark that a print leaves.
pub fn ink(image: &Image) -> Layer {
    let mut sorted = image.pixels().to_vec();
    sorted.sort_unstable();
    let [dark, light] = [2, 90].map(|percent| f32::from(sorted[sorted.len() * percent / 100]));
    greys(image).mapv(|grey| ((light - grey) / (light - dark)).clamp(0.0, 1.0))
}

/// A fresh capture of `image` through `layer`.
pub fn through(image: &Image, layer: &Layer, seed: u64) -> Image {
    let mut rng = Rng::with_seed(seed);
    let seen = Zip::from(image.view())
        .and(layer)
        .map_collect(|&grey, ink| f32::from(grey) * (1.0 - ink) + 7.0 * (rng.f32() - 0.5));
    image_of(&seen).with_dpi(image.dpi()).unwrap()
}

pub fn blurred(layer: &Layer, sigma: f32) -> Layer {
    let reach = (3.0 * sigma) as isize + 1;
    let weights =
        Vec::from_iter((-reach..=reach).map(|d| (-0.5 * (d as f32 / sigma).powi(2)).exp()));
    let total: f32 = weights.iter().sum();
    let transposed = |layer: &Layer| {
        Layer::from_shape_fn((layer.ncols(), layer.nrows()), |(x, y)| {
            let at = |d: isize| layer[(y, x.saturating_add_signed(d).min(layer.ncols() - 1))];
            (-reach..)
                .zip(&weights)
                .map(|(d, weight)| at(d) * weight)
                .sum::<f32>()
                / total
        })
    };
    transposed(&transposed(layer))
}

/// Noise of this `grain` and `deviation`, about twice that deviation.
pub fn noise(shape: (usize, usize), grain: f32, deviation: f32, seed: u64) -> Layer {
    let mut rng = Rng::with_seed(seed);
    let noise = blurred(
        &Layer::from_shape_simple_fn(shape, || rng.f32() - 0.5),
        grain,
    );
    let scale = deviation / noise.std(0.0);
    noise.mapv(|value| (2.0 * deviation + scale * value).clamp(0.0, 1.0))
}

/// Random letters on the lines that start at `rows`, `zoom` times 20 pixels high.
pub fn text(
    shape: (usize, usize),
    rows: impl IntoIterator<Item = usize>,
    zoom: usize,
    seed: u64,
) -> Layer {
    let (mut rng, mut layer) = (Rng::with_seed(seed), Layer::zeros(shape));
    for top in rows {
        for left in (0..shape.1).step_by(9 * zoom) {
            let letter = if rng.f32() < 0.15 {
                ' '
            } else {
                rng.alphabetic()
            };
            let raster = get_raster(letter, FontWeight::Regular, RasterHeight::Size20).unwrap();
            for (y, x) in
                (0..20 * zoom).flat_map(|y| (0..raster.width() * zoom).map(move |x| (y, x)))
            {
                if let Some(ink) = layer.get_mut((top + y, left + x)) {
                    *ink = f32::from(raster.pixel(x / zoom, y / zoom).unwrap()) / 255.0;
                }
            }
        }
    }
    blurred(&layer, 0.5 * zoom as f32)
}

/// A sheet with each print's ink at its left and top.
pub fn pasted(sheet: &Image, prints: &[(&Image, usize, usize)]) -> Image {
    let mut sheet = greys(sheet);
    for &(print, left, top) in prints {
        let mut place = sheet.slice_mut(s![top..top + print.height(), left..left + print.width()]);
        place.zip_mut_with(&ink(print), |grey, ink| *grey *= 1.0 - 0.85 * ink);
    }
    image_of(&sheet)
}

/// Straight, parallel waves.
pub fn grating(shape: (usize, usize), radians: f32, period: f32) -> Layer {
    let (sin, cos) = radians.sin_cos();
    Layer::from_shape_fn(shape, |(y, x)| {
        0.5 + 0.5 * ((x as f32 * cos + y as f32 * sin) * std::f32::consts::TAU / period).cos()
    })
}

/// Columns that are black for half of each `period`.
pub fn stripes(shape: (usize, usize), period: usize) -> Layer {
    Layer::from_shape_fn(shape, |(_, x)| f32::from(x % period < period / 2))
}

pub fn dead_columns(image: &Image, columns: &[usize]) -> Image {
    let mut greys = greys(image);
    columns
        .iter()
        .for_each(|&column| greys.column_mut(column).fill(0.0));
    image_of(&greys)
}
