//! Measures the gallery on `MINUTIA_DATA`: `cargo bench --bench gallery [-- PART...]`.

#[path = "../tests/data/mod.rs"]
mod data;
mod measure;
mod search;

use std::collections::HashMap;
use std::time::Instant;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use measure::{processor_time, resident_bytes};
use minutia::dataset::Set;
use minutia::matching::{Hit, SearchOptions, Threshold};
use minutia::{Gallery, Template};
use search::distractors::Distractors;
use search::{SIZES, TEMPLATES, seconds_per_search, some_probes};

/// The probes that are also compared with every template: those that match their mate worst.
const WEAKEST: usize = 60;
/// A short list that gives pairs without texture 1,000 places.
const LONGER_LIST: usize = 2500;
const FALSE_IDENTIFICATIONS: f64 = 0.01;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// Time and memory up to a million templates, which needs 5 GB
    Scale,
    /// Rank 1 and error rates
    Accuracy,
    /// The same for probes without texture
    Minutiae,
}

#[derive(Parser)]
struct Args {
    #[arg(default_values = ["scale", "accuracy"])]
    parts: Vec<Part>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    run(&Args::parse().parts)
}

fn run(parts: &[Part]) -> Result<()> {
    // The images stay, so that the gallery cannot grow into memory that they have freed.
    let training = data::sets(&data::root()?, "train", "mindtct")?;
    let test = data::sets(&data::root()?, "test", "mindtct")?;
    let distractors = Distractors::new(&training)?;
    if parts.contains(&Part::Scale) {
        scale(&distractors, &some_probes(&test)?)?;
    }
    if parts.contains(&Part::Accuracy) {
        println!("\nprobes with texture");
        Trial::new(&test, Template::clone).report(&distractors)?;
    }
    if parts.contains(&Part::Minutiae) {
        println!("\nprobes without texture");
        Trial::new(&test, Template::without_texture).report(&distractors)?;
    }
    Ok(())
}

fn scale(distractors: &Distractors, probes: &[Template]) -> Result<()> {
    println!(
        "milliseconds a search on the {} path",
        minutia::simd::path_name()
    );
    println!("templates  1 thread  2 threads  no texture  bytes each");
    let bare = Vec::from_iter(probes.iter().step_by(4).map(Template::without_texture));
    let (mut gallery, before, mut file) = (Gallery::new(), resident_bytes(), String::new());
    for (size, copies) in SIZES {
        distractors.fill(&mut gallery, size, copies)?;
        let bytes = (resident_bytes() - before) / size as f64;
        let millis =
            |probes, threads| seconds_per_search(&gallery, probes, threads).map(|s| 1e3 * s);
        let (one, two, bare) = (millis(probes, 1)?, millis(probes, 2)?, millis(&bare, 1)?);
        println!("{size:>9} {one:>9.1} {two:>10.1} {bare:>11.1} {bytes:>11.0}");
        if size == TEMPLATES {
            file = save_and_open(&gallery)?;
        }
    }
    println!("{file}");
    Ok(())
}

/// The wall clock also counts the disk, and the system's first touch of fresh memory.
fn save_and_open(gallery: &Gallery) -> Result<String> {
    let (file, count) = (tempfile::NamedTempFile::new()?, gallery.len());
    let (start, own) = (
        Instant::now(),
        processor_time(|| Ok(gallery.save(&file)?))?.0,
    );
    let saving = start.elapsed();
    let open = || Ok(processor_time(|| Ok(Gallery::open(&file)?))?.0);
    let [first, again]: [Result<_>; 2] = [open(), open()];
    let (first, again, bytes) = (first?, again?, file.path().metadata()?.len() / count as u64);
    Ok(format!(
        "a file of {count}: {bytes} bytes each, saved in {saving:.2?} ({own:.2?} of processor time), \
         opened in {first:.2?} and again in {again:.2?}"
    ))
}

/// The first impression of each test finger, enrolled, and the others as probes.
struct Trial {
    /// With their ids, which count down from the highest so that a mate loses every tie.
    enrolled: Vec<(u64, Template)>,
    /// With their mates' ids and scores, the weakest first.
    probes: Vec<(Template, u64, f32)>,
    /// Counts, as misses, the probes that gave no template or whose mate gave none.
    attempts: usize,
}

