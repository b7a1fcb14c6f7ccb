//! A user's program: it verifies minutiae, and compares prints.

use minutia::synthetic::Finger;
use minutia::verify::{ConvVerifier, Verifier};
use minutia::{Result, Template};

fn template(finger: u64, impression: u64) -> Result<Template> {
    let print = Finger::new(finger).print(impression);
    let kept = ConvVerifier::embedded().verify(&print.image, &print.minutiae)?;
    Template::from_minutiae_and_image(&kept, &print.image)
}

fn main() -> Result<()> {
    let probe = Template::from_image(&Finger::new(1).print(0).image)?;
    assert!(probe.compare(&template(1, 1)?)?.is_match(1e-4));
    assert!(!probe.compare(&template(2, 1)?)?.is_match(1e-4));
    println!("one finger matches, and another does not");
    Ok(())
}
