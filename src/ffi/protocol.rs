//! Which pairs of a set are compared.

use crate::evaluate::Protocol;

/// Which pairs are compared: a `MINUTIA_PROTOCOL_`. The earlier print is the probe.
pub type minutia_protocol = u32;
pub const MINUTIA_PROTOCOL_ALL_PAIRS: minutia_protocol = 0;
/// Every genuine pair, and as impostors the first impressions of the fingers.
pub const MINUTIA_PROTOCOL_FVC: minutia_protocol = 1;

pub(super) const PROTOCOLS: &[(minutia_protocol, Protocol)] = &[
    (MINUTIA_PROTOCOL_ALL_PAIRS, Protocol::AllPairs),
    (MINUTIA_PROTOCOL_FVC, Protocol::Fvc),
];
