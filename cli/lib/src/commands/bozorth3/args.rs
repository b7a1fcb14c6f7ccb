//! BOZORTH3's arguments.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::builder::RangedU64ValueParser;
use minutia::drop_in::Bozorth3;

/// Prints a whole-number score for each pair of xyt files, as NBIS's bozorth3 does, with the built-in
/// matcher.
///
/// A threshold that was chosen for BOZORTH3 lets in no more strangers here. The exit status is 0, or
/// 1 for an error; a file that cannot be read ends the run, after the scores before it.
#[derive(clap::Args)]
#[command(args_override_self = true)]
pub struct Args {
    /// A probe and a gallery file for each pair, or the side that -p, -g, -P or -G leaves open
    #[arg(value_name = "XYT")]
    pub files: Vec<PathBuf>,
    /// The probe of every pair
    #[arg(short = 'p', value_name = "XYT", conflicts_with_all = ["probe_list", "mates"])]
    pub probe: Option<PathBuf>,
    /// The gallery file of every pair
    #[arg(short = 'g', value_name = "XYT", conflicts_with_all = ["gallery_list", "mates"])]
    pub gallery: Option<PathBuf>,
    /// A list of probes, one a line
    #[arg(short = 'P', value_name = "LIST", conflicts_with = "mates")]
    pub probe_list: Option<PathBuf>,
    /// A list of gallery files, one a line
    #[arg(short = 'G', value_name = "LIST", conflicts_with = "mates")]
    pub gallery_list: Option<PathBuf>,
    /// A list with probes on its odd lines and gallery files on its even ones
    #[arg(short = 'M', value_name = "LIST")]
    pub mates: Option<PathBuf>,
    /// With -m1, the files follow ANSI INCITS 378
    #[arg(short = 'm', value_name = "1", value_parser = ["1"], hide_possible_values = true)]
    pub m1: Option<String>,
    /// The most minutiae to use of a file
    #[arg(short = 'n', value_name = "N", default_value_t = Bozorth3::default().most_minutiae,
          value_parser = RangedU64ValueParser::<usize>::new().range(..=200))]
    most_minutiae: usize,
    /// Print only scores of at least this
    #[arg(short = 'T', value_name = "SCORE")]
    pub threshold: Option<u32>,
    /// Stop at the first score that reaches the threshold
    #[arg(short = 'q', requires = "threshold")]
    pub quit: bool,
    /// outfmt=[spg]* for the score, probe and gallery file; minminutiae=N; plines=N-M; glines=N-M;
    /// dryrun; nooutput; and, to no effect, maxfiles=N and verbose=SECTION
    #[arg(short = 'A', value_name = "SETTING")]
    settings: Vec<String>,
    /// The folder of the score file, which without -o is named after the file of -p or -g, with .scr
    #[arg(short = 'O', short_alias = 'D', value_name = "DIR")]
    out_folder: Option<PathBuf>,
    /// The score file, in place of stdout
    #[arg(short = 'o', value_name = "FILE")]
    out_file: Option<PathBuf>,
    /// A file for the messages, in place of stderr
    #[arg(short = 'e', value_name = "FILE")]
    pub error_file: Option<PathBuf>,
    /// Name each pair among the messages
    #[arg(short = 'v')]
    pub verbose: bool,
    /// Accepted, as is -l: scores are written as they come
    #[arg(short = 'b', short_alias = 'l')]
    buffered: bool,
}

/// What `-A` and `-n` set.
pub struct Settings {
    pub matcher: Bozorth3,
    /// A letter for each column.
    pub columns: String,
    pub probe_lines: RangeInclusive<usize>,
    pub gallery_lines: RangeInclusive<usize>,
    pub is_dry_run: bool,
    pub has_output: bool,
}

impl Args {
    pub fn settings(&self) -> Result<Settings> {
        let mut settings = Settings {
            matcher: Bozorth3::default(),
            columns: "s".into(),
            probe_lines: 1..=usize::MAX,
            gallery_lines: 1..=usize::MAX,
            is_dry_run: false,
            has_output: true,
        };
        settings.matcher.most_minutiae = self.most_minutiae;
        for setting in &self.settings {
            if self.apply(setting, &mut settings).is_none() {
                bail!("-A {setting} is not supported, or not with these options; see -h");
            }
        }
        Ok(settings)
    }

    fn apply(&self, setting: &str, to: &mut Settings) -> Option<()> {
        let lines = |range: &str, list: &Option<PathBuf>| {
            let (first, last) = range.split_once('-').filter(|_| list.is_some())?;
            Some(first.parse().ok()?..=last.parse().ok()?).filter(|lines| !lines.is_empty())
        };
        match setting.split_once('=').unwrap_or((setting, "")) {
            ("outfmt", letters) if letters.chars().all(|letter| "spg".contains(letter)) => {
                to.columns = letters.into();
            }
            ("minminutiae", count) => to.matcher.fewest_minutiae = count.parse().ok()?,
            ("plines", range) => to.probe_lines = lines(range, &self.probe_list)?,
            ("glines", range) => to.gallery_lines = lines(range, &self.gallery_list)?,
            ("dryrun", "") => to.is_dry_run = true,
            ("nooutput", "") if self.out_file.is_none() && self.out_folder.is_none() => {
                to.has_output = false;
            }
            ("maxfiles" | "verbose", _) => {}
            _ => return None,
        }
        Some(())
    }

    /// Where the scores go, if not to stdout.
    pub fn score_file(&self) -> Result<Option<PathBuf>> {
        let Some(folder) = &self.out_folder else {
            return Ok(self.out_file.clone());
        };
        let name = match (&self.out_file, &self.probe, &self.gallery) {
            (Some(file), ..) => {
                ensure!(
                    file.is_relative(),
                    "with -O, the file of -o must be relative"
                );
                file.clone().into_os_string()
            }
            (None, Some(fixed), None) | (None, None, Some(fixed)) => {
                let mut name = fixed.file_name().unwrap_or_default().to_owned();
                name.push(".scr");
                name
            }
            _ => bail!("-O needs -o, or just one of -p and -g, to name the score file"),
        };
        Ok(Some(folder.join(name)))
    }
}
