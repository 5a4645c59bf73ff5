//! The lossless half of encoding: from blocks of coefficients to Huffman-coded scans (ITU-T T.81, annexes F and G).

use std::ops::Range;

use super::blocks::{Block, Plane};
use super::coding::Coding;
use super::huffman::HuffmanTable;
use super::segments::{self, HUFFMAN_TABLES, START_OF_SCAN};
use crate::Result;
use crate::memory::reserve;

/// A scan uses up to four Huffman tables: for DC and AC coefficients, each of luminance and of chrominance.
const DC: usize = 0;
const AC: usize = 2;

pub struct Scan {
    components: Range<usize>,
    /// The coefficients that it holds, in zigzag order.
    band: Range<usize>,
}

/// A Huffman symbol, and the bits that follow its code.
#[derive(Clone, Copy)]
struct Symbol {
    table: usize,
    value: u8,
    extra: u32,
    extra_length: u32,
}

/// The scans of an image. A progressive one has its DC coefficients first, and then the AC coefficients in bands.
pub fn plan(coding: &Coding) -> Vec<Scan> {
    /// The standard allows no more blocks in an interleaved unit.
    const MOST_BLOCKS: usize = 10;
    let count = coding.components.len();
    let one_by_one =
        |band: Range<usize>| (0..count).map(move |index| Scan { components: index..index + 1, band: band.clone() });
    let band = if coding.is_progressive { 0..1 } else { 0..64 };
    let blocks: usize = coding.components.iter().map(|component| component.sampling[0] * component.sampling[1]).sum();
    let mut scans =
        if blocks <= MOST_BLOCKS { vec![Scan { components: 0..count, band }] } else { one_by_one(band).collect() };
    if coding.is_progressive {
        scans.extend([1..3, 3..10, 10..64].into_iter().flat_map(one_by_one));
    }
    scans
}

impl Scan {
    /// The scan's Huffman tables, its header and its coded data.
    pub fn encode(&self, coding: &Coding, planes: &[Plane]) -> Result<Vec<u8>> {
        let mut counts = [[0; 256]; 4];
        self.for_each_symbol(coding, planes, |symbol| counts[symbol.table][usize::from(symbol.value)] += 1);
        let (mut codes, mut definitions) = ([[(0, 0); 256]; 4], Vec::new());
        for (index, counts) in counts.iter().enumerate() {
            if let Some(table) = HuffmanTable::fitted(counts) {
                let class_and_number = ((index / 2) << 4) | (index % 2);
                definitions.push(class_and_number as u8);
                definitions.extend(table.definition);
                codes[index] = table.codes;
            }
        }
        let mut bytes = Vec::new();
        segments::append(&mut bytes, HUFFMAN_TABLES, &definitions);
        segments::append(&mut bytes, START_OF_SCAN, &self.header(coding));

        // A symbol takes at most 30 bits, and seldom half as many.
        reserve(&mut bytes, 2 * counts.as_flattened().iter().sum::<u64>() as usize)?;
        let mut writer = BitWriter { bytes, pending: 0, pending_length: 0 };
        self.for_each_symbol(coding, planes, |Symbol { table, value, extra, extra_length }| {
            let (code, length) = codes[table][usize::from(value)];
            writer.write(code << extra_length | extra, length + extra_length);
        });
        // The last byte is filled with ones.
        writer.write(0x7f, 7);
        Ok(writer.bytes)
    }

    fn header(&self, coding: &Coding) -> Vec<u8> {
        let mut header = vec![self.components.len() as u8];
        for index in self.components.clone() {
            let table = u8::from(coding.is_chrominance(index));
            header.extend([coding.components[index].id, table << 4 | table]);
        }
        header.extend([self.band.start as u8, self.band.end as u8 - 1, 0]);
        header
    }

