/**
 * One gesture does one thing. A control is often replaced by another as soon as it is pressed, so the rest of a double
 * click, or of a held Enter key, would land on something that the person never chose.
 */

const CONTROLS = "button, summary, label.choice, label.button, [type=checkbox], [type=radio]";

function isOnControl({ target }: Event): boolean {
  return target instanceof Element && target.closest(CONTROLS) !== null;
}

function ignore(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

export function ignoreRepeats(): void {
  let beganOnControl = false;
  // `detail` counts the clicks of one gesture. A double click on text still selects a word.
  const onMouse = (event: MouseEvent): void => {
    if (event.detail === 1) beganOnControl = isOnControl(event);
    else if (event.detail > 1 && (beganOnControl || isOnControl(event))) ignore(event);
  };
  const onKey = (event: KeyboardEvent): void => {
    if (event.repeat && event.key === "Enter" && isOnControl(event)) ignore(event);
  };
  // The second press would also move the focus, which the first click may have put in a text box.
  addEventListener("mousedown", onMouse, true);
  addEventListener("click", onMouse, true);
  addEventListener("keydown", onKey, true);
}
