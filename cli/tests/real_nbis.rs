//! `mindtct` and `bozorth3`, driven by a shell script over the test sets.
#![cfg(unix)]

mod user;

use minutia::evaluate::Scores;
use user::User;

/// Every pair of the folder `set`.
const SCRIPT: &str = r#"
set -e
rm -rf xyt && mkdir xyt
for image in set/*.png; do
    name=${image##*/}
    mindtct "$image" "xyt/${name%.png}"
done
set -- xyt/*.xyt
while [ $# -gt 1 ]; do
    bozorth3 -A outfmt=spg -p "$@"
    shift
done
"#;

/// Each threshold, and how many of these sets' strangers reach it with MINDTCT and BOZORTH3.
const NBIS_STRANGERS: [(f32, f64); 3] = [(25.0, 47.0), (30.0, 12.0), (40.0, 0.0)];

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn a_script_makes_few_errors_and_keeps_its_threshold() {
    let (mut eers, mut strangers) = (Vec::new(), Vec::new());
    for set in std::fs::read_dir(user::data().join("test")).unwrap() {
        let user = User::new();
        user.link("set", &set.unwrap().path());
        let scores = Scores::parse(&user.nbis_script(SCRIPT)).unwrap();
        eers.push(scores.rates().unwrap().eer());
        strangers.extend(
            scores
                .pairs()
                .iter()
                .filter(|pair| !pair.genuine)
                .map(|pair| pair.score),
        );
    }
    let eer = eers.iter().sum::<f64>() / eers.len() as f64;
    println!("mean EER {:.2}%", 100.0 * eer);
    assert!(eers.len() == 6 && eer <= 0.008, "{eers:?}");
    for (threshold, with_nbis) in NBIS_STRANGERS {
        let accepted = strangers
            .iter()
            .filter(|&&score| score >= threshold)
            .count();
        println!(
            "{accepted} of {} strangers reach {threshold}",
            strangers.len()
        );
        assert!(accepted as f64 <= 1.3 * with_nbis + 2.0);
    }
}
