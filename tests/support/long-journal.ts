/** The journal of a schedule with many runs behind it, made by repeating a real run. */
import { createHash } from "node:crypto";

interface Line {
  hash: string;
  entry: { seq: number; prev: string; event: { ended?: { call: number } } };
}

/** The journal's last run, which must have ended, is made `times` more. Returns the new lines and the new head. */
export function moreRuns(journal: string[], times: number) {
  const run = journal.slice(journal.findLastIndex((line) => line.includes('"run-started"')));
  const added: string[] = [];
  let { hash } = JSON.parse(journal.at(-1) ?? "") as Line;
  for (let again = 1; again <= times; again += 1) {
    for (const line of run) {
      const { entry } = JSON.parse(line) as Line;
      const later = again * run.length;
      if (entry.event.ended) entry.event.ended.call += later;
      const text = JSON.stringify({ ...entry, seq: entry.seq + later, prev: hash });
      hash = createHash("sha256").update(text).digest("hex");
      added.push(`{"hash":"${hash}","entry":${text}}`);
    }
  }
  return { added, head: { entries: journal.length + added.length, hash } };
}
