/** DokuWiki, with the handbook of a small company. */
import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { type App, LOGIN } from "../app.ts";
import { cached } from "../cache.ts";
import { unpack } from "../debian.ts";
import { submitLogin } from "../login.ts";
import { installPhp, type Php } from "../php.ts";
import { run } from "../programs.ts";
import { serveCopy } from "../server.ts";
import { readData } from "./data.ts";
import { PAGES, USERS } from "./seed.ts";

const PACKAGES = [
  ...["dokuwiki", "libjs-jquery", "libjs-jquery-cookie", "libjs-jquery-ui"],
  ...["libphp-simplepie", "php-geshi", "php-phpseclib", "php-random-compat"],
];
const SYSTEM_PATH =
  /(?<=['"])(?=\/(etc\/dokuwiki|var\/lib\/dokuwiki|usr\/share\/(php|javascript)))/g;
/** One installation serves many copies of the data. */
const PRELOAD = "<?php define('DOKU_CONF', getenv('APP_DATA') . '/conf/');";
const SETTINGS = {
  "local.php":
    "<?php $conf['title'] = 'Handbook'; $conf['useacl'] = 1; $conf['superuser'] = '@admin';",
  "local.protected.php": `<?php $conf['savedir'] = getenv('APP_DATA') . '/data';
    $conf['updatecheck'] = $conf['dnslookups'] = $conf['jquerycdn'] = 0; $conf['license'] = '';`,
  "plugins.local.php":
    "<?php $plugins['popularity'] = $plugins['extension'] = $plugins['testing'] = 0;",
  "acl.auth.php": "* @ALL 0\n* @user 16\n",
};
const DATA_FOLDERS = "attic cache index locks log media media_attic media_meta meta pages tmp";

/** Returns the folder that is served. */
async function install(): Promise<string> {
  const inputs = [...PACKAGES, PRELOAD, SYSTEM_PATH.source];
  const site = "usr/share/dokuwiki";
  const root = await cached("dokuwiki", inputs, async (folder) => {
    await unpack(PACKAGES, folder);
    // Debian writes the system's paths into the code.
    for (const part of ["inc", "lib/exe", "vendor/composer"]) {
      const names = await readdir(join(folder, site, part));
      for (const name of names.filter((name) => name.endsWith(".php"))) {
        const file = join(folder, site, part, name);
        await writeFile(
          file,
          (await readFile(file, "utf8")).replace(SYSTEM_PATH, () => folder),
        );
      }
    }
    await writeFile(join(folder, "etc/dokuwiki/preload.php"), PRELOAD);
  });
  return join(root, site);
}

async function write(file: string, text: string): Promise<void> {
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, text);
}

function writePage(folder: string, id: string, text: string): Promise<void> {
  return write(join(folder, "data/pages", `${id.replaceAll(":", "/")}.txt`), text);
}

function seededTemplate(php: Php, site: string): Promise<string> {
  const hash = createHash("md5").update(LOGIN.password).digest("hex");
  const users = USERS.map(
    ([id, name, groups]) => `${id}:${hash}:${name}:${id}@example.com:${groups}\n`,
  );
  const settings = { ...SETTINGS, "users.auth.php": users.join("") };
  return cached("dokuwiki-template", [site, JSON.stringify([settings, PAGES])], async (folder) => {
    for (const name of DATA_FOLDERS.split(" ")) {
      await mkdir(join(folder, "data", name), { recursive: true });
    }
    for (const [name, text] of Object.entries(settings))
      await write(join(folder, "conf", name), text);
    for (const [id, text] of Object.entries(PAGES)) await writePage(folder, id, text);
    await run(php(folder, [join(site, "bin/indexer.php"), "--quiet"]));
  });
}

export async function startDokuWiki(): Promise<App> {
  const [php, site] = await Promise.all([installPhp(), install()]);
  const { origin, folder, close } = await serveCopy(
    await seededTemplate(php, site),
    (copy, address) => php(copy, ["-S", address.host, "-t", site]),
  );
  const home = `${origin}/doku.php?id=start`;
  return {
    origin,
    home,
    logIn: (page) => submitLogin(page, `${home}&do=login`, "u", "p"),
    data: () => readData(folder),
    plant: (text) => writePage(folder, "office:parking", text),
    close,
  };
}
