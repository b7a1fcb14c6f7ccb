//! The network that reads an image cell by cell: skin or not, living or residue, and how coarse.

use std::sync::LazyLock;

use crate::error::Result;
use crate::image::plane::Plane;
use crate::image::taps::Taps;
use crate::image::{COARSE_STEP, Ridges};
use crate::nn::PatchNetwork;
use crate::simd::LANES;
use crate::stored::{Format, MAX_MODEL_BYTES, ModelFile};

const FORMAT: Format = Format {
    name: "finder model",
    tag: *b"FIND",
    version: 2,
    max_bytes: MAX_MODEL_BYTES,
};
/// The side of a cell in pixels of the wave, and the pixels between the network's samples.
pub(crate) const CELL: usize = 16;
pub(crate) const SPACING: usize = 2;
/// The ridge period of an average adult's finger, in pixels at 500 dpi.
pub(crate) const USUAL_PERIOD: f32 = 9.3;
/// Contrast counts up to this multiple of the reference.
const MAX_RELATIVE_CONTRAST: f32 = 1.3;

pub(crate) const OUTPUTS: usize = LANES;
/// The places of the outputs that are used. All but the period are logits.
#[cfg_attr(
    not(feature = "train"),
    expect(dead_code, reason = "a survey takes them in order")
)]
pub(crate) mod output {
    /// A finger's ridges, or the mark that one left, are the strongest thing here.
    pub const SKIN: usize = 0;
    /// Those of a finger that is on the sensor are.
    pub const LIVE: usize = 1;
    /// It lies inside the outline of a finger or a mark, whatever covers it.
    pub const OUTLINE: usize = 2;
    pub const BLURRED: usize = 3;
    /// Another finger or its mark shows through here.
    pub const OVERLAID: usize = 4;
    /// The logarithm of the finger's ridge period over the usual one, in [`PERIOD_UNIT`]s.
    pub const PERIOD: usize = 5;
    pub const PERIOD_UNIT: f32 = 0.25;
    pub const COUNT: usize = 6;
}

/// The network that tells living ridges from residue, print, handwriting, noise and patterns.
#[derive(Clone)]
pub struct Finder {
    pub(crate) network: PatchNetwork,
}

impl Finder {
    /// The model that comes with the library.
    pub fn embedded() -> &'static Self {
        static MODEL: LazyLock<Finder> = LazyLock::new(|| {
            Finder::from_bytes(include_bytes!("../../models/finder.model"))
                .expect("the embedded model is whole")
        });
        &MODEL
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        ModelFile::open(FORMAT, bytes)?.read(&[], |description, weights| {
            let network = PatchNetwork::read(description, weights, 1, OUTPUTS)?;
            let design = network.design();
            let architecture = &design.architecture;
            let fits = design.spacing == SPACING as f32
                && architecture.stride() == CELL / SPACING
                && architecture.side >= architecture.stride();
            fits.then_some(Self { network })
                .ok_or_else(|| description.malformed("its cells are of another size"))
        })
    }

    /// The model, versioned and checksummed.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.network.to_bytes(FORMAT)
    }

    /// Names the model.
    pub fn id(&self) -> u32 {
        ModelFile::id_of(FORMAT, &self.to_bytes(), &[])
    }

    /// Each output for every cell of `input`, which [`input`] made.
    pub(super) fn run(&self, input: Plane) -> [Plane; output::COUNT] {
        // The network prefers directions, so it is shown every quarter turn of an image alike.
        let quarters = quarters_to_standard(&input);
        let input = input.quarter_turned(quarters);
        let network = &self.network.network;
        let (cells, size) = layout(&input, network.architecture.side);
        let outputs = network.run_over(size, |y, row| padded_row(&input, size, y, row));
        std::array::from_fn(|output| {
            let values = outputs[output..].iter().copied().step_by(OUTPUTS).collect();
            Plane {
                values,
                width: cells.0,
                height: cells.1,
            }
            .quarter_turned(4 - quarters)
        })
    }
}

/// What the network reads: `halved`, the wave at half resolution with `border` zeros around it,
/// with part of the contrast put back that it has beside `reference`.
pub(crate) fn input(ridges: &Ridges, (halved, border): (&Plane, usize), reference: f32) -> Plane {
    let gain = ridges
        .contrast
        .mapped(|contrast| (contrast / reference).min(MAX_RELATIVE_CONTRAST).sqrt());
    let step = SPACING as f32 / COARSE_STEP as f32;
    let enlarge = |from, to: usize| Taps::linear(from, to - 2 * border, step);
    let mut input = (gain.filtered_across(&enlarge(gain.width, halved.width)))
        .filtered_down(&enlarge(gain.height, halved.height));
    let rows = halved.values.chunks_exact(halved.width).skip(border);
    for (gains, row) in input.values.chunks_exact_mut(input.width).zip(rows) {
        gains
            .iter_mut()
            .zip(&row[border..])
            .for_each(|(gain, wave)| *gain *= wave);
    }
    input
}

/// The cells that cover `input`, and the samples that a network which reads `side` needs for them.
pub(crate) fn layout(input: &Plane, side: usize) -> ((usize, usize), (usize, usize)) {
    let stride = CELL / SPACING;
    let cells = (input.width.div_ceil(stride), input.height.div_ceil(stride));
    let samples = |cells: usize| (cells - 1) * stride + side;
    (cells, (samples(cells.0), samples(cells.1)))
}

/// Row `y` of `input` in the middle of zeros of `size`.
pub(crate) fn padded_row(input: &Plane, size: (usize, usize), y: usize, row: &mut [f32]) {
    row.fill(0.0);
    let (left, top) = ((size.0 - input.width) / 2, (size.1 - input.height) / 2);
    if let Some(y) = y.checked_sub(top).filter(|&y| y < input.height) {
        row[left..][..input.width].copy_from_slice(&input.values[y * input.width..][..input.width]);
    }
}

/// The quarter turns that bring the side with the most energy to the right.
fn quarters_to_standard(input: &Plane) -> usize {
    let (mut columns, mut down) = (vec![0.0; input.width], 0.0);
    let from_middle = |index: usize, count: usize| index as f32 - (count - 1) as f32 / 2.0;
    for (y, row) in input.values.chunks_exact(input.width).enumerate() {
        let row = ndarray::ArrayView1::from(row);
        down += row.dot(&row) * from_middle(y, input.height);
        columns
            .iter_mut()
            .zip(row.as_slice().unwrap_or_default())
            .for_each(|(sum, value)| *sum += value * value);
    }
    let right: f32 = (columns.iter().enumerate())
        .map(|(x, sum)| sum * from_middle(x, input.width))
        .sum();
    match (right.abs() >= down.abs(), right >= 0.0, down >= 0.0) {
        (true, true, _) => 0,
        (false, _, true) => 1,
        (true, false, _) => 2,
        (false, _, false) => 3,
    }
}
