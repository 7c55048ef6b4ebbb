/** A company's network: a proxy, and a certificate that only the system trusts. All of it is on loopback. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { type AddressInfo, connect, type Server } from "node:net";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { createServer as createTlsServer } from "node:tls";
import { MODEL_NAME } from "../support/model.ts";
import { type Desk, openDesk, planned } from "./desk.ts";

/** No resolver knows this name, so only the proxy can lead to it. */
const HOST = "models.invalid";
const ANSWER = planned({ kind: "answer", text: "It is a notebook." });

async function listen(t: TestContext, server: Server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => void server.close());
  return (server.address() as AddressInfo).port;
}

function passOn(from: NodeJS.ReadWriteStream, port: number) {
  const to = connect(port, "127.0.0.1");
  from.on("error", () => to.destroy());
  to.on("error", () => from.end());
  from.pipe(to).pipe(from);
}

/** Puts TLS and a proxy in front of the model's server, and names that proxy in the environment. */
async function behindProxy(t: TestContext, desk: Desk, modelUrl: string) {
  const [key, cert] = [join(desk.workspace, "../key.pem"), join(desk.workspace, "../cert.pem")];
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=${HOST}`;
  const extensions = [`subjectAltName=DNS:${HOST}`, "basicConstraints=critical,CA:FALSE"];
  const flags = extensions.flatMap((extension) => ["-addext", extension]);
  execFileSync("openssl", [...request.split(" "), ...flags, "-keyout", key, "-out", cert], {
    stdio: "ignore",
  });
  const secure = createTlsServer({ key: readFileSync(key), cert: readFileSync(cert) }, (socket) =>
    passOn(socket, Number(new URL(modelUrl).port)),
  );
  const securePort = await listen(t, secure);
  const asked: (string | undefined)[] = [];
  const proxy = createServer().on("connect", ({ url }, socket) => {
    asked.push(url);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    passOn(socket, securePort);
  });
  desk.env.HTTPS_PROXY = `http://127.0.0.1:${await listen(t, proxy)}`;
  return { asked, cert };
}

test("a model is reached through the proxy, once the system trusts its certificate", async (t) => {
  const desk = openDesk(t);
  const model = await desk.model(ANSWER);
  const { asked, cert } = await behindProxy(t, desk, model.url);
  const ask = ["run", "What is this?", "--url", `https://${HOST}/v1`, "--model", MODEL_NAME];
  assert.match((await desk.run(ask)).text, /certificate.*SSL_CERT_FILE/);
  assert.equal(model.requests.length, 0);

  desk.env.SSL_CERT_FILE = cert;
  assert.match((await desk.run(ask)).stdout, /It is a notebook/);
  assert.deepEqual(asked, [`${HOST}:443`, `${HOST}:443`]);
});

test("a model on this machine is not asked through the proxy", async (t) => {
  const desk = openDesk(t);
  const model = await desk.model(ANSWER);
  const { asked } = await behindProxy(t, desk, model.url);
  assert.match((await desk.run(["run", "What is this?", ...model.flags])).stdout, /a notebook/);
  assert.deepEqual(asked, []);
});
