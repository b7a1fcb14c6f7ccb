//! Keeps a row's content out of SQLite's tree, so that deleting the row wipes all of it.
//!
//! `secure_delete` zeroes a deleted row, but not the copies that rebalancing the tree left in other
//! pages' free space. Overflow pages are never copied. By SQLite's file format, a long row keeps
//! only `LEAST_LOCAL` bytes in the tree if the rest would leave more than `MOST_LOCAL` there; so a
//! row is padded to such a length, with the padding before the content.

/// Small, since half a page of each row is padding.
pub(super) const PAGE_BYTES: usize = 1024;
const OVERFLOW_BYTES: usize = PAGE_BYTES - 4;
const LEAST_LOCAL: usize = (PAGE_BYTES - 12) * 32 / 255 - 23;
const MOST_LOCAL: usize = PAGE_BYTES - 35;
/// The middle of the lengths that serve, which leaves 60 bytes either way for the row's header and
/// its small numbers.
const TARGET: usize = (MOST_LOCAL + LEAST_LOCAL + OVERFLOW_BYTES) / 2;

/// The bytes of padding for a row with so many bytes of text and of content.
pub(super) fn padding(text: usize, content: usize) -> usize {
    let least = LEAST_LOCAL.saturating_sub(text);
    let length = (least + text + content) % OVERFLOW_BYTES;
    let padding = least + (TARGET + OVERFLOW_BYTES - length) % OVERFLOW_BYTES;
    // A shorter row would stay in the tree whole.
    padding.max(TARGET.saturating_sub(text + content))
}

#[test]
fn no_content_stays_in_the_tree() {
    for (text, header) in [(8, 9), (50, 12), (1035, 20)] {
        for content in 1..3 * PAGE_BYTES {
            let before = header + text + padding(text, content);
            let length = before + content;
            let local = match LEAST_LOCAL + (length - LEAST_LOCAL) % OVERFLOW_BYTES {
                _ if length <= MOST_LOCAL => length,
                local if local <= MOST_LOCAL => local,
                _ => LEAST_LOCAL,
            };
            assert!(local <= before, "{text} and {content}");
        }
    }
}
