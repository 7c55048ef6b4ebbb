/** Debian's PHP, set up so that it can neither fetch an address nor send mail. */
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { unpackPrograms } from "./debian.ts";
import type { Command } from "./programs.ts";

const PACKAGES = ["cli", "common", "gd", "mbstring", "mysql", "opcache", "xml"];
const EXTENSIONS =
  "ctype exif fileinfo gd iconv mbstring mysqlnd mysqli tokenizer xml dom simplexml";
const SETTINGS = [
  "zend_extension=opcache",
  "allow_url_fopen=0",
  "disable_functions=fsockopen,pfsockopen,stream_socket_client",
  "sendmail_path=/bin/true",
  "display_errors=0",
  "log_errors=1",
  "memory_limit=256M",
];

/** The command that runs PHP on the copy of an app's data that is in `folder`. */
export type Php = (folder: string, args: string[], env?: Record<string, string>) => Command;

export async function installPhp(): Promise<Php> {
  const packages = PACKAGES.map((name) => `php8.2-${name}`);
  const { root, env: libraries } = await unpackPrograms("php", packages);
  const modules = join(root, "usr/lib/php");
  const version = (await readdir(modules)).find((name) => /^\d{8}$/.test(name)) ?? "";
  const settings = [
    `extension_dir=${join(modules, version)}`,
    ...EXTENSIONS.split(" ").map((name) => `extension=${name}`),
    ...SETTINGS,
  ].flatMap((setting) => ["-d", setting]);
  return (folder, args, env) => ({
    program: join(root, "usr/bin/php8.2"),
    args: ["-n", ...settings, "-d", `session.save_path=${folder}`, ...args],
    env: { ...libraries, APP_DATA: folder, ...env },
  });
}
