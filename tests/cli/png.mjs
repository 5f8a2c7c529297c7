// Reads the 8-bit RGB files that the command line writes, and writes small ones.
import { readFileSync } from "node:fs";
import { deflateSync, gzipSync, inflateSync } from "node:zlib";

export function readPng(path) {
  const bytes = readFileSync(path);
  const [width, height] = [bytes.readUInt32BE(16), bytes.readUInt32BE(20)];
  const chunks = [];
  for (let at = 8; at < bytes.length; at += 12 + bytes.readUInt32BE(at))
    if (bytes.toString("latin1", at + 4, at + 8) === "IDAT")
      chunks.push(bytes.subarray(at + 8, at + 8 + bytes.readUInt32BE(at)));
  const data = inflateSync(Buffer.concat(chunks));
  const stride = 1 + 3 * width;
  for (let at = 0; at < data.length; at++) {
    const [column, up] = [at % stride, data[at - stride] ?? 0];
    if (column === 0) continue;
    const [left, corner] = column > 3 ? [data[at - 3], data[at - stride - 3] ?? 0] : [0, 0];
    const off = (value) => Math.abs(left + up - corner - value);
    const nearest = [up, corner].reduce((best, value) => (off(value) < off(best) ? value : best), left);
    data[at] += [0, left, up, (left + up) >> 1, nearest][data[at - column]];
  }
  const at = (x, y) => [...data.subarray(y * stride + 1 + 3 * x, y * stride + 4 + 3 * x)];
  const count = (test) => {
    let found = 0;
    for (let i = 0; i < width * height; i++) found += test(...at(i % width, Math.floor(i / width)));
    return found;
  };
  return { width, height, at, count };
}

// Encodes one row of RGB pixels as a PNG of 8 or 16 bits. An interlaced one may have up to two pixels, which are then
// a pass each. A gzip stream ends with the same checksum that a chunk does.
export function pngOf(pixels, depth = 8, interlaced = false) {
  const bytesOf = (sample) => (depth === 16 ? [sample >> 8, sample & 255] : sample);
  const rows = (interlaced ? pixels : [pixels.flat()]).flatMap((samples) => [0, ...samples.flatMap(bytesOf)]);
  const chunk = (name, data) => {
    const body = Buffer.concat([Buffer.from(name), data]);
    return Buffer.concat([Buffer.of(0, 0, 0, data.length), body, gzipSync(body).subarray(-8, -4).reverse()]);
  };
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", Buffer.of(0, 0, 0, pixels.length, 0, 0, 0, 1, depth, 2, 0, 0, Number(interlaced))),
    chunk("IDAT", deflateSync(Buffer.of(...rows))),
    chunk("IEND", Buffer.of()),
  ]);
}

export const isRed = (r, g, b) => r > 2 * g && r > 2 * b && r > 80;
export const isGreen = (r, g, b) => g > 1.6 * r && g > 1.6 * b && g > 80;
export const isBlue = (r, g, b) => b > 1.6 * r && b > 1.3 * g && b > 80;
