//! Huffman tables that are fitted to the symbols of one scan.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

const LONGEST_CODE: usize = 16;

pub struct HuffmanTable {
    /// The code of each symbol, and its length in bits.
    pub codes: [(u32, u32); 256],
    /// The table as a file states it: the number of codes of each length, and then the symbols in order.
    pub definition: Vec<u8>,
}

impl HuffmanTable {
    /// The table for symbols that occur so often. Returns `None` if none occurs.
    pub fn fitted(counts: &[u64; 256]) -> Option<Self> {
        let mut symbols: Vec<u8> = (0..=255).filter(|&symbol| counts[usize::from(symbol)] > 0).collect();
        if symbols.is_empty() {
            return None;
        }
        symbols.sort_by_key(|&symbol| Reverse(counts[usize::from(symbol)]));
        // No code may consist of ones alone. A symbol that never occurs takes that code, and is then left out.
        let mut lengths = code_lengths(symbols.iter().map(|&symbol| counts[usize::from(symbol)]).chain([0]).collect());
        lengths.sort_unstable();

        let (mut codes, mut definition) = ([(0, 0); 256], vec![0; LONGEST_CODE]);
        let (mut code, mut previous_length) = (0, 0);
        for (&symbol, length) in symbols.iter().zip(lengths) {
            code <<= length - previous_length;
            codes[usize::from(symbol)] = (code, length as u32);
            definition[length - 1] += 1;
            (code, previous_length) = (code + 1, length);
        }
        definition.extend(symbols);
        Some(Self { codes, definition })
    }
}

/// The lengths of a Huffman code for these weights. While a code is too long, the weights are made more alike.
fn code_lengths(mut weights: Vec<u64>) -> Vec<usize> {
    loop {
        let mut lengths = vec![0; weights.len()];
        let mut trees: BinaryHeap<_> =
            weights.iter().zip(0..).map(|(&weight, leaf)| Reverse((weight, vec![leaf]))).collect();
        while let (Some(Reverse((weight, mut leaves))), Some(Reverse((other_weight, others)))) =
            (trees.pop(), trees.pop())
        {
            leaves.extend(others);
            leaves.iter().for_each(|&leaf: &usize| lengths[leaf] += 1);
            trees.push(Reverse((weight + other_weight, leaves)));
        }
        if lengths.iter().all(|&length| length <= LONGEST_CODE) {
            return lengths;
        }
        weights.iter_mut().for_each(|weight| *weight = *weight / 2 + 1);
    }
}
