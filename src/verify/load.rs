//! A stored verifier of any kind.

use super::published::{fused, gabor, wedge};
use super::{ConvVerifier, FusedVerifier, GaborVerifier, Verifier, WedgeVerifier};
use crate::error::Result;
use crate::stored::tag_of;

/// Reads what any verifier's `to_bytes` wrote.
pub fn verifier_from_bytes(bytes: &[u8]) -> Result<Box<dyn Verifier>> {
    Ok(match tag_of(bytes) {
        Some(tag) if tag == wedge::FORMAT.tag => Box::new(WedgeVerifier::from_bytes(bytes)?),
        Some(tag) if tag == gabor::FORMAT.tag => Box::new(GaborVerifier::from_bytes(bytes)?),
        Some(tag) if tag == fused::FORMAT.tag => Box::new(FusedVerifier::from_bytes(bytes)?),
        _ => Box::new(ConvVerifier::from_bytes(bytes)?),
    })
}