    fn for_each_symbol(&self, coding: &Coding, planes: &[Plane], mut emit: impl FnMut(Symbol)) {
        const SIXTEEN_ZEROS: u8 = 0xf0;
        // Only a progressive scan can end several blocks with one symbol. Such a scan has one component.
        let longest_run = if coding.is_progressive { 0x7fff } else { 1 };
        let (mut previous_dc, mut ended_blocks) = ([0; 4], 0);
        let ac_table = |component| AC + usize::from(coding.is_chrominance(component));
        self.for_each_block(coding, planes, |component, block| {
            if self.band.start == 0 {
                let table = DC + usize::from(coding.is_chrominance(component));
                emit(Symbol::coefficient(table, 0, block[0] - previous_dc[component]));
                previous_dc[component] = block[0];
            }
            let (table, mut zeros) = (ac_table(component), 0);
            for &coefficient in &block[self.band.start.max(1)..self.band.end] {
                if coefficient == 0 {
                    zeros += 1;
                    continue;
                }
                if ended_blocks > 0 {
                    emit(Symbol::end_of_blocks(table, std::mem::take(&mut ended_blocks)));
                }
                for _ in 0..zeros / 16 {
                    emit(Symbol { table, value: SIXTEEN_ZEROS, extra: 0, extra_length: 0 });
                }
                emit(Symbol::coefficient(table, zeros % 16, coefficient));
                zeros = 0;
            }
            ended_blocks += u32::from(zeros > 0);
            if ended_blocks == longest_run {
                emit(Symbol::end_of_blocks(table, std::mem::take(&mut ended_blocks)));
            }
        });
        if ended_blocks > 0 {
            emit(Symbol::end_of_blocks(ac_table(self.components.start), ended_blocks));
        }
    }

    /// A single component is visited row by row. Several are interleaved, one minimum coded unit after another.
    fn for_each_block(&self, coding: &Coding, planes: &[Plane], mut visit: impl FnMut(usize, &Block)) {
        let (first, is_interleaved) = (self.components.start, self.components.len() > 1);
        let unit_of = |component: usize| if is_interleaved { coding.components[component].sampling } else { [1, 1] };
        let Plane { ref blocks, columns, used } = planes[first];
        let [across, down] = if is_interleaved {
            [columns / unit_of(first)[0], blocks.len() / columns / unit_of(first)[1]]
        } else {
            used
        };
        for unit_y in 0..down {
            for unit_x in 0..across {
                for component in self.components.clone() {
                    let ([width, height], plane) = (unit_of(component), &planes[component]);
                    for row in unit_y * height..(unit_y + 1) * height {
                        for block in &plane.blocks[row * plane.columns + unit_x * width..][..width] {
                            visit(component, block);
                        }
                    }
                }
            }
        }
    }
}

impl Symbol {
    /// A coefficient after so many zeros. The symbol gives its length in bits, and the extra bits give its value.
    fn coefficient(table: usize, zeros: u8, coefficient: i16) -> Self {
        let extra_length = u16::BITS - coefficient.unsigned_abs().leading_zeros();
        let bits = if coefficient < 0 { coefficient - 1 } else { coefficient };
        Self {
            table,
            value: zeros << 4 | extra_length as u8,
            extra: bits as u32 & ((1 << extra_length) - 1),
            extra_length,
        }
    }

    /// Says that so many blocks have only zeros left in the band.
    fn end_of_blocks(table: usize, count: u32) -> Self {
        let extra_length = count.ilog2();
        Self { table, value: (extra_length as u8) << 4, extra: count - (1 << extra_length), extra_length }
    }
}

struct BitWriter {
    bytes: Vec<u8>,
    /// Its lowest `pending_length` bits have not been written yet.
    pending: u64,
    pending_length: u32,
}

impl BitWriter {
    fn write(&mut self, bits: u32, length: u32) {
        self.pending = self.pending << length | u64::from(bits);
        self.pending_length += length;
        while self.pending_length >= 8 {
            self.pending_length -= 8;
            let byte = (self.pending >> self.pending_length) as u8;
            self.bytes.push(byte);
            // A zero after this byte tells it from the start of a marker.
            if byte == 0xff {
                self.bytes.push(0);
            }
        }
    }
}
