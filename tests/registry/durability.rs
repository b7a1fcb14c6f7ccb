//! Each test runs itself in other processes, which find their registry in the environment.

use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use super::*;

const PATH: &str = "MINUTIA_TEST_REGISTRY";
const NUMBER: &str = "MINUTIA_TEST_NUMBER";

/// The registry's path and this process's number, if a test started it.
fn as_child() -> Option<(PathBuf, u64)> {
    Some((
        std::env::var_os(PATH)?.into(),
        std::env::var(NUMBER).ok()?.parse().ok()?,
    ))
}

struct Process(Child, Lines<BufReader<ChildStdout>>);

impl Process {
    fn start(test: &str, path: &Path, number: u64, prelude: &str) -> Self {
        let mut child = Command::new("sh")
            .args(["-c", &format!("{prelude} exec \"$@\""), "sh"])
            .arg(std::env::current_exe().unwrap())
            .args([test, "--nocapture"])
            .env(PATH, path)
            .env(NUMBER, number.to_string())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        Self(child, lines)
    }

    /// What it says after a `>`.
    fn said(&mut self) -> impl Iterator<Item = String> {
        self.1
            .by_ref()
            .filter_map(|line| Some(line.unwrap().split_once('>')?.1.to_owned()))
    }

    fn finish(mut self) -> Vec<String> {
        let said = self.said().collect();
        assert!(self.0.wait().unwrap().success());
        said
    }
}

fn assert_whole(path: &Path, enrolled: &[String]) {
    let (registry, connection) = (
        Registry::open(path).unwrap(),
        rusqlite::Connection::open(path).unwrap(),
    );
    for id in enrolled {
        let template = registry.get(id).unwrap().fingers[0].impressions[0]
            .template()
            .unwrap()
            .to_bytes();
        assert!(template == random(id.parse().unwrap()).to_bytes());
    }
    registry.load().unwrap();
    assert_eq!(registry.count().unwrap(), ids(&registry).len() as u64);
    let verdict: String = connection
        .query_one("PRAGMA integrity_check", [], |row| row.get(0))
        .unwrap();
    assert_eq!(verdict, "ok");
}

#[test]
fn two_hundred_kills_lose_nothing_that_was_acknowledged() {
    if let Some((path, round)) = as_child() {
        let templates = Vec::from_iter((100 * round..100 * round + 12).map(|id| (id, random(id))));
        println!(">ready");
        let registry = Registry::open_or_create(path).unwrap();
        for (id, template) in templates {
            registry
                .enrol_with(&id.to_string(), [template], &unchecked())
                .unwrap();
            match id % 3 {
                1 => registry
                    .remove(&id.to_string())
                    .map(|()| println!(">-{id}"))
                    .unwrap(),
                _ => println!(">{id}"),
            }
        }
        return std::thread::sleep(Duration::from_secs(60));
    }
    let ((folder, path), mut rng) = (new_path(), Rng::with_seed(1));
    let (mut said, mut in_mid_write) = (Vec::new(), 0);
    for round in 0..200 {
        let mut process = Process::start("two_hundred_kills", &path, round, "");
        // Some changes first, so that the kills spread over a write on a disk of any speed.
        said.extend(
            process
                .said()
                .take(1 + rng.usize(..3).min(round as usize))
                .skip(1),
        );
        std::thread::sleep(Duration::from_micros(rng.u64(..3000)));
        process.0.kill().unwrap();
        process.0.wait().unwrap();
        said.extend(process.said());
        in_mid_write += usize::from(folder.path().join("people.db-journal").exists());
    }
    let (removed, enrolled): (Vec<_>, Vec<_>) =
        said.into_iter().partition(|id| id.starts_with('-'));
    println!(
        "{} enrolled, {} removed, {in_mid_write} kills in a write",
        enrolled.len(),
        removed.len()
    );
    assert!(enrolled.len() > 100 && removed.len() > 30 && in_mid_write > 5);
    assert_whole(&path, &enrolled);
    let ids = ids(&Registry::open(&path).unwrap());
    assert!(removed.iter().all(|id| !ids.contains(&id[1..].to_owned())));
}

#[test]
fn a_full_disk_loses_nothing_that_was_acknowledged() {
    if let Some((path, _)) = as_child() {
        let registry = Registry::open_or_create(path).unwrap();
        let mut import = registry.import(&unchecked()).unwrap();
        (1000..1200).for_each(|id| {
            import
                .enrol(&id.to_string(), [random(id)])
                .unwrap()
                .unwrap()
        });
        assert_says(import.commit(), "people.db");
        let enrol = |id: u64| {
            registry
                .enrol_with(&id.to_string(), [random(id)], &unchecked())
                .map(|()| println!(">{id}"))
        };
        let error = (0..1000).try_for_each(enrol).unwrap_err();
        assert!(matches!(error.without_file(), Error::Io(_)), "{error}");
        return assert_eq!(found(&registry, &random(0)), ["0"]);
    }
    // With the signal ignored, a write past the limit fails as on a full disk.
    let (_folder, path) = new_path();
    let enrolled = Process::start("a_full_disk", &path, 0, "trap '' XFSZ; ulimit -f 200;").finish();
    assert_whole(&path, &enrolled);
    let registry = Registry::open(&path).unwrap();
    assert!(enrolled.len() > 10 && enrolled.len() == ids(&registry).len());
    registry.enrol("ann", [print(0, 0)]).unwrap();
}

#[test]
fn eight_processes_enrol_at_once_and_one_of_them_gets_the_same_finger() {
    if let Some((path, number)) = as_child() {
        let shared = Template::from_image(&Finger::new(1).print(number % 3 + 1).image).unwrap();
        println!(">ready");
        std::io::stdin().read_line(&mut String::new()).unwrap();
        let registry = Registry::open_or_create(path).unwrap();
        match registry.enrol(&format!("owner {number}"), [shared]) {
            Ok(()) => println!(">owner {number}"),
            Err(Error::DuplicateFinger { person, .. }) => println!(">{person}"),
            Err(error) => panic!("{error}"),
        }
        let options = EnrolOptions {
            min_quality: 0.0,
            ..EnrolOptions::default()
        };
        for id in 12 * number..12 * (number + 1) {
            registry
                .enrol_with(&id.to_string(), [random(id)], &options)
                .unwrap();
        }
        return;
    }
    let (_folder, path) = new_path();
    let mut all =
        Vec::from_iter((0..8).map(|number| Process::start("eight_processes", &path, number, "")));
    all.iter_mut()
        .for_each(|process| assert_eq!(process.said().next().unwrap(), "ready"));
    all.iter_mut()
        .for_each(|process| drop(process.0.stdin.take()));
    let owners = Vec::from_iter(all.into_iter().flat_map(Process::finish));
    assert!(
        owners.len() == 8 && owners.iter().all(|owner| *owner == owners[0]),
        "{owners:?}"
    );
    assert_whole(&path, &Vec::from_iter((0..96).map(|id| id.to_string())));
    assert_eq!(Registry::open(&path).unwrap().count().unwrap(), 97);
}
