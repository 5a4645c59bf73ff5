//! Vector instructions, chosen at run time. All of the crate's unsafe code is here.
#![allow(unsafe_code)]

use std::ops::RangeInclusive;

/// An instruction set. A value other than `Portable` is only ever made by `available`, which has checked for it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Isa(Kind);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    Portable,
}

impl Isa {
    /// What this processor has, best first.
    pub fn available() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let vectors = {
            macro_rules! has {
                ($($feature:tt)*) => { $(is_x86_feature_detected!($feature))&&* };
            }
            let avx2 = has!("avx2" "bmi1" "bmi2" "lzcnt" "popcnt");
            let avx512 = avx2 && has!("avx512f" "avx512bw" "avx512cd" "avx512dq" "avx512vl");
            [avx512.then_some(Kind::Avx512), avx2.then_some(Kind::Avx2)].into_iter().flatten()
        };
        #[cfg(not(target_arch = "x86_64"))]
        let vectors = std::iter::empty();
        vectors.chain([Kind::Portable]).map(Self)
    }

    pub fn best() -> Self {
        static BEST: std::sync::OnceLock<Isa> = std::sync::OnceLock::new();
        *BEST.get_or_init(|| Self::available().next().unwrap_or(Self(Kind::Portable)))
    }

    /// Runs plain Rust compiled for this instruction set. Only what is inlined into `work` gains, so mark the
    /// closure and what it calls `#[inline(always)]`.
    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        match self.0 {
            // SAFETY (both): `available` saw the features.
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512 => unsafe { x86::with_avx512(work) },
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2 => unsafe { x86::with_avx2(work) },
            Kind::Portable => work(),
        }
    }

    /// Packs rows of `width` bytes. A byte is outside if it is from `low` to `low + span`.
    fn pack(self, bytes: &[u8], width: usize, low: u8, span: u8, words: &mut [u64]) {
        match self.0 {
            // SAFETY (both): `available` saw the features.
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512 => unsafe { x86::pack_avx512(bytes, width, low, span, words) },
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2 => unsafe { x86::pack_avx2(bytes, width, low, span, words) },
            Kind::Portable => {
                let word = |chunk: &[u8; 64]| portable_word(chunk, low, span);
                pack_with(bytes, width, words, word, |tail| word(&padded(tail, low)));
            }
        }
    }
}

/// The name of the vector instructions that this processor's searches use: `avx512`, `avx2` or `portable`.
pub fn instruction_set() -> &'static str {
    match Isa::best().0 {
        #[cfg(target_arch = "x86_64")]
        Kind::Avx512 => "avx512",
        #[cfg(target_arch = "x86_64")]
        Kind::Avx2 => "avx2",
        Kind::Portable => "portable",
    }
}

/// Packs one row for [`Mask::from_words`](super::Mask::from_words): a bit is 1 unless its byte is in `outside`.
/// A decoder can so build a mask without ever holding the image.
///
/// ```
/// let mut words = [0];
/// inrect::grid::pack(&[0, 200, 3, 9], 0..=8, &mut words);
/// assert_eq!(words, [0b1010]);
/// ```
///
/// # Panics
/// If `outside` is empty, or there are not ⌈`bytes.len()` ÷ 64⌉ words.
pub fn pack(bytes: &[u8], outside: RangeInclusive<u8>, words: &mut [u64]) {
    assert!(!outside.is_empty(), "the range of outside values is empty");
    assert_eq!(words.len(), bytes.len().div_ceil(64), "one word holds 64 bytes");
    Isa::best().pack(bytes, bytes.len(), *outside.start(), outside.end() - outside.start(), words);
}

/// Packs whole rows, in which 0 is outside.
pub(super) fn pack_rows(bytes: &[u8], width: usize, words: &mut [u64]) {
    Isa::best().pack(bytes, width, 0, 0, words);
}

