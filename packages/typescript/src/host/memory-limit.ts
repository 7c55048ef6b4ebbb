/** WebAssembly's JavaScript API cannot cap a module's own memory, so the cap is written into the module. */

const PAGE_BYTES = 1 << 16;
const MOST_PAGES = 1 << 16;
const HEADER_BYTES = 8;
const MEMORY_SECTION = 5;
const HAS_MAXIMUM = 1;

/** An unsigned LEB128 number, and the place after it. */
function readNumber(bytes: Uint8Array, start: number): [value: number, next: number] {
  let value = 0;
  for (let at = start; ; at += 1) {
    const byte = bytes[at];
    if (byte === undefined) throw new Error("the module ends in the middle of a number");
    value += (byte & 0x7f) * 128 ** (at - start);
    if (byte < 0x80) return [value, at + 1];
  }
}

const written = (value: number): number[] =>
  value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...written(value >>> 7)];

/** A module that has no memory of its own comes back as it is. */
export function withMemoryLimit(
  module: Buffer<ArrayBuffer>,
  limitBytes: number,
): Buffer<ArrayBuffer> {
  for (let at = HEADER_BYTES; at < module.length;) {
    const [size, start] = readNumber(module, at + 1);
    if (module[at] === MEMORY_SECTION) {
      const [count, flags] = module.subarray(start);
      if (count !== 1 || (flags ?? 0) > HAS_MAXIMUM)
        throw new Error("its memory cannot be limited");
      const [least] = readNumber(module, start + 2);
      const most = Math.min(Math.floor(limitBytes / PAGE_BYTES), MOST_PAGES);
      if (most < least) throw new Error(`memoryLimitBytes must be at least ${least * PAGE_BYTES}`);
      const body = [1, HAS_MAXIMUM, ...written(least), ...written(most)];
      const section = Uint8Array.of(MEMORY_SECTION, body.length, ...body);
      return Buffer.concat([module.subarray(0, at), section, module.subarray(start + size)]);
    }
    at = start + size;
  }
  return module;
}
