//! The rotation test's results as text.

use std::fmt::{Display, Formatter, Result};

use super::{Rist, TurnTest, Verdict};

impl Display for Verdict {
    fn fmt(&self, f: &mut Formatter) -> Result {
        f.pad(match self {
            Self::Rejected => "rejected",
            Self::TooFewFingers => "too few fingers to decide",
            Self::NotRejected => "not rejected",
        })
    }
}

impl Display for Rist {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let Some(first) = self.turns.first() else {
            return Ok(());
        };
        let (pairs, fingers) = (first.scores.each.count, first.scores.fingers.count);
        writeln!(
            f,
            "Scores of {pairs} genuine pairs of {fingers} fingers, the earlier image turned"
        )?;
        tests(
            f,
            "p pairs",
            self.turns.iter().map(|turn| (turn.degrees, turn.scores)),
        )?;
        if first.control.is_some() {
            writeln!(f, "\nControl: the minutiae turned, not extracted again")?;
            tests(
                f,
                "p pairs",
                self.turns
                    .iter()
                    .filter_map(|turn| Some((turn.degrees, turn.control?))),
            )?;
        }
        writeln!(
            f,
            "\nNumber of minutiae in {} images",
            first.counts.absolute.count
        )?;
        tests(
            f,
            "p images",
            self.turns
                .iter()
                .map(|turn| (turn.degrees, turn.counts.signed)),
        )?;

        writeln!(
            f,
            "\nMinutiae that come back; upright images that failed to extract: {}",
            self.failures.len()
        )?;
        write!(
            f,
            " turn  1 px, 2 deg  12 px, 30 deg  count changed  mean |change|  p |change|  failed"
        )?;
        for turn in &self.turns {
            let [exactly, returned, changed] =
                [turn.returned_exactly, turn.returned, turn.counts.changed]
                    .map(|share| 100.0 * share);
            let absolute = turn.counts.absolute;
            write!(
                f,
                "\n{:>5} {exactly:>11.1}% {returned:>13.1}% {changed:>13.1}% {:>14.2} {:>11} {:>7}",
                turn.degrees,
                absolute.difference.value,
                absolute.p,
                turn.failures.len()
            )?;
        }
        Ok(())
    }
}

fn tests(f: &mut Formatter, each: &str, tests: impl Iterator<Item = (f32, TurnTest)>) -> Result {
    writeln!(
        f,
        " turn  upright   turned  change % (95% interval)   effect d (95% interval) {each:>9} p fingers    p Holm  invariance"
    )?;
    for (degrees, test) in tests {
        let [change, effect] = [test.percent_change(), test.fingers.effect]
            .map(|e| format!("{:+.2} ({:+.2} to {:+.2})", e.value, e.low, e.high));
        writeln!(
            f,
            "{degrees:>5} {:>8.2} {:>8.2}  {change:<25} {effect:<23} {:>9} {:>9} {:>9}  {}",
            test.upright,
            test.turned,
            test.each.p,
            test.fingers.p,
            test.corrected,
            test.verdict()
        )?;
    }
    Ok(())
}
