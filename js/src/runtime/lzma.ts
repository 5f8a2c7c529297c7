// Decodes the .lzma format with the usual parameters (lc 3, lp 0, pb 2), as the LZMA SDK's specification gives it. The
// platform's own decompressors are asynchronous, and the package loads with no await.

const HEADER_SIZE = 13;
const POSITION_STATES = 4;
const STATES = 12;
/** The states below this follow a literal. */
const LITERAL_STATES = 7;

/** Probabilities, in 2048ths, which start at a half. */
const newModel = (size: number) => new Uint16Array(size).fill(1024);

/** Range and code are unsigned 32-bit numbers that are held as signed ones, so that engines never box them. */
class RangeDecoder {
  #range = -1;
  #code = 0;

  constructor(
    private readonly input: Uint8Array,
    private at: number,
  ) {
    for (let i = 0; i < 5; i++) this.#code = (this.#code << 8) | input[this.at++];
  }

  bit(model: Uint16Array, index: number): number {
    const chance = model[index];
    const bound = Math.imul(this.#range >>> 11, chance);
    const bit = this.#code >>> 0 < bound >>> 0 ? 0 : 1;
    model[index] = bit ? chance - (chance >> 5) : chance + ((2048 - chance) >> 5);
    this.#range = bit ? (this.#range - bound) | 0 : bound;
    if (bit) this.#code = (this.#code - bound) | 0;
    this.#refill();
    return bit;
  }

  /** A number of `count` bits that have no model. */
  direct(count: number): number {
    let value = 0;
    while (count-- > 0) {
      this.#range >>>= 1;
      const bit = this.#code >>> 0 < this.#range ? 0 : 1;
      if (bit) this.#code = (this.#code - this.#range) | 0;
      value = 2 * value + bit;
      this.#refill();
    }
    return value;
  }

  /** A number of `count` bits, the highest first, each modelled by those before it. */
  tree(model: Uint16Array, start: number, count: number): number {
    let node = 1;
    for (let i = 0; i < count; i++) node = 2 * node + this.bit(model, start + node);
    return node - (1 << count);
  }

  /** The same with the lowest bit first. */
  reversedTree(model: Uint16Array, start: number, count: number): number {
    const reversed = this.tree(model, start, count);
    let value = 0;
    for (let i = 0; i < count; i++) value = 2 * value + ((reversed >> i) & 1);
    return value;
  }

  #refill(): void {
    if (this.#range >>> 24 !== 0) return;
    this.#range <<= 8;
    this.#code = (this.#code << 8) | this.input[this.at++];
  }
}

/** Returns a function that reads a match's length, less the shortest. */
function lengthReader(coder: RangeDecoder): (positionState: number) => number {
  const [choice, low, middle, high] = [2, 8 * POSITION_STATES, 8 * POSITION_STATES, 256].map(newModel);
  return (positionState) => {
    if (!coder.bit(choice, 0)) return coder.tree(low, 8 * positionState, 3);
    return coder.bit(choice, 1) ? 16 + coder.tree(high, 0, 8) : 8 + coder.tree(middle, 8 * positionState, 3);
  };
}

/** Returns a function that reads a match's distance, less one. */
function distanceReader(coder: RangeDecoder): (length: number) => number {
  const [slots, near, lowBits] = [4 * 64, 128, 16].map(newModel);
  return (length) => {
    const slot = coder.tree(slots, 64 * Math.min(length, 3), 6);
    if (slot < 4) return slot;
    const bits = (slot >> 1) - 1;
    const base = (2 | (slot & 1)) << bits;
    if (slot < 14) return base + coder.reversedTree(near, base - slot, bits);
    return base + 16 * coder.direct(bits - 4) + coder.reversedTree(lowBits, 0, 4);
  };
}

/** After a match, the byte that would have come next guides the bits until one differs. Otherwise `guide` is -1. */
function readLiteral(coder: RangeDecoder, model: Uint16Array, previous: number, guide: number): number {
  const start = 0x300 * (previous >> 5);
  let node = 1;
  for (let shift = 7, isGuided = guide >= 0; shift >= 0; shift--) {
    const expected = (guide >> shift) & 1;
    const bit = coder.bit(model, start + node + (isGuided ? 0x100 * (1 + expected) : 0));
    node = 2 * node + bit;
    isGuided &&= bit === expected;
  }
  return node & 0xff;
}

/** The input must be sound, and give its length in its header. */
export function decodeLzma(input: Uint8Array): Uint8Array {
  const output = new Uint8Array(new DataView(input.buffer, input.byteOffset).getUint32(5, true));
  const coder = new RangeDecoder(input, HEADER_SIZE);
  const [isMatch, isLong] = [newModel(STATES * POSITION_STATES), newModel(STATES * POSITION_STATES)];
  const [isRepeat, olderThan, literals] = [newModel(STATES), newModel(3 * STATES), newModel(8 * 0x300)];
  const [readLength, readRepeatLength, readDistance] = [
    lengthReader(coder),
    lengthReader(coder),
    distanceReader(coder),
  ];
  // The last four distances, the newest first.
  const distances = [0, 0, 0, 0];
  for (let at = 0, state = 0; at < output.length;) {
    const positionState = at % POSITION_STATES;
    const afterLiteral = state < LITERAL_STATES;
    if (!coder.bit(isMatch, POSITION_STATES * state + positionState)) {
      const guide = afterLiteral ? -1 : output[at - distances[0] - 1];
      output[at] = readLiteral(coder, literals, at > 0 ? output[at - 1] : 0, guide);
      at++;
      state = Math.max(state - (state < 10 ? 3 : 6), 0);
      continue;
    }
    let age = 0;
    let length: number;
    if (coder.bit(isRepeat, state)) {
      while (age < 3 && coder.bit(olderThan, 3 * state + age)) age++;
      const isOneByte = age === 0 && !coder.bit(isLong, POSITION_STATES * state + positionState);
      length = isOneByte ? -1 : readRepeatLength(positionState);
      state = afterLiteral ? 8 + Number(isOneByte) : 11;
    } else {
      length = readLength(positionState);
      distances[(age = 3)] = readDistance(length);
      state = afterLiteral ? 7 : 10;
    }
    const distance = distances[age];
    for (; age > 0; age--) distances[age] = distances[age - 1];
    distances[0] = distance;
    for (const end = at + length + 2; at < end; at++) output[at] = output[at - distance - 1];
  }
  return output;
}
