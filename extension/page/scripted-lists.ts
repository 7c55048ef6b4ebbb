/** A list that a script draws may keep its choice in a hidden field, as the ids of its options. */
import { MENU } from "./regions.ts";
import { squeeze } from "./tree.ts";

const LIST = "[role=combobox]:not(input, select)";

/** The hidden field inside the list, or else the one beside it. */
function storeOf(list: Element): HTMLInputElement | undefined {
  const parent = list.parentElement;
  const hasParentToItself = parent?.querySelectorAll(LIST).length === 1 && !parent.matches("form");
  const [store, other] = [list, ...(hasParentToItself ? [parent] : [])].flatMap((box) => [
    ...box.querySelectorAll<HTMLInputElement>(":scope > input[type=hidden]"),
  ]);
  return other || optionsOf(list).length === 0 ? undefined : store;
}

function optionsOf(list: Element): Element[] {
  return [...list.querySelectorAll(`:is(${MENU}) [data-value]`)];
}

/** What follows an option's first text describes it. */
function firstTextOf(option: Element): string {
  const texts = document.createTreeWalker(option, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = squeeze(texts.currentNode.textContent ?? "");
    if (text !== "") return text;
  }
  return "";
}

/** The texts of the chosen options. Nothing if it is not such a list. */
export function storedChoice(list: Element): string | undefined {
  const store = list.matches(LIST) ? storeOf(list) : undefined;
  if (!store) return undefined;
  const options = optionsOf(list);
  const textOf = (id: string): string => {
    const option = options.find((at) => at.getAttribute("data-value") === id);
    return (option && firstTextOf(option)) || id;
  };
  return store.value.split(",").filter(Boolean).map(textOf).join(", ");
}

/** Whether a list already stands for this hidden field. */
export function storesChoice(field: Element): boolean {
  const parent = field.parentElement;
  const list = parent?.matches(LIST) ? parent : parent?.querySelector(`:scope > ${LIST}`);
  return !!list && storeOf(list) === field;
}
