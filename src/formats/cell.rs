//! Names in tab-separated files, which stay text in a spreadsheet.

/// A spreadsheet takes a cell that starts with one of these for a formula, or drops the character.
const SPECIAL: [char; 6] = ['=', '+', '-', '@', '"', '\''];
/// These are not control characters, but many readers end a line at them.
const LINE_BREAKS: [char; 2] = ['\u{2028}', '\u{2029}'];

/// `name` as a cell: behind an apostrophe if it would be taken for a formula, and with control
/// characters, which would end the cell or the row, spelt out.
pub fn to_cell(name: &str) -> String {
    let mut cell = String::from(if is_special(name) { "'" } else { "" });
    for letter in name.chars() {
        match letter.is_control() || LINE_BREAKS.contains(&letter) {
            true => cell.extend(letter.escape_default()),
            false => cell.push(letter),
        }
    }
    cell
}

/// `cell` without the apostrophe that [`to_cell`] puts before a name.
pub fn from_cell(cell: &str) -> &str {
    (cell.strip_prefix('\'').filter(|name| is_special(name))).unwrap_or(cell)
}

fn is_special(name: &str) -> bool {
    name.trim_start_matches(' ').starts_with(SPECIAL)
}
