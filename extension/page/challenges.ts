/** What only the person can get past: a login page, or a CAPTCHA. */
import { formAround, isSearchField } from "./fields.ts";
import { hasControlRole, isTextField } from "./roles.ts";
import { elementsIn, isExposed, isVisible } from "./tree.ts";

/** A page with no more controls than this is there only for its CAPTCHA. */
const MOST_CONTROLS_AT_A_GATE = 8;
const CAPTCHA = `iframe:is([src*="/recaptcha/"], [src*="hcaptcha"], [src*="/turnstile/"]):not([src*="size=invisible"]),
  .cf-turnstile, input[name*=captcha i]:not([type=hidden])`;
/** The pictures to choose among, which are laid over the page. */
const PUZZLE = 'iframe:is([src*="/bframe"], [src*="frame=challenge"])';
const ANSWER = ":is(input, textarea):is([name*=captcha i], [name=cf-turnstile-response])";

export function asksForLogin(): boolean {
  const passwords = elementsIn().filter(
    (at) => at.matches("input[type=password]") && isVisible(at),
  );
  return passwords.length === 1 && !passwords[0]?.matches("[autocomplete=new-password]");
}

/** A page of settings may have a password field too, but among others. */
export function isLoginPage(): boolean {
  const fields = elementsIn().filter(
    (at) => isTextField(at) && isExposed(at) && !isSearchField(at),
  );
  return asksForLogin() && fields.length <= 2;
}

function isAnswered(): boolean {
  const answers = [...document.querySelectorAll<HTMLInputElement>(ANSWER)];
  // A site may keep the name of its riddle in a hidden field.
  const given = answers.filter((at) => isVisible(at) || at.name.endsWith("-response"));
  return given.some(({ value }) => value !== "");
}

/** One that is only beside the page's content, as under a comment box, stops nothing. */
export function isStoppedByCaptcha(operated: Element | undefined): boolean {
  const shown = elementsIn().filter((at) => at.matches(CAPTCHA) && isExposed(at));
  if (shown.length === 0 || isAnswered()) return false;
  const form = operated?.isConnected ? formAround(operated) : undefined;
  if (shown.some((at) => at.matches(PUZZLE) || form?.contains(at))) return true;
  const controls = elementsIn().filter((at) => hasControlRole(at) && isExposed(at));
  return controls.length <= MOST_CONTROLS_AT_A_GATE;
}
