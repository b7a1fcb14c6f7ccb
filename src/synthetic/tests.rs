use super::placement::Placement;
use super::render::render_with;
use super::*;
use crate::geometry::{Angle, Kind};
use crate::image::{Grid, Ridges};
use crate::simd::vectorised;
use crate::{Error, Minutia};

const PATTERNS: [Pattern; 3] = [Pattern::Arch, Pattern::Loop, Pattern::Whorl];

#[test]
fn seeds_decide_prints_and_counts_are_a_real_finger_s() {
    assert_eq!(Finger::new(3).print(1), Finger::new(3).print(1));
    assert_ne!(Finger::new(3).print(1).image, Finger::new(3).print(2).image);
    for seed in 0..40 {
        let print = Finger::new(seed).print(0);
        let count = print.minutiae.len();
        assert!((28..=64).contains(&count), "{count} in finger {seed}");
        assert_eq!(count, print.ids.len());
    }
}

/// An ending is dark ahead of it, where it points, and light behind; a bifurcation is the negative.
/// Either has one more ridge ahead than behind.
#[test]
fn the_pixels_show_each_minutia_s_kind_and_direction() {
    for (seed, pattern) in (0..6).zip(PATTERNS.into_iter().cycle()) {
        let impression = Impression {
            rotation: Angle::from_degrees(70.0 * seed as f32),
            distortion: 6.0,
            ..Impression::default().at_dpi([500.0, 700.0][seed as usize % 2])
        };
        let print = Finger::with_pattern(seed, pattern)
            .press(&impression)
            .unwrap();
        let ridges = Ridges::new(&print.image);
        let is_shown = |minutia: &&Minutia| {
            let sign = if minutia.kind == Kind::Ending {
                1.0
            } else {
                -1.0
            };
            let at = |u: f32, v: f32| sign * ridges.patch(&Grid::new([(u, v)]), minutia)[0];
            let flanks = |u: f32, v: f32| at(u, v) + at(u, -v);
            // Half a period is 4.6 pixels, and the extra ridge makes it shorter ahead.
            let half_period = |u: f32, sign: f32| {
                let steps = (4..16).map(|step| step as f32 / 2.0);
                steps.min_by(|&a, &b| (sign * flanks(u, a)).total_cmp(&(sign * flanks(u, b))))
            };
            at(4.0, 0.0) > 0.0
                && at(-4.0, 0.0) < 0.0
                && half_period(4.0, 1.0) < half_period(-4.0, -1.0)
        };
        let (shown, all) = (
            print.minutiae.iter().filter(is_shown).count(),
            print.minutiae.len(),
        );
        assert!(shown * 100 >= all * 95, "{pattern:?}: {shown} of {all}");
    }
}

#[test]
fn every_path_draws_the_same_print() {
    let (finger, impression) = (Finger::new(1), Impression::random(1));
    let expected = finger.press(&impression).unwrap().image;
    let placement = Placement::new(&impression);
    for (name, level) in crate::simd::levels() {
        let pixels =
            vectorised!(level, simd => render_with(simd, &finger, &impression, &placement));
        assert!(pixels == expected.pixels(), "{name}");
    }
}

#[test]
fn the_phasor_is_the_exponential() {
    for turns in (-300..300).map(|step| step as f32 * 0.037) {
        let exact = num_complex::Complex32::cis(turns * std::f32::consts::TAU);
        assert!((flow::phasor(turns) - exact).norm() < 1e-3);
    }
}

#[test]
fn an_impression_out_of_range_is_refused_and_a_tiny_one_is_empty() {
    let press = |change: fn(&mut Impression)| {
        let mut impression = Impression::default();
        change(&mut impression);
        Finger::new(0).press(&impression)
    };
    assert!(matches!(
        press(|i| i.noise = f32::NAN),
        Err(Error::InvalidArgument(_))
    ));
    assert!(matches!(
        press(|i| i.width = 0),
        Err(Error::InvalidImage(_))
    ));
    assert!(matches!(
        press(|i| i.width = usize::MAX),
        Err(Error::LimitExceeded { .. })
    ));
    assert!(
        press(|i| (i.width, i.height) = (1, 1))
            .unwrap()
            .minutiae
            .is_empty()
    );
}
