#![allow(missing_docs)]
use super::{population::*, trials::*, *};
use crate::matching::{scorer::*, side::*, stages};
use crate::{
    image::degrade::bell,
    simd::vectorised,
    zz::{env, raw},
};
fn metric(s: &Scorer, g: &[Trial], i: &[Trial]) -> [f32; 4] {
    let sc = |t: &Trial| vectorised!(simd => stages::run(simd, s, t.sides, None));
    let t0 = std::time::Instant::now();
    let mut imp: Vec<f32> = i.iter().map(sc).collect();
    let us = t0.elapsed().as_secs_f32() * 1e6 / i.len() as f32;
    imp.sort_by(|a, b| b.total_cmp(a));
    let mut m = [0.; 4];
    for t in g {
        let v = sc(t);
        let fmr = (imp.partition_point(|&x| x >= v) as f32 + 0.5) / imp.len() as f32;
        m[0] += ((32. + 10. * fmr.log10()) / 20.).clamp(0., 1.);
        m[1] += f32::from(fmr > 0.03);
        m[2] += f32::from(fmr > 0.001);
    }
    let mut m = m.map(|v| v * 100. / g.len() as f32);
    m[3] = us;
    m
}
pub fn tune(prints: &[TrainingPrint], basis: Basis, extract: Extract) {
    let rng = &mut fastrand::Rng::with_seed(77);
    let nat = natural(prints, basis, rng);
    let rounds: Vec<Round> = if basis == Basis::Minutiae {
        (0..16).map(|s| harmed_minutiae(prints, s, rng)).collect()
    } else {
        (0..3)
            .map(|_| harmed_images(prints, extract, rng))
            .collect()
    };
    let mut s = Scorer::embedded(basis).clone();
    let aside: Vec<Round> = rounds
        .iter()
        .map(|r| {
            r.iter()
                .zip(prints)
                .map(|(s, p)| {
                    s.clone()
                        .filter(|_| crc32fast::hash(p.finger.as_bytes()) % 5 == 0)
                })
                .collect()
        })
        .collect();
    let n = 16 / rounds.len();
    let (g, i) = (
        draw(prints, &rounds, true, 280 * n, rng),
        draw(prints, &rounds, false, 1200 * n, rng),
    );
    let (ga, ia) = (
        draw(prints, &aside, true, 2000, rng),
        draw(prints, &aside, false, 10000 * n, rng),
    );
    let (gn, inn) = (
        draw(prints, &nat, true, 300, rng),
        draw(prints, &nat, false, 5000, rng),
    );
    let show = |s: &Scorer| {
        println!(
            "harmed {:.2?} aside {:.2?} natural {:.2?}",
            metric(s, &g, &i),
            metric(s, &ga, &ia),
            metric(s, &gn, &inn)
        )
    };
    show(&s);
    if env("CAL", 0.) > 0. {
        let sc = |t: &Trial| vectorised!(simd => stages::run(simd, &s, t.sides, None));
        let rate = |v: &[f32]| {
            format!(
                "{:.2}/{:.3}",
                v.iter().filter(|&&v| v >= 20.).count() as f32 * 100. / v.len() as f32,
                v.iter().filter(|&&v| v >= 30.).count() as f32 * 100. / v.len() as f32
            )
        };
        let mut sensors: Vec<_> = prints.iter().map(|p| &p.sensor).collect();
        sensors.dedup();
        for r in nat.iter().map(std::slice::from_ref).chain([&rounds[..]]) {
            for se in &sensors {
                let n = r.len();
                let r: Vec<Round> = r
                    .iter()
                    .map(|r| {
                        r.iter()
                            .zip(prints)
                            .map(|(s, p)| s.clone().filter(|_| &p.sensor == *se))
                            .collect()
                    })
                    .collect();
                print!(
                    "{} ",
                    rate(
                        &draw(prints, &r, false, 40000 / n, rng)
                            .iter()
                            .map(sc)
                            .collect::<Vec<_>>()
                    )
                );
            }
            println!();
        }
        let i = draw(prints, &rounds, false, 3000 * n, rng);
        for (lo, hi) in [
            (0, 6),
            (6, 12),
            (12, 20),
            (20, 35),
            (35, 55),
            (55, 80),
            (80, 200),
        ] {
            print!(
                "{lo}:{} ",
                rate(
                    &i.iter()
                        .filter(|t| (lo..hi).contains(&t.sides[0].points.len()))
                        .map(sc)
                        .collect::<Vec<_>>()
                )
            );
        }
        println!();
    }
    let iters = env("ITERS", 0.) as usize;
    if iters == 0 {
        return;
    }
    let scale: Vec<f32> = raw(&mut s.tolerances)
        .iter()
        .enumerate()
        .map(|(k, v)| match k {
            0 => 0.3,
            1 => 0.07,
            2 => 0.1,
            13 => 0.4,
            14 => 0.6,
            15 => 0.4,
            16 => 0.3,
            _ => v.abs() * 0.15,
        })
        .collect();
    for it in 0..iters {
        let d: Vec<f32> = scale.iter().map(|s| s * bell(rng)).collect();
        let (g, i) = (
            draw(prints, &rounds, true, 100 * n, rng),
            draw(prints, &rounds, false, 250 * n, rng),
        );
        let f = [1., -1.].map(|sg| {
            let mut t = s.clone();
            for (v, d) in raw(&mut t.tolerances).iter_mut().zip(&d) {
                *v += sg * d;
            }
            metric(&t, &g, &i)[0].ln()
        });
        let step =
            ((f[1] - f[0]) * env("LR", 4.)).clamp(-0.4, 0.4) * (1.2 - it as f32 / iters as f32);
        for (v, d) in raw(&mut s.tolerances).iter_mut().zip(&d) {
            *v += step * d;
        }
    }
    show(&s);
    println!(
        "{:.3?}\n{:.3?}",
        s.tolerances,
        raw(&mut s.tolerances.clone())
    );
}
