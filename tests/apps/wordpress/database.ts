/** A MariaDB that keeps its data in one folder, and listens only on a socket there. */
import { existsSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { userInfo } from "node:os";
import { join } from "node:path";
import { unpackPrograms } from "../debian.ts";
import { startProcess } from "../server.ts";

/** Returns the function that stops it. */
export async function startDatabase(folder: string): Promise<() => Promise<void>> {
  const { root, env } = await unpackPrograms("mariadb", ["mariadb-server-core"]);
  const socket = join(folder, "db.sock");
  await mkdir(join(folder, "db", "wordpress"), { recursive: true });
  const args = [
    "--no-defaults",
    `--basedir=${join(root, "usr")}`,
    `--datadir=${join(folder, "db")}`,
    `--socket=${socket}`,
    `--user=${userInfo().username}`,
    "--skip-networking",
    "--skip-grant-tables",
    // MyISAM's tables are a few small files, so a copy of them is quick to make.
    "--innodb=OFF",
    "--default-storage-engine=MyISAM",
  ];
  const program = join(root, "usr/sbin/mariadbd");
  const stop = await startProcess({ program, args, env }, () => existsSync(socket));
  return () => stop().then(() => rm(socket, { force: true }));
}
