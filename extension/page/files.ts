/** The page's half of upload and download. */
import { controlOf } from "./controls.ts";
import { requireEnabled } from "./focus.ts";
import type { Attachment } from "./messages.ts";
import { describe, nameOf } from "./names.ts";
import { NotRun, type Operation } from "./operation.ts";
import { click } from "./pointer.ts";
import { isFileInput } from "./roles.ts";
import { closest, elementsIn, lineage } from "./tree.ts";
import { announceChange } from "./typing.ts";

/** A styled button stands beside the field that it opens. */
function fileFieldOf(element: Element): HTMLInputElement {
  const control = controlOf(element);
  const nearest = lineage(control)
    .map((at) => elementsIn(at).filter(isFileInput))
    .find((fields) => fields.length > 0);
  const [field, other] = nearest ?? [];
  if (field && !other) return field;
  const count = field ? "several file fields" : "no file field";
  throw new Error(
    `The ${describe(control)} has ${count} near it. Give the ref of one marked "file".`,
  );
}

function accepts(field: HTMLInputElement, { name, media_type }: Attachment): boolean {
  const kinds = field.accept
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);
  const fits = (kind: string): boolean => {
    if (kind.startsWith(".")) return name.toLowerCase().endsWith(kind);
    if (kind.endsWith("/*")) return kind === "*/*" || media_type.startsWith(kind.slice(0, -1));
    return kind === media_type;
  };
  return kinds.length === 0 || kinds.some(fits);
}

export function upload(element: Element, file: string): Operation {
  const field = fileFieldOf(element);
  requireEnabled(field);
  const target = describe(field);
  const kept = field.multiple ? [...(field.files ?? [])] : [];
  return {
    kind: "fill",
    control: field,
    fill: { field, value: [...kept.map(({ name }) => name), file].join(", ") },
    // Many pages send a file as soon as it is chosen.
    fields: [[nameOf(field) || "File", file]],
    perform({ attachment }) {
      if (!attachment) throw new NotRun("The user attached no such file.");
      if (!accepts(field, attachment)) {
        throw new NotRun(`The ${target} takes only ${JSON.stringify(field.accept)}.`);
      }
      const bytes = Uint8Array.from(atob(attachment.base64), (byte) => byte.charCodeAt(0));
      const chosen = new DataTransfer();
      for (const earlier of kept) chosen.items.add(earlier);
      chosen.items.add(new File([bytes], attachment.name, { type: attachment.media_type }));
      field.files = chosen.files;
      announceChange(field, new Event("input", { bubbles: true, composed: true }));
      return `Put ${JSON.stringify(attachment.name)} in ${target}.`;
    },
  };
}

/** The browser saves a plain link, even one that a click would show. Anything else is clicked. */
export function download(element: Element): Operation {
  const clicking = click(element);
  const anchor = closest(element, 'a[href]:not([href=""], [href^="#"])');
  const url = clicking.link;
  if (!anchor || !url || !/^https?:/.test(url)) return { ...clicking, link: undefined };
  const saves = { url, name: anchor.getAttribute("download") ?? "" };
  return { ...clicking, perform: () => ({ output: "", saves }) };
}
