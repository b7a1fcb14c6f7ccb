//! The mathematics of the wedge filters, the Gabor expansion, selection and enhancement.

use std::f32::consts::{PI, TAU};

use minutia::features::*;
use minutia::image::{Enhancer, Grid, Ridges};
use minutia::synthetic::{Finger, Impression};
use minutia::{Angle, Error, Image, Kind};
use ndarray::{Axis, aview1};

fn patch(side: usize, value: impl Fn(f32, f32) -> f32) -> Vec<f32> {
    Grid::square(side, 1.0)
        .points()
        .map(|(u, v)| value(u, v))
        .collect()
}

fn noise(count: usize, seed: u64) -> Vec<f32> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..count).map(|_| 2.0 * rng.f32() - 1.0).collect()
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    aview1(a).dot(&aview1(b))
}

fn correlation(a: &[f32], b: &[f32]) -> f32 {
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()
}

fn largest_difference(a: &[f32], b: &[f32]) -> f32 {
    assert_eq!(a.len(), b.len());
    a.iter()
        .zip(b)
        .map(|(a, b)| (a - b).abs())
        .max_by(f32::total_cmp)
        .unwrap()
}

/// Ridges along the rows, with one more on the east side.
fn ending(phase: f32) -> Vec<f32> {
    patch(32, |u, v| (TAU * v / 7.2 + v.atan2(u) + phase).cos())
}

#[test]
fn a_steered_filter_equals_the_one_built_in_that_direction() {
    for (order, degrees) in [(1, 10.0), (5, 123.4), (18, 0.0), (18, 287.7), (40, 45.5)] {
        let direction = Angle::from_degrees(degrees);
        let direct = |wave: fn(f32) -> f32| {
            patch(24, |u, v| {
                let (radius, off) = (u.hypot(v), (-v).atan2(u) - direction.radians());
                let window = (radius / 2.0).min((12.0 - radius) / 8.0).clamp(0.0, 1.0);
                let term = |n: f32| (n * PI / (2 * order + 2) as f32).cos() * wave(n * off);
                window * (1..=order).map(|n| term(n as f32)).sum::<f32>()
            })
        };
        let filters = WedgeFilters::new(order).unwrap();
        assert_eq!(filters.even_bases().dim(), (order, 576));
        let [even, odd] = filters.steered(direction);
        assert!(largest_difference(&even, &direct(f32::cos)) < 1e-3);
        assert!(largest_difference(&odd, &direct(f32::sin)) < 1e-3);
    }
}

#[test]
fn the_energy_is_that_of_the_steered_pair() {
    let (filters, patch) = (WedgeFilters::default(), noise(576, 1));
    let energy = filters.energy(&patch).unwrap();
    assert_eq!((filters.order(), energy.len()), (18, 180));
    for (index, got) in energy.iter().enumerate() {
        let pair = filters.steered(Angle::from_degrees(2.0 * index as f32));
        let naive: f32 = pair.iter().map(|filter| dot(filter, &patch).powi(2)).sum();
        assert!((got - naive).abs() < 1e-3 * (1.0 + naive));
    }
}

#[test]
fn a_ray_gives_one_peak_in_its_own_direction() {
    let ray = patch(24, |u, v| {
        (-(Angle::of_step(u, v).degrees_to(Angle::from_degrees(60.0)) / 10.0).powi(2)).exp()
    });
    let energy = WedgeFilters::default().energy(&ray).unwrap();
    let peak = (0..180)
        .max_by(|&a, &b| energy[a].total_cmp(&energy[b]))
        .unwrap();
    assert!(peak.abs_diff(30) <= 1, "{peak}");
    assert!(energy[120] < 0.05 * energy[peak]);
}

#[test]
fn the_iteration_converges_to_the_closed_form() {
    let options = GaborOptions {
        ridge: 0.2,
        ..GaborOptions::default()
    };
    let (expansion, patch) = (GaborExpansion::new(&options).unwrap(), noise(1024, 2));
    let closed = expansion.coefficients(&patch).unwrap();
    let gaps = [5, 50, 600]
        .map(|rounds| largest_difference(&expansion.iterate(&patch, rounds).unwrap(), &closed));
    assert!(
        gaps[0] > gaps[1] && gaps[1] > gaps[2] && gaps[2] < 1e-3,
        "{gaps:?}"
    );
}

