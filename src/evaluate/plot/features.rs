//! Plots of what the wedge filters and the Gabor expansion see.

use ndarray::{Array2, ArrayView1, s};

use super::axis::Axis;
use super::chart::{Curve, svg};
use super::rates::heights;
use crate::error::Result;
use crate::evaluate::Picture;
use crate::features::{GaborExpansion, WedgeFilters};
use crate::image::{Image, STANDARD_DPI};

const SIDE: usize = GaborExpansion::SIDE;
const PATCH_ZOOM: f32 = 9.0;
const TILE_ZOOM: f32 = 2.0;

/// The orientation energy of named 24×24 patches against the direction.
pub fn wedge_response(filters: &WedgeFilters, patches: &[(&str, &[f32])]) -> Result<String> {
    let curve = |&(name, patch): &(&str, &[f32])| {
        let energy = filters.energy(patch)?;
        let point = |k: usize| {
            (
                360.0 * k as f64 / energy.len() as f64,
                f64::from(energy[k % energy.len()]),
            )
        };
        Ok(Curve::new(name, (0..=energy.len()).map(point)))
    };
    let curves = patches.iter().map(curve).collect::<Result<Vec<_>>>()?;
    let x = Axis::between("Direction (degrees)", 0.0..360.0).in_degrees();
    svg(
        "Wedge response",
        x,
        Axis::linear("Orientation energy", heights(&curves)),
        &curves,
    )
}

/// Every basis of `expansion` as a tile, in their order, row by row.
pub fn gabor_bases(expansion: &GaborExpansion) -> Result<String> {
    let bases = expansion.bases();
    // An even number of columns keeps each real part beside its imaginary one.
    let columns = bases.nrows().isqrt().next_multiple_of(2);
    let pitch = SIDE + 1;
    let mut mosaic = Array2::from_elem(
        (bases.nrows().div_ceil(columns) * pitch, columns * pitch),
        u8::MAX,
    );
    for (index, basis) in bases.rows().into_iter().enumerate() {
        let (top, left) = (index / columns * pitch, index % columns * pitch);
        mosaic
            .slice_mut(s![top..top + SIDE, left..left + SIDE])
            .assign(&tile(basis, peak(basis)));
    }
    let mut picture = Picture::new();
    let title = format!(
        "{} Gabor bases, each real part beside its imaginary part",
        bases.nrows()
    );
    picture.add_zoomed(
        &title,
        &Image::from_array(mosaic.view(), STANDARD_DPI)?,
        TILE_ZOOM,
    );
    picture.to_svg()
}

/// A 32×32 patch, its reconstruction from the Gabor coefficients, and what that misses.
pub fn gabor_reconstruction(expansion: &GaborExpansion, patch: &[f32]) -> Result<String> {
    let rebuilt = expansion.reconstruct(&expansion.coefficients(patch)?)?;
    let (patch, rebuilt) = (ArrayView1::from(patch), ArrayView1::from(&rebuilt));
    let residual = &patch - &rebuilt;
    let missed = 100.0 * residual.dot(&residual) / patch.dot(&patch).max(f32::MIN_POSITIVE);
    let mut picture = Picture::new();
    for (title, values) in [
        ("patch".to_owned(), patch),
        (
            format!("from {} coefficients", expansion.bases().nrows()),
            rebuilt,
        ),
        (
            format!("residual: {missed:.1}% of the energy"),
            residual.view(),
        ),
    ] {
        let image = Image::from_array(tile(values, peak(patch)).view(), STANDARD_DPI)?;
        picture.add_zoomed(&title, &image, PATCH_ZOOM);
    }
    picture.to_svg()
}

fn peak(values: ArrayView1<f32>) -> f32 {
    values.fold(f32::MIN_POSITIVE, |peak, value| peak.max(value.abs()))
}

/// Positive values are ridges, and so are dark.
fn tile(values: ArrayView1<f32>, peak: f32) -> Array2<u8> {
    Array2::from_shape_fn((SIDE, SIDE), |(y, x)| {
        (128.0 - 127.0 * values[y * SIDE + x] / peak) as u8
    })
}
