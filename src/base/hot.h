// Marks a source file as one that a step, a ray, a player's move or a tree's build spends its time
// in.
//
// The WebAssembly build compiles a file that includes this header for speed, and every other file
// for size. Native builds compile them all alike.
