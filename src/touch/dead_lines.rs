//! Mending the columns and rows of a sensor that give one grey whatever lies on them.

use std::borrow::Cow;

use ndarray::{ArrayView1, ArrayViewMut2, Axis};

use crate::error::Result;
use crate::image::Image;

/// A line is dead if its greys span under this share of those of a line at most so far away, on
/// either side.
const DEAD_SPAN: f32 = 0.15;
const REACH: usize = 3;
/// Lines that span fewer greys than this are background, and say nothing of their neighbours.
const LEAST_SPAN: f32 = 24.0;

/// `image` with each dead line drawn from the living ones beside it.
pub(super) fn mended(image: &Image) -> Result<Cow<'_, Image>> {
    let (mut pixels, mut has_any) = (image.view().to_owned(), false);
    has_any |= mend_rows(pixels.view_mut());
    has_any |= mend_rows(pixels.view_mut().reversed_axes());
    let size = (image.width(), image.height());
    Ok(match has_any {
        true => Cow::Owned(image.redrawn(pixels.into_raw_vec_and_offset().0, size, image.dpi())?),
        false => Cow::Borrowed(image),
    })
}

fn mend_rows(mut pixels: ArrayViewMut2<u8>) -> bool {
    let span = |row: ArrayView1<u8>| {
        let (low, high) = row.fold((u8::MAX, 0), |(low, high), &grey| {
            (low.min(grey), high.max(grey))
        });
        f32::from(high - low)
    };
    let (spans, mut has_any) = (Vec::from_iter(pixels.axis_iter(Axis(0)).map(span)), false);
    for (row, span) in spans.iter().enumerate() {
        let is_alive =
            |&other: &usize| spans[other] >= LEAST_SPAN && DEAD_SPAN * spans[other] > *span;
        let above = (row.saturating_sub(REACH)..row).rev().find(is_alive);
        let below = (row + 1..spans.len()).take(REACH).find(is_alive);
        let Some((above, below)) = above.zip(below) else {
            continue;
        };
        let share = (row - above) as f32 / (below - above) as f32;
        for column in 0..pixels.ncols() {
            let [upper, lower] = [above, below].map(|row| f32::from(pixels[(row, column)]));
            pixels[(row, column)] = (upper + (lower - upper) * share + 0.5) as u8;
        }
        has_any = true;
    }
    has_any
}

#[test]
fn dead_lines_are_mended_and_a_whole_image_is_left_alone() {
    let grey =
        |i: usize| (128.0 + 80.0 * (0.3 * (i % 60) as f32 + 0.2 * (i / 60) as f32).sin()) as u8;
    let image = |pixel: &dyn Fn(usize) -> u8| {
        Image::new((0..3000).map(pixel).collect(), 60, 50, 500.0).unwrap()
    };
    let whole = image(&grey);
    assert!(matches!(mended(&whole).unwrap(), Cow::Borrowed(_)));
    let dead = image(&|i| {
        if [7, 8, 40].contains(&(i % 60)) {
            0
        } else {
            grey(i)
        }
    });
    let mended = mended(&dead).unwrap();
    assert!(
        mended
            .pixels()
            .iter()
            .zip(whole.pixels())
            .all(|(a, b)| a.abs_diff(*b) < 10)
    );
}
