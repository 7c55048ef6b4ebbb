/** Masks a command's output as it streams, before Pi shows it, saves it or gives it to a model. */
import { StringDecoder } from "node:string_decoder";
import { messageOf, withCore } from "#countersign";

/** No private key is longer. */
const LONGEST_KEY = 16 << 10;
/** A line that is longer is passed on in parts. */
const LONGEST_LINE = 1 << 20;

/** How much can be masked now. The component knows a secret only if it gets the whole line, or the whole key. */
function readyLength(text: string): number {
  const key = text.lastIndexOf("-----BEGIN ");
  const rest = key < 0 ? "" : text.slice(key);
  const isOpen = rest.length < LONGEST_KEY && rest.includes("PRIVATE KEY-----");
  const end = isOpen && !/-----END.*\n/.test(rest) ? key : text.length;
  const lines = text.lastIndexOf("\n", end - 1) + 1;
  if (lines > 0 || end < LONGEST_LINE) return Math.min(lines, end);
  return text.lastIndexOf(" ", end - 1) + 1 || end;
}

export class MaskedOutput {
  readonly #passOn: (data: Buffer) => void;
  readonly #decoder = new StringDecoder("utf8");
  #waiting = "";
  #endsInLine = false;
  #hasFailed = false;

  constructor(passOn: (data: Buffer) => void) {
    this.#passOn = passOn;
  }

  add(data: Buffer): void {
    this.#waiting += this.#decoder.write(data);
    this.#send(readyLength(this.#waiting));
  }

  flush(): void {
    this.#waiting += this.#decoder.end();
    this.#send(this.#waiting.length);
  }

  /** Adds a line of Countersign's own after the output. */
  note(text: string): void {
    this.flush();
    this.#waiting = `${this.#endsInLine ? "\n" : ""}[Countersign] ${text}\n`;
    this.flush();
  }

  /** It is called from a stream's event, where an exception would end Pi. */
  #send(length: number): void {
    const text = this.#waiting.slice(0, length);
    this.#waiting = this.#waiting.slice(length);
    if (text === "" || this.#hasFailed) return;
    this.#endsInLine = !text.endsWith("\n");
    try {
      this.#passOn(Buffer.from(withCore(({ tooling }) => tooling.maskOutput(text.toWellFormed()))));
    } catch (error) {
      this.#hasFailed = true;
      const why = `The rest is left out, because it could not be masked: ${messageOf(error)}`;
      this.#passOn(Buffer.from(`\n[Countersign] ${why}\n`));
    }
  }
}