#[inline(always)]
fn pack_with(
    bytes: &[u8],
    width: usize,
    words: &mut [u64],
    whole_word: impl Fn(&[u8; 64]) -> u64,
    last_word: impl Fn(&[u8]) -> u64,
) {
    if width == 0 {
        return;
    }
    for (row, words) in bytes.chunks_exact(width).zip(words.chunks_exact_mut(width.div_ceil(64))) {
        let (chunks, tail) = row.as_chunks::<64>();
        for (chunk, word) in chunks.iter().zip(&mut *words) {
            *word = whole_word(chunk);
        }
        if !tail.is_empty() {
            words[chunks.len()] = last_word(tail);
        }
    }
}

#[inline(always)]
fn padded(tail: &[u8], outside: u8) -> [u8; 64] {
    let mut chunk = [outside; 64];
    chunk[..tail.len()].copy_from_slice(tail);
    chunk
}

#[inline(always)]
fn portable_word(chunk: &[u8; 64], low: u8, span: u8) -> u64 {
    /// Multiplying by this moves the lowest bit of each of eight bytes into the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let flags = chunk.map(|byte| u8::from(byte.wrapping_sub(low) > span));
    let octets = flags.as_chunks::<8>().0.iter().map(|eight| u64::from_le_bytes(*eight).wrapping_mul(GATHER) >> 56);
    octets.enumerate().fold(0, |word, (index, octet)| word | octet << (8 * index))
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::{pack_with, padded};

    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512cd,avx512dq,avx512vl")]
    pub fn with_avx512<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    pub fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    #[target_feature(enable = "avx512f,avx512bw")]
    pub fn pack_avx512(bytes: &[u8], width: usize, low: u8, span: u8, words: &mut [u64]) {
        let (low, span) = (_mm512_set1_epi8(low as i8), _mm512_set1_epi8(span as i8));
        let word = |vector| _mm512_cmpgt_epu8_mask(_mm512_sub_epi8(vector, low), span);
        // SAFETY: the chunk has 64 bytes.
        let whole = |chunk: &[u8; 64]| word(unsafe { _mm512_loadu_si512(chunk.as_ptr().cast()) });
        // SAFETY: a masked load reads only the bytes of its mask, and those are the tail's, fewer than 64.
        let last =
            |tail: &[u8]| word(unsafe { _mm512_mask_loadu_epi8(low, (1 << tail.len()) - 1, tail.as_ptr().cast()) });
        pack_with(bytes, width, words, whole, last);
    }

    #[target_feature(enable = "avx2")]
    pub fn pack_avx2(bytes: &[u8], width: usize, low: u8, span: u8, words: &mut [u64]) {
        let (lows, spans) = (_mm256_set1_epi8(low as i8), _mm256_set1_epi8(span as i8));
        let whole = |chunk: &[u8; 64]| {
            let outside = |start: usize| {
                // SAFETY: `start` is 0 or 32, so 32 bytes follow it.
                let offsets = _mm256_sub_epi8(unsafe { _mm256_loadu_si256(chunk[start..].as_ptr().cast()) }, lows);
                u64::from(_mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_min_epu8(offsets, spans), offsets)) as u32)
            };
            !(outside(0) | outside(32) << 32)
        };
        pack_with(bytes, width, words, whole, |tail| whole(&padded(tail, low)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_instruction_set_packs_like_a_loop_at_every_offset_and_width() {
        let mut random = fastrand::Rng::with_seed(1);
        let bytes: Vec<u8> = (0..600).map(|_| [0, 255, random.u8(..)][random.usize(..3)]).collect();
        for (offset, width) in (0..64).flat_map(|offset| (1..200usize).map(move |width| (offset, width))) {
            let low = [0, random.u8(..)][random.usize(..2)];
            let span = [0, random.u8(..=255 - low)][random.usize(..2)];
            let rows = &bytes[offset..][..2 * width];
            let mut expected = vec![0u64; 2 * width.div_ceil(64)];
            for (index, byte) in rows.iter().enumerate() {
                let (x, y) = (index % width, index / width);
                expected[y * width.div_ceil(64) + x / 64] |= u64::from(!(low..=low + span).contains(byte)) << (x % 64);
            }
            for isa in Isa::available() {
                let mut words = vec![!0; expected.len()];
                isa.pack(rows, width, low, span, &mut words);
                assert_eq!(words, expected, "{isa:?}, offset {offset}, width {width}");
            }
        }
    }
}
