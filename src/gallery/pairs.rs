//! Matching pairs, and the clusters that they join.

use std::collections::{BTreeMap, BTreeSet};

/// Two templates or people that match.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pair<Id = u64> {
    /// The lower first.
    pub ids: [Id; 2],
    /// What comparing them gives.
    pub score: f32,
}

impl<Id: Ord> Pair<Id> {
    /// Takes the ids in either order.
    pub fn new(mut ids: [Id; 2], score: f32) -> Self {
        ids.sort_unstable();
        Self { ids, score }
    }
}

/// The groups of ids that chains of `pairs` join. Each is sorted, and they are in the order of
/// their first ids. One false pair joins two groups.
pub fn clusters<Id: Ord + Clone>(pairs: &[Pair<Id>]) -> Vec<Vec<Id>> {
    let mut partners = BTreeMap::<&Id, Vec<&Id>>::new();
    for Pair { ids: [a, b], .. } in pairs {
        partners.entry(a).or_default().push(b);
        partners.entry(b).or_default().push(a);
    }
    let mut clusters = Vec::new();
    while let Some((first, mut waiting)) = partners.pop_first() {
        let mut members = BTreeSet::from([first]);
        while let Some(id) = waiting.pop() {
            members.insert(id);
            waiting.extend(partners.remove(id).into_iter().flatten());
        }
        clusters.push(members.into_iter().cloned().collect());
    }
    clusters
}
