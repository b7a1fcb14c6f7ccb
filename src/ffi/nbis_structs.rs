//! NBIS's `MINUTIAE` and `xyt_struct`, declared here so that no NBIS header is needed.

use std::collections::HashSet;
use std::ffi::c_int;

use super::input::{array, at_most};
use super::point::invalid_minutia;
use super::status::{Failure, Outcome};
use crate::formats::{XytForm, XytRow, direction_from_mindtct, direction_to_mindtct};
use crate::verify::Kept;
use crate::{Image, Kind, MAX_MINUTIAE, Minutia};

/// The rows that an `xyt_struct` has room for.
pub(super) const XYT_ROWS: usize = 200;

const DIRECTIONS: c_int = 32;

const BIFURCATION: c_int = 0;
const RIDGE_ENDING: c_int = 1;

#[repr(C)]
struct NbisMinutia {
    x: c_int,
    y: c_int,
    /// A pixel next to it, across the ridge's edge.
    ex: c_int,
    ey: c_int,
    direction: c_int,
    reliability: f64,
    kind: c_int,
    appearing: c_int,
    feature_id: c_int,
    /// Places in the list.
    nbrs: *mut c_int,
    ridge_counts: *mut c_int,
    num_nbrs: c_int,
}

#[repr(C)]
pub struct NbisMinutiae {
    alloc: c_int,
    num: c_int,
    list: *mut *mut NbisMinutia,
}

#[repr(C)]
pub struct NbisXyt {
    nrows: c_int,
    xcol: [c_int; XYT_ROWS],
    ycol: [c_int; XYT_ROWS],
    thetacol: [c_int; XYT_ROWS],
}

fn count(name: &'static str, count: c_int, limit: usize) -> Outcome<usize> {
    let negative = |_| Failure::invalid(format_args!("{name} is {count}"));
    let count = usize::try_from(count).map_err(negative)?;
    at_most(name, count, limit).map(|()| count)
}

impl NbisMinutiae {
    /// The minutiae. It checks all that [`keep`](Self::keep) relies on.
    ///
    /// # Safety
    /// Each pointer in the list is NULL, or holds as many values as its count says.
    pub(super) unsafe fn read(&self) -> Outcome<Vec<Minutia>> {
        let num = count("the list's `num`", self.num, MAX_MINUTIAE)?;
        // SAFETY: the caller's promise.
        let entries = unsafe { array("list", self.list, num) }?;
        let mut seen = HashSet::new();
        let convert = |(index, &pointer): (usize, &*mut NbisMinutia)| {
            // SAFETY: the caller's promise.
            let entry = unsafe { pointer.as_ref() }.filter(|_| seen.insert(pointer));
            let entry =
                entry.ok_or_else(|| invalid_minutia(index, "it is NULL, or listed twice"))?;
            // `lfs2nist_format` and `lfs2m1_format` leave percents and degrees in these fields.
            if entry.reliability > 1.0 || entry.direction >= DIRECTIONS {
                let reason = "it is not in the units of `get_minutiae`; pass the list before \
                              `lfs2nist_format` or `lfs2m1_format`";
                return Err(invalid_minutia(index, reason).into());
            }
            let num_nbrs = count("a minutia's `num_nbrs`", entry.num_nbrs, MAX_MINUTIAE)?;
            // SAFETY: the caller's promise.
            let nbrs = unsafe { array("nbrs", entry.nbrs, num_nbrs) }?;
            if nbrs.iter().any(|nbr| !(0..self.num).contains(nbr)) {
                return Err(invalid_minutia(index, "a neighbour is not in the list").into());
            }
            Ok(entry.to_minutia())
        };
        entries.iter().enumerate().map(convert).collect()
    }

    /// Corrects the entries that stay, renumbers their neighbours, and frees the others.
    ///
    /// # Safety
    /// The list passed [`read`](Self::read), and its entries and their arrays came from `malloc`.
    pub(super) unsafe fn keep(&mut self, kept: &[Kept], image: &Image) {
        let mut places = vec![None; self.num as usize];
        for (place, kept) in kept.iter().enumerate() {
            places[kept.index] = Some(place);
        }
        for (index, place) in places.iter().enumerate() {
            // SAFETY: `read` found `num` distinct entries. `kept` is in the list's order, so an
            // entry moves only onto a slot that has been dealt with.
            unsafe {
                let entry = self.list.add(index).replace(std::ptr::null_mut());
                if let Some(place) = *place {
                    (*entry).correct(&kept[place].minutia, image);
                    (*entry).renumber(&places);
                    self.list.add(place).write(entry);
                } else {
                    libc::free((*entry).nbrs.cast());
                    libc::free((*entry).ridge_counts.cast());
                    libc::free(entry.cast());
                }
            }
        }
        self.num = kept.len() as c_int;
    }
}