#[test]
fn the_default_272_bases_reconstruct_a_minutia() {
    let (expansion, patch) = (GaborExpansion::default(), ending(0.0));
    assert_eq!(expansion.bases().dim(), (272, 1024));
    let rebuilt = expansion
        .reconstruct(&expansion.coefficients(&patch).unwrap())
        .unwrap();
    assert!(correlation(&rebuilt, &patch) > 0.97);
    assert!((dot(&rebuilt, &patch) / dot(&patch, &patch) - 1.0).abs() < 0.1);
}

#[test]
fn scales_and_orientations_are_configurable() {
    let scales = vec![GaborScale {
        centres: 1,
        period: 8.0,
        sigma: 4.0,
    }];
    let expansion = GaborExpansion::new(&GaborOptions {
        scales,
        orientations: 6,
        ..GaborOptions::default()
    })
    .unwrap();
    assert_eq!(expansion.bases().nrows(), 12);
    let first = patch(32, |u, v| {
        (-(u * u + v * v) / 32.0).exp() * (TAU * v / 8.0).cos()
    });
    assert!(correlation(&expansion.bases().row(0).to_vec(), &first) > 0.9999);
}

#[test]
fn a_bifurcation_becomes_an_ending_whether_or_not_its_kind_is_known() {
    for kind in [Kind::Bifurcation, Kind::Unknown] {
        let mut patch = ending(PI);
        make_ending(&mut patch, kind).unwrap();
        assert!(largest_difference(&patch, &ending(0.0)) < 1e-4);
    }
    for (kind, phase) in [(Kind::Ending, PI), (Kind::Unknown, 0.0)] {
        let mut patch = ending(phase);
        make_ending(&mut patch, kind).unwrap();
        assert_eq!(patch, ending(phase));
    }
}

#[test]
fn the_kind_of_a_generated_minutia_comes_from_its_patch() {
    let print = Finger::new(1).press(&Impression::default()).unwrap();
    let (ridges, grid) = (Ridges::new(&print.image), Grid::square(32, 1.25));
    let right = print
        .minutiae
        .iter()
        .filter(|m| kind_of(&ridges.patch(&grid, m)).unwrap() == m.kind)
        .count();
    assert!(
        right * 10 >= print.minutiae.len() * 9,
        "{right} of {}",
        print.minutiae.len()
    );
}

#[test]
fn relative_phases_do_not_depend_on_where_the_ridges_lie() {
    let expansion = GaborExpansion::new(&GaborOptions {
        ridge: 2.0,
        ..GaborOptions::default()
    })
    .unwrap();
    let phases = |patch: &[f32]| {
        let coefficients = expansion.coefficients(patch).unwrap();
        let features = relative_phases(aview1(&coefficients).insert_axis(Axis(0))).unwrap();
        assert_eq!(features.ncols(), RELATIVE_PHASES);
        features.into_iter().collect::<Vec<_>>()
    };
    let upright = phases(&ending(0.0));
    assert!(largest_difference(&upright, &phases(&ending(PI))) < 1e-2);
    assert!(correlation(&upright, &phases(&ending(1.5))) > 0.97);
    assert!(correlation(&upright, &phases(&patch(32, |_, v| (TAU * v / 7.2).cos()))) < 0.9);
}

#[test]
fn selection_follows_d() {
    let spreads = [
        [(0.0, 1.0), (1.0, 3.0)],
        [(5.0, 1.0), (2.0, 1.0)],
        [(7.0, 0.0); 2],
        [(0.0, 0.5), (0.6, 0.5)],
    ];
    assert_eq!(spreads.map(discriminability), [0.25, 1.5, 0.0, 0.6]);
    let chosen = |selection: Selection| selection.choose(&spreads).unwrap();
    assert_eq!(chosen(Selection::Above(0.5)), [1, 3]);
    assert!(chosen(Selection::Above(2.0)).is_empty());
    assert_eq!(chosen(Selection::Best(3)), [1, 3, 0]);
    assert_eq!(chosen(Selection::default()).len(), 4);
    assert!(Selection::Above(f32::NAN).choose(&spreads).is_err());
}

