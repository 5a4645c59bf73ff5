//! Filters a description that consists of keys and values, so that one value that may hold a
//! picture does not cost the axes and the calibration.

use super::text::is_plain_str;

/// A key and its value. Several values of one key are the lines of `value`.
pub struct Entry {
    pub key: String,
    pub value: String,
    /// Whether the entry is one of the few that give the axes or the calibration.
    pub is_structure: bool,
}

/// Returns for each entry whether a crop keeps it.
///
/// A picture may be split over many entries that are each plain. So the entries must be plain
/// together too, and until they are, a whole class of them is dropped: first the long ones, then
/// all but the structure, and then that. Dropping them singly would leave part of the picture.
pub fn kept(entries: &[Entry]) -> Vec<bool> {
    /// This many bytes hold a key with a number or a name.
    const SHORT: usize = 64;
    let survivors: [fn(&Entry) -> bool; 4] = [
        |entry| is_plain_str(&entry.key) && is_plain_str(&entry.value),
        |entry| entry.is_structure || entry.key.len() + entry.value.len() <= SHORT,
        |entry| entry.is_structure,
        |_| false,
    ];
    let mut kept = vec![true; entries.len()];
    for survives in survivors {
        let (mut keys, mut values) = (Vec::new(), Vec::new());
        for (entry, is_kept) in entries.iter().zip(&mut kept) {
            *is_kept = *is_kept && survives(entry);
            if *is_kept {
                keys.push(entry.key.as_str());
                values.push(entry.value.as_str());
            }
        }
        // Keys between the values would hide a run of encoded data, so the two are tested apart.
        if is_plain_str(&keys.join("\n")) && is_plain_str(&values.join("\n")) {
            break;
        }
    }
    kept
}
