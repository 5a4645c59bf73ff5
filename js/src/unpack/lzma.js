// Decodes the .lzma files that the build writes, as Igor Pavlov's LZMA format defines them.
//
// The decoders that we tried either add over 13 kB to a bundle or are several times as slow. This one can be short
// because it reads only bytes that the build has checked, whose length is known, and keeps all its output at hand.

const HEADER_BYTES = 13;

/** A probability has 11 bits, and moves a 32nd of the way after each bit that it predicts. */
const PROBABILITY_BITS = 11;
const ADAPTATION_SHIFT = 5;

/** The states below this one follow a literal. */
const AFTER_MATCH = 7;

/** Where each model starts in the table of probabilities. */
const IS_MATCH = 0;
const IS_LONG_REPEAT = 192;
const IS_REPEAT = 384;
const IS_OLDER_REPEAT = 396;
const SLOT = 432;
const LOW_DISTANCE = 688;
const ALIGNMENT = 816;
const MATCH_LENGTH = 832;
const REPEAT_LENGTH = 1346;
const LITERAL = 1860;

/** Decodes bits with adaptive probabilities. */
class RangeDecoder {
  /** @param {Uint8Array} input @param {number} models */
  constructor(input, models) {
    this.input = input;
    this.position = HEADER_BYTES + 5;
    // These two are unsigned, but are kept as signed 32-bit integers, which need no boxing.
    this.range = -1;
    this.code = new DataView(input.buffer, input.byteOffset).getInt32(HEADER_BYTES + 1);
    this.probabilities = new Uint16Array(models).fill(1 << (PROBABILITY_BITS - 1));
  }

  /** Returns 1 if the code is not below `bound`, and then counts it from there. @param {number} bound */
  split(bound) {
    const bit = this.code >>> 0 < bound >>> 0 ? 0 : 1;
    this.code = bit ? (this.code - bound) | 0 : this.code;
    return bit;
  }

  normalize() {
    if (this.range >>> 24 !== 0) return;
    this.range <<= 8;
    this.code = (this.code << 8) | this.input[this.position++];
  }

  /** @param {number} model */
  bit(model) {
    const probability = this.probabilities[model];
    const bound = Math.imul(this.range >>> PROBABILITY_BITS, probability);
    const bit = this.split(bound);
    this.range = bit ? (this.range - bound) | 0 : bound;
    this.probabilities[model] = bit
      ? probability - (probability >> ADAPTATION_SHIFT)
      : probability + (((1 << PROBABILITY_BITS) - probability) >> ADAPTATION_SHIFT);
    this.normalize();
    return bit;
  }

  /** Decodes bits that have no model. @param {number} count */
  direct(count) {
    let value = 0;
    for (let left = count; left > 0; left--) {
      this.range >>>= 1;
      value = (value << 1) | this.split(this.range);
      this.normalize();
    }
    return value;
  }

  /** Decodes a number from its highest bit down. @param {number} models @param {number} count */
  tree(models, count) {
    let node = 1;
    for (let left = count; left > 0; left--) node = (node << 1) | this.bit(models + node);
    return node - (1 << count);
  }

  /** Decodes a number from its lowest bit up. @param {number} models @param {number} count */
  reverseTree(models, count) {
    let value = 0;
    for (let node = 1, place = 0; place < count; place++) {
      node = (node << 1) | this.bit(models + node);
      value |= (node & 1) << place;
    }
    return value;
  }

  /**
   * Decodes a byte.
   * @param {number} models
   * @param {number} predicted The byte that the match before it would have gone on with, or -1 after a literal.
   */
  literal(models, predicted) {
    let node = 1;
    for (let place = 7, agrees = predicted >= 0; place >= 0; place--) {
      const expected = (predicted >> place) & 1;
      node = (node << 1) | this.bit(models + node + (agrees ? (1 + expected) << 8 : 0));
      agrees &&= (node & 1) === expected;
    }
    return node & 255;
  }

  /** Decodes the length of a match, less 2. @param {number} models @param {number} phase */
  length(models, phase) {
    if (!this.bit(models)) return this.tree(models + 2 + 8 * phase, 3);
    return this.bit(models + 1) ? 16 + this.tree(models + 258, 8) : 8 + this.tree(models + 130 + 8 * phase, 3);
  }

  /** Decodes the distance of a match, less 1. @param {number} length */
  distance(length) {
    const slot = this.tree(SLOT + 64 * Math.min(length, 3), 6);
    if (slot < 4) return slot;
    const bits = (slot >> 1) - 1;
    const base = (2 | (slot & 1)) << bits;
    if (slot < 14) return base + this.reverseTree(LOW_DISTANCE + base - slot, bits);
    return base + (this.direct(bits - 4) << 4) + this.reverseTree(ALIGNMENT, 4);
  }
}

/**
 * Returns the content of a file that states its length, and whose literals do not depend on their position (lp = 0).
 * @param {Uint8Array} file
 */
export function decodeLzma(file) {
  const [contextBits, phaseMask] = [file[0] % 9, (1 << Math.floor(file[0] / 45)) - 1];
  const output = new Uint8Array(new DataView(file.buffer, file.byteOffset).getUint32(5, true));
  const decoder = new RangeDecoder(file, LITERAL + (0x300 << contextBits));
  // These are the distances of the last four matches, less 1, from the latest on.
  const recent = [0, 0, 0, 0];
  for (let position = 0, state = 0; position < output.length; ) {
    const phase = position & phaseMask;
    const followsLiteral = state < AFTER_MATCH;
    if (!decoder.bit(IS_MATCH + 16 * state + phase)) {
      const context = position > 0 ? output[position - 1] >> (8 - contextBits) : 0;
      const predicted = followsLiteral ? -1 : output[position - recent[0] - 1];
      output[position++] = decoder.literal(LITERAL + 0x300 * context, predicted);
      state = Math.max(state - (state < 10 ? 3 : 6), 0);
      continue;
    }
    let length = 1;
    let age = 0;
    const isRepeat = decoder.bit(IS_REPEAT + state);
    if (isRepeat) while (age < 3 && decoder.bit(IS_OLDER_REPEAT + 12 * age + state)) age++;
    if (!isRepeat) {
      length = 2 + decoder.length(MATCH_LENGTH, phase);
      age = 3;
      recent[age] = decoder.distance(length - 2);
      state = followsLiteral ? 7 : 10;
    } else if (age > 0 || decoder.bit(IS_LONG_REPEAT + 16 * state + phase)) {
      length = 2 + decoder.length(REPEAT_LENGTH, phase);
      state = followsLiteral ? 8 : 11;
    } else {
      state = followsLiteral ? 9 : 11;
    }
    const distance = recent[age];
    for (; age > 0; age--) recent[age] = recent[age - 1];
    recent[0] = distance;
    for (; length > 0; length--, position++) output[position] = output[position - distance - 1];
  }
  return output;
}
