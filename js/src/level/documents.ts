// Gets the JSON of a level or a prefab, as a copy, from an object, a text or a URL.
import { record } from "../runtime/arguments.js";
import type { JsonValue } from "../runtime/values.js";

export function parseLevel(name: string, data: object | string): Record<string, JsonValue> {
  try {
    return record(
      name,
      JSON.parse(typeof data === "string" ? data.replace(/^\uFEFF/, "") : JSON.stringify(record(name, data))) as Record<
        string,
        JsonValue
      >,
    );
  } catch (error) {
    throw error instanceof SyntaxError ? new SyntaxError(`${name}: ${error.message}`) : error;
  }
}

export async function download(url: string | URL): Promise<{ data: object; baseUrl: string }> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${String(url)}: ${response.status} ${response.statusText}`);
  return { data: parseLevel(String(url), await response.text()), baseUrl: response.url };
}
