//! Running the command as a user does, in a folder of its own.
#![allow(dead_code, reason = "each file of tests uses a part")]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use minutia::synthetic::Finger;
use tempfile::TempDir;

pub struct User(TempDir);

impl User {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Where `name` is in the user's folder. The folders above it are made.
    pub fn path(&self, name: &str) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    /// Writes an impression of a generated finger as a PNG file.
    pub fn write_print(&self, name: &str, finger: u64, impression: u64) {
        self.write(
            name,
            Finger::new(finger)
                .print(impression)
                .image
                .to_png()
                .unwrap(),
        );
    }

    #[cfg(unix)]
    pub fn link(&self, name: &str, target: &Path) {
        std::os::unix::fs::symlink(target, self.path(name)).unwrap();
    }

    /// The result of a shell script that finds the command as `mindtct` and `bozorth3`.
    #[cfg(unix)]
    #[track_caller]
    pub fn nbis_script(&self, script: &str) -> String {
        for link in ["bin/mindtct", "bin/bozorth3"] {
            if !self.path(link).exists() {
                self.link(link, env!("CARGO_BIN_EXE_minutia").as_ref());
            }
        }
        let script = format!("PATH=$PWD/bin:$PATH\n{script}");
        ended(
            0,
            Command::new("sh")
                .args(["-c", &script])
                .current_dir(&self.0),
        )
        .0
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// `minutia` with the words of `line`, in which `~` stands for a space inside a word.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_minutia"));
        let words = line.split_whitespace().map(|word| word.replace('~', " "));
        command.args(words).current_dir(&self.0);
        command
    }

    /// What `line` writes to stdout and to stderr. It must end with `status`.
    #[track_caller]
    pub fn ends(&self, status: i32, line: &str) -> (String, String) {
        ended(status, &mut self.command(line))
    }

    /// The result of `line`, which must succeed.
    #[track_caller]
    pub fn gives(&self, line: &str) -> String {
        self.ends(0, line).0
    }

    /// `line` must end with status 2, no result, and one line that holds `cause`.
    #[track_caller]
    pub fn is_refused(&self, line: &str, cause: &str) {
        assert_refused(&mut self.command(line), cause);
    }
}

/// The folder that `MINUTIA_DATA` names.
pub fn data() -> PathBuf {
    let data = std::env::var_os("MINUTIA_DATA").expect("MINUTIA_DATA must name the data folder");
    fs::canonicalize(data).unwrap()
}

/// One of the tab-separated columns of `text`.
pub fn column(text: &str, index: usize) -> Vec<&str> {
    text.lines()
        .map(|line| line.split('\t').nth(index).unwrap())
        .collect()
}

#[track_caller]
pub fn assert_refused(command: &mut Command, cause: &str) {
    let (result, said) = ended(2, command);
    assert_eq!(result, "");
    assert!(
        said.lines().count() == 1 && said.contains(cause),
        "{command:?}: {said}"
    );
}

#[track_caller]
fn ended(expected: i32, command: &mut Command) -> (String, String) {
    let Output {
        status,
        stdout,
        stderr,
    } = command.output().unwrap();
    let [result, said] = [stdout, stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert_eq!(status.code(), Some(expected), "{command:?}: {said}");
    (result, said)
}

#[track_caller]
pub fn assert_xyt(text: &str) {
    let is_row = |line: &str| {
        line.split(' ')
            .map(|field| field.parse::<u32>().is_ok())
            .eq([true; 4])
    };
    assert!(
        text.lines().count() >= 10 && text.lines().all(is_row),
        "{text}"
    );
}

#[track_caller]
pub fn assert_line_starts(text: &str, start: &str) {
    assert!(text.lines().any(|line| line.starts_with(start)), "{text}");
}

/// `text` must be the line of `compare` with this decision.
#[track_caller]
pub fn assert_decision(text: &str, decision: &str) {
    let words: Vec<_> = text.split(' ').collect();
    assert!(words[0].parse::<f32>().is_ok(), "{text}");
    assert_eq!(words[1..3], [decision, "rotation"], "{text}");
}
