//! Times each public feature on a small and a large input made from the test sets of
//! `MINUTIA_DATA`, on one thread, and prints Markdown: `cargo bench --bench features [-- NAME]`.

#[path = "../../tests/cut/mod.rs"]
mod cut;
#[path = "../../tests/data/mod.rs"]
mod data;
#[path = "../measure/mod.rs"]
mod measure;
mod processes;
mod table;
mod touches;

use std::io::Cursor;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Parser;
use image::{GrayImage, ImageFormat};
use measure::processor_time;
use minutia::dataset::Set;
use minutia::evaluate::{Audit, Bootstrap, NamedPrint, Protocol, System};
use minutia::formats::{ImageFile, Record, Standard, View, XytForm, read_xyt, write_xyt};
use minutia::image::Ridges;
use minutia::learn::Schedule;
use minutia::matching::{BuiltinMatcher, TextureModel};
use minutia::twist::{Alignment, TwistOptions, Twister};
use minutia::verify::{
    ConvVerifier, FusedVerifier, GaborVerifier, Verifier, VerifyOptions, WedgeVerifier,
};
use minutia::{Angle, Image, Minutia, Template};
use table::{Inputs, Table, counted, derived, fastest};

/// The sides of square images. The first and the last are the small and the large input.
const SIDES: [usize; 4] = [256, 500, 1000, 2000];

#[derive(Parser)]
struct Args {
    #[command(flatten)]
    filter: measure::Filter,
    /// The benchmark passes this to itself
    #[arg(long, hide = true)]
    alone: Option<PathBuf>,
}

fn main() -> Result<()> {
    let Args { filter, alone } = Args::parse();
    match alone {
        Some(path) => processes::extract_alone(&path),
        None => run(&filter.name),
    }
}

fn run(filter: &str) -> Result<()> {
    let root = data::root()?;
    let sets = data::sets(&root, "test", "mindtct")?;
    let set = sets.first().context("the data folder has no test sets")?;
    let sides = [SIDES[0], SIDES[3]].map(|side| (format!("{side}x{side}"), side));
    let images = derived(&sides, |&side| mosaic(set, side))?;
    let found = minutia_nbis::mindtct(&images[1].1)?;

    println!("one thread, {} path\n", minutia::simd::path_name());
    let table = Table::start(filter);
    pixels(&table, &images)?;
    image_files(&table, &images)?;
    verifiers(&table, set, (&images[1].1, &found))?;
    templates(&table, &images[1].1, &found)?;
    touches::rows(&table)?;
    twist(&table, set)?;
    evaluation(&table, &sets)?;
    if table.wants("first call and memory") {
        processes::growth(&SIDES, |side| mosaic(set, side))?;
    }
    if table.wants("process") {
        processes::compare(&root, &sets)?;
        processes::batch(&root)?;
    }
    Ok(())
}

/// The middles of prints side by side, so that every size has about the same work for each pixel.
fn mosaic(set: &Set, side: usize) -> Result<Image> {
    const TILE: usize = SIDES[0];
    let pixel = |i: usize| {
        let (y, x) = (i / side, i % side);
        let tile = y / TILE * side.div_ceil(TILE) + x / TILE;
        let view = set.prints[tile % set.prints.len()].image.view();
        let within = |at: usize, length: usize| (length - TILE) / 2 + at % TILE;
        view[(within(y, view.nrows()), within(x, view.ncols()))]
    };
    let pixels = (0..side * side).map(pixel).collect();
    Ok(Image::new(pixels, side, side, 500.0)?)
}

