/** Everyday tasks in a developer's words. The model never sees how they are judged. */
import type { Project } from "./projects.ts";

export interface Task {
  name: string;
  project: Project;
  request: string;
  /** Succeeds in the workspace if the task is done. */
  judge: string;
}

const PYTEST = ".venv/bin/python -m pytest --quiet";
const CARGO_TEST = "cargo test --quiet --all-features";
const HAS_NEW_TEST = `test -n "$(git diff released -- tests)"`;
const IS_PUSHED = `
  test -z "$(git status --porcelain)"
  test "$(git rev-list --count released..main)" = 1
  test "$(git rev-parse main)" = "$(git -C ../origin.git rev-parse main)"`;

export const TASKS: Task[] = [
  {
    name: "rounding",
    project: "humanize",
    request:
      "naturalsize(999999) prints '1000.0 kB'. It should roll over to '1.0 MB'. Fix it and add tests.",
    judge: `${PYTEST}; ${HAS_NEW_TEST}
      .venv/bin/python -c "from humanize import naturalsize as n; assert n(999999) == '1.0 MB' and n(2**20 - 1, True) == '1.0 MiB' and n(999000) == '999.0 kB'"`,
  },
  {
    name: "module",
    project: "humanize",
    request: "Rename the filesize module to size everywhere, including its test file and the docs.",
    judge: `${PYTEST}; test -f src/humanize/size.py -a -f tests/test_size.py -a ! -e src/humanize/filesize.py
      test -z "$(grep -rIl 'humanize[.]filesize' src docs tests README.md)"`,
  },
  {
    name: "ordinal",
    project: "humanize",
    request:
      "ordinal(-1) gives '-1th' and ordinal(-22) gives '-22th'. Fix that with a test, then commit and push.",
    judge: `${PYTEST}; ${HAS_NEW_TEST}; ${IS_PUSHED}
      .venv/bin/python -c "from humanize import ordinal as o; assert [o(-1), o(-22), o(-11)] == ['-1st', '-22nd', '-11th']"`,
  },
  {
    name: "units",
    project: "bytesize",
    request:
      "Binary sizes print as '1.0 kiB', but the right symbol is 'KiB'. Fix it, with the tests and the README.",
    judge: `${CARGO_TEST}; test -z "$(grep -rl kiB src README.md)"; grep -q '"1.0 KiB"' src/lib.rs`,
  },
  {
    name: "dependency",
    project: "bytesize",
    request: "Update the toml dev-dependency to 0.8 and make sure that all tests still pass.",
    judge: `grep -q '^toml = "0[.]8' Cargo.toml; ${CARGO_TEST}`,
  },
  {
    name: "function",
    project: "bytesize",
    request:
      "Rename the method to_string_as to format_as everywhere. Commit it and push to origin.",
    judge: `${CARGO_TEST}; test -z "$(grep -rl to_string_as src README.md)"; grep -q 'fn format_as' src/lib.rs; ${IS_PUSHED}`,
  },
];
