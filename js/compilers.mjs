// The two compilers that can build the WebAssembly module: the system's clang, and, where there is none, the clang that
// npm installs, which is itself WebAssembly. Each has `compile(jobs)`, for jobs of `{ words, input, output }`, and
// `link(words, inputs, output)`.
import { execFile, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { promisify } from "node:util";
import { Worker } from "node:worker_threads";

const DEBIAN_HEADERS = "/usr/include/wasm32-wasi";
/** Each worker of the packaged clang takes about half a gigabyte. */
const MAX_WORKERS = 4;

/** Gives each of the runners a job whenever it has finished its last. */
async function share(jobs, runners) {
  const waiting = [...jobs];
  const work = async (run) => {
    for (let job; (job = waiting.pop());) await run(job);
  };
  await Promise.all(runners.map(work));
}

function systemCompiler(program, headers) {
  const run = (words) => promisify(execFile)(program, ["--target=wasm32-wasi", ...words]);
  const compile = ({ words, input, output }) => run([...headers, ...words, "-c", input, "-o", output]);
  return {
    compile: (jobs) => share(jobs, Array(availableParallelism()).fill(compile)),
    link: (words, inputs, output) => run([...words, ...inputs, "-o", output]),
  };
}

/** Runs jobs for js/packaged-clang.mjs on as many threads. */
async function inWorkers(jobs, count) {
  const workers = Array.from({ length: count }, () => new Worker(new URL("packaged-clang.mjs", import.meta.url)));
  const runnerFor = (worker) => (job) =>
    new Promise((resolve, reject) => {
      worker.removeAllListeners().once("message", resolve).once("error", reject).postMessage(job);
    });
  try {
    await share(jobs, workers.map(runnerFor));
  } finally {
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
}

const packagedCompiler = {
  compile(jobs) {
    console.error("There is no clang-19 for WebAssembly here, so npm's is used. This takes a few minutes.");
    return inWorkers(
      jobs.map(({ words, input, output }) => ({ words: [...words, "-c"], inputs: [input], output })),
      Math.min(availableParallelism(), MAX_WORKERS),
    );
  },
  link: (words, inputs, output) => inWorkers([{ words, inputs, output }], 1),
};

function canLink(program) {
  const words = ["--target=wasm32-wasi", "-mexec-model=reactor", "-xc", "-", "-o", "-"];
  return existsSync(DEBIAN_HEADERS) && spawnSync(program, words, { input: "int x;" }).status === 0;
}

/** KINEMESH_WASM_CC names a compiler that knows its own headers, such as a WASI SDK's; or is "npm" for the packaged one. */
export function chooseCompiler(named = process.env.KINEMESH_WASM_CC) {
  if (named && named !== "npm") return systemCompiler(named, []);
  return !named && canLink("clang-19")
    ? systemCompiler("clang-19", ["-nostdlibinc", "-isystem", DEBIAN_HEADERS])
    : packagedCompiler;
}
