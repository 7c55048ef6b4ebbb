import type { TestContext } from "node:test";
import { serve } from "./loopback.ts";

/** A page's body, or a redirect, or a file. */
export type Resource = string | { redirect: string } | { file: string; content: string };

/** Unlike `t.after`, this runs even when an earlier hook has failed. */
export function atEnd(t: TestContext, cleanUp: () => Promise<void>): void {
  t.signal.addEventListener("abort", () => void cleanUp(), { once: true });
}

/** Serves these paths, whatever the method, and keeps each request as `GET /path` or `POST /path body`. */
export async function servePages(t: TestContext, pages: Record<string, Resource>) {
  const received: string[] = [];
  const server = await serve(async (request, response) => {
    const [path = ""] = (request.url ?? "").split("?");
    const body = (await request.toArray()).join("");
    if (path !== "/favicon.ico") received.push(`${request.method} ${request.url} ${body}`.trim());
    const page = pages[path];
    if (page === undefined) {
      response.writeHead(404, { "content-type": "text/plain" }).end("Not found");
    } else if (typeof page === "string") {
      response.writeHead(200, { "content-type": "text/html; charset=utf-8" });
      response.end(`<!doctype html><title>Fixture</title><body>${page}`);
    } else if ("redirect" in page) {
      response.writeHead(302, { location: page.redirect }).end();
    } else {
      const disposition = `attachment; filename="${page.file}"`;
      response.writeHead(200, { "content-type": "text/csv", "content-disposition": disposition });
      response.end(page.content);
    }
  });
  atEnd(t, server.close);
  const posts = () => received.filter((line) => line.startsWith("POST"));
  return { origin: server.origin, received, posts };
}
