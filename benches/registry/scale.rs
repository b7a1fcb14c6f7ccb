//! A registry of one template a person, against the gallery of the same templates.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use minutia::gallery::SearchOptions;
use minutia::registry::{EnrolOptions, Impression, Key, RegistryOptions};
use minutia::{Gallery, Registry, Template};

use crate::measure::{built_command, output, peak_bytes, processor_time, resident_bytes, used};
use crate::search::TEMPLATES;

const ROUNDS: usize = 3;
const SEALED: &str = "sealed";

fn open(path: &Path) -> Result<Registry> {
    let key = path.ends_with(SEALED).then(|| Key::new([7; Key::BYTES]));
    Ok(Registry::open_with(
        path,
        RegistryOptions {
            create: true,
            key,
            ..RegistryOptions::default()
        },
    )?)
}

/// The probes are the gallery's first templates.
pub fn report(gallery: &Gallery, probes: &[Template]) -> Result<()> {
    let (folder, size) = (tempfile::tempdir()?, gallery.len());
    let [saved, plain, sealed, probe] =
        ["gallery", "plain", SEALED, "probe"].map(|name| folder.path().join(name));
    println!("\n{size} templates");
    gallery.save(&saved)?;
    let (seconds, bytes) = load_in_process(&saved)?;
    println!(
        "gallery: opened in {seconds:.3}s; {:.0} bytes each",
        bytes / size as f64
    );
    std::fs::remove_file(&saved)?;
    for path in [&plain]
        .into_iter()
        .chain((size as u64 <= TEMPLATES).then_some(&sealed))
    {
        let start = Instant::now();
        let (own, wall) = (processor_time(|| import(gallery, path))?.0, start.elapsed());
        let (own_seconds, own_bytes) = load_in_process(path)?;
        println!(
            "{}: imported in {wall:.2?} ({own:.2?} of processor time), {} bytes each on disk; \
             loaded in {own_seconds:.3}s, {:.2} times the gallery's; memory {:.2} times",
            path.file_name().context("a name")?.display(),
            path.metadata()?.len() / size as u64,
            own_seconds / seconds,
            own_bytes / bytes
        );
    }

    let (registry, options) = (open(&plain)?, SearchOptions::default());
    registry.load()?;
    let mut sums = [Duration::ZERO; 3];
    for (id, probe) in probes.iter().enumerate() {
        let calls: [&dyn Fn() -> Result<()>; 3] = [
            &|| used(gallery.search(probe, &options)?),
            &|| used(registry.identify([probe], &options)?),
            &|| used(registry.check(&id.to_string(), [probe])?),
        ];
        let mut fastest = [Duration::MAX; 3];
        for turn in (0..ROUNDS).flat_map(|_| 0..3) {
            fastest[turn] = fastest[turn].min(processor_time(calls[turn])?.0);
        }
        (0..3).for_each(|turn| sums[turn] += fastest[turn]);
    }
    let [search, identify, check] = sums.map(|sum| sum / probes.len() as u32);
    let times = identify.div_duration_f64(search);
    println!(
        "identify {identify:.1?}, {times:.2} times the gallery's {search:.1?}; check {check:.0?}"
    );

    let people = 0..probes.len();
    let remove = median(people.clone(), |id| Ok(registry.remove(&id.to_string())?))?;
    let enrol = median(people.clone(), |id| {
        Ok(registry.enrol(&id.to_string(), [&probes[id]])?)
    })?;
    println!("by the wall clock: enrol {enrol:.1?}, remove {remove:.1?}");
    drop(registry);

    std::fs::write(&probe, probes[0].to_bytes())?;
    let program = built_command()?;
    let run = |name: &str, rest: &[&Path]| {
        used(output(
            Command::new(&program).arg(name).arg(&plain).args(rest),
        )?)
    };
    let identify = median(0..1, |_| run("identify", &[&probe]))?;
    let check = median(people.clone(), |id| {
        run("check", &[id.to_string().as_ref(), &probe])
    })?;
    let remove = median(people, |id| run("remove", &[id.to_string().as_ref()]))?;
    println!("as processes: check {check:.1?}, remove {remove:.1?}, identify {identify:.2?}");
    Ok(())
}

fn import(gallery: &Gallery, path: &Path) -> Result<()> {
    let registry = open(path)?;
    let options = EnrolOptions {
        allow_duplicates: true,
        min_quality: 0.0,
        ..EnrolOptions::default()
    };
    let mut import = registry.import(&options)?;
    for id in gallery.ids() {
        import.enrol(&id.to_string(), [Impression::in_gallery(gallery, id)?])??;
    }
    Ok(import.commit()?)
}

fn median(items: std::ops::Range<usize>, work: impl Fn(usize) -> Result<()>) -> Result<Duration> {
    let timed = |item| {
        let start = Instant::now();
        work(item).map(|()| start.elapsed())
    };
    let mut times = items.map(timed).collect::<Result<Vec<_>>>()?;
    times.sort();
    Ok(times[times.len() / 2])
}

/// The least processor seconds of a few loads, each in a process of its own, and their peak memory.
fn load_in_process(path: &Path) -> Result<(f64, f64)> {
    let mut best = (f64::MAX, 0.0);
    for _ in 0..ROUNDS {
        let said = output(
            Command::new(std::env::current_exe()?)
                .arg("--load")
                .arg(path),
        )?;
        let (seconds, bytes) = said.trim().split_once(' ').context("two figures")?;
        best = (best.0.min(seconds.parse()?), bytes.parse()?);
    }
    Ok(best)
}

pub fn load_alone(path: &Path) -> Result<()> {
    ensure!(path.exists(), "{} is missing", path.display());
    let before = resident_bytes();
    let took = match Gallery::is_saved_at(path) {
        true => processor_time(|| Ok(Gallery::open(path)?))?.0,
        false => {
            processor_time(|| open(path).and_then(|registry| Ok((registry.load()?, registry))))?.0
        }
    };
    println!("{} {}", took.as_secs_f64(), peak_bytes() - before);
    Ok(())
}
