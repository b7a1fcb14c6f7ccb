//! Rewrites a WSQ stream whose Huffman tables use the all-ones code.
//!
//! The decoder refuses such tables, yet NIST's certification files have them and NBIS reads them.
//! The same symbols are written again in a code of one byte each; no coefficient changes.

const END_OF_IMAGE: u8 = 0xa1;
const START_OF_BLOCK: u8 = 0xa3;
pub(super) const HUFFMAN_TABLES: u8 = 0xa6;
const LONGEST_CODE: usize = 16;
const LAST_SYMBOL: u8 = 254;

/// How many codes there are of each length, and their symbols in order.
#[derive(Clone, Copy)]
struct Table<'a> {
    counts: &'a [u8; LONGEST_CODE],
    symbols: &'a [u8],
}

/// The stream in byte codes, or `None` if it is damaged.
pub(super) fn with_byte_codes(bytes: &[u8]) -> Option<Vec<u8>> {
    let (start, mut rest) = bytes.split_at_checked(2)?;
    let mut out = [start, &byte_code_table()].concat();
    let mut tables = [None; 8];
    while !rest.starts_with(&[0xff, END_OF_IMAGE]) {
        let &[0xff, marker, high, low] = rest.first_chunk()? else {
            return None;
        };
        let segment = rest.split_off(..2 + usize::from(u16::from_be_bytes([high, low])))?;
        let mut content = segment.get(4..)?;
        match marker {
            HUFFMAN_TABLES => {
                while let Some(&id) = content.split_off_first() {
                    let counts: &[u8; LONGEST_CODE] =
                        content.split_off(..LONGEST_CODE)?.first_chunk()?;
                    let symbols =
                        content.split_off(..counts.iter().map(|&n| usize::from(n)).sum())?;
                    *tables.get_mut(usize::from(id))? = Some(Table { counts, symbols });
                }
            }
            START_OF_BLOCK => {
                let table = (*tables.get(usize::from(*content.first()?))?)?;
                out.extend([0xff, START_OF_BLOCK, 0, 3, 0]);
                recode(&take_block(&mut rest)?, table, &mut out)?;
            }
            _ => out.extend(segment),
        }
    }
    out.extend([0xff, END_OF_IMAGE]);
    Some(out)
}

/// Table 0, in which symbol s has the 8-bit code s − 1.
fn byte_code_table() -> Vec<u8> {
    let mut counts = [0; LONGEST_CODE];
    counts[7] = LAST_SYMBOL;
    let length = (3 + LONGEST_CODE as u16 + u16::from(LAST_SYMBOL)).to_be_bytes();
    let symbols: Vec<u8> = (1..=LAST_SYMBOL).collect();
    [
        &[0xff, HUFFMAN_TABLES][..],
        &length,
        &[0],
        &counts,
        &symbols,
    ]
    .concat()
}

/// The data up to the next marker, without the zero that follows each of its 0xff bytes.
fn take_block(rest: &mut &[u8]) -> Option<Vec<u8>> {
    let mut data = Vec::new();
    loop {
        let [byte, next] = *rest.first_chunk()?;
        if byte == 0xff && next != 0 {
            return Some(data);
        }
        data.push(byte);
        *rest = &rest[1 + usize::from(byte == 0xff)..];
    }
}

fn recode(data: &[u8], table: Table, out: &mut Vec<u8>) -> Option<()> {
    let mut bits = (0..8 * data.len()).map(|at| data[at / 8] >> (7 - at % 8) & 1);
    // Ones fill out the last byte.
    while bits.len() >= 8 || bits.clone().any(|bit| bit == 0) {
        let symbol = next_symbol(&mut bits, table).filter(|s| (1..=LAST_SYMBOL).contains(s))?;
        out.push(symbol - 1);
        // These symbols are followed by a coefficient or the length of a run.
        let escaped_bytes = match symbol {
            101 | 102 | 105 => 1,
            103 | 104 | 106 => 2,
            _ => 0,
        };
        for _ in 0..escaped_bytes {
            let byte = (0..8).try_fold(0, |byte, _| Some(byte << 1 | bits.next()?))?;
            out.push(byte);
            out.extend((byte == 0xff).then_some(0));
        }
    }
    Some(())
}

fn next_symbol(bits: &mut impl Iterator<Item = u8>, table: Table) -> Option<u8> {
    // `code` counts from the first code of the current length, which has symbol number `first`.
    let (mut code, mut first) = (0, 0);
    for count in table.counts.map(usize::from) {
        code = 2 * code + usize::from(bits.next()?);
        if code < count {
            return Some(table.symbols[first + code]);
        }
        (code, first) = (code - count, first + count);
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn recoding_changes_no_pixel() {
        let mut random = fastrand::Rng::with_seed(1);
        let pixels: Vec<u8> = (0..128 * 128)
            .map(|i| random.u8(..9) + (i % 9 * 30) as u8)
            .collect();
        let options = wsq_codec::EncodeOptions::default().with_bitrate(4.0);
        let stream = wsq_codec::encode(&pixels, 128, 128, &options).unwrap();
        let recoded = with_byte_codes(&stream).unwrap();
        assert_eq!(
            wsq_codec::decode(&recoded).unwrap(),
            wsq_codec::decode(&stream).unwrap()
        );
    }

    #[test]
    fn the_all_ones_code_is_a_symbol_and_the_padding_is_not() {
        // Codes 0, 10, 110, …, and two of nine bits.
        let counts = &[1, 1, 1, 1, 1, 1, 1, 1, 2, 0, 0, 0, 0, 0, 0, 0];
        let symbols = &[1, 2, 3, 4, 5, 6, 7, 8, 9, 10];
        let mut out = Vec::new();
        recode(
            &[0b0111_1111, 0b1110_1111],
            Table { counts, symbols },
            &mut out,
        )
        .unwrap();
        assert_eq!(out, [0, 9, 1]);
    }
}
