/** A page for each editor. Each starts with "old text", and `text()` gives what the editor itself holds. */
import type { LibraryPage } from "./library-site.ts";

const script = (path: string) => `<script src=/lib/${path}></script>`;
const style = (path: string) => `<link rel=stylesheet href=/lib/${path}>`;

export const EDITORS: Record<string, LibraryPage> = {
  "CodeMirror 5": {
    html: `${style("codemirror5/lib/codemirror.css")}${script("codemirror5/lib/codemirror.js")}
      <label for=e>Body</label><textarea id=e>old text</textarea>`,
    module: `const editor = CodeMirror.fromTextArea(e);
      window.ready = window.text = () => editor.getValue();`,
  },
  "CodeMirror 6": {
    html: "<div id=e></div>",
    module: `import { EditorView, basicSetup } from "codemirror";
      const view = new EditorView({ doc: "old text", extensions: [basicSetup], parent: e });
      window.ready = window.text = () => view.state.doc.toString();`,
  },
  Monaco: {
    html: `<div id=e style="height: 200px"></div>${script("monaco-editor/min/vs/loader.js")}`,
    module: `window.require.config({ paths: { vs: "/lib/monaco-editor/min/vs" } });
      window["require"].call(window, ["vs/editor/editor.main"], () => {
        const editor = monaco.editor.create(e, { value: "old text" });
        window.ready = window.text = () => editor.getValue();
      });`,
  },
  Lexical: {
    html: "<div id=e contenteditable role=textbox aria-label=Post></div>",
    module: `import * as lexical from "lexical";
      import { registerRichText } from "@lexical/rich-text";
      const editor = lexical.createEditor({ namespace: "post" });
      editor.setRootElement(e);
      registerRichText(editor);
      const old = () => lexical.$createParagraphNode().append(lexical.$createTextNode("old text"));
      editor.update(() => lexical.$getRoot().append(old()));
      window.ready = window.text = () => editor.read(() => lexical.$getRoot().getTextContent());`,
  },
  ProseMirror: {
    html: `${style("prosemirror-view/style/prosemirror.css")}<div id=e></div>`,
    module: `import { EditorState } from "prosemirror-state";
      import { EditorView } from "prosemirror-view";
      import { schema } from "prosemirror-schema-basic";
      const doc = schema.node("doc", null, schema.node("paragraph", null, schema.text("old text")));
      const view = new EditorView(e, { state: EditorState.create({ doc }) });
      window.ready = window.text = () => view.state.doc.textBetween(0, view.state.doc.content.size, "\\n", "\\n");`,
  },
  Quill: {
    html: `${style("quill/dist/quill.core.css")}${script("quill/dist/quill.js")}<div id=e>old text</div>`,
    module: `const editor = new Quill(e); window.ready = window.text = () => editor.getText();`,
  },
  TinyMCE: {
    html: `${script("tinymce/tinymce.min.js")}<form><textarea id=e>old text</textarea><button>Save</button></form>`,
    module: `tinymce.init({ target: e, promotion: false }).then(([editor]) => {
        window.ready = window.text = () => editor.getContent({ format: "text" });
      });`,
  },
  Trix: {
    html: `${script("trix/dist/trix.umd.min.js")}<input id=kept type=hidden value="old text">
      <trix-editor id=e input=kept></trix-editor>`,
    module: `window.text = () => e.editor.getDocument().toString();
      setInterval(() => (window.ready = e.editor), 20);`,
  },
};