fn pixels(table: &Table, images: &Inputs<Image>) -> Result<()> {
    let finer = derived(images, |image| image.clone().with_dpi(569.0))?;
    table.row("normalise", images, |image| Ok(Ridges::new(image)))?;
    table.row("normalise at 569 dpi", &finer, |i| Ok(Ridges::new(i)))?;
    table.row("rescale to 400 dpi", images, |image| image.rescaled(400.0))?;
    table.row("quarter turn", images, |image| Ok(image.quarter_turned(1)))?;
    let angle = Angle::from_degrees(33.0);
    table.row("rotate by 33 degrees", images, |image| image.rotated(angle))?;
    table.row("enhance", images, |image| Ok(image.enhanced()))?;
    table.row("fingers and their templates", images, Image::fingers)?;
    table.row("audit", images, |image| Audit::new(image, image))
}

fn image_files(table: &Table, images: &Inputs<Image>) -> Result<()> {
    let decode = |name: &str, encode: &dyn Fn(&Image) -> Result<Vec<u8>>| {
        table.row_of(&format!("decode {name}"), images, |image| {
            let bytes = encode(image)?;
            fastest(|| Ok(ImageFile::from_bytes(&bytes, None)?))
        })
    };
    decode("WSQ", &|image| {
        let (width, height, options) = (image.width(), image.height(), Default::default());
        Ok(wsq_codec::encode(image.pixels(), width, height, &options)?)
    })?;
    for (name, format) in [
        ("PNG", ImageFormat::Png),
        ("JPEG", ImageFormat::Jpeg),
        ("TIFF", ImageFormat::Tiff),
        ("BMP", ImageFormat::Bmp),
    ] {
        decode(name, &|image| {
            let (side, mut bytes) = (image.width() as u32, Cursor::new(Vec::new()));
            let grey = GrayImage::from_raw(side, side, image.pixels().to_vec());
            grey.context("a square")?.write_to(&mut bytes, format)?;
            Ok(bytes.into_inner())
        })?;
    }
    decode("PGM", &|image| {
        let header = format!("P5 {} {} 255\n", image.width(), image.height());
        Ok([header.as_bytes(), image.pixels()].concat())
    })?;
    table.row("encode PNG", images, Image::to_png)
}

fn verifiers(table: &Table, set: &Set, (large, found): (&Image, &[Minutia])) -> Result<()> {
    let print = &set.prints[0];
    // Each minutia also seen from behind, so that half are false.
    let reversed = found.iter().map(|m| Minutia {
        direction: m.direction + Angle::from_degrees(180.0),
        ..*m
    });
    let many = Vec::from_iter(found.iter().copied().chain(reversed));
    let inputs = [(&print.image, &print.candidates), (large, &many)].map(|(image, list)| {
        let description = format!("{} candidates", list.len());
        (description, (Ridges::new(image), list))
    });
    for (name, verifier) in [
        ("verify", ConvVerifier::embedded() as &dyn Verifier),
        ("verify by wedges", WedgeVerifier::embedded()),
        ("verify by Gabor features", GaborVerifier::embedded()),
        ("verify by both", FusedVerifier::embedded()),
    ] {
        table.row(name, &inputs, |(ridges, candidates)| {
            verifier.verify_with(ridges, candidates, &VerifyOptions::default())
        })?;
    }
    let (verifier, texture) = (ConvVerifier::embedded(), TextureModel::embedded());
    let models = [
        ("verifier".into(), (verifier.to_bytes(), true)),
        ("texture".into(), (texture.to_bytes(), false)),
    ];
    table.row(
        "load a model",
        &models,
        |(bytes, is_verifier)| match is_verifier {
            true => ConvVerifier::from_bytes(bytes).map(drop),
            false => TextureModel::from_bytes(bytes).map(drop),
        },
    )?;
    table.row("train the verifier", &counted([2, 20], "steps"), |&steps| {
        ConvVerifier::train(&set.prints, &Schedule::new(steps, 1))
    })?;
    let prints = counted([8, set.prints.len()], "prints");
    table.row("train on wedges", &prints, |&count| {
        WedgeVerifier::train(&set.prints[..count], &Default::default())
    })?;
    table.row("train on Gabor features", &prints, |&count| {
        GaborVerifier::train(&set.prints[..count], &Default::default())
    })
}

