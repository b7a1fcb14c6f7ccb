//! Times the same jobs, from files to an answer, through Rust, C, Python and the command, and prints
//! Markdown: `cargo bench --bench interfaces -- --python PATH`. Times are by the wall clock, the least
//! of a few rounds in which the interfaces take turns.

#[path = "../../tests/cut/mod.rs"]
mod cut;
#[path = "../../tests/data/mod.rs"]
mod data;
mod jobs;
#[path = "../measure/mod.rs"]
mod measure;
#[path = "../search/mod.rs"]
mod search;

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use clap::Parser;
use measure::{built_command, output, used};
use minutia::files::{OpenOptions, Wanted};
use minutia::gallery::{DedupeOptions, SearchOptions};
use minutia::registry::Impression;
use minutia::{Engine, Image, Registry};

const ROUNDS: usize = 5;

#[derive(Parser)]
struct Args {
    /// An interpreter that has the package
    #[arg(long, default_value = "python3")]
    python: PathBuf,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let (args, folder) = (Args::parse(), tempfile::tempdir()?);
    let (root, program) = (Path::new(env!("CARGO_MANIFEST_DIR")), built_command()?);
    let mut c = Worker::start(&mut Command::new(built_c(
        root,
        &program.with_file_name("libminutia.so"),
        folder.path(),
    )?))?;
    let script = root.join("python/benches/worker.py");
    let mut python = Worker::start(Command::new(&args.python).arg(script))?;
    println!("| job | Rust | C | Python | command |\n|---|--:|--:|--:|--:|");
    for (name, words) in jobs::all(folder.path())? {
        let words = Vec::from_iter(words.iter().map(String::as_str));
        let one_thread = (words[0] != "enrol").then_some("--threads=1");
        let mut fastest = [Duration::MAX; 4];
        for interface in (0..ROUNDS).flat_map(|_| 0..4) {
            let start = Instant::now();
            match interface {
                0 => in_rust(&words),
                1 => c.run(&words),
                2 => python.run(&words),
                _ => output(Command::new(&program).args(&words).args(one_thread)).map(drop),
            }
            .context(name)?;
            fastest[interface] = fastest[interface].min(start.elapsed());
            if let ["enrol", registry, person, ..] = words[..] {
                Registry::open(registry)?.remove(person)?;
            }
        }
        let [rust, others @ ..] = fastest;
        let [c, python, command] = others.map(|time| time.div_duration_f64(rust));
        println!("| {name} | {rust:.1?} | {c:.2} | {python:.2} | {command:.2} |");
    }
    Ok(())
}

fn in_rust(words: &[&str]) -> Result<()> {
    let (options, engine) = (OpenOptions::default(), Engine::embedded());
    let impressions = |files: &[&str]| {
        let of_file = |file| Ok(Impression::in_file(file, &options, 0, engine)?.value);
        anyhow::Ok(
            files
                .iter()
                .map(of_file)
                .collect::<Result<Vec<_>>>()?
                .concat(),
        )
    };
    match *words {
        ["inspect", file] => used(options.fingers(file, Wanted::Any, engine)?),
        ["compare", a, b] => used(Image::open(a)?.compare(&Image::open(b)?)?),
        ["enrol", registry, person, ref files @ ..] => {
            Ok(Registry::open(registry)?.enrol(person, impressions(files)?)?)
        }
        ["check", registry, person, file] => {
            used(Registry::open(registry)?.check(person, impressions(&[file])?)?)
        }
        ["identify", registry, file] => used(
            Registry::open(registry)?.identify(impressions(&[file])?, &SearchOptions::default())?,
        ),
        ["dedupe", registry] => used(Registry::open(registry)?.dedupe(&DedupeOptions::default())?),
        _ => bail!("there is no job {words:?}"),
    }
}

/// `worker.c`, linked with the shared `library`.
fn built_c(root: &Path, library: &Path, folder: &Path) -> Result<PathBuf> {
    let program = folder.join("worker");
    output(
        Command::new("cc")
            .args([
                "-O2",
                "-Wall",
                "-Wextra",
                "-Iinclude",
                "benches/interfaces/worker.c",
            ])
            .arg(library)
            .arg("-o")
            .arg(&program)
            .current_dir(root),
    )?;
    Ok(program)
}

/// A process that reads a job's words from a line, parted by tabs, and answers when it is done.
struct Worker(Child);

impl Worker {
    fn start(command: &mut Command) -> Result<Self> {
        Ok(Self(
            command
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .spawn()?,
        ))
    }

    fn run(&mut self, words: &[&str]) -> Result<()> {
        let Child { stdin, stdout, .. } = &mut self.0;
        let (stdin, stdout) = stdin.as_mut().zip(stdout.as_mut()).context("no pipes")?;
        stdin.write_all((words.join("\t") + "\n").as_bytes())?;
        used(
            BufReader::new(stdout)
                .lines()
                .next()
                .context("the worker failed")??,
        )
    }
}
