// Sorts the bytes of a WebAssembly module into streams of like things, and puts them back.
//
// Opcodes, indices of locals, offsets and constants each have statistics of their own, so a compressor does about a
// tenth better on them apart. One walk through the module serves both directions. It is exact because each choice of a
// stream depends only on earlier bytes. The operands are from "Binary Format" in the WebAssembly specification 2.0.

const [OPCODE, LOCAL, OFFSET, CONSTANT, CALLEE, LABEL, WIDE_CONSTANT, FUNCTION_HEADER, OTHER] = Array(9).keys();
const STREAMS = OTHER + 1;

const PREAMBLE_BYTES = 8;
const CODE_SECTION = 10;

/** The number of operands of the instructions on whole memories and tables, from `memory.init` on. */
const BULK_OPERANDS = [2, 1, 2, 1, 2, 1, 2, 1, 1, 1];

/**
 * Copies each byte of a module to or from its stream.
 * @param {Uint8Array} module
 * @param {Uint8Array[]} streams
 * @param {boolean} isJoining
 * @returns {Int32Array} The length of each stream.
 */
function walk(module, streams, isJoining) {
  const lengths = new Int32Array(STREAMS);
  let position = 0;
  /** @param {number} stream */
  const byte = (stream) => {
    if (isJoining) module[position] = streams[stream][lengths[stream]++];
    else streams[stream][lengths[stream]++] = module[position];
    return module[position++];
  };
  /** @param {number} stream @param {number} count */
  const bytes = (stream, count) => {
    for (let left = count; left > 0; left--) byte(stream);
  };
  /** Copies a number in LEB128. The value that it returns is right for a count. @param {number} stream */
  const number = (stream) => {
    for (let value = 0, shift = 0; ; shift += 7) {
      const digit = byte(stream);
      value |= (digit & 127) << shift;
      if (!(digit & 128)) return value;
    }
  };
  const address = () => {
    // The alignment mostly follows from the opcode.
    number(OPCODE);
    number(OFFSET);
  };
  const vectorInstruction = () => {
    const opcode = number(OPCODE);
    if (opcode <= 11 || (opcode >= 84 && opcode <= 93)) address();
    else if (opcode <= 13) bytes(WIDE_CONSTANT, 16);
    const hasLane = (opcode >= 21 && opcode <= 34) || (opcode >= 84 && opcode <= 91);
    if (hasLane) byte(OPCODE);
  };
  const instruction = () => {
    const opcode = byte(OPCODE);
    if (opcode >= 0x20 && opcode <= 0x22) number(LOCAL);
    else if (opcode >= 0x28 && opcode <= 0x3e) address();
    else if (opcode === 0x41) number(CONSTANT);
    else if (opcode === 0x10) number(CALLEE);
    else if (opcode === 0x0c || opcode === 0x0d) number(LABEL);
    else if (opcode === 0x0e) for (let cases = number(LABEL); cases >= 0; cases--) number(LABEL);
    else if (opcode === 0x42) number(WIDE_CONSTANT);
    else if (opcode === 0x43 || opcode === 0x44) bytes(WIDE_CONSTANT, opcode === 0x43 ? 4 : 8);
    else if (opcode === 0xfc) bytes(OPCODE, BULK_OPERANDS[number(OPCODE) - 8] ?? 0);
    else if (opcode === 0xfd) vectorInstruction();
    else if (opcode === 0x11) {
      number(OPCODE);
      number(OPCODE);
    } else if ((opcode >= 0x02 && opcode <= 0x04) || (opcode >= 0x23 && opcode <= 0x26)) number(OPCODE);
  };

  bytes(OTHER, PREAMBLE_BYTES);
  while (position < module.length) {
    const [section, size] = [number(OTHER), number(OTHER)];
    if (section !== CODE_SECTION) {
      bytes(OTHER, size);
      continue;
    }
    for (let functions = number(FUNCTION_HEADER); functions > 0; functions--) {
      const end = number(FUNCTION_HEADER) + position;
      for (let left = 2 * number(FUNCTION_HEADER); left > 0; left--) number(FUNCTION_HEADER);
      while (position < end) instruction();
    }
  }
  return lengths;
}

/**
 * Returns the streams of a valid module.
 * @param {Uint8Array} module
 */
export function split(module) {
  const streams = Array.from({ length: STREAMS }, () => new Uint8Array(module.length));
  const lengths = walk(module, streams, false);
  return streams.map((stream, index) => stream.slice(0, lengths[index]));
}

/**
 * Returns the module that was split into these streams.
 * @param {Uint8Array[]} streams
 */
export function join(streams) {
  const module = new Uint8Array(streams.reduce((sum, stream) => sum + stream.length, 0));
  walk(module, streams, true);
  return module;
}
