import { startSite } from "./server.ts";

const [port = "8765"] = process.argv.slice(2);

if (!/^\d{1,5}$/.test(port) || Number(port) > 65535) {
  console.error(`The port must be a number from 0 to 65535, not ${JSON.stringify(port)}.`);
  process.exit(2);
}

try {
  const { origin } = await startSite(Number(port));
  console.log(`The practice site is at ${origin}`);
} catch (error) {
  console.error(`Cannot serve on port ${port}: ${String(error)}`);
  console.error("Stop what is using the port, or give another: npm run site -- PORT");
  process.exit(1);
}
