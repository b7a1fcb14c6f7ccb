//! The built-in extractor on generated prints.

use minutia::extract::{BuiltinExtractor, Extractor};
use minutia::image::{Ridges, Turn};
use minutia::matching::TextureModel;
use minutia::synthetic::{Finger, Impression};
use minutia::verify::{ConvVerifier, Verifier};
use minutia::{Angle, Error, Image, Minutia, Template};
use proptest::prelude::*;

fn extract(image: &Image) -> minutia::Result<Vec<Minutia>> {
    BuiltinExtractor::default().extract(image)
}

fn share_near(these: &[Minutia], those: &[Minutia], pixels: f32, degrees: f32) -> f32 {
    let is_found = |m: &&Minutia| those.iter().any(|other| other.is_near(m, pixels, degrees));
    these.iter().filter(is_found).count() as f32 / these.len() as f32
}

#[test]
fn it_finds_the_known_minutiae_at_any_resolution() {
    for dpi in [350.0, 500.0, 569.0, 1000.0] {
        let print = Finger::new(1)
            .press(&Impression::random(1).at_dpi(dpi))
            .unwrap();
        let (found, pixels) = (extract(&print.image).unwrap(), 8.0 * dpi / 500.0);
        assert!(
            share_near(&print.minutiae, &found, pixels, 25.0) > 0.85,
            "recall at {dpi}"
        );
        assert!(
            share_near(&found, &print.minutiae, pixels, 25.0) > 0.8,
            "precision at {dpi}"
        );
    }
}

#[test]
fn quarter_turns_give_the_turned_minutiae_for_odd_and_even_sizes() {
    for (width, height, dpi) in [(320, 400, 500.0), (319, 401, 500.0), (322, 397, 569.0)] {
        let impression = Impression {
            width,
            height,
            dpi,
            ..Impression::random(3)
        };
        let images =
            Vec::from_iter((2..6).map(|n| Finger::new(n).press(&impression).unwrap().image));
        let upright = Vec::from_iter(images.iter().map(|image| extract(image).unwrap()));
        for quarters in 1..4 {
            let back = |(image, upright): (&Image, &Vec<Minutia>)| {
                let turn = Turn::new(image, Angle::from_degrees(90.0 * quarters as f32));
                let expected: Vec<_> = upright.iter().map(|m| turn.forward(m)).collect();
                let found = extract(&image.quarter_turned(quarters)).unwrap();
                share_near(&expected, &found, 1.0, 2.0)
            };
            let shares = Vec::from_iter(images.iter().zip(&upright).map(back));
            assert!(
                shares.iter().sum::<f32>() / 4.0 > 0.98,
                "{width}x{height}, {quarters}: {shares:?}"
            );
        }
    }
}

#[test]
fn a_negative_has_the_same_descriptors_and_matches_its_twin() {
    let (finger, model) = (Finger::new(3), TextureModel::embedded());
    let print = finger.print(0);
    let describe = |image: &Image| model.describe(&Ridges::new(image), &print.minutiae);
    for (a, b) in describe(&print.image)
        .iter()
        .zip(describe(&print.image.inverted()))
    {
        assert!(a.iter().zip(b).all(|(a, b)| (a - b).abs() <= 1));
    }
    let negative = Template::from_image(&finger.print(1).image.inverted()).unwrap();
    assert!(
        Template::from_image(&print.image)
            .unwrap()
            .compare(&negative)
            .unwrap()
            .is_match(1e-5)
    );
}

#[test]
fn blanks_and_noise_of_any_grain_show_no_finger() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut noise = |side: usize| {
        Image::new(
            (0..side * side).map(|_| rng.u8(..)).collect(),
            side,
            side,
            250.0,
        )
        .unwrap()
    };
    let mut images = vec![Image::new(vec![255; 90_000], 300, 300, 500.0).unwrap()];
    for dpi in [250.0, 400.0, 500.0, 800.0, 1200.0] {
        images.push(
            noise(100_000 / dpi as usize)
                .rescaled(dpi)
                .unwrap()
                .with_dpi(500.0)
                .unwrap(),
        );
    }
    for image in images {
        let result = Template::from_image(&image);
        assert!(
            matches!(result, Err(Error::NoFinger)),
            "{image:?}: {result:?}"
        );
    }
}

#[test]
fn a_threshold_that_is_no_probability_is_refused() {
    let image = Finger::new(1).print(0).image;
    for threshold in [f32::NAN, 30.0] {
        let extractor = BuiltinExtractor {
            threshold,
            ..BuiltinExtractor::default()
        };
        assert!(matches!(
            extractor.extract(&image),
            Err(Error::InvalidArgument(_))
        ));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn no_image_and_no_coordinates_cause_a_panic(
        width in prop_oneof![1usize..6, 1usize..90],
        height in prop_oneof![1usize..6, 1usize..90],
        dpi in 250.0f32..1200.0,
        period in 3.0f32..30.0,
        place in prop_oneof![(any::<f32>(), any::<f32>()), (-2.0f32..90.0, -2.0f32..90.0)],
    ) {
        let pixels = (0..width * height).map(|i| (128.0 + 120.0 * ((i % width + i / width) as f32 * 4.4 / period).sin()) as u8);
        let image = Image::new(pixels.collect(), width, height, dpi).unwrap();
        let is_inside = |m: &Minutia| (0.0..width as f32).contains(&m.x) && (0.0..height as f32).contains(&m.y);
        prop_assert!(extract(&image).unwrap_or_default().iter().all(is_inside));
        let candidates = [Minutia::new(place.0, place.1, Angle::from_degrees(place.1))];
        prop_assert!(ConvVerifier::embedded().verify(&image, &candidates).unwrap_or_default().iter().all(is_inside));
        prop_assert_eq!(TextureModel::embedded().describe(&Ridges::new(&image), &candidates).len(), 1);
    }
}
