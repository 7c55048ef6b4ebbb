/** Shows things in each of Pi's modes: its terminal interface, RPC, and print or JSON. */
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { truncateToWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { asText, lines, type Row } from "./draw.ts";
import { pick } from "./picker.ts";
import { layOut } from "./table.ts";

const SHEET = "countersign-sheet";

export function registerSheets(pi: ExtensionAPI): void {
  pi.registerEntryRenderer<Row[]>(SHEET, ({ data = [] }, _options, theme) => {
    const paint = ({ tone }: Row, text: string): string => {
      if (tone === "heading") return theme.bold(theme.fg("accent", text));
      return tone === "warning" ? theme.fg("warning", text) : text;
    };
    const framed = (text: string, width: number): string =>
      truncateToWidth(` ${theme.fg("border", "│")} ${text}`, width);
    const render = (width: number): string[] =>
      data.flatMap((row) => {
        if (row.table) {
          // Where even the narrowest columns do not fit, a line wraps so that none of it is lost.
          const room = Math.max(1, width - 3);
          const parts = layOut(row.table, room).flatMap((line) => wrapTextWithAnsi(line, room));
          return parts.map((part) => framed(part, width));
        }
        // In a narrow window a long marker would leave the text no room.
        const marker = row.marker.length > width / 2 ? "  | " : row.marker;
        const room = Math.max(1, width - marker.length - 3);
        return lines({ ...row, marker }, (line) => wrapTextWithAnsi(line, room)).map((parts) =>
          framed(paint(row, parts.join("")), width),
        );
      });
    let drawn = { width: 0, lines: [] as string[] };
    return {
      render(width) {
        // The empty line keeps one sheet from reading as part of the one before.
        if (drawn.width !== width) drawn = { width, lines: ["", ...render(width)] };
        return drawn.lines;
      },
      invalidate: () => (drawn.width = 0),
    };
  });
}

export function say(
  ctx: ExtensionContext,
  text: string,
  level: "info" | "warning" | "error" = "info",
): void {
  if (ctx.hasUI) ctx.ui.notify(text, level);
  else process.stderr.write(`${text}\n`);
}

export function show(pi: ExtensionAPI, ctx: ExtensionContext, rows: Row[]): void {
  if (ctx.mode === "tui") pi.appendEntry(SHEET, rows);
  else say(ctx, asText(rows));
}

/** An RPC client may ignore notices, so there the rows are part of the question itself. */
export function choose(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  dialog: { rows: Row[]; question: string; options: string[]; signal?: AbortSignal },
): Promise<string | undefined> {
  const { rows, question, options, signal } = dialog;
  if (ctx.mode === "rpc")
    return ctx.ui.select(`${asText(rows)}\n\n${question}`, options, { signal });
  show(pi, ctx, rows);
  return pick(ctx, question, options, signal);
}
