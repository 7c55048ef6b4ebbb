/** Serves a page around a widget's own package. */
import { readFile } from "node:fs/promises";
import { extname, join } from "node:path";
import type { TestContext } from "node:test";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { serve } from "../support/loopback.ts";
import { atEnd } from "../support/pages.ts";
import { page } from "./harness.ts";

export interface LibraryPage {
  /** It may load a package's files from `/lib/`. */
  html: string;
  /** A module that is bundled, and run after that. */
  module?: string;
}

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

async function bundled(contents: string, resolveDir: string): Promise<string> {
  const loader = { ".css": "empty", ".ttf": "empty" } as const;
  const stdin = { contents, resolveDir };
  const { outputFiles } = await build({ stdin, loader, bundle: true, write: false });
  return outputFiles[0]?.text ?? "";
}

/** Returns once the page has set `window.ready`. */
export async function openLibraryPage(t: TestContext, { html, module }: LibraryPage, root = ROOT) {
  const code = await bundled(module ?? "", root);
  const server = await serve(async ({ url = "" }, response) => {
    const { pathname } = new URL(url, "http://site");
    const send = (type: string, body: string | Buffer) =>
      response.writeHead(200, { "content-type": `${type}; charset=utf-8` }).end(body);
    if (pathname === "/module.js") return send("text/javascript", code);
    if (!pathname.startsWith("/lib/")) {
      return send("text/html", `<!doctype html><body>${html}<script src=/module.js></script>`);
    }
    const file = await readFile(join(root, "node_modules", pathname.slice(5))).catch(() => "");
    return send(extname(pathname) === ".css" ? "text/css" : "text/javascript", file);
  });
  atEnd(t, server.close);
  await page.goto(server.origin);
  await page.waitForFunction("window.ready");
}
