/** Any control may submit a form by script. Unless the call was judged as a send, that is held back. */
import { submitEffect } from "./effects.ts";
import { describe } from "./names.ts";
import { isSubmitter } from "./roles.ts";
import { elementsIn } from "./tree.ts";

/** The guard is lifted when the page has settled, or after this if nobody asks. */
const LONGEST_MS = 4000;

interface NavigateEvent extends Event {
  formData: FormData | null;
  sourceElement?: Element | null;
}

/** Calls that were caught at it, with the form where that is known. They count as sends from then on. */
const caught = new Map<string, { form?: HTMLFormElement }>();
let heldBack = false;
let lift = (): void => undefined;

const keyOf = (tool: string, control: Element): string => `${tool} ${describe(control)}`;

export function caughtSubmitting(
  tool: string,
  control: Element,
): { form?: HTMLFormElement } | undefined {
  return caught.get(keyOf(tool, control));
}

export function guardAgainstSubmits(tool: string, control: Element): void {
  const key = keyOf(tool, control);

  function hold(event: Event, form?: HTMLFormElement): void {
    event.preventDefault();
    event.stopImmediatePropagation();
    caught.set(key, { form });
    heldBack = true;
  }

  function onSubmit(event: Event): void {
    const { target: form, submitter } = event as SubmitEvent;
    if (!(form instanceof HTMLFormElement)) return;
    const button = submitter && isSubmitter(submitter) ? submitter : undefined;
    if (submitEffect(form, button) === "sends") hold(event, form);
  }

  // `form.submit()` fires no submit event, so it shows only as a navigation.
  function onNavigate(event: Event): void {
    const { formData, sourceElement } = event as NavigateEvent;
    const form = sourceElement instanceof HTMLFormElement ? sourceElement : undefined;
    const sends = formData !== null || (form && submitEffect(form, undefined) === "sends");
    if (sends && event.cancelable) hold(event, form);
  }

  // A submit event does not leave its shadow root.
  const roots: EventTarget[] = [window, ...elementsIn().flatMap((at) => at.shadowRoot ?? [])];
  const { navigation } = window as { navigation?: EventTarget };
  for (const root of roots) root.addEventListener("submit", onSubmit, true);
  navigation?.addEventListener("navigate", onNavigate);
  const timer = setTimeout(() => lift(), LONGEST_MS);
  lift = () => {
    clearTimeout(timer);
    for (const root of roots) root.removeEventListener("submit", onSubmit, true);
    navigation?.removeEventListener("navigate", onNavigate);
  };
}

/** Says whether a form was held back since the guard was set. */
export function liftGuard(): boolean {
  const held = heldBack;
  heldBack = false;
  lift();
  return held;
}
