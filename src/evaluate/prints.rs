//! Named prints, the fingers that they show, and the pairs that a protocol compares.

use std::collections::{HashMap, HashSet};

use crate::error::{Error, Result, check_limit};
pub(super) use crate::files::finger_of;
use crate::image::Image;

const MAX_PRINTS: usize = 100_000;
/// All the pairs of 10,000 prints.
pub(super) const MAX_PAIRS: usize = 50_000_000;

/// A print to measure a system on.
#[derive(Clone, Debug)]
pub struct NamedPrint {
    /// Names it in score files and failures. No two prints may share a name.
    pub name: String,
    /// The same for all impressions of one finger, and for no other.
    pub finger: String,
    /// The image.
    pub image: Image,
}

impl NamedPrint {
    /// A print named `<finger>_<impression>` or `<finger>/<impression>`. Any other name is a finger of its own.
    pub fn new(name: impl Into<String>, image: Image) -> Self {
        let name = name.into();
        Self {
            finger: finger_of(&name).to_owned(),
            name,
            image,
        }
    }
}

/// Which pairs are compared. Each is compared once, with the earlier print as the probe.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Protocol {
    /// Every pair.
    #[default]
    AllPairs,
    /// Every genuine pair, and as impostors the first impressions of the fingers.
    Fvc,
}

/// The prints' names, and their fingers numbered in order of appearance.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Roster {
    pub names: Vec<String>,
    pub fingers: Vec<usize>,
    /// The first print of each finger.
    firsts: Vec<usize>,
}

impl Roster {
    pub fn of(prints: &[NamedPrint]) -> Result<Self> {
        Self::new(prints.iter().map(|print| (&*print.name, &*print.finger)))
    }

    pub fn new<'a>(names_and_fingers: impl Iterator<Item = (&'a str, &'a str)>) -> Result<Self> {
        let (mut names, mut fingers, mut firsts) = (Vec::new(), Vec::new(), Vec::new());
        let (mut seen, mut numbers) = (HashSet::new(), HashMap::new());
        for (index, (name, finger)) in names_and_fingers.enumerate() {
            if !seen.insert(name) {
                return Err(Error::InvalidArgument(format!(
                    "two prints are named {name:?}"
                )));
            }
            names.push(name.to_owned());
            fingers.push(*numbers.entry(finger).or_insert_with(|| {
                firsts.push(index);
                firsts.len() - 1
            }));
        }
        Ok(Self {
            names,
            fingers,
            firsts,
        })
    }

    pub fn finger_count(&self) -> usize {
        self.firsts.len()
    }

    pub fn is_genuine(&self, a: usize, b: usize) -> bool {
        self.fingers[a] == self.fingers[b]
    }

    pub fn includes(&self, protocol: Protocol, a: usize, b: usize) -> bool {
        let is_first = |print: usize| self.firsts[self.fingers[print]] == print;
        protocol == Protocol::AllPairs || self.is_genuine(a, b) || (is_first(a) && is_first(b))
    }

    /// Refuses a set with no genuine pair, which usually means that its names are of another form.
    pub fn check_genuine(&self) -> Result<()> {
        let count = self.names.len();
        if count == self.finger_count() {
            return Err(Error::InsufficientData(format!(
                "no two of the {count} prints show one finger; names are read as <finger>_<impression> or <finger>/<impression>"
            )));
        }
        Ok(())
    }

    /// The pairs that `keep` takes, the earlier print first.
    pub fn pairs(&self, keep: impl Fn(usize, usize) -> bool) -> Result<Vec<(usize, usize)>> {
        let count = self.names.len();
        check_limit("the number of prints", count, MAX_PRINTS)?;
        let all = (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b)));
        let kept = all.filter(|&(a, b)| keep(a, b));
        check_limit("the number of pairs", kept.clone().count(), MAX_PAIRS)?;
        Ok(kept.collect())
    }
}

#[test]
fn the_fvc_protocol_has_its_published_numbers_of_pairs() {
    let names: Vec<String> = (0..800).map(|i| format!("{}_{}", i / 8, i % 8)).collect();
    let roster = Roster::new(names.iter().map(|name| (&**name, finger_of(name)))).unwrap();
    let pairs = roster
        .pairs(|a, b| roster.includes(Protocol::Fvc, a, b))
        .unwrap();
    let genuine = pairs
        .iter()
        .filter(|&&(a, b)| roster.is_genuine(a, b))
        .count();
    assert_eq!((genuine, pairs.len() - genuine), (2800, 4950));
}
