/** Reads and replaces the text of rich and code editors. */
import { PASTE } from "../editors/protocol.ts";
import { askEditor, codeEditorOf, drawnText } from "./code-editors.ts";
import { BUBBLING } from "./focus.ts";
import { describe } from "./names.ts";
import { focusedElement, squeeze } from "./tree.ts";

/** What the agent last typed in each rich editor. */
const typed = new WeakMap<Element, string>();

/** Editors differ in whether a blank line is a paragraph of its own, and in their spaces. */
function filledLines(text: string): string {
  return text.split("\n").map(squeeze).filter(Boolean).join("\n");
}

/** For the frame of a rich editor, whose own page script does the typing. */
export function noteTypedIn(frame: Element, text: string): void {
  typed.set(frame, text);
}

/** Gives the text as it was typed, while the editor holds nothing but that. */
export function asTypedIn(editor: Element, shown: string): string {
  const text = typed.get(editor);
  return text !== undefined && filledLines(text) === filledLines(shown) ? text : shown;
}

export function editorText(field: HTMLElement): string {
  const code = codeEditorOf(field);
  if (!code) return asTypedIn(field, field.innerText).trim();
  return (askEditor(code, {}) ?? drawnText(code)).trim();
}

/** Says whether the page took the text. */
function paste(field: Element, text: string): boolean {
  return !field.dispatchEvent(new CustomEvent(PASTE, { ...BUBBLING, detail: text }));
}

function replaceByKeys(field: Element, text: string): void {
  const held = navigator.userAgent.includes("Macintosh") ? { metaKey: true } : { ctrlKey: true };
  const press = (init: KeyboardEventInit): boolean =>
    field.dispatchEvent(new KeyboardEvent("keydown", { ...BUBBLING, ...init }));
  press({ ...held, key: "a", code: "KeyA", keyCode: 65 });
  if (text === "") press({ key: "Backspace", code: "Backspace", keyCode: 8 });
  else if (field instanceof HTMLTextAreaElement) document.execCommand("insertText", false, text);
  else paste(field, text);
}

function selectAll(editor: Element): void {
  getSelection()?.selectAllChildren(editor);
  // A tab that is not showing may not send this.
  document.dispatchEvent(new Event("selectionchange"));
}

function replaceSelection(editor: Element, text: string): void {
  // Editing commands go to whatever has the focus, and the page may have moved it.
  if (focusedElement() !== editor) return;
  // TinyMCE leaves a paste of plain text to the browser, which does nothing for one that a script made.
  const takesPaste = !editor.matches(".mce-content-body");
  if (text.includes("\n") && takesPaste && paste(editor, text)) return;
  const inputType = text === "" ? "deleteContentBackward" : "insertText";
  const input = { ...BUBBLING, inputType, data: text || null, targetRanges: selectedRanges() };
  // Such editors cancel this event, and make the change themselves.
  if (!editor.dispatchEvent(new InputEvent("beforeinput", input))) return;
  document.execCommand(text === "" ? "delete" : "insertText", false, text);
}

function selectedRanges(): StaticRange[] {
  const selection = getSelection();
  return selection?.rangeCount ? [new StaticRange(selection.getRangeAt(0))] : [];
}

/** Gives the steps that are left. A rich editor learns of a new focus or selection only after a pause. */
export function replaceInEditor(field: Element, text: string): (() => void)[] {
  typed.set(field, text);
  const code = codeEditorOf(field);
  if (!code) {
    if (focusedElement() !== field) throw new Error(`The ${describe(field)} refused the focus.`);
    return [() => selectAll(field), () => replaceSelection(field, text)];
  }
  if (askEditor(code, { replaceWith: text }) === undefined) replaceByKeys(field, text);
  return [];
}
