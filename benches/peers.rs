//! Times the library against NIST's MINDTCT and BOZORTH3 on the test sets of `MINUTIA_DATA`.
//!
//! `cargo bench --bench peers [-- NAME]` ends with a line `ratio NAME VALUE` for each stage: the
//! peer's time over ours. Every ratio is of one thread. The sides take turns on small batches, so
//! that other load hits both, and each batch counts with its fastest round. The ratios' peers are the
//! Rust ports; NIST's own C is timed on the same work, in lines that start with `NIST`.

#[path = "../tests/cut/mod.rs"]
mod cut;
#[path = "../tests/data/mod.rs"]
mod data;
mod measure;
mod nist;
mod search;

use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Parser;
use measure::{Filter, processor_time, used};
use minutia::dataset::Set;
use minutia::verify::{ConvVerifier, GaborVerifier, LabelledPrint, Verifier, WedgeVerifier};
use minutia::{EnrolledFinger, Image, Template};

const ROUNDS: usize = 3;
const IMAGES_PER_SET: usize = 20;
const BATCHES_PER_SET: usize = 10;
const PAIRS_PER_BATCH: usize = 80;

/// A name, and the work of one batch.
type Entrant<'a, B> = (&'static str, &'a dyn Fn(&B) -> Result<()>);
/// A stage's name, and the peer's time over its own.
type Ratio = (&'static str, f64);

fn main() -> Result<()> {
    run(&Filter::parse())
}

fn run(args: &Filter) -> Result<()> {
    let sets = data::sets(&data::root()?, "test", "mindtct")?;
    ensure!(
        sets.iter().any(|set| set.prints.len() > 1),
        "the data folder has no test sets"
    );
    println!(
        "{} test sets, one thread, {} path",
        sets.len(),
        minutia::simd::path_name()
    );
    let mut ratios = extraction(&sets, &args.name)?;
    if ["match", "compare", "search"]
        .iter()
        .any(|name| name.contains(&args.name))
    {
        let (peer_micros, matched) = matching(&sets)?;
        ratios.extend(matched);
        if "search".contains(&args.name) {
            let [full, bare] = search::micros_per_template(&sets)?.map(|ours| peer_micros / ours);
            ratios.extend([("minutiae-search", bare), ("search", full)]);
        }
    }
    ensure!(!ratios.is_empty(), "no stage is named {:?}", args.name);
    for (name, ratio) in ratios {
        println!("ratio {name} {ratio:.2}");
    }
    Ok(())
}

/// A print, a touch of 96 by 96 pixels from it, and a finger of twelve such touches: for every other
/// print its own, and otherwise a stranger's.
struct Case<'a> {
    print: &'a LabelledPrint,
    touch: Image,
    finger: EnrolledFinger,
}

impl<'a> Case<'a> {
    fn new(set: &'a Set, index: usize, is_owner: bool) -> Self {
        const SIZE: (usize, usize) = (96, 96);
        let (print, rng) = (
            &set.prints[index],
            &mut fastrand::Rng::with_seed(index as u64),
        );
        let others = set.prints.iter().filter(|other| {
            other.image != print.image && (other.finger == print.finger) == is_owner
        });
        let others = Vec::from_iter(others.take(4));
        let sources = others
            .iter()
            .filter(|other| other.finger == others[0].finger);
        let wholes = Vec::from_iter(sources.map(|other| cut::Whole::new(&other.image)));
        let mut finger = EnrolledFinger::new();
        for whole in wholes.iter().cycle().take(12) {
            finger.add(&whole.touch(SIZE, 30.0, rng)).ok();
        }
        Self {
            print,
            touch: cut::Whole::new(&print.image).touch(SIZE, 180.0, rng),
            finger,
        }
    }
}

