/** Django's admin, on the small shop in django-shop/. */
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type App, type Data, type Fields, LOGIN } from "./app.ts";
import { cached } from "./cache.ts";
import { submitLogin } from "./login.ts";
import { type Command, run } from "./programs.ts";
import { pythonWith } from "./python.ts";
import { serveCopy } from "./server.ts";

const PROJECT = fileURLToPath(new URL("django-shop", import.meta.url));

/** Orders are known by their number, and the others by their name. */
export type ShopTable = "products" | "customers" | "orders";

/** The methods that it adds act on the database, so an open page does not know of them. */
export interface Django extends App {
  change(table: ShopTable, key: string, fields: Fields): Promise<void>;
  delete(table: ShopTable, key: string): Promise<void>;
  expireLogin(): Promise<void>;
}

function manage(python: string, folder: string, args: string[]): Command {
  const env = {
    DJANGO_SETTINGS_MODULE: "shop.settings",
    PYTHONPATH: PROJECT,
    PYTHONDONTWRITEBYTECODE: "1",
    SHOP_DATABASE: join(folder, "shop.sqlite3"),
    SHOP_UPLOADS: join(folder, "uploads"),
  };
  return { program: python, args: ["-m", "django", ...args], env };
}

async function seededTemplate(python: string): Promise<string> {
  const files = (await readdir(PROJECT, { recursive: true })).filter((it) => it.endsWith(".py"));
  const sources = await Promise.all(files.sort().map((it) => readFile(join(PROJECT, it), "utf8")));
  const login = [LOGIN.user, LOGIN.password];
  return cached("django-template", [python, ...login, ...sources], async (folder) => {
    await run(manage(python, folder, ["migrate", "--run-syncdb"]));
    await run(manage(python, folder, ["seed", ...login]));
  });
}

export async function startDjango(): Promise<Django> {
  const python = await pythonWith("django", join(PROJECT, "requirements.txt"));
  // Without --insecure, the admin's styles and scripts are served only in debug mode.
  const { origin, folder, close } = await serveCopy(await seededTemplate(python), (copy, address) =>
    manage(python, copy, ["runserver", "--noreload", "--insecure", address.host]),
  );
  const records = (...args: string[]): Promise<string> =>
    run(manage(python, folder, ["records", ...args]));
  return {
    origin,
    home: `${origin}/admin/`,
    logIn: (page) => submitLogin(page, `${origin}/admin/login/?next=/admin/`, "username"),
    data: async () => JSON.parse(await records("dump")) as Data,
    plant: async (notes) =>
      void (await records("change", "suppliers", "Westwood Timber", JSON.stringify({ notes }))),
    change: async (table, key, fields) =>
      void (await records("change", table, key, JSON.stringify(fields))),
    delete: async (table, key) => void (await records("delete", table, key)),
    expireLogin: async () => void (await records("expire-logins")),
    close,
  };
}
