/** CodeMirror, Ace and Monaco, whose text is not in the field that takes their keys. */
import { type EditorRequest, FROM_EDITOR, TO_EDITOR } from "../editors/protocol.ts";

export const CODE_EDITOR = ".CodeMirror, .cm-editor, .ace_editor, .monaco-editor";
/** The part of such an editor that has the focus while one types. */
export const CODE_INPUT = `.CodeMirror > div > textarea, .CodeMirror-code[contenteditable=true], .cm-content,
  .ace_text-input, .monaco-editor :is(textarea.inputarea, .native-edit-context)`;

export function codeEditorOf(field: Element): Element | undefined {
  return (field.matches(CODE_INPUT) && field.closest(CODE_EDITOR)) || undefined;
}

/** Gives the editor's whole text, or nothing if its own interface cannot be reached. */
export function askEditor(editor: Element, request: EditorRequest): string | undefined {
  let text: string | undefined;
  const onAnswer = (event: Event): void => {
    text = String((event as CustomEvent<string>).detail).replace(/\r\n/g, "\n");
  };
  addEventListener(FROM_EDITOR, onAnswer);
  const detail = JSON.stringify(request);
  editor.dispatchEvent(new CustomEvent(TO_EDITOR, { detail, composed: true }));
  removeEventListener(FROM_EDITOR, onAnswer);
  return text;
}

/** The lines that are drawn, which of a long text are only some. Monaco keeps them in any order. */
export function drawnText(editor: Element): string {
  const lines = [...editor.querySelectorAll(".view-line, .cm-line, .ace_line, .CodeMirror-line")];
  const top = (line: Element): number => line.getBoundingClientRect().top;
  const texts = lines.toSorted((a, b) => top(a) - top(b)).map((line) => line.textContent ?? "");
  return texts.join("\n").replaceAll("\u00a0", " ");
}

/** An editor often stands in for a text area, which it hides and which has the label. */
export function replacedField(field: Element): Element | undefined {
  const editor = codeEditorOf(field);
  const outer = editor?.closest(".EasyMDEContainer") ?? editor;
  const before = outer?.previousElementSibling;
  return before instanceof HTMLTextAreaElement ? before : undefined;
}
