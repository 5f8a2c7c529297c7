// Reads and rewrites the sections of a WebAssembly module.

const SECTION = { custom: 0, imports: 2, exports: 7, code: 10 };
const FUNCTION_NAMES = 1;
const FUNCTION_EXPORT = 0;
// No locals, `unreachable`, `end`.
const TRAP = Buffer.of(0, 0x00, 0x0b);

class Reader {
  at = 0;

  /** @param {Buffer} bytes */
  constructor(bytes) {
    this.bytes = bytes;
  }

  number() {
    let value = 0;
    for (let scale = 1, more = true; more; scale *= 128) {
      more = this.bytes[this.at] >= 128;
      value += scale * (this.bytes[this.at++] & 127);
    }
    return value;
  }

  block() {
    const length = this.number();
    return this.bytes.subarray(this.at, (this.at += length));
  }

  list(readItem) {
    return Array.from({ length: this.number() }, readItem);
  }

  /** Reads numbered blocks to the end, as a module and its name section hold. */
  sections() {
    const sections = [];
    while (this.at < this.bytes.length) sections.push({ id: this.number(), content: new Reader(this.block()) });
    return sections;
  }
}

const numberBytes = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...numberBytes(value >>> 7)]);
const writeBlock = (bytes) => Buffer.concat([Buffer.from(numberBytes(bytes.length)), bytes]);
const writeList = (items) => Buffer.concat([Buffer.from(numberBytes(items.length)), ...items]);
const sectionsOf = (module) => new Reader(module.subarray(8)).sections();

/** The name of each function, by its index. */
export function functionNames(module) {
  const { content } = sectionsOf(module).find(
    (section) => section.id === SECTION.custom && section.content.block().toString() === "name",
  );
  const names = content.sections().find(({ id }) => id === FUNCTION_NAMES).content;
  return new Map(names.list(() => [names.number(), names.block().toString()]));
}

/** Returns a module, which imports only functions, with all its own but those in `kept` made traps and not exported. */
export function keepFunctions(module, kept) {
  const names = functionNames(module);
  const keeps = (index) => kept.has(names.get(index));
  const imported =
    sectionsOf(module)
      .find(({ id }) => id === SECTION.imports)
      ?.content.number() ?? 0;
  const rewrite = {
    [SECTION.code]: (code) =>
      code
        .list((_, index) => [code.block(), imported + index])
        .map(([body, index]) => writeBlock(keeps(index) ? body : TRAP)),
    [SECTION.exports]: (exports) =>
      exports
        .list(() => {
          const [start, , kind, index] = [exports.at, exports.block(), exports.number(), exports.number()];
          return kind !== FUNCTION_EXPORT || keeps(index) ? exports.bytes.subarray(start, exports.at) : null;
        })
        .filter(Boolean),
  };
  const sections = sectionsOf(module).map(({ id, content }) =>
    Buffer.concat([Buffer.of(id), writeBlock(rewrite[id] ? writeList(rewrite[id](content)) : content.bytes)]),
  );
  return Buffer.concat([module.subarray(0, 8), ...sections]);
}
