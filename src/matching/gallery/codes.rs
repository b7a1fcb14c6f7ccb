//! What the first pass reads of a minutia: the signs of its descriptor, and its rough pose.

use std::sync::LazyLock;

use crate::matching::descriptors::{Descriptor, WIDTH};
use crate::matching::points::Point;
use crate::matching::scorer::Basis;
use crate::matching::side::Side;

/// Raised whenever codes are made differently, so that saved ones are made again.
const VERSION: u32 = 1;
/// The most minutiae of one template that get a code.
pub(super) const MAX_CODES: usize = 48;
pub(super) const SIGN_BYTES: usize = WIDTH / 8;

/// One bit for each value of the descriptor, then the pose.
pub(super) type Code = [u8; SIGN_BYTES + 4];

/// All that codes depend on beside their template.
pub(super) fn recipe() -> [u32; 3] {
    static RECIPE: LazyLock<[u32; 3]> = LazyLock::new(|| {
        [
            VERSION,
            Basis::Minutiae.model_id(),
            Basis::Texture.model_id(),
        ]
    });
    *RECIPE
}

pub(super) fn codes_of(side: &Side) -> Vec<Code> {
    let code = |(_, descriptor): &(Point, Descriptor)| {
        let mut code = Code::default();
        for (byte, eight) in code.iter_mut().zip(descriptor.as_chunks::<8>().0) {
            *byte = (eight.iter().rev()).fold(0, |bits, &value| bits << 1 | u8::from(value < 0));
        }
        code
    };
    surest(side, MAX_CODES).iter().map(code).collect()
}

/// The `count` minutiae that are likeliest to be real.
pub(super) fn surest(side: &Side, count: usize) -> Vec<(Point, Descriptor)> {
    let points = side.points.list.iter().copied();
    let mut minutiae: Vec<_> = points.zip(side.descriptors.iter()).collect();
    minutiae.sort_by(|a, b| b.0.weight.total_cmp(&a.0.weight));
    minutiae.truncate(count);
    minutiae
}
