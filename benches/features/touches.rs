//! A finger of twelve touches, on a small sensor and on a large one.

use std::time::Duration;

use anyhow::Result;
use minutia::evaluate::NamedPrint;
use minutia::{EnrolledFinger, Image};

use crate::table::{Table, derived, fastest};
use crate::{cut, data};

const TOUCHES: usize = 12;

/// One finger, what adding each of its touches took, and touches of its own and of another's.
struct Enrolled {
    finger: EnrolledFinger,
    adding: Vec<Duration>,
    probes: Vec<Image>,
}

fn enrolled(prints: &[NamedPrint], size: (usize, usize)) -> Result<Enrolled> {
    let ([touches, probes], mut finger) = (
        cut::touches(prints, size, [TOUCHES, 6]),
        EnrolledFinger::new(),
    );
    let mut adding = Vec::new();
    for touch in &touches[..TOUCHES] {
        adding.push(fastest(|| Ok(finger.clone().add(&touch.image)?))?);
        finger.add(&touch.image)?;
    }
    Ok(Enrolled {
        finger,
        adding,
        probes: probes.into_iter().map(|probe| probe.image).collect(),
    })
}

pub fn rows(table: &Table) -> Result<()> {
    let prints = data::named_prints("test/fvc2002-db2b")?;
    let sizes = [(96, 96), (240, 320)].map(|size| (format!("{}x{}", size.0, size.1), size));
    let fingers = derived(&sizes, |&size| enrolled(&prints[..16], size))?;
    table.row_of("add a touch: the mean", &fingers, |one| {
        Ok(one.adding.iter().sum::<Duration>() / TOUCHES as u32)
    })?;
    table.row_of("add a touch: the slowest", &fingers, |one| {
        Ok(one.adding.iter().copied().max().unwrap_or_default())
    })?;
    table.row_of(
        "compare a touch",
        &fingers,
        |Enrolled { finger, probes, .. }| {
            let times = probes
                .iter()
                .map(|probe| fastest(|| Ok(finger.compare(probe)?)));
            Ok(times.sum::<Result<Duration>>()? / probes.len() as u32)
        },
    )?;
    table.row("save twelve touches", &fingers, |one| {
        Ok(one.finger.to_bytes())
    })?;
    let stored = derived(&fingers, |one| anyhow::Ok(one.finger.to_bytes()))?;
    table.row("load twelve touches", &stored, |bytes| {
        EnrolledFinger::from_bytes(bytes)
    })
}
