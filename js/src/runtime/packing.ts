// The form in which a WebAssembly module is embedded in a script: its operands sorted by kind into streams, which
// compresses a tenth better, then LZMA, then base64. That is plain ASCII, so it needs no declared charset.
import { decodeLzma } from "./lzma.js";

export interface PackedModule {
  /** The length of each stream. */
  readonly lengths: readonly number[];
  readonly base64: string;
}

const STREAM = { opcodes: 0, locals: 1, offsets: 2, integers: 3, callees: 4, constants: 5, depths: 6, sections: 7 };
const HEADER_SIZE = 8;
const CODE_SECTION = 10;

/** Moves the next byte of a module to or from a stream, and returns it, or -1 after the last. */
type Move = (stream: number) => number;

function moveBytes(move: Move, stream: number, count: number): void {
  while (count-- > 0) move(stream);
}

function moveLeb(move: Move, stream: number): number {
  let value = 0;
  for (let scale = 1, byte = 0x80; byte >= 0x80; scale *= 0x80) value += scale * ((byte = move(stream)) & 0x7f);
  return value;
}

function moveVectorInstruction(move: Move): void {
  const number = moveLeb(move, STREAM.opcodes);
  if (number <= 11 || (number >= 84 && number <= 93)) moveMemoryOperands(move);
  else if (number <= 13) moveBytes(move, STREAM.constants, 16);
  if ((number >= 21 && number <= 34) || (number >= 84 && number <= 91)) move(STREAM.opcodes);
}

function moveMemoryOperands(move: Move): void {
  move(STREAM.opcodes);
  moveLeb(move, STREAM.offsets);
}

/** An operand that is not known here is taken for an instruction, which packing and unpacking both do alike. */
function moveInstruction(move: Move): void {
  const opcode = move(STREAM.opcodes);
  if (opcode >= 0x20 && opcode <= 0x22) moveLeb(move, STREAM.locals);
  else if (opcode >= 0x28 && opcode <= 0x3e) moveMemoryOperands(move);
  else if (opcode === 0x41 || opcode === 0x42) moveLeb(move, STREAM.integers);
  else if (opcode === 0xfd) moveVectorInstruction(move);
  else if (opcode === 0x10) moveLeb(move, STREAM.callees);
  else if (opcode === 0x0c || opcode === 0x0d) moveLeb(move, STREAM.depths);
  else if (opcode === 0x43 || opcode === 0x44) moveBytes(move, STREAM.constants, opcode === 0x43 ? 4 : 8);
}

/** Moves each byte of a module in turn. `moved` says how many have gone so far. */
export function walkModule(move: Move, moved: () => number): void {
  moveBytes(move, STREAM.sections, HEADER_SIZE);
  while (move(STREAM.sections) !== CODE_SECTION) moveBytes(move, STREAM.sections, moveLeb(move, STREAM.sections));
  const end = moveLeb(move, STREAM.sections) + moved();
  while (moved() < end) moveInstruction(move);
  while (move(STREAM.sections) >= 0);
}

export function unpackModule({ lengths, base64 }: PackedModule): BufferSource {
  const text = atob(base64);
  const packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
  const streams = decodeLzma(packed);
  const cursors = lengths.map((_, i) => lengths.slice(0, i).reduce((sum, length) => sum + length, 0));
  const bytes = new Uint8Array(streams.length);
  let at = 0;
  walkModule(
    (stream) => (at < bytes.length ? (bytes[at++] = streams[cursors[stream]++]) : -1),
    () => at,
  );
  return bytes;
}
