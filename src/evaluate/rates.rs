//! Error rates from genuine and impostor scores.

use crate::error::{Error, Result};

/// The trade-off between false matches and false non-matches. A score at the threshold matches.
#[derive(Clone, Debug)]
pub struct ErrorRates {
    /// (FMR, FNMR) at each distinct score, ascending, and then above them all.
    curve: Vec<(f64, f64)>,
}

impl ErrorRates {
    /// From scores, each with whether it is genuine.
    pub fn new(scores: impl IntoIterator<Item = (f32, bool)>) -> Result<Self> {
        let mut scores: Vec<_> = scores.into_iter().collect();
        scores.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let genuine = scores.iter().filter(|score| score.1).count();
        let impostor = scores.len() - genuine;
        if genuine == 0 || impostor == 0 {
            let counts = format!("{genuine} genuine and {impostor} impostor scores");
            return Err(Error::InsufficientData(counts));
        }
        let (mut accepted, mut rejected) = (impostor, 0);
        let mut curve = vec![(1.0, 0.0)];
        for tied in scores.chunk_by(|a, b| a.0 == b.0) {
            let tied_genuine = tied.iter().filter(|score| score.1).count();
            rejected += tied_genuine;
            accepted -= tied.len() - tied_genuine;
            curve.push((
                accepted as f64 / impostor as f64,
                rejected as f64 / genuine as f64,
            ));
        }
        Ok(Self { curve })
    }

    /// The mean of FMR and FNMR at the threshold where they are closest.
    pub fn eer(&self) -> f64 {
        let gap = |(fmr, fnmr): &(f64, f64)| (fmr - fnmr).abs();
        let closest = self.curve.iter().min_by(|a, b| gap(a).total_cmp(&gap(b)));
        closest.map_or(0.5, |(fmr, fnmr)| (fmr + fnmr) / 2.0)
    }

    /// The lowest FNMR whose FMR is at most `fmr`.
    pub fn fnmr_at(&self, fmr: f64) -> f64 {
        self.curve
            .iter()
            .find(|point| point.0 <= fmr)
            .map_or(1.0, |point| point.1)
    }
}
