//! Score files: two names and a score on each line.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::prints::{Roster, finger_of};
use super::scores::Scores;
use crate::error::{Error, Result, check_limit};
use crate::formats::text::{Line, all_lines};
use crate::formats::{from_cell, to_cell};

const FORMAT: &str = "score file";
const MAX_BYTES: usize = 1 << 30;
/// What systems write, in any case, for a pair that they could not score.
const FAILED: [&str; 9] = [
    "fail", "failed", "nan", "na", "n/a", "#n/a", "null", "none", "-inf",
];
/// What a spreadsheet calls a row that sums up the others.
const TOTALS: [&str; 9] = [
    "total",
    "totals",
    "grand total",
    "subtotal",
    "sum",
    "mean",
    "average",
    "count",
    "summary",
];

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

    /// Reads lines of `a b score`, or `score a b` as `bozorth3 -A outfmt=spg` writes them.
    ///
    /// Tabs, semicolons, commas or spaces part the columns. A title and a header may come first, and
    /// comments and totals are left out. Names are read as `<finger>_<impression>` or
    /// `<finger>/<impression>`. `fail`, `nan` or `n/a` is a failed pair, and `inf` is above every
    /// other score. A print's score against itself is left out: it is neither genuine nor an
    /// impostor's.
    pub fn parse(text: &str) -> Result<Self> {
        let (mut rows, mut headers) = (Vec::new(), Vec::new());
        for line in all_lines(text.trim_start_matches('\u{feff}')) {
            let fields = columns(line.text);
            match row(&fields) {
                _ if fields.is_empty() || is_total(&fields) => {}
                parsed if line.text.starts_with('#') => {
                    rows.extend(parsed.ok().filter(Row::has_print))
                }
                Ok(row) => rows.push(row),
                // A title of two words and a year has passed for a row.
                Err(reason)
                    if is_header(&fields)
                        && rows.len() <= 1
                        && !rows.iter().any(Row::has_print) =>
                {
                    rows.clear();
                    headers.push((line, reason));
                }
                Err(reason) => return Err(line.error(FORMAT, reason)),
            }
        }
        rows.retain(|row| row.names[0] != row.names[1]);
        if rows.is_empty() {
            return Err(match &headers[..] {
                [_, .., (line, reason)] => line.error(FORMAT, reason),
                _ => Error::malformed(FORMAT, "it holds no scores"),
            });
        }
        let names: BTreeSet<&str> = rows.iter().flat_map(|row| row.names).collect();
        // A header that names a print is a row with a bad score.
        let names_print = |line: &Line| columns(line.text).iter().any(|name| names.contains(name));
        if let Some((line, reason)) = headers.iter().find(|header| names_print(&header.0)) {
            return Err(line.error(FORMAT, reason));
        }
        let finite = rows
            .iter()
            .filter_map(|row| row.score)
            .filter(|score| score.is_finite());
        let top = finite.fold(0.0, f32::max).next_up().min(f32::MAX);
        let roster = Roster::new(names.iter().map(|&name| (name, finger_of(name))))?;
        let places: HashMap<&str, usize> = names.into_iter().zip(0..).collect();
        let pair = |row: &Row| {
            (
                (places[row.names[0]], places[row.names[1]]),
                row.score.map(|score| score.min(top)),
            )
        };
        let (pairs, scores): (Vec<_>, Vec<_>) = rows.iter().map(pair).unzip();
        Ok(Self::new(roster, &pairs, &scores, Vec::new()))
    }

    /// A line for each pair: both names and the score, parted by tabs. A name that a spreadsheet
    /// would take for a formula gets an apostrophe, which [`parse`](Self::parse) takes off.
    pub fn to_tsv(&self) -> Result<String> {
        let names = self.names();
        if let Some(name) = names.iter().find(|name| name.contains(['\t', '\r', '\n'])) {
            let message = format!("the name {name:?} cannot stand in a tab-separated file");
            return Err(Error::InvalidArgument(message));
        }
        let names = Vec::from_iter(names.iter().map(|name| to_cell(name)));
        let mut text = String::new();
        for pair in self.pairs() {
            let (a, b) = (&names[pair.probe], &names[pair.reference]);
            let _ = writeln!(text, "{a}\t{b}\t{}", pair.score);
        }
        Ok(text)
    }
}

