/** A list of choices in Pi's terminal. Pi's own moves on j and k, so a message being typed could approve. */
import {
  DynamicBorder,
  type ExtensionContext,
  getSelectListTheme,
} from "@earendil-works/pi-coding-agent";
import { Container, SelectList, Text, type TuiAltScreen } from "@earendil-works/pi-tui";

const HINT = "↑↓ choose   Enter decide   Escape not now";

export function pick(
  ctx: ExtensionContext,
  question: string,
  options: string[],
  signal?: AbortSignal,
): Promise<string | undefined> {
  return ctx.ui.custom<string | undefined>(
    (tui, theme, _keybindings, done) => {
      // If the person had scrolled up, an earlier card could be the one in view.
      const window = tui as Partial<TuiAltScreen>;
      window.scrollToBottom?.();
      const hint = window.scrollToBottom ? `${HINT}   PageUp scroll` : HINT;

      const items = options.map((value) => ({ value, label: value }));
      const list = new SelectList(items, 13, getSelectListTheme());
      const dismiss = (): void => done(undefined);
      list.onSelect = ({ value }) => done(value);
      list.onCancel = dismiss;
      signal?.addEventListener("abort", dismiss);

      const border = new DynamicBorder((text) => theme.fg("border", text));
      const title = new Text(theme.bold(theme.fg("accent", question)), 1, 0);
      const box = new Container();
      for (const part of [border, title, list, new Text(theme.fg("dim", hint), 1, 0), border]) {
        box.addChild(part);
      }
      return {
        render: (width) => box.render(width),
        invalidate: () => box.invalidate(),
        handleInput(keys) {
          list.handleInput(keys);
          tui.requestRender();
        },
        dispose: () => signal?.removeEventListener("abort", dismiss),
      };
    },
    { blocked: { kind: "permission", message: question } },
  );
}
