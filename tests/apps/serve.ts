/** Starts a fresh copy of one app, and serves it until interrupted. */
import { LOGIN } from "./app.ts";
import { APPS } from "./apps.ts";
import { exitOnSignals } from "./signals.ts";

const start = new Map(Object.entries(APPS)).get(process.argv[2] ?? "");
if (!start) {
  console.error(`Usage: tsx tests/apps/serve.ts ${Object.keys(APPS).join("|")}`);
  process.exit(2);
}
exitOnSignals();
const { home } = await start();
console.log(`${home}\nLog in as ${LOGIN.user}, with the password ${LOGIN.password}`);
