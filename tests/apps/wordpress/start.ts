/** WordPress, with the blog of a bakery. */
import { cp, mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type App, type Data, LOGIN } from "../app.ts";
import { cached } from "../cache.ts";
import { unpack } from "../debian.ts";
import { submitLogin } from "../login.ts";
import { installPhp, type Php } from "../php.ts";
import { run } from "../programs.ts";
import { serveCopy } from "../server.ts";
import { startDatabase } from "./database.ts";

const PACKAGES = [
  ...["wordpress", "wordpress-theme-twentytwentythree", "php-getid3"],
  ...["libjs-cropper", "libjs-prototype", "libjs-scriptaculous", "libjs-underscore"],
];

const own = (file: string): string => fileURLToPath(new URL(file, import.meta.url));

/** Returns the folder that is served. */
async function install(): Promise<string> {
  const sources = ["wp-config.php", "offline.php"].map((file) => readFile(own(file), "utf8"));
  const inputs = [...PACKAGES, ...(await Promise.all(sources))];
  const site = "usr/share/wordpress";
  const root = await cached("wordpress", inputs, async (folder) => {
    await unpack(PACKAGES, folder);
    await cp(own("wp-config.php"), join(folder, site, "wp-config.php"));
    await cp(own("offline.php"), join(folder, site, "wp-content/mu-plugins/offline.php"));
  });
  return join(root, site);
}

async function seededTemplate(php: Php, site: string): Promise<string> {
  const login = [LOGIN.user, LOGIN.password];
  const inputs = [site, ...login, await readFile(own("seed.php"), "utf8")];
  return cached("wordpress-template", inputs, async (folder) => {
    await mkdir(join(folder, "uploads"));
    const stop = await startDatabase(folder);
    await run(php(folder, [own("seed.php"), site, ...login])).finally(stop);
  });
}

export async function startWordPress(): Promise<App> {
  const [php, site] = await Promise.all([installPhp(), install()]);
  const server = await serveCopy(await seededTemplate(php, site), (copy, address) =>
    php(copy, ["-S", address.host, "-t", site, own("router.php")], { APP_ORIGIN: address.origin }),
  );
  const { origin, folder } = server;
  const stopDatabase = await startDatabase(folder);
  const records = (...args: string[]): Promise<string> =>
    run(php(folder, [own("records.php"), ...args]));
  return {
    origin,
    home: `${origin}/wp-admin/`,
    logIn: (page) => submitLogin(page, `${origin}/wp-login.php`, "log", "pwd"),
    data: async () => JSON.parse(await records("dump")) as Data,
    plant: async (text) => void (await records("plant", text)),
    close: () => stopDatabase().then(server.close),
  };
}
