/** Hooks forms and other navigations. One that is held never starts, so the page stays in place. */
import { formEncoded } from "./bodies.ts";
import { check } from "./check.ts";
import { currentState } from "./state.ts";
import { wrap } from "./wrap.ts";

interface Submission {
  /** The attributes of the form, as its button overrides them. */
  attributes: Record<string, string>;
  data: FormData;
}

interface NavigateEvent extends Event {
  navigationType: string;
  destination: { url: string; sameDocument: boolean };
  formData: FormData | null;
  sourceElement?: Element | null;
}

const ATTRIBUTES = ["action", "method", "enctype", "target", "accept-charset", "rel"];

const submitForm = HTMLFormElement.prototype.submit;

/** The address of a form that was let through, whose navigation is not to be checked again. */
let checkedAddress: string | undefined;

function submissionOf(form: HTMLFormElement, submitter: HTMLElement | null): Submission {
  // A field named "action" or "getAttribute" hides the form's own property.
  const pairs = ATTRIBUTES.flatMap((name) => {
    const own = Element.prototype.getAttribute.call(form, name);
    const value = submitter?.getAttribute(`form${name}`) ?? own;
    return value ? [[name, value]] : [];
  });
  return { attributes: Object.fromEntries(pairs), data: new FormData(form, submitter) };
}

/** Sends what was checked through a form of its own, so that the page's handlers do not run twice. */
function submitCopy({ attributes, data }: Submission): void {
  const form = document.createElement("form");
  for (const [name, value] of Object.entries(attributes)) form.setAttribute(name, value);
  form.addEventListener("formdata", (event) => {
    event.stopPropagation();
    for (const [name, value] of data) event.formData.append(name, value);
  });
  document.documentElement.append(form);
  submitForm.call(form);
  form.remove();
}

/** Says whether the form may go at once. If not, it is sent once the worker lets it through. */
function goesAtOnce(submission: Submission): boolean {
  const { action = document.URL, method = "get" } = submission.attributes;
  if (/^dialog$/i.test(method) || !URL.canParse(action, document.baseURI)) return true;
  const [url, body] = [new URL(action, document.baseURI), formEncoded(submission.data)];
  const posts = /^post$/i.test(method);
  if (!posts) url.search = body;
  const request = posts ? { method: "POST", url, body } : { method: "GET", url };
  const { verdict } = check({ transport: "form", ...request });
  if (!verdict) checkedAddress = url.href;
  void verdict?.then((pass) => {
    if (!pass) return;
    checkedAddress = url.href;
    submitCopy(submission);
  });
  return !verdict;
}

function isPassive(): boolean {
  return currentState()?.mode === "passive";
}

function onSubmit(event: SubmitEvent): void {
  const { target: form, submitter, defaultPrevented, isTrusted } = event;
  if (defaultPrevented || !isTrusted || !(form instanceof HTMLFormElement)) return;
  if (!goesAtOnce(submissionOf(form, submitter))) event.preventDefault();
}

/** Catches addresses that may be changes, and forms whose submit event did not reach the window. */
function onNavigate(event: NavigateEvent): void {
  const { destination, formData, sourceElement: source, navigationType } = event;
  const { url, sameDocument } = destination;
  if (isPassive() || sameDocument || !event.cancelable) return;
  if (!["push", "replace"].includes(navigationType)) return;
  const checked = url === checkedAddress || (source && source.ownerDocument !== document);
  checkedAddress = undefined;
  if (checked) return;
  if (formData) {
    const form = source instanceof HTMLFormElement ? source : (source as HTMLButtonElement)?.form;
    const attributes = { action: url, method: "post", enctype: form?.enctype ?? "" };
    if (!goesAtOnce({ attributes, data: formData })) event.preventDefault();
    return;
  }
  const { verdict } = check({ transport: "link", method: "GET", url });
  if (verdict) event.preventDefault();
  void verdict?.then((pass) => {
    if (!pass) return;
    checkedAddress = url;
    location[navigationType === "push" ? "assign" : "replace"](url);
  });
}

export function hookForms(): void {
  // Adding the listener anew for each event puts it after all of the page's own.
  const listenLast = (): void => {
    removeEventListener("submit", onSubmit);
    if (!isPassive()) addEventListener("submit", onSubmit);
  };
  addEventListener("submit", listenLast, true);
  wrap(HTMLFormElement.prototype, "submit", (submit, _args, form) => {
    if (isPassive() || !form.isConnected || goesAtOnce(submissionOf(form, null))) submit();
  });
  const { navigation } = window as { navigation?: EventTarget };
  navigation?.addEventListener("navigate", (event) => onNavigate(event as NavigateEvent));
}
