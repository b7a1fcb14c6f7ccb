//! Generated prints with known minutiae.
