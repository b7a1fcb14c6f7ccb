//! Match-twist-match: undoing the harm of a turned finger.
