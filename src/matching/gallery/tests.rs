//! The gallery against plain comparisons.
