//! From an image to one scan for each of its fingers.

use super::assessment::{Assessment, off_centre, why_none};
use super::bounds::Bounds;
use super::finder::Finder;
use super::layout::{Extent, Layout};
use super::scan::Scan;
use crate::error::{Error, Result, check_limit};
use crate::fault::Fault;
use crate::geometry::Minutia;
use crate::image::Image;
use crate::image::plane::Plane;

/// The most fingers in one image. A card has twenty.
const MAX_FINGERS: usize = 256;
/// The only finger is cut out, like each of several, if its box has less than this share of the image.
const LEAST_SHARE: f32 = 0.2;
/// Of two, one with under this share of the other's quality is a scrap: it takes several faults.
const SCRAP_QUALITY: f32 = 0.12;
/// Cells around a finger that are cut out with it.
const MARGIN: f32 = 1.5;

/// One finger, with nothing else living in its scan.
pub(crate) struct Capture {
    pub scan: Scan,
    /// Where the scan's image starts in the caller's.
    pub origin: (usize, usize),
    pub bounds: Bounds,
    pub assessment: Assessment,
}

impl Capture {
    /// A minutia of the scan's image, in the caller's.
    pub fn placed(&self, minutia: &Minutia) -> Minutia {
        Minutia {
            x: minutia.x + self.origin.0 as f32,
            y: minutia.y + self.origin.1 as f32,
            ..*minutia
        }
    }
}

/// Every finger of `image` and at least one, in the order of [`Layout::fingers`].
pub(crate) fn captures(finder: &Finder, image: &Image) -> Result<Vec<Capture>> {
    let mut scan = Scan::new(finder, image, image.dpi());
    check_finger(&scan, image)?;
    let layout = Layout::of(&scan);
    check_limit(
        "the number of fingers in the image",
        layout.fingers.len(),
        MAX_FINGERS,
    )?;
    if let [only] = &layout.fingers[..] {
        let bounds = bounds(&scan, only, 0.0);
        if (bounds.width * bounds.height) as f32 >= LEAST_SHARE * image.pixels().len() as f32 {
            let assessment = Assessment::of(&scan, &scan, off_centre(&scan, only));
            layout
                .rest
                .iter()
                .for_each(|&cell| scan.survey.live.values[cell] = 0.0);
            return Ok(vec![Capture {
                scan,
                origin: (0, 0),
                bounds,
                assessment,
            }]);
        }
    }
    let mut taken = scan.survey.live.mapped(|_| 0.0);
    layout
        .fingers
        .iter()
        .flatten()
        .chain(&layout.rest)
        .for_each(|&cell| taken.values[cell] = 1.0);
    let is_only = layout.fingers.len() == 1;
    let mut cut_out = |cells: &Vec<usize>| {
        cells.iter().for_each(|&cell| taken.values[cell] = 0.0);
        let capture = cut_out(finder, image, &scan, (cells, is_only), &taken);
        cells.iter().for_each(|&cell| taken.values[cell] = 1.0);
        capture
    };
    let (found, refused): (Vec<_>, Vec<_>) = layout
        .fingers
        .iter()
        .map(&mut cut_out)
        .partition(Result::is_ok);
    let kept = if found.is_empty() { refused } else { found };
    let mut kept = kept.into_iter().collect::<Result<Vec<_>>>()?;
    if let [a, b] = &kept[..] {
        let least = SCRAP_QUALITY * a.assessment.quality.max(b.assessment.quality);
        kept.retain(|capture| capture.assessment.quality >= least);
    }
    Ok(kept)
}

/// The one finger of `image`.
pub(crate) fn only_capture(finder: &Finder, image: &Image) -> Result<Capture> {
    let [only] = captures(finder, image)?
        .try_into()
        .map_err(|_| Error::BadCapture(Fault::SeveralFingers))?;
    Ok(only)
}

/// Refuses a scan with no finger to go by, with the reason.
pub(crate) fn check_finger(scan: &Scan, image: &Image) -> Result<()> {
    if !scan.survey.has_finger(&scan.ridges) {
        return Err(why_none(scan).map_or(Error::NoFinger, Error::BadCapture));
    }
    scan.check_resolution(image)
}

/// The finger on `cells` of `whole`, scanned by itself so that its contrast and period are its own.
/// The cells that are 1 in `others` are not its.
fn cut_out(
    finder: &Finder,
    image: &Image,
    whole: &Scan,
    (cells, is_only): (&[usize], bool),
    others: &Plane,
) -> Result<Capture> {
    let around @ Bounds { x, y, .. } = bounds(whole, cells, MARGIN);
    let crop = around.cut_from(image)?;
    let mut scan = Scan::new(finder, &crop, whole.ridges.dpi());
    for cell in scan.survey.cells() {
        let columns = scan.survey.live.width;
        let (right, down) = scan
            .survey
            .cell_to_wave((cell % columns) as f32, (cell / columns) as f32);
        let (right, down) = scan.ridges.to_image(right, down);
        let (column, row) = whole
            .survey
            .wave_to_cell(whole.ridges.to_wave(x as f32 + right, y as f32 + down));
        let own = 1.0 - others.between(column, row);
        for map in [
            &mut scan.survey.live,
            &mut scan.survey.skin,
            &mut scan.survey.outline,
        ] {
            map.values[cell] *= own;
        }
    }
    check_finger(&scan, &crop)?;
    Ok(Capture {
        assessment: Assessment::of(&scan, whole, off_centre(whole, cells).filter(|_| is_only)),
        scan,
        origin: (x, y),
        bounds: bounds(whole, cells, 0.0),
    })
}

/// The box of `cells`, with `margin` cells around it.
fn bounds(scan: &Scan, cells: &[usize], margin: f32) -> Bounds {
    let Extent { first, last } = Extent::of(cells, scan.survey.live.width);
    let corner = |(column, row): (usize, usize), outward: f32| {
        let (x, y) = scan
            .survey
            .cell_to_wave(column as f32 + outward, row as f32 + outward);
        scan.ridges.to_image(x, y)
    };
    Bounds::between(
        corner(first, -0.5 - margin),
        corner(last, 0.5 + margin),
        scan.ridges.image_size(),
    )
}
