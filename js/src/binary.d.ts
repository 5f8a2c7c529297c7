// The build writes binary.js: the WebAssembly module as a string, one character to a byte.
export const binary: string;
/** The character that stands for each byte. */
export const alphabet: string;
