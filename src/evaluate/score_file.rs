//! Score files: two names and a score on each line.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::prints::{Roster, finger_of};
use super::scores::Scores;
use crate::error::{Error, Result, check_limit};
use crate::formats::text::lines;

const FORMAT: &str = "score file";
const MAX_BYTES: usize = 1 << 30;
/// What systems write, in any case, for a pair that they could not score.
const FAILED: [&str; 5] = ["fail", "failed", "nan", "na", "-inf"];

struct Row<'a> {
    names: [&'a str; 2],
    score: Option<f32>,
}

impl Scores {
    /// Reads any system's score file, of up to 1 GiB; see [`parse`](Self::parse).
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let read = || {
            let (file, mut bytes) = (File::open(&path)?, Vec::new());
            let check_size = |size| check_limit("the score file's size in bytes", size, MAX_BYTES);
            check_size(file.metadata()?.len() as usize)?;
            // A pipe states no size.
            check_size(file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?)?;
            Self::parse(&encoding_rs::UTF_8.decode(&bytes).0)
        };
        read().map_err(|error| error.in_file(&path))
    }

    /// Reads lines of `a b score`, or `score a b` as `bozorth3 -O spg` writes them.
    ///
    /// Tabs, commas or spaces part the columns, and a header may come first. Names are read as
    /// `<finger>_<impression>`. `fail` or `nan` is a failed pair. A print's score
    /// against itself is left out: it is neither genuine nor an impostor's.
    pub fn parse(text: &str) -> Result<Self> {
        let mut rows = Vec::new();
        for (place, line) in lines(text.trim_start_matches('\u{feff}')).enumerate() {
            match row(line.text) {
                Ok(row) if row.names[0] == row.names[1] => {}
                Ok(row) => rows.push(row),
                Err(_) if place == 0 && is_header(line.text) => {}
                Err(reason) => return Err(line.error(FORMAT, reason)),
            }
        }
        if rows.is_empty() {
            return Err(Error::malformed(FORMAT, "it holds no scores"));
        }
        let names: BTreeSet<&str> = rows.iter().flat_map(|row| row.names).collect();
        let roster = Roster::new(names.iter().map(|&name| (name, finger_of(name))))?;
        let places: HashMap<&str, usize> = names.into_iter().zip(0..).collect();
        let pair = |row: &Row| ((places[row.names[0]], places[row.names[1]]), row.score);
        let (pairs, scores): (Vec<_>, Vec<_>) = rows.iter().map(pair).unzip();
        Ok(Self::new(roster, &pairs, &scores, Vec::new()))
    }

    /// A line for each pair: both names and the score, parted by tabs.
    pub fn to_tsv(&self) -> Result<String> {
        let names = self.names();
        if let Some(name) = names.iter().find(|name| name.contains(['\t', '\r', '\n'])) {
            let message = format!("the name {name:?} cannot stand in a tab-separated file");
            return Err(Error::InvalidArgument(message));
        }
        let mut text = String::new();
        for pair in self.pairs() {
            let (a, b) = (&names[pair.probe], &names[pair.reference]);
            let _ = writeln!(text, "{a}\t{b}\t{}", pair.score);
        }
        Ok(text)
    }
}

fn columns(line: &str) -> Vec<&str> {
    let fields: Vec<&str> = match ['\t', ','].into_iter().find(|&mark| line.contains(mark)) {
        Some(mark) => line.split(mark).collect(),
        None => line.split_whitespace().collect(),
    };
    fields
        .iter()
        .map(|field| field.trim().trim_matches('"'))
        .collect()
}

/// A header's last column is a word, where a row's is a number or a numbered impression.
fn is_header(line: &str) -> bool {
    columns(line)
        .last()
        .is_some_and(|last| !last.contains(|c: char| c.is_ascii_digit()))
}

fn row(line: &str) -> Result<Row<'_>, String> {
    let fields = columns(line);
    let [first, second, third] = fields[..] else {
        return Err(format!(
            "two names and a score were expected, but there are {} columns",
            fields.len()
        ));
    };
    match (score(third), score(first)) {
        (Some(score), _) => Ok(Row {
            names: [first, second],
            score,
        }),
        (None, Some(score @ Some(_))) => Ok(Row {
            names: [second, third],
            score,
        }),
        _ => Err(format!("{third:?} is not a finite score")),
    }
}

/// `Some(None)` for a failed pair.
fn score(field: &str) -> Option<Option<f32>> {
    if FAILED.iter().any(|word| field.eq_ignore_ascii_case(word)) {
        return Some(None);
    }
    field
        .parse()
        .ok()
        .filter(|score: &f32| score.is_finite())
        .map(Some)
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str = "a_1\ta_2\t40\na_1\tb_1\t2.5\n";

    #[test]
    fn files_as_people_save_them_read_the_same() {
        for text in [
            CLEAN,
            "\u{feff}a_1\ta_2\t40\r\n\r\na_1\tb_1\t2.5",
            "\"probe\",\"gallery\",\"score\"\n\"a_1\",\"a_2\",40\n\"a_1\",\"b_1\",2.5\n",
            "file_1 file_2 score\na_1  a_2 4e1\n# a comment\na_1 b_1 2.5\na_1 a_1 500\n",
            "40 a_1 a_2\n2.5 a_1 b_1\n",
        ] {
            assert_eq!(
                Scores::parse(text).unwrap().to_tsv().unwrap(),
                CLEAN,
                "{text:?}"
            );
        }
    }

    #[test]
    fn a_bad_line_is_named() {
        for (text, line) in [
            ("a_1 a_2 4\n\na_1 b_1 high", 3),
            ("a_1 a_2\n", 1),
            ("a_1 a_2 4,5\n", 1),
            ("a_1 a_2 4\na_1 b_1 inf", 2),
        ] {
            let message = Scores::parse(text).unwrap_err().to_string();
            assert!(message.contains(&format!("line {line}:")), "{message}");
        }
        assert!(Scores::parse("a b score\n").is_err());
    }

    #[test]
    fn a_failed_pair_never_outscores_a_real_one() {
        let scores = Scores::parse("a_1 a_2 FAIL\na_1 a_3 0.1\na_1 b_1 0.9")
            .unwrap()
            .negated();
        let values: Vec<_> = scores.pairs().iter().map(|p| (p.score, p.failed)).collect();
        assert_eq!(values, [(-0.9, true), (-0.1, false), (-0.9, false)]);
    }
}
