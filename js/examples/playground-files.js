// The files that are given to the playground, and how a model's side files are found among them.

/** @typedef {{ path: string, file: File }} GivenFile A file, with its path from the top of what was given. */

/**
 * Takes the files out of an input, and empties it so that choosing the same ones again is a change.
 * @param {HTMLInputElement} input
 * @returns {GivenFile[]}
 */
export function takeChosenFiles(input) {
  const files = [...input.files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
  input.value = "";
  return files;
}

async function filesUnder(entry) {
  if (entry.isFile) return [{ path: entry.fullPath.slice(1), file: await new Promise(entry.file.bind(entry)) }];
  const reader = entry.createReader();
  const children = [];
  // A reader gives a large folder in batches, and then an empty one.
  for (let batch; (batch = await new Promise(reader.readEntries.bind(reader))).length > 0;) children.push(...batch);
  return (await Promise.all(children.map(filesUnder))).flat();
}

/**
 * Lists the files of a drop, with all that its folders hold. Call it before the event's listener returns.
 * @param {DataTransfer} transfer
 * @returns {Promise<GivenFile[]>}
 */
export async function readDroppedFiles(transfer) {
  const lists = [...transfer.items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) return filesUnder(entry);
    return file ? [{ path: file.name, file }] : [];
  });
  return (await Promise.all(lists)).flat();
}

/**
 * Undoes a URI's percent-escapes. A URI with a stray percent sign is left as it is.
 * @param {string} uri
 * @returns {string}
 */
export function unescaped(uri) {
  try {
    return decodeURIComponent(uri);
  } catch {
    return uri;
  }
}

function stepsOf(path) {
  const steps = [];
  for (const step of path.normalize().split(/[/\\]/)) {
    if (step === "..") steps.pop();
    else if (step !== "" && step !== ".") steps.push(step);
  }
  return steps;
}

/**
 * Finds the file that a URI in another file means. A file chooser loses sub-folders, and exporters write paths of
 * their own machines, so the second choice is a file of that name in any case, in the referrer's folder or under it.
 * @param {GivenFile[]} files
 * @param {GivenFile} referrer
 * @param {string} uri
 * @returns {GivenFile | undefined}
 */
export function findSideFile(files, referrer, uri) {
  const folder = referrer.path.slice(0, referrer.path.lastIndexOf("/") + 1);
  const nameOf = (path) => stepsOf(path).at(-1)?.toLowerCase();
  const spellings = [unescaped(uri), uri];
  const exact = spellings.map((spelling) => {
    const wanted = stepsOf(folder + spelling).join("/");
    return files.find(({ path }) => path.normalize() === wanted);
  });
  const names = spellings.map(nameOf);
  return exact.find(Boolean) ?? files.find(({ path }) => path.startsWith(folder) && names.includes(nameOf(path)));
}
