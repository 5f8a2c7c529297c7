// The count of frames, by which a scene is scanned, and the trees are aged, only once in each.

let frame = 1;
let isEnding = false;

/**
 * Starts a new frame for `autoUpdate: "frame"`. One starts by itself when your code returns to the event loop, when a
 * world steps, and when a player moves again; call this in a loop that does none of those.
 */
export function nextFrame(): void {
  frame++;
}

function endFrame(): void {
  isEnding = false;
  nextFrame();
}

export function currentFrame(): number {
  if (!isEnding) queueMicrotask(endFrame);
  isEnding = true;
  return frame;
}
