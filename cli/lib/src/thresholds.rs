//! How well prints must match.

use minutia::gallery::Threshold;

/// How often a stranger may pass one comparison, unless told.
pub const DEFAULT_FMR: f64 = 1e-4;

// A doc comment here would replace the description of each command that flattens it.
#[derive(clap::Args)]
pub struct ThresholdArgs {
    /// How often a stranger may get a hit
    #[arg(long, value_name = "RATE", default_value_t = 1e-3)]
    fpir: f64,
    /// The least score, in place of --fpir
    #[arg(long, value_name = "SCORE", conflicts_with = "fpir")]
    min_score: Option<f32>,
}

impl ThresholdArgs {
    pub fn threshold(&self) -> Threshold {
        let rate = Threshold::FalseIdentificationRate(self.fpir);
        self.min_score.map_or(rate, Threshold::Score)
    }
}

pub fn parse_rate(text: &str) -> Result<f64, &'static str> {
    let rate = text.parse().ok().filter(|&rate| rate > 0.0 && rate < 1.0);
    rate.ok_or("a rate lies between 0 and 1, such as 0.0001")
}
