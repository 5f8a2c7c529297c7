// The form in which a WebAssembly module is embedded in a script: its operands sorted by kind into streams, which
// compresses a tenth better, then LZMA, then base64. That is plain ASCII, so it needs no declared charset.
import { decodeLzma } from "./lzma.js";

export interface PackedModule {
  /** The length of each stream. */
  readonly lengths: readonly number[];
  readonly base64: string;
}

const STREAM = { opcodes: 0, locals: 1, offsets: 2, integers: 3, callees: 4, floats: 5 };

/**
 * Walks a module, calling `move` with the stream of each byte in turn. That returns the byte, or -1 after the last. What
 * is not code is taken for code too, which does no harm, since packing and unpacking go the same way.
 */
export function walkModule(move: (stream: number) => number): void {
  const moveLeb = (stream: number) => {
    while (move(stream) >= 0x80);
  };
  for (let opcode; (opcode = move(STREAM.opcodes)) >= 0;) {
    const isVectorAccess = opcode === 0xfd && isVectorLoadOrStore(move);
    if (opcode >= 0x20 && opcode <= 0x22) {
      moveLeb(STREAM.locals);
    } else if (isVectorAccess || (opcode >= 0x28 && opcode <= 0x3e)) {
      move(STREAM.opcodes);
      moveLeb(STREAM.offsets);
    } else if (opcode === 0x41 || opcode === 0x42) {
      moveLeb(STREAM.integers);
    } else if (opcode === 0x10) {
      moveLeb(STREAM.callees);
    } else if (opcode === 0x43 || opcode === 0x44) {
      for (let i = opcode === 0x43 ? 4 : 8; i > 0; i--) move(STREAM.floats);
    }
  }
}

/** Moves the number of a SIMD instruction. */
function isVectorLoadOrStore(move: (stream: number) => number): boolean {
  const first = move(STREAM.opcodes);
  if (first >= 0x80) move(STREAM.opcodes);
  return first <= 11 || (first >= 84 && first <= 93);
}

export function unpackModule({ lengths, base64 }: PackedModule): BufferSource {
  const text = atob(base64);
  const packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
  const streams = decodeLzma(packed);
  const cursors = lengths.map((_, i) => lengths.slice(0, i).reduce((sum, length) => sum + length, 0));
  const bytes = new Uint8Array(streams.length);
  let at = 0;
  walkModule((stream) => (at < bytes.length ? (bytes[at++] = streams[cursors[stream]++]) : -1));
  return bytes;
}
