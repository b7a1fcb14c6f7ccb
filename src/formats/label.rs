//! Which finger a print is of, in the codes that ISO and ANSI/NIST-ITL share.

/// Each code for several fingers, and those fingers from left to right in an upright image.
const SLAPS: [(u8, &[u8]); 14] = [
    (13, &[2, 3, 4, 5]),
    (14, &[10, 9, 8, 7]),
    (15, &[6, 1]),
    (40, &[2, 3]),
    (41, &[3, 4]),
    (42, &[4, 5]),
    (43, &[8, 7]),
    (44, &[9, 8]),
    (45, &[10, 9]),
    (46, &[7, 2]),
    (47, &[2, 3, 4]),
    (48, &[3, 4, 5]),
    (49, &[9, 8, 7]),
    (50, &[10, 9, 8]),
];

/// What a file says of whose print it holds, and of how that was taken.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Label {
    /// 0 for unknown, 1 to 5 from the right thumb to the little finger, 6 to 10 for the left; 11
    /// and 12 for the flat thumbs, 13 and 14 for the right and left slaps, 15 for both thumbs.
    pub position: u8,
    /// 0 for live plain, 1 live rolled, 2 and 3 the same from paper, 4 to 7 latent, 8 swiped.
    pub impression: u8,
    /// The positions of a slap's fingers that are amputated or could not be printed.
    pub missing: Vec<u8>,
}

impl Label {
    /// With no finger missing.
    pub fn new(position: u8, impression: u8) -> Self {
        Self {
            position,
            impression,
            missing: Vec::new(),
        }
    }

    /// The positions, from 1 to 10, of the fingers that the print should show from left to right.
    /// There are none where the file does not say.
    pub fn fingers(&self) -> Vec<u8> {
        match slap(self.position) {
            Some(all) => Vec::from_iter(all.iter().copied().filter(|f| !self.missing.contains(f))),
            None => Vec::from_iter(one_finger(self.position)),
        }
    }

    /// Whether the print is of several fingers.
    pub fn is_slap(&self) -> bool {
        slap(self.position).is_some()
    }
}

pub(super) fn slap(position: u8) -> Option<&'static [u8]> {
    SLAPS.iter().find(|slap| slap.0 == position).map(|s| s.1)
}

/// The position from 1 to 10 that `position` stands for, if it is one finger's.
pub(super) fn one_finger(position: u8) -> Option<u8> {
    match position {
        1..=10 => Some(position),
        11 => Some(1),
        12 => Some(6),
        _ => None,
    }
}