/// From a whole image to probabilities, minutiae or a template with its descriptors.
/// The verifiers judge MINDTCT's candidates.
fn extraction(sets: &[Set], filter: &str) -> Result<Vec<Ratio>> {
    let spread = sets.iter().flat_map(|set| {
        let step = set.prints.len().div_ceil(IMAGES_PER_SET);
        let indices = (0..set.prints.len())
            .step_by(step.max(1))
            .zip([true, false].into_iter().cycle());
        indices.map(move |(index, is_owner)| Case::new(set, index, is_owner))
    });
    let probabilities = |verifier: &'static dyn Verifier| {
        move |Case { print, .. }: &Case| {
            used(verifier.probabilities(&print.image, &print.candidates)?)
        }
    };
    let stages: [Entrant<Case>; 5] = [
        ("wedge", &probabilities(WedgeVerifier::embedded())),
        ("gabor", &probabilities(GaborVerifier::embedded())),
        ("verify", &|Case { print, .. }| {
            used(ConvVerifier::embedded().verify(&print.image, &print.candidates)?)
        }),
        ("extract", &|Case { print, .. }| {
            used(Template::from_image(&print.image)?)
        }),
        ("touch", &|case| used(case.finger.compare(&case.touch).ok())),
    ];
    let chosen = Vec::from_iter(stages.into_iter().filter(|stage| stage.0.contains(filter)));
    if chosen.is_empty() {
        return Ok(Vec::new());
    }
    let cases = Vec::from_iter(spread);
    let peer: Entrant<Case> = ("MINDTCT", &|Case { print, .. }| {
        used(minutia_nbis::mindtct(&print.image)?)
    });
    if chosen.iter().any(|stage| stage.0 == "extract") {
        nist::report("MINDTCT", "an image", || {
            nist::micros_an_image(cases.iter().map(|case| &case.print.image))
        });
    }
    Ok(race(&cases, (1, "an image"), peer, &chosen)?.1)
}

/// Pairs drawn evenly from all the pairs of each set, each side with its own extractor's features.
fn matching(sets: &[Set]) -> Result<(f64, Vec<Ratio>)> {
    let prints = Vec::from_iter(sets.iter().flat_map(|set| &set.prints));
    let rows = Vec::from_iter(
        prints
            .iter()
            .map(|print| minutia_nbis::bozorth3_rows(&print.candidates)),
    );
    let templates = prints
        .iter()
        .map(|print| Template::from_image(&print.image));
    let templates = templates.collect::<Result<Vec<_>, _>>()?;

    let (mut rng, mut first, mut batches) = (fastrand::Rng::with_seed(1), 0, Vec::new());
    for set in sets {
        let end = first + set.prints.len();
        let mut pairs =
            Vec::from_iter((first..end).flat_map(|a| (a + 1..end).map(move |b| (a, b))));
        rng.shuffle(&mut pairs);
        let drawn = pairs
            .as_chunks::<PAIRS_PER_BATCH>()
            .0
            .iter()
            .take(BATCHES_PER_SET);
        batches.extend(drawn.map(Vec::from));
        first = end;
    }
    let bozorth3 =
        |&(a, b): &(usize, usize)| used(fprint_bozorth3::match_score(&rows[a], &rows[b]));
    let ours = |&(a, b): &(usize, usize)| used(templates[a].score(&templates[b])?);
    let whole = |&(a, b): &(usize, usize)| used(templates[a].compare(&templates[b])?);
    nist::report("BOZORTH3, its probe prepared once", "a pair", || {
        nist::micros_a_pair(&rows, &batches.concat())
    });
    let peer: Entrant<Vec<_>> = ("BOZORTH3", &|pairs| pairs.iter().try_for_each(bozorth3));
    let stages: [Entrant<Vec<_>>; 2] = [
        ("match", &|pairs| pairs.iter().try_for_each(ours)),
        ("compare", &|pairs| pairs.iter().try_for_each(whole)),
    ];
    // Apart, so that neither finds the templates in the cache where the other left them.
    let [scored, compared] =
        stages.map(|stage| race(&batches, (PAIRS_PER_BATCH, "a pair"), peer, &[stage]));
    let (peer_micros, ratios) = scored?;
    Ok((peer_micros, [ratios, compared?.1].concat()))
}

/// Times `peer` and each of `stages` in turn on every batch, and prints the time of one item.
/// It gives the peer's microseconds, and the ratios.
fn race<B>(
    batches: &[B],
    (items_per_batch, item): (usize, &str),
    peer: Entrant<B>,
    stages: &[Entrant<B>],
) -> Result<(f64, Vec<Ratio>)> {
    let entrants = [&[peer], stages].concat();
    let mut fastest = vec![vec![Duration::MAX; batches.len()]; entrants.len()];
    for _ in 0..ROUNDS {
        for (index, batch) in batches.iter().enumerate() {
            for ((_, work), fastest) in entrants.iter().zip(&mut fastest) {
                fastest[index] = fastest[index].min(processor_time(|| work(batch))?.0);
            }
        }
    }
    let items = (batches.len() * items_per_batch) as f64;
    let micros = |times: &Vec<Duration>| times.iter().sum::<Duration>().as_secs_f64() * 1e6 / items;
    let times = Vec::from_iter(
        entrants
            .iter()
            .map(|entrant| entrant.0)
            .zip(fastest.iter().map(micros)),
    );
    for (name, time) in &times {
        println!("{name:<10}{time:>10.1} us {item}");
    }
    let ratios = times[1..]
        .iter()
        .map(|&(name, time)| (name, times[0].1 / time));
    Ok((times[0].1, ratios.collect()))
}
