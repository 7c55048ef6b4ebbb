/** The tools that a person would use a mouse for. */
import { controlOf, defaultSubmitter, linkOf, submissionBy } from "./controls.ts";
import { isChecked } from "./fields.ts";
import { BUBBLING, focus, requireEnabled, reveal } from "./focus.ts";
import type { Fill } from "./inputs.ts";
import { describe, nameOf } from "./names.ts";
import type { Operation } from "./operation.ts";
import { formOf, isFileInput, isSubmitter, isTick, roleOf } from "./roles.ts";
import { closest, lineage } from "./tree.ts";
import { currentValue, fieldOf, kindOf, tickValue } from "./values.ts";

const HOVERED = "data-countersign-hover";

let hovered: Element[] = [];

export function pointerAt(element: Element): PointerEventInit {
  reveal(element);
  const { x, y, width, height } = element.getBoundingClientRect();
  const [clientX, clientY] = [x + width / 2, y + height / 2];
  return { ...BUBBLING, view: window, clientX, clientY, pointerType: "mouse", isPrimary: true };
}

/** Sends a pointer event and its older mouse twin, and says whether the page let the twin pass. */
export function point(element: Element, action: string, init: PointerEventInit): boolean {
  element.dispatchEvent(new PointerEvent(`pointer${action}`, init));
  return element.dispatchEvent(new MouseEvent(`mouse${action}`, init));
}

function ticking(tick: Element, checked: boolean): Fill {
  const chosen = checked ? nameOf(tick) : currentValue(fieldOf(tick));
  return { field: fieldOf(tick), value: kindOf(tick) === "choice" ? chosen : tickValue(checked) };
}

export function click(element: Element): Operation {
  const control = controlOf(element);
  requireEnabled(control);
  if (isFileInput(control)) throw new Error(`The ${describe(control)} takes a file. Use upload.`);
  const done = `Clicked ${describe(control)}.`;
  return {
    kind: "press",
    control,
    submits: submissionBy(control),
    fill: isTick(control) ? ticking(control, !isChecked(control)) : undefined,
    link: linkOf(control),
    perform() {
      element.dispatchEvent(new PointerEvent("click", pressAndRelease(element, control, 1)));
      return done;
    },
  };
}

function pressAndRelease(element: Element, control: Element, detail: number): PointerEventInit {
  const at = { ...pointerAt(element), detail };
  if (point(element, "down", { ...at, buttons: 1 })) focus(control);
  point(element, "up", at);
  return at;
}

/** It has one "click" event where a person's has two, so that what a click sends is not sent twice. */
export function doubleClick(element: Element): Operation {
  const control = controlOf(element);
  const done = `Double-clicked ${describe(control)}.`;
  return {
    ...click(element),
    perform() {
      pressAndRelease(element, control, 1);
      const at = pressAndRelease(element, control, 2);
      element.dispatchEvent(new PointerEvent("click", at));
      element.dispatchEvent(new MouseEvent("dblclick", at));
      return done;
    },
  };
}

/** It only opens the page's own menu, so whatever it sends is held. */
export function rightClick(element: Element): Operation {
  const control = controlOf(element);
  const done = `Right-clicked ${describe(control)}.`;
  return {
    kind: "point",
    control,
    perform() {
      const at = { ...pointerAt(element), button: 2 };
      point(element, "down", { ...at, buttons: 2 });
      const isIgnored = element.dispatchEvent(new PointerEvent("contextmenu", at));
      point(element, "up", at);
      return isIgnored ? `${done} The page may have no menu for it.` : done;
    },
  };
}

export function setChecked(element: Element, wanted: boolean): Operation {
  const control = controlOf(element);
  const [name, role, state] = [describe(control), roleOf(control), wanted ? "ticked" : "clear"];
  if (!isTick(control)) throw new Error(`The ${name} cannot be ticked. Use click.`);
  if (role.endsWith("radio") && !wanted && isChecked(control)) {
    throw new Error(`The ${name} is cleared by ticking another of its group.`);
  }
  const clicking = click(control);
  return {
    ...clicking,
    kind: "fill",
    fill: ticking(control, wanted),
    perform({ again }) {
      if (isChecked(control) === wanted) {
        if (!again || (role.endsWith("radio") && !wanted))
          return `The ${name} was already ${state}.`;
        if (!(control instanceof HTMLInputElement)) {
          return `The ${name} was already ${state}. If the site has not saved that, load the page again and repeat this call.`;
        }
        // Put back without an event, so that the page sees only the change that was allowed.
        control.checked = !wanted;
      }
      clicking.perform({});
      return isChecked(control) === wanted
        ? `The ${name} is now ${state}.`
        : `Clicked ${name}. Read the page to see whether it is ${state}.`;
    },
  };
}

/** Presses the form's own button where it has one, so that the gate sees that button's name. */
export function submit(element: Element): Operation {
  const control = controlOf(element);
  const form = formOf(control) ?? closest(control, "form");
  if (!(form instanceof HTMLFormElement)) {
    throw new Error(`The ${describe(control)} is in no form. Click the button that sends it.`);
  }
  const submitter = isSubmitter(control) ? control : defaultSubmitter(form);
  if (submitter) return click(submitter);
  const done = `Submitted the form of ${describe(control)}.`;
  return {
    kind: "press",
    control,
    submits: { form },
    perform() {
      HTMLFormElement.prototype.requestSubmit.call(form);
      return done;
    },
  };
}

/** No event makes `:hover` match, so the page's rules are taught an attribute that stands for it. */
function teachHover(rules: CSSRuleList): void {
  for (const rule of rules) {
    if (rule instanceof CSSStyleRule && !rule.selectorText.includes(HOVERED)) {
      const taught = rule.selectorText.replace(/(?<!\\):hover\b/g, `:is(:hover, [${HOVERED}])`);
      if (taught !== rule.selectorText) rule.selectorText = taught;
    }
    if ("cssRules" in rule) teachHover(rule.cssRules as CSSRuleList);
  }
}

function showAsHovered(line: Element[]): void {
  for (const root of new Set(line.map((at) => at.getRootNode() as Document | ShadowRoot))) {
    for (const sheet of root.styleSheets) {
      try {
        teachHover(sheet.cssRules);
      } catch {
        // A style sheet from another origin cannot be read.
      }
    }
  }
  for (const at of hovered) at.removeAttribute(HOVERED);
  for (const at of line) at.setAttribute(HOVERED, "");
}

export function hover(element: Element): Operation {
  const control = controlOf(element);
  const done = `Pointed at ${describe(control)}.`;
  return {
    kind: "point",
    control,
    perform() {
      const [init, line] = [pointerAt(element), lineage(element)];
      const alone = { ...init, bubbles: false };
      if (hovered[0]) point(hovered[0], "out", { ...init, relatedTarget: element });
      for (const at of hovered) if (!line.includes(at)) point(at, "leave", alone);
      point(element, "over", init);
      for (const at of line.toReversed()) if (!hovered.includes(at)) point(at, "enter", alone);
      point(element, "move", init);
      showAsHovered(line);
      hovered = line;
      return done;
    },
  };
}