impl NbisMinutia {
    fn to_minutia(&self) -> Minutia {
        Minutia {
            x: self.x as f32,
            y: self.y as f32,
            direction: direction_from_mindtct(self.direction),
            kind: match self.kind {
                BIFURCATION => Kind::Bifurcation,
                RIDGE_ENDING => Kind::Ending,
                _ => Kind::Unknown,
            },
            quality: self.reliability as f32,
        }
    }

    fn correct(&mut self, minutia: &Minutia, image: &Image) {
        // NBIS indexes the image with these, so they stay inside it.
        let shift = |at: &mut c_int, edge: &mut c_int, to: f32, length: usize| {
            let inside = |value: c_int| value.clamp(0, length as c_int - 1);
            let to = inside(to.round() as c_int);
            (*at, *edge) = (to, inside(edge.saturating_add(to.saturating_sub(*at))));
        };
        shift(&mut self.x, &mut self.ex, minutia.x, image.width());
        shift(&mut self.y, &mut self.ey, minutia.y, image.height());
        self.direction = direction_to_mindtct(minutia.direction);
        self.reliability = minutia.quality.into();
        self.kind = match minutia.kind {
            Kind::Bifurcation => BIFURCATION,
            Kind::Ending => RIDGE_ENDING,
            Kind::Unknown => self.kind,
        };
    }

    /// # Safety
    /// `nbrs` holds `num_nbrs` indices of `places`, and `ridge_counts` is NULL or as long.
    unsafe fn renumber(&mut self, places: &[Option<usize>]) {
        let mut staying = 0;
        for slot in 0..self.num_nbrs as usize {
            // SAFETY: `staying` ≤ `slot` < `num_nbrs`.
            unsafe {
                let Some(place) = places[*self.nbrs.add(slot) as usize] else {
                    continue;
                };
                *self.nbrs.add(staying) = place as c_int;
                if !self.ridge_counts.is_null() {
                    *self.ridge_counts.add(staying) = *self.ridge_counts.add(slot);
                }
            }
            staying += 1;
        }
        self.num_nbrs = staying as c_int;
    }
}

impl NbisXyt {
    /// The `most` best, sorted by x and then y, with theta in (-180, 180], as BOZORTH3 needs.
    pub(super) fn new(mut minutiae: Vec<Minutia>, height: usize, most: usize) -> Self {
        minutiae.sort_by(|a, b| b.quality.total_cmp(&a.quality));
        let row = |minutia| XytRow::from_minutia(minutia, XytForm::Native { height });
        let mut rows: Vec<XytRow> = minutiae.iter().take(most).map(row).collect();
        rows.sort_by_key(|row| (row.x, row.y));
        let column = |field: fn(&XytRow) -> c_int| {
            std::array::from_fn(|index| rows.get(index).map_or(0, field))
        };
        Self {
            nrows: rows.len() as c_int,
            xcol: column(|row| row.x),
            ycol: column(|row| row.y),
            thetacol: column(|row| row.theta - if row.theta > 180 { 360 } else { 0 }),
        }
    }

    /// # Safety
    /// `xyt` is NULL, or points to a struct whose first `nrows` rows are set.
    pub(super) unsafe fn read(xyt: *const Self, height: usize) -> Outcome<Vec<Minutia>> {
        // SAFETY: `nrows` comes first. No reference is made to the rows past it, which may be unset.
        let nrows = unsafe { array("xyt", xyt.cast::<c_int>(), 1) }?[0];
        let minutia = |index: usize| {
            // SAFETY: `index` is under `nrows`, which is at most the length of a column.
            let (x, y, theta) = unsafe {
                (
                    (*xyt).xcol[index],
                    (*xyt).ycol[index],
                    (*xyt).thetacol[index],
                )
            };
            let quality = 100;
            XytRow {
                x,
                y,
                theta,
                quality,
            }
            .to_minutia(XytForm::Native { height })
        };
        Ok((0..count("`nrows`", nrows, XYT_ROWS)?)
            .map(minutia)
            .collect())
    }
}
