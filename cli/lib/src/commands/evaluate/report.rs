//! One system's figures on one set, as text or JSON.

use anyhow::Result;
use minutia::evaluate::{Bootstrap, Report, Scores, WorstPair};
use serde_json::{Value, json};

use crate::json;
use crate::output::{self, Stdout};

pub const FMR1000: f64 = 0.001;

/// One system on one set.
pub struct Run {
    pub system: String,
    pub set: String,
    pub scores: Scores,
    /// Each print's quality figure, unless the scores came from a file.
    pub qualities: Option<Vec<f32>>,
}

impl Run {
    pub fn name(&self) -> String {
        format!("{} {}", self.system, self.set).trim().to_owned()
    }

    /// Prints its figures, and the `worst` pairs of each kind.
    pub fn report(&self, worst: usize, is_json: bool) -> Result<()> {
        let report = self.scores.report(&Bootstrap::default())?;
        let worst = self.scores.worst_pairs(worst);
        if is_json {
            return output::print(json::line(self.object(&report, &worst)));
        }
        writeln!(Stdout, "{}\n{report}", self.name())?;
        for failure in self.scores.failures() {
            writeln!(
                Stdout,
                "failed to extract {:?}: {}",
                failure.name, failure.reason
            )?;
        }
        if self.qualities.is_none() && report.summary.eer.value > 0.5 {
            writeln!(Stdout, "impostors outscore genuine pairs: see --distances")?;
        }
        if !worst.is_empty() {
            writeln!(Stdout, "the worst pairs:")?;
        }
        worst
            .iter()
            .try_for_each(|pair| writeln!(Stdout, "{pair}"))?;
        writeln!(Stdout)
    }

    fn object(&self, report: &Report, worst: &[WorstPair]) -> Value {
        let summary = &report.summary;
        let failures = self.scores.failures().iter();
        let pair = |pair: &WorstPair| {
            json!({
                "names": pair.names,
                "genuine": pair.genuine,
                "score": json::number(pair.score),
                "doubt": pair.doubt.map(|doubt| doubt.to_string()),
            })
        };
        json!({
            "system": self.system,
            "set": self.set,
            "prints": summary.prints,
            "fingers": summary.fingers,
            "genuine_pairs": summary.genuine,
            "impostor_pairs": summary.impostor,
            "failed_pairs": summary.failed_pairs,
            "eer": json::estimate(summary.eer),
            "fmr100": summary.fmr100.map(json::estimate),
            "fmr1000": summary.fmr1000.map(json::estimate),
            "fmr10000": report.fmr10000.map(json::estimate),
            "zero_fmr": json::estimate(summary.zero_fmr),
            "failures": Vec::from_iter(failures.map(|f| json!({ "name": f.name, "reason": f.reason }))),
            "worst": Vec::from_iter(worst.iter().map(pair)),
        })
    }
}

/// Prints the mean figures of `system` over its sets.
pub fn report_mean(system: &str, runs: &[Run], is_json: bool) -> Result<()> {
    let own = runs.iter().filter(|run| run.system == system);
    let rates = own
        .map(|run| run.scores.rates())
        .collect::<Result<Vec<_>, _>>()?;
    let sets = rates.len();
    let eer = rates.iter().map(|rates| rates.eer()).sum::<f64>() / sets as f64;
    let resolved = rates
        .iter()
        .map(|rates| rates.resolves(FMR1000).then(|| rates.fnmr_at(FMR1000)));
    let fmr1000 = resolved.sum::<Option<f64>>().map(|sum| sum / sets as f64);
    if is_json {
        let mean =
            json!({ "system": system, "sets": sets, "mean_eer": eer, "mean_fmr1000": fmr1000 });
        return output::print(json::line(mean));
    }
    let percent = |share: f64| format!("{:.2}%", 100.0 * share);
    let (eer, fmr1000) = (percent(eer), fmr1000.map_or("not resolved".into(), percent));
    writeln!(
        Stdout,
        "{system}, mean of {sets} sets: EER {eer}, FMR1000 {fmr1000}"
    )
}