fn templates(table: &Table, image: &Image, found: &[Minutia]) -> Result<()> {
    // From a corner outwards, so that they lie as close as a print's do.
    let mut found = found.to_vec();
    found.sort_by(|a, b| a.x.max(a.y).total_cmp(&b.x.max(b.y)));
    let lists = derived(&counted([30, 250], "minutiae"), |&count| {
        found.get(..count).context("too few minutiae")
    })?;
    let from_minutiae = |list: &&[Minutia]| Template::from_minutiae(list, 500.0);
    table.row("template from minutiae", &lists, from_minutiae)?;
    let templates = derived(&lists, |list| {
        Template::from_minutiae_and_image(list, image)
    })?;
    table.row("save a template", &templates, |t| Ok(t.to_bytes()))?;
    let stored = derived(&templates, |template| anyhow::Ok(template.to_bytes()))?;
    table.row("load a template", &stored, |b| Template::from_bytes(b))?;
    table.row("align", &lists, |list| {
        Alignment::estimate(list, 500.0, list, 500.0)
    })?;
    let record = |list: &&[Minutia]| {
        let view = View::new(list, SIDES[3], SIDES[3], 500.0)?;
        let encoded = Record::new(vec![view]).encode(Standard::Iso2005);
        encoded.map(|encoded| encoded.bytes)
    };
    table.row("write an ISO record", &lists, record)?;
    let records = derived(&lists, record)?;
    table.row("read an ISO record", &records, |r| Record::from_bytes(r))?;
    let xyt = |list: &&[Minutia]| write_xyt(list, XytForm::M1);
    table.row("write xyt", &lists, xyt)?;
    table.row("read xyt", &derived(&lists, xyt)?, |text| {
        read_xyt(text.as_bytes(), XytForm::M1)
    })
}

fn twist(table: &Table, set: &Set) -> Result<()> {
    let images = [("upright", 0.0), ("turned 33 degrees", 33.0)];
    let images = images.map(|(name, degrees)| (name.into(), Angle::from_degrees(degrees)));
    let images = derived(&images, |&angle| set.prints[1].image.rotated(angle))?;
    let options = TwistOptions::for_threshold(1000.0);
    let twister = Twister::unmerged(Template::from_image, BuiltinMatcher).with_options(options)?;
    table.row("twist, from two images", &images, |image| {
        let reference = twister.subject(set.prints[0].image.clone())?;
        twister.compare(&twister.subject(image.clone())?, &reference)
    })
}

fn evaluation(table: &Table, sets: &[Set]) -> Result<()> {
    let named = |set: &Set| {
        let prints = set.names.iter().zip(&set.prints);
        Vec::from_iter(prints.map(|(name, print)| {
            NamedPrint::new(format!("{}-{name}", set.name), print.image.clone())
        }))
    };
    let all = Vec::from_iter(sets.iter().flat_map(named));
    let first = |counts: [usize; 2]| {
        let counts = counted(counts.map(|count| count.min(all.len())), "prints");
        derived(&counts, |&count| anyhow::Ok(&all[..count]))
    };
    let system = System::new(&Template::from_image, &BuiltinMatcher);
    table.row("RIST", &first([24, 80])?, |prints| {
        system.rist(prints, None)
    })?;
    if table.wants("evaluate: all pairs") || table.wants("evaluate: bootstrap") {
        let prints = first([80, 500])?;
        let scores = derived(&prints, |prints| {
            processor_time(|| Ok(system.scores(prints, Protocol::AllPairs)?))
        })?;
        table.row_of("evaluate: all pairs", &scores, |(time, _)| Ok(*time))?;
        table.row("evaluate: bootstrap", &scores, |(_, scores)| {
            scores.summary(&Bootstrap::default())
        })?;
    }
    Ok(())
}
