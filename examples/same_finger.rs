//! Whether two files show one finger: `cargo run --release --example same_finger -- a.png b.wsq`.

use anyhow::{Result, bail};
use minutia::Template;

const FALSE_MATCH_RATE: f64 = 1e-4;

fn main() -> Result<()> {
    let paths: Vec<_> = std::env::args_os().skip(1).collect();
    let [a, b] = &paths[..] else {
        bail!("name two prints: images, stored templates, or files of minutiae");
    };
    let comparison = Template::from_file(a)?.compare(&Template::from_file(b)?)?;
    let decision = match comparison.is_match(FALSE_MATCH_RATE) {
        true => "one finger",
        false => "different fingers",
    };
    println!("{decision}, with a score of {:.0}", comparison.score);
    Ok(())
}
