/** Reads DokuWiki's records from its files. */
import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Data, Fields } from "../app.ts";

/** By their ids, such as "office:parking". */
async function files(folder: string, read: (content: Buffer) => Fields): Promise<Data[string]> {
  const table: Data[string] = {};
  for (const name of await readdir(folder, { recursive: true })) {
    const path = join(folder, name);
    if ((await stat(path)).isDirectory()) continue;
    table[name.replaceAll("/", ":").replace(/\.txt$/, "")] = read(await readFile(path));
  }
  return table;
}

export async function readData(folder: string): Promise<Data> {
  const text = (content: Buffer): Fields => ({ text: content.toString().trim() });
  const { "users.auth.php": accounts, ...settings } = await files(join(folder, "conf"), text);
  const lines = String(accounts?.text).match(/^[^#\s].*/gm) ?? [];
  const users = lines.map((line): [string, Fields] => {
    const [id = "", password = "", name = "", email = "", groups = ""] = line.split(":");
    return [id, { password, name, email, groups }];
  });
  return {
    pages: await files(join(folder, "data/pages"), text),
    media: await files(join(folder, "data/media"), (content) => ({ size: content.length })),
    users: Object.fromEntries(users),
    settings,
  };
}
