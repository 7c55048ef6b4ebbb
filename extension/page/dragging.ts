/** The drag tool. Pages start a drag only after a pause, so it is made in several steps. */
import { controlOf } from "./controls.ts";
import { requireEnabled } from "./focus.ts";
import { describe, nameOf } from "./names.ts";
import type { Operation } from "./operation.ts";
import { point, pointerAt } from "./pointer.ts";
import { closest } from "./tree.ts";

/** The field by which a plan names where a drag may end. */
const TARGET_LABEL = "Dropped on";
/** More than pages let a pointer stray during a click. */
const FIRST_MOVE_PIXELS = 12;

/** Past the target's middle, so that a sortable list puts the item in the target's place. */
function dropPoint(source: Element, target: Element): PointerEventInit {
  const at = pointerAt(target);
  const [from, to] = [source.getBoundingClientRect(), target.getBoundingClientRect()];
  const share = from.top < to.top ? 0.75 : 0.25;
  return { ...at, clientY: to.top + to.height * share, buttons: 1 };
}

function byPointer(source: Element, target: Element, start: PointerEventInit): (() => void)[] {
  const nearby = { ...start, clientY: (start.clientY ?? 0) + FIRST_MOVE_PIXELS };
  let end: PointerEventInit;
  return [
    () => point(source, "move", nearby),
    () => {
      end = dropPoint(source, target);
      point(target, "over", end);
      point(target, "move", end);
    },
    () => point(target, "move", end),
    () => point(target, "up", { ...end, buttons: 0 }),
  ];
}

function byBrowser(dragged: Element, target: Element, start: PointerEventInit): (() => void)[] {
  const dataTransfer = new DataTransfer();
  const send = (at: Element, type: string, init: PointerEventInit): boolean =>
    at.dispatchEvent(new DragEvent(type, { ...init, dataTransfer }));
  if (!send(dragged, "dragstart", start)) return [];
  let [end, isWanted] = [start, false];
  return [
    () => {
      end = dropPoint(dragged, target);
      send(target, "dragenter", end);
      isWanted = !send(target, "dragover", end);
    },
    () => isWanted && send(target, "drop", end),
    () => send(dragged, "dragend", end),
  ];
}

export function drag(source: Element, target: Element): Operation {
  const control = controlOf(source);
  requireEnabled(control);
  const output = `Dragged ${describe(control)} onto ${describe(target)}.`;
  return {
    kind: "press",
    control,
    chooses: [TARGET_LABEL, nameOf(target)],
    perform() {
      const start = { ...pointerAt(source), buttons: 1 };
      point(source, "down", start);
      // Some lists make an item draggable only once it is pressed.
      const dragged = closest(source, "[draggable=true]");
      const steps = dragged ? byBrowser(dragged, target, start) : byPointer(source, target, start);
      return { output, steps };
    },
  };
}