impl Trial {
    fn new(test: &[Set], prepare: fn(&Template) -> Template) -> Self {
        let (mut enrolled, mut probes, mut attempts) = (Vec::new(), Vec::new(), 0);
        let mut mates: HashMap<&str, Option<(u64, Template)>> = HashMap::new();
        for print in test.iter().flat_map(|set| &set.prints) {
            let template = Template::from_image(&print.image).ok();
            if let Some(mate) = mates.get(&*print.finger) {
                attempts += 1;
                if let (Some(probe), Some((id, mate))) = (template.as_ref().map(prepare), mate) {
                    let score = probe.score(mate).unwrap_or(0.0);
                    probes.push((probe, *id, score));
                }
            } else {
                let mate = template.map(|template| (u64::MAX - mates.len() as u64, template));
                enrolled.extend(mate.clone());
                mates.insert(&print.finger, mate);
            }
        }
        probes.sort_by(|a, b| a.2.total_cmp(&b.2));
        Self {
            enrolled,
            probes,
            attempts,
        }
    }

    fn report(&self, distractors: &Distractors) -> Result<()> {
        println!(
            "{} fingers enrolled, {} probes; in percent",
            self.enrolled.len(),
            self.attempts
        );
        println!("                                      missed at   asking for 1% false");
        println!("gallery           rank 1  exhaustive   1% false     missed    false");
        let mut gallery = Gallery::new();
        // Whether any template beats the mate, for each of the weakest probes.
        let mut is_beaten = vec![false; WEAKEST.min(self.probes.len())];
        let add = |gallery: &mut Gallery, is_beaten: &mut [bool], id, template: &Template| {
            for ((probe, mate, score), is_beaten) in self.probes.iter().zip(is_beaten) {
                *is_beaten = *is_beaten || id != *mate && probe.score(template)? >= *score;
            }
            gallery.add(id, template)
        };
        let real = self.enrolled.iter().map(|(id, template)| (*id, template));
        for (id, template) in real.chain((TEMPLATES..).zip(&distractors.real)) {
            add(&mut gallery, &mut is_beaten, id, template)?;
        }
        let usual = SearchOptions::default().short_list;
        self.row("real", usual, &gallery, &is_beaten)?;
        for id in 0..TEMPLATES {
            add(&mut gallery, &mut is_beaten, id, &distractors.make(id)?)?;
        }
        self.row("mixed", usual, &gallery, &is_beaten)?;
        self.row("longer", LONGER_LIST, &gallery, &is_beaten)?;
        println!(
            "exhaustive: an upper bound, with all but the {WEAKEST} weakest probes taken as right"
        );
        Ok(())
    }

    /// A probe's best hit other than its mate stands for a stranger's search.
    fn row(
        &self,
        name: &str,
        short_list: usize,
        gallery: &Gallery,
        is_beaten: &[bool],
    ) -> Result<()> {
        let options = SearchOptions {
            count: 2,
            short_list,
            threshold: Threshold::Score(0.0),
            ..SearchOptions::default()
        };
        let (mut found, mut strangers) = (Vec::new(), Vec::new());
        for (probe, mate, _) in &self.probes {
            let hits = gallery.search(probe, &options)?;
            let is_mate = |hit: &&Hit| hit.id == *mate;
            found.extend(hits.first().filter(is_mate).map(|hit| hit.score));
            strangers.extend(hits.iter().find(|hit| !is_mate(hit)).map(|hit| hit.score));
        }
        strangers.sort_by(|a, b| b.total_cmp(a));
        let allowed = (FALSE_IDENTIFICATIONS * strangers.len() as f64) as usize;
        let measured = strangers.get(allowed).map_or(0.0, |score| score.next_up());
        let size = gallery.len() as u64;
        let asked = Threshold::FalseIdentificationRate(FALSE_IDENTIFICATIONS).score(size);

        let percent = |count: usize| 100.0 * count as f64 / self.attempts as f64;
        let reaching =
            |scores: &[f32], least| percent(scores.iter().filter(|&&s| s >= least).count());
        let beaten = is_beaten.iter().filter(|&&is_beaten| is_beaten).count();
        println!(
            "{name:<6}{size:>8} {:>9.2} {:>11.2} {:>10.2} {:>10.2} {:>8.2}   (scores {measured:.1} and {asked:.1})",
            percent(found.len()),
            percent(self.probes.len() - beaten),
            100.0 - reaching(&found, measured),
            100.0 - reaching(&found, asked),
            reaching(&strangers, asked),
        );
        Ok(())
    }
}
