/** Mail and chat apps draw recipients as chips beside an empty field, or in place of it. */
import { memoized } from "./memo.ts";
import { isTextField } from "./roles.ts";
import { visibleText } from "./snapshot.ts";
import { elementsIn, isVisible, lineage, squeeze } from "./tree.ts";

const CHIP_CLASS =
  /\b(chip|token|pill|tag|recipient|multi value|choice|selection( overflow)? item)\b/i;
const BESIDE_A_CHIP = /\b(add|button|btn|input)\b/i;
const ADDRESS_ATTRIBUTES = ["email", "data-email", "data-address", "data-hovercard-id", "title"];
const ADDRESS = /[\p{L}\p{N}._%+'-]{1,64}@[\p{L}\p{N}-]{1,63}(?:\.[\p{L}\p{N}-]{1,63})+/gu;
/** How many ancestors up from its field a chip's box can be. */
const REACH = 4;

/** Those that an element shows, or keeps behind a name that it shows. */
export function addressesIn(root: Element): string[] {
  const kept = elementsIn(root)
    .filter(isVisible)
    .flatMap((at) => ADDRESS_ATTRIBUTES.map((name) => at.getAttribute(name) ?? ""));
  return [...new Set([visibleText(root), ...kept].join("\n").match(ADDRESS))];
}

function isChip(element: Element): boolean {
  const marked = element.matches(
    "[role=option], [role=listitem], [role=row], [email], [data-email]",
  );
  const holdsField = (): boolean => elementsIn(element).some(isTextField);
  const styled = [...element.classList]
    .map((name) => name.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[_-]+/g, " "))
    .some((words) => CHIP_CLASS.test(words) && !BESIDE_A_CHIP.test(words));
  return (marked || styled) && isVisible(element) && !holdsField();
}

const textFieldsIn = memoized((box) => elementsIn(box).filter(isTextField));

/** What is drawn in the box that `field` has to itself, which never takes in `control`. */
export function chipsOf(field: Element, control: Element): string[] {
  if (!isTextField(field)) return [];
  const isOwn = (box: Element): boolean =>
    textFieldsIn(box).length === 1 && (control === field || !lineage(control).includes(box));
  const box = lineage(field)
    .slice(1, 1 + REACH)
    .findLast(isOwn);
  if (!box) return [];
  const chips = elementsIn(box).filter((at) => isChip(at) && !lineage(at).includes(field));
  const outermost = chips.filter(
    (chip) =>
      !lineage(chip)
        .slice(1)
        .some((at) => chips.includes(at)),
  );
  return outermost
    .map((chip) => {
      const text = squeeze(visibleText(chip).replace(/^\s*[@#]\s|[×✕✖]\s*$/g, ""));
      const unseen = addressesIn(chip).filter((address) => !text.includes(address));
      return [text, ...unseen.map((address) => `<${address}>`)].join(" ").trim();
    })
    .filter(Boolean);
}
