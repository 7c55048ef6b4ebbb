/**
 * One gesture does one thing. A control is often replaced by another as soon as it is pressed, so the rest of a double
 * click, or of a held Enter key, would land on something that the person never chose.
 */

const CONTROLS = "button, summary, label.choice, label.button, [type=checkbox], [type=radio]";

/** @param {Event} event */
function isOnControl({ target }) {
  return target instanceof Element && target.closest(CONTROLS) !== null;
}

/** @param {Event} event */
function ignore(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

export function ignoreRepeats() {
  let beganOnControl = false;
  // `detail` counts the clicks of one gesture. A double click on text still selects a word.
  /** @param {MouseEvent} event */
  const onMouse = (event) => {
    if (event.detail === 1) beganOnControl = isOnControl(event);
    else if (event.detail > 1 && (beganOnControl || isOnControl(event))) ignore(event);
  };
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    if (event.repeat && event.key === "Enter" && isOnControl(event)) ignore(event);
  };
  // The second press would also move the focus, which the first click may have put in a text box.
  addEventListener("mousedown", onMouse, true);
  addEventListener("click", onMouse, true);
  addEventListener("keydown", onKey, true);
}
