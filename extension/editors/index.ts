/**
 * Runs in the page's own world. A code editor draws only the lines in view and keeps its text in a script,
 * so that text is read and replaced through the editor's own interface.
 */
import { type EditorRequest, FROM_EDITOR, PASTE, TO_EDITOR } from "./protocol.ts";

const INSTALLED = Symbol.for("countersign-editors");

interface Editor {
  read(): string;
  /** Does nothing if the editor is read-only. */
  replace(text: string): void;
}

interface CodeMirror5 {
  getValue(): string;
  setValue(text: string): void;
  isReadOnly(): boolean;
}

interface CodeMirror6 {
  state: { readOnly: boolean; doc: { length: number; toString(): string } };
  dispatch(change: object): void;
}

interface Ace {
  getValue(): string;
  setValue(text: string, cursor: number): void;
  getReadOnly(): boolean;
}

interface Monaco {
  getDomNode(): Element | null;
  getValue(): string;
  getModel(): { getFullModelRange(): object } | null;
  executeEdits(source: string, edits: object[]): boolean;
}

function codeMirror5(root: Element): Editor | undefined {
  const editor = (root as { CodeMirror?: CodeMirror5 }).CodeMirror;
  if (!editor) return undefined;
  return {
    read: () => editor.getValue(),
    replace(text) {
      if (!editor.isReadOnly()) editor.setValue(text);
    },
  };
}

function codeMirror6(root: Element): Editor | undefined {
  type Link = { view?: CodeMirror6 };
  const content = root.querySelector(".cm-content") as { cmTile?: Link; cmView?: Link } | null;
  const view = (content?.cmTile ?? content?.cmView)?.view;
  if (!view) return undefined;
  return {
    read: () => view.state.doc.toString(),
    replace(insert) {
      if (view.state.readOnly) return;
      const changes = { from: 0, to: view.state.doc.length, insert };
      view.dispatch({ changes, userEvent: "input" });
    },
  };
}

function ace(root: Element): Editor | undefined {
  const editor = (root as { env?: { editor?: Ace } }).env?.editor;
  if (!editor) return undefined;
  return {
    read: () => editor.getValue(),
    replace(text) {
      if (!editor.getReadOnly()) editor.setValue(text, 1);
    },
  };
}

/** Monaco can be reached only where the page has made it a global. */
function monaco(root: Element): Editor | undefined {
  const library = (window as { monaco?: { editor?: { getEditors?(): Monaco[] } } }).monaco;
  const editor = library?.editor?.getEditors?.().find((one) => one.getDomNode() === root);
  if (!editor) return undefined;
  return {
    read: () => editor.getValue(),
    replace(text) {
      editor.executeEdits("keyboard", [{ range: editor.getModel()?.getFullModelRange(), text }]);
    },
  };
}

function answer(event: Event): void {
  const [root] = event.composedPath();
  if (!(root instanceof Element)) return;
  const editor = codeMirror5(root) ?? codeMirror6(root) ?? ace(root) ?? monaco(root);
  if (!editor) return;
  const { replaceWith } = JSON.parse((event as CustomEvent<string>).detail) as EditorRequest;
  if (replaceWith !== undefined) editor.replace(replaceWith);
  dispatchEvent(new CustomEvent(FROM_EDITOR, { detail: editor.read() }));
}

/** Firefox lets a page read only a clipboard that was filled in its own world. */
function paste(asked: Event): void {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", (asked as CustomEvent<string>).detail);
  const event = new ClipboardEvent("paste", { bubbles: true, cancelable: true, composed: true });
  Object.defineProperty(event, "clipboardData", { value: clipboardData });
  if (asked.composedPath()[0]?.dispatchEvent(event) === false) asked.preventDefault();
}

if (!Object.hasOwn(window, INSTALLED)) {
  Object.defineProperty(window, INSTALLED, { value: true });
  addEventListener(TO_EDITOR, answer, true);
  addEventListener(PASTE, paste, true);
}
