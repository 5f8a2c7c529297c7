import { execFileSync } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";

/** Makes a git repository of the checkout as it now is, with a branch `main`. */
export function commitCheckout(repository) {
  const git = (cwd, ...words) => execFileSync("git", words, { cwd, encoding: "utf8", stdio: "pipe" });
  for (const file of git(".", "ls-files", "--cached", "--others", "--exclude-standard").split("\n").filter(existsSync))
    cpSync(file, join(repository, file));
  git(repository, "init", "--initial-branch=main");
  git(repository, "add", ".");
  git(repository, "-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-m", "All");
  return repository;
}