#[test]
fn enhancement_finds_ridges_under_noise_in_any_direction() {
    let enhancer = Enhancer::new(1.0).unwrap();
    for degrees in [0.0, 30.0, 90.0, 135.0] {
        let direction = Angle::from_degrees(degrees);
        let (dx, dy) = direction.step();
        let clean = patch(32, |u, v| (TAU * (v * dx - u * dy) / 9.0).cos());
        let noisy: Vec<f32> = clean
            .iter()
            .zip(noise(1024, 3))
            .map(|(wave, noise)| wave + 2.5 * noise)
            .collect();
        assert!(correlation(&noisy, &clean) < 0.5);
        let fade = |at: f32| ((16.0 - at.abs()) / 12.0).min(1.0);
        let fading = patch(32, |u, v| fade(u) * fade(v));
        let faded = (&aview1(&clean) * &aview1(&fading)).to_vec();
        for ridges in [Some(direction), None] {
            let mut block = noisy.clone();
            enhancer.enhance(&mut block, ridges).unwrap();
            assert!(correlation(&block, &faded) > 0.9, "{degrees} {ridges:?}");
        }
    }
}

#[test]
fn an_enhanced_print_is_closer_to_the_clean_one_at_any_resolution() {
    for dpi in [500.0, 700.0] {
        let impression = Impression {
            contact: (400.0, 400.0),
            width: 150,
            height: 171,
            ..Impression::default()
        }
        .at_dpi(dpi);
        let clean = Finger::new(2).press(&impression).unwrap().image;
        let grain = noise(clean.pixels().len(), 4);
        let pixels = clean
            .pixels()
            .iter()
            .zip(grain)
            .map(|(&grey, grain)| (96.0 + f32::from(grey) / 4.0 + 90.0 * grain) as u8);
        let noisy = Image::new(pixels.collect(), clean.width(), clean.height(), dpi).unwrap();
        let likeness = |image: &Image| {
            correlation(&Ridges::new(image).values(), &Ridges::new(&clean).values())
        };
        let (before, after) = (likeness(&noisy), likeness(&noisy.enhanced()));
        assert!(after > 0.85 && after > before + 0.05, "{before} to {after}");
    }
    for (width, height) in [(1, 1), (40, 3)] {
        let blank = Image::new(vec![200; width * height], width, height, 250.0).unwrap();
        assert_eq!(blank.enhanced().pixels(), vec![128; width * height]);
    }
}

#[test]
fn bad_patches_and_options_are_refused() {
    let (filters, expansion) = (WedgeFilters::default(), GaborExpansion::default());
    let gabor = |change: fn(&mut GaborOptions)| {
        let mut options = GaborOptions::default();
        change(&mut options);
        GaborExpansion::new(&options).err()
    };
    let errors = [
        WedgeFilters::new(0).err(),
        WedgeFilters::new(usize::MAX).err(),
        filters.energy(&[]).err(),
        filters.energy(&[f32::NAN; 576]).err(),
        expansion.coefficients(&[0.0; 576]).err(),
        expansion.iterate(&[f32::INFINITY; 1024], 1).err(),
        expansion.reconstruct(&[0.0; 271]).err(),
        kind_of(&[0.0; 3]).err(),
        gabor(|options| options.scales.clear()),
        gabor(|options| options.scales[0].centres = 32),
        gabor(|options| options.scales[0].sigma = f32::NAN),
        gabor(|options| options.orientations = 0),
        Enhancer::new(0.0).err(),
        Enhancer::new(1.0)
            .unwrap()
            .enhance(&mut [0.0; 1000], None)
            .err(),
        Enhancer::new(1.0)
            .unwrap()
            .enhance(&mut [f32::NAN; 1024], None)
            .err(),
    ];
    for (index, error) in errors.iter().enumerate() {
        assert!(matches!(error, Some(Error::InvalidArgument(_))), "{index}");
    }
}
