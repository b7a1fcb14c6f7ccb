//! What only a new process shows: the first call, peak memory, and whole commands.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use minutia::dataset::Set;
use minutia::files::{OpenOptions, Wanted};
use minutia::{Image, Template};

use crate::measure::{
    built_command, children_seconds, output, peak_bytes, processor_time, resident_bytes,
};
use crate::table::{fastest, shown};

const ROUNDS: usize = 15;
const BATCH: usize = 1000;

/// Each side in a process of its own, so that no size inherits another's memory.
pub fn growth(sides: &[usize], image: impl Fn(usize) -> Result<Image>) -> Result<()> {
    println!("\n| Fingers of an image of | First call | Later calls | A pixel | Peak memory |");
    println!("|---|--:|--:|--:|--:|");
    let file = tempfile::NamedTempFile::new()?;
    for &side in sides {
        std::fs::write(&file, image(side)?.pixels())?;
        let mut child = Command::new(std::env::current_exe()?);
        print!("{}", output(child.arg("--alone").arg(file.path()))?);
    }
    Ok(())
}

/// The row of [`growth`] for a file of a square image's pixels.
pub fn extract_alone(path: &Path) -> Result<()> {
    let pixels = std::fs::read(path)?;
    let (count, side) = (pixels.len(), pixels.len().isqrt());
    let (image, before) = (Image::new(pixels, side, side, 500.0)?, resident_bytes());
    let extract = || Ok(image.fingers()?);
    let first = shown(processor_time(extract)?.0);
    let megabytes = (peak_bytes() - before) / 1e6;
    let later = fastest(extract)?;
    let (nanos, later) = (later.as_nanos() as f64 / count as f64, shown(later));
    println!("| {side}x{side} | {first} | {later} | {nanos:.1}ns | {megabytes:.1} MB |");
    Ok(())
}

/// `minutia compare` from two PNG files to its answer, against MINDTCT twice and BOZORTH3 once.
/// Its mean processor time is set against their best, and they are spared start-up and files.
pub fn compare(root: &Path, sets: &[Set]) -> Result<()> {
    let program = built_command()?;
    let (mut ours, mut peers) = (Duration::ZERO, Duration::ZERO);
    let before = children_seconds();
    for set in sets {
        let folder = root.join("test").join(&set.name);
        let mut command = Command::new(&program);
        command.arg("compare");
        command.args([0, 1].map(|index| folder.join(format!("{}.png", set.names[index]))));
        let mut best = Duration::MAX;
        for _ in 0..ROUNDS {
            let start = Instant::now();
            output(&mut command)?;
            best = best.min(start.elapsed());
        }
        let minutiae = |index: usize| minutia_nbis::mindtct(&set.prints[index].image);
        peers += fastest(|| Ok(minutia_nbis::bozorth3(&minutiae(0)?, &minutiae(1)?)?))?;
        ours += best;
    }
    let seconds = (children_seconds() - before) / ROUNDS as f64;
    let millis = 1e3 * seconds / sets.len() as f64;
    let [wall, peer] = [ours, peers].map(|total| shown(total / sets.len() as u32));
    println!("\none compare process: {millis:.1}ms, and at best {wall} by the wall clock");
    println!("MINDTCT twice and BOZORTH3 once: {peer}");
    println!("ratio process {:.2}", peers.as_secs_f64() / seconds);
    Ok(())
}

/// `minutia extract` over many PNG files, against the library's own calls, by processor time.
pub fn batch(root: &Path) -> Result<()> {
    let found = OpenOptions::default().find(&[root.join("train")], Wanted::Images);
    let paths = found.into_iter().take(BATCH).map(|file| Ok(file?.path));
    let (paths, program) = (paths.collect::<Result<Vec<_>>>()?, built_command()?);
    let library = fastest(|| Ok(Vec::from_iter(paths.iter().map(Template::from_file))))?;
    let before = children_seconds();
    let printed = Command::new(program).arg("extract").args(&paths).output()?;
    let seconds = children_seconds() - before;
    ensure!(
        printed.stdout.len() > 100 * paths.len(),
        "extract gave too few minutiae"
    );
    let times = seconds / library.as_secs_f64();
    println!(
        "extract over {} files: {seconds:.2}s, {times:.2} times the library's",
        paths.len()
    );
    Ok(())
}
