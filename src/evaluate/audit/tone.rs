//! The per-pixel tone curve that best explains a processed image.

const LEVELS: usize = 256;

/// The processed grey for each raw one: the median of `pairs` (raw, processed), which a rewritten
/// region does not move, made monotonic by pooling neighbours that are out of order.
pub(super) fn tone_curve(pairs: impl Iterator<Item = (u8, u8)>, falling: bool) -> [u8; LEVELS] {
    let rising = |grey: u8| if falling { !grey } else { grey };
    let mut histograms = vec![[0u32; LEVELS]; LEVELS];
    for (raw, processed) in pairs {
        histograms[usize::from(raw)][usize::from(rising(processed))] += 1;
    }
    // Each pool is its first raw level and the histogram of its processed ones.
    let mut pools: Vec<(usize, [u32; LEVELS])> = Vec::new();
    let seen = histograms
        .into_iter()
        .enumerate()
        .filter(|(_, counts)| counts.iter().any(|&count| count > 0));
    for (mut first, mut counts) in seen {
        while let Some(earlier) = pools.pop_if(|earlier| median(&earlier.1) > median(&counts)) {
            first = earlier.0;
            counts
                .iter_mut()
                .zip(earlier.1)
                .for_each(|(count, more)| *count += more);
        }
        pools.push((first, counts));
    }
    std::array::from_fn(|raw| {
        let pool = pools
            .partition_point(|pool| pool.0 <= raw)
            .saturating_sub(1);
        pools
            .get(pool)
            .map_or(raw as u8, |pool| rising(median(&pool.1)))
    })
}

fn median(counts: &[u32; LEVELS]) -> u8 {
    let (total, mut so_far) = (counts.iter().sum::<u32>(), 0);
    let reaches_half = |count: &u32| {
        so_far += count;
        2 * so_far >= total
    };
    counts.iter().position(reaches_half).unwrap_or(0) as u8
}

#[test]
fn a_level_seen_only_where_it_was_painted_over_does_not_bend_the_curve() {
    let honest = (0..5000)
        .map(|i| (i % 200) as u8)
        .map(|raw| (raw, 250 - raw));
    let curve = tone_curve(honest.chain([(255, 200); 10]), true);
    assert_eq!(
        [curve[0], curve[100], curve[199], curve[255]],
        [250, 150, 51, 51]
    );
}
