// Checks the `autoUpdate` option of raycasters and players.
import type { AutoUpdate } from "../mirror/scene-mirror.js";
import { wrongType } from "../runtime/arguments.js";

export function autoUpdateOption(name: string, value: unknown = true): AutoUpdate {
  if (typeof value !== "boolean" && value !== "frame") throw wrongType(name, value, 'true or false, or "frame"');
  return value;
}
