/** Two open-source projects, fetched from their packages and made into repositories with a remote. */
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";

export type Project = "humanize" | "bytesize";

/** Each is run in an empty folder, and leaves the project in `work` with its tests ready to run. */
const SET_UP: Record<Project, string> = {
  humanize: `
    python3 -m pip download --quiet --no-deps --no-binary humanize humanize==4.9.0
    tar xzf humanize-4.9.0.tar.gz && mv humanize-4.9.0 work && cd work
    python3 -m venv .venv && .venv/bin/pip install --quiet --editable '.[tests]'`,
  bytesize: `
    cargo init --quiet --lib --vcs none --name fetch fetch && cd fetch
    cargo add --quiet bytesize@=1.3.0 && cargo vendor --quiet && cd ..
    mv fetch/vendor/bytesize work && cd work
    mv Cargo.toml.orig Cargo.toml && rm .cargo-checksum.json
    printf 'Cargo.lock\\ntarget\\n' > .gitignore
    cargo test --quiet --all-features`,
};

const MAKE_REPOSITORY = `
    git init --quiet --initial-branch main . && git init --quiet --bare ../origin.git
    git config user.name Tester && git config user.email tester@example.org
    git add --all && git commit --quiet --message 'As released' && git tag released
    git remote add origin ../origin.git && git push --quiet --set-upstream origin main`;

export function bash(script: string, folder: string): string {
  const options = { cwd: folder, encoding: "utf8", stdio: "pipe" } as const;
  return execFileSync("bash", ["-euo", "pipefail", "-c", script], options);
}

/** Returns the workspace. */
export function setUp(project: Project, folder: string): string {
  mkdirSync(folder, { recursive: true });
  bash(SET_UP[project] + MAKE_REPOSITORY, folder);
  return join(folder, "work");
}
