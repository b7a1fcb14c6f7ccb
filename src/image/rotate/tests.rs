use super::*;
use crate::image::taps::catmull_rom;

fn speckle(width: usize, height: usize) -> Image {
    let mut rng = fastrand::Rng::with_seed(1);
    let pixels = (0..width * height).map(|_| rng.u8(..)).collect();
    Image::new(pixels, width, height, 500.0).unwrap()
}

#[test]
fn every_path_resamples_like_naive_bicubic_interpolation() {
    let image = speckle(41, 30);
    let turn = Turn::new(&image, Angle::from_degrees(33.0));
    for (name, level) in crate::simd::levels() {
        let pixels = vectorised!(level, simd => resample(simd, &image.padded(), [turn.from, turn.to], &|y| turn.source(0.0, y), (-turn.angle).step()));
        let mut compared = 0;
        for (index, &got) in pixels.iter().enumerate() {
            let (x, y) = turn.source((index % turn.to.0) as f32, (index / turn.to.0) as f32);
            if !(1.0..39.0).contains(&x) || !(1.0..28.0).contains(&y) {
                continue;
            }
            let weight = |at: f32, tap: usize| catmull_rom((at - tap as f32).abs());
            let naive: f32 = (0..16)
                .map(|k| (x as usize - 1 + k % 4, y as usize - 1 + k / 4))
                .map(|(i, j)| weight(x, i) * weight(y, j) * f32::from(image.view()[[j, i]]))
                .sum();
            let error = naive.clamp(0.0, 255.0) - f32::from(got);
            assert!(error.abs() < 0.51, "{name}: {got} for {naive}");
            compared += 1;
        }
        assert!(compared > 900);
    }
}

#[test]
fn quarter_turns_are_lossless_and_counter_clockwise() {
    let image = Image::new(vec![1, 2, 3, 4, 5, 6], 3, 2, 500.0).unwrap();
    assert_eq!(image.quarter_turned(1).pixels(), [3, 6, 2, 5, 1, 4]);
    assert_eq!(image.quarter_turned(-1).quarter_turned(5), image);
    for quarters in 0..4 {
        let angle = Angle::from_degrees(90.0 * quarters as f32);
        let (turned, turn) = (image.rotated(angle).unwrap(), Turn::new(&image, angle));
        assert_eq!(turned, image.quarter_turned(quarters));
        assert_eq!(turn.size(), (turned.width(), turned.height()));
        let six = turn.forward(&Minutia::new(2.0, 1.0, Angle::ZERO));
        let at = [six.y.round() as usize, six.x.round() as usize];
        assert_eq!(turned.view()[at], 6);
    }
}

#[test]
fn no_corner_is_lost_and_minutiae_come_back() {
    let image = speckle(50, 20);
    for degrees in (1..360).step_by(17) {
        let turn = Turn::new(&image, Angle::from_degrees(degrees as f32));
        for (x, y) in [(0.0, 0.0), (49.0, 0.0), (0.0, 19.0), (49.0, 19.0)] {
            let corner = Minutia::new(x, y, Angle::from_degrees(10.0));
            let there = turn.forward(&corner);
            assert!((-0.5..turn.size().0 as f32 - 0.5).contains(&there.x));
            assert!((-0.5..turn.size().1 as f32 - 0.5).contains(&there.y));
            assert!(turn.back(&there).unwrap().is_near(&corner, 1e-3, 1e-2));
        }
    }
    let turn = Turn::new(&image, Angle::from_degrees(45.0));
    assert_eq!(turn.back(&Minutia::new(0.0, 0.0, Angle::ZERO)), None);
}

#[test]
fn the_fill_adds_no_edge_to_an_unevenly_lit_image() {
    let pixels = (0..120 * 90).map(|i| (i % 120 + i / 120) as u8).collect();
    let image = Image::new(pixels, 120, 90, 500.0).unwrap();
    let turned = image.rotated(Angle::from_degrees(30.0)).unwrap();
    let rows = turned.pixels().chunks(turned.width());
    let steps = rows.flat_map(|row| row.windows(2).map(|pair| pair[0].abs_diff(pair[1])));
    assert!(steps.max().unwrap() <= 14);
}

#[test]
fn one_pixel_turns_and_a_bad_angle_or_size_is_refused() {
    let dot = speckle(1, 1);
    let turned = dot.rotated(Angle::from_degrees(45.0)).unwrap();
    assert!(turned.pixels().iter().all(|&grey| grey == dot.pixels()[0]));
    let nan = dot.rotated(Angle::from_degrees(f32::NAN));
    assert!(matches!(nan, Err(Error::InvalidArgument(_))));
    let too_large = speckle(16_000, 1).rotated(Angle::from_degrees(45.0));
    assert!(matches!(too_large, Err(Error::LimitExceeded { .. })));
}
