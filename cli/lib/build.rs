//! Tells `train all` the commit that it was built from, for its manifest.

use std::process::Command;

// Here for its features alone; see Cargo.toml.
use syn as _;

fn git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git").args(arguments).output().ok()?;
    let text = String::from_utf8(output.stdout).ok()?;
    output.status.success().then(|| text.trim().to_owned())
}

fn main() {
    println!("cargo::rerun-if-changed=../../src");
    if let Some(commit) = git(&["describe", "--always", "--dirty"]) {
        println!("cargo::rustc-env=MINUTIA_COMMIT={commit}");
    }
    let history = git(&["rev-parse", "--git-path", "logs/HEAD"]);
    if let Some(history) = history.filter(|path| std::path::Path::new(path).exists()) {
        println!("cargo::rerun-if-changed={history}");
    }
}