impl Row<'_> {
    /// Tells a row whose first name starts with `#` from a comment or a title that ends in a number.
    fn has_print(&self) -> bool {
        self.names[0] != "#" && self.names.iter().any(|&name| finger_of(name) != name)
    }
}

/// Without the empty ones that a spreadsheet leaves at the end.
fn columns(line: &str) -> Vec<&str> {
    let mut fields: Vec<&str> = match ['\t', ';', ',']
        .into_iter()
        .find(|&mark| line.contains(mark))
    {
        Some(mark) => line.split(mark).collect(),
        None => line.split_whitespace().collect(),
    };
    for field in &mut fields {
        let bare = field.trim();
        let unquoted = bare
            .strip_prefix('"')
            .and_then(|rest| rest.strip_suffix('"'));
        *field = from_cell(unquoted.unwrap_or(bare));
    }
    while fields.last() == Some(&"") {
        fields.pop();
    }
    fields
}

/// A header's last column is a word, where a row's is a number or a numbered impression. A title
/// names no print at all.
fn is_header(fields: &[&str]) -> bool {
    let is_title = fields.len() != 3 && fields.iter().all(|&field| finger_of(field) == field);
    is_title || (fields.last()).is_some_and(|last| !last.contains(|c: char| c.is_ascii_digit()))
}

fn is_total(fields: &[&str]) -> bool {
    let label = fields.iter().find(|field| !field.is_empty());
    label.is_some_and(|label| {
        let is_it = |word: &&str| label.trim_end_matches(':').eq_ignore_ascii_case(word);
        TOTALS.iter().any(is_it)
    })
}

fn row<'a>(fields: &[&'a str]) -> Result<Row<'a>, String> {
    let [first, second, third] = *fields else {
        return Err(format!(
            "two names and a score were expected, but there are {} columns",
            fields.len()
        ));
    };
    let (names, score) = match (score(third), score(first)) {
        (Some(score), _) => ([first, second], score),
        (None, Some(score)) => ([second, third], score),
        _ => return Err(format!("{third:?} is not a score")),
    };
    match names.contains(&"") {
        true => Err("a name is empty".into()),
        false => Ok(Row { names, score }),
    }
}

/// `Some(None)` for a failed pair.
fn score(field: &str) -> Option<Option<f32>> {
    if FAILED.iter().any(|word| field.eq_ignore_ascii_case(word)) {
        return Some(None);
    }
    // Not a number, or as low as can be, in any other spelling.
    let score: f32 = field.parse().ok()?;
    Some((score > f32::NEG_INFINITY).then_some(score))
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
            "Scores of 2026\n;;\na;b;score;\na_1;a_2;40;\na_1;b_1;2.5;\nTotal;;42.5;\n",
            "# threshold 40\n#a b score\na_1 a_2 40\na_1 b_1 2.5\nTotal: 2 42.5\n",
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
            ("a b score kind\na_1 a_2 4 genuine", 2),
            ("a_1 a_2 4,5\n", 1),
            ("a_1 a_2 high\na_1 b_1 4", 1),
            ("a_1,a_2,4\n,b_1,4", 2),
        ] {
            let message = Scores::parse(text).unwrap_err().to_string();
            assert!(message.contains(&format!("line {line}:")), "{message}");
        }
        assert!(Scores::parse("a b score\n").is_err());
    }

    #[test]
    fn a_first_row_is_kept_whatever_its_score_or_its_name() {
        let first = |text: &str| {
            Scores::parse(&format!("{text}\nb_1 b_2 7"))
                .unwrap()
                .pairs()[0]
        };
        assert!(first("a_1 a_2 inf").score > 7.0 && first("a_1 a_2 inf").score.is_finite());
        assert!(first("a_1 a_2 n/a").failed && first("N/A a_1 a_2").failed);
        assert_eq!(first("#1_1\t#1_2\t5").score, 5.0);
    }

    #[test]
    fn a_name_like_a_formula_is_written_as_text_and_read_back() {
        let scores = Scores::parse("=1+1_1\t@a_1\t5\n-b_1\t'c_1\t6").unwrap();
        let text = scores.to_tsv().unwrap();
        assert_eq!(text, "'=1+1_1\t'@a_1\t5\n'-b_1\t''c_1\t6\n");
        assert_eq!(Scores::parse(&text).unwrap(), scores);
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
