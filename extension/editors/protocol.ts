/** What crosses between the page script and the code editors' adapter in the page's own world. */

/** Dispatched on a code editor's outer element. Its detail is the JSON of an `EditorRequest`. */
export const TO_EDITOR = "countersign-to-editor";
/** Dispatched on the window before that returns, if the editor is known. Its detail is the editor's text. */
export const FROM_EDITOR = "countersign-from-editor";

export interface EditorRequest {
  /** Left out, the text is only read. */
  replaceWith?: string;
}

/** Dispatched on a field, with the text to paste as its detail. It is cancelled if the page takes the text. */
export const PASTE = "countersign-paste";
