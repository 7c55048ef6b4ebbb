// Generated from the Rust types. To change it, change those, and run their test with UPDATE_SNAPSHOTS=1.

/**
 * What the host observes about a call.
 */
export type Context = {
/**
 * The address of the frame that is read or operated. A call that only moves between pages has none.
 */
url?: string, control?: string, role?: string, link?: string,
/**
 * The visible values that the control would send, by label.
 */
fields?: Record<string, string>,
/**
 * The arguments hold a password or card value.
 */
secret?: boolean,
/**
 * What the control belongs to. A bulk action has one record for each ticked row.
 */
record?: Array<PageRecord>,
/**
 * Every field that goes with the control, blank ones too, as it will be once the call is made.
 */
inputs?: Array<Input>,
/**
 * What the page says will go with the change, such as the orders of a deleted product.
 */
also?: Array<string>,
/**
 * Only a host that holds back the requests of a look may give these.
 */
signs?: Signs, };

export type PageRecord = {
/**
 * The most specific name comes first.
 */
names: Array<string>,
/**
 * It is the page itself, and not a row, list item or card in it.
 */
whole_page?: boolean,
/**
 * Its lines, labels and badges. They are only for the verdict, so they are never stored or compared.
 */
shows?: Array<string>, };

export type Input = { label: string,
/**
 * A list's is the text of its option. A tick's is "checked" or "unchecked".
 */
value: string, kind: InputKind,
/**
 * The agent made it differ from what the site gave.
 */
edited?: boolean,
/**
 * What the site gave, for an edited field. It is not known for a value that came from the address.
 */
given?: string,
/**
 * Where a call has several records, the first name of the one that this field is in.
 */
record?: string,
/**
 * For the only field of a dialog, if it has no label: the start of that dialog's text.
 */
about?: string, };

/**
 * `choice` is a group of radio buttons, whose value is the label of the chosen one.
 */
export type InputKind = "text" | "tick" | "choice";

/**
 * What the page shows about how a control works.
 */
export type Signs = { element?: ElementKind,
/**
 * The control's visible text. For `navigate`, the name of a link on the present page to that address.
 */
text?: string,
/**
 * Its markup says that it opens, folds or switches to something: a menu, dialog, tab or section.
 */
opens?: boolean,
/**
 * What its markup says that it sends: its form's action, or an attribute such as `data-method` or `hx-post`.
 */
request?: Request,
/**
 * The form that the call submits.
 */
form?: FormSigns, key?: KeyKind,
/**
 * The start of the text of the dialog that holds it.
 */
dialog?: string,
/**
 * The name of the control that opened that dialog.
 */
opener?: string,
/**
 * A field beside it is filled in.
 */
beside_filled?: boolean,
/**
 * The page has a POST form with a form token, or a token in a `meta` element.
 */
site_uses_tokens?: boolean, };

/**
 * `link` is a plain link to another address. One with a role, `#` or `javascript:` is a `button`.
 */
export type ElementKind = "link" | "button" | "text-field" | "search-field" | "list" | "tick" | "other";

export type FormSigns = {
/**
 * It has a search or filter field.
 */
searches?: boolean,
/**
 * It has a password, card, mail address, file or text area.
 */
personal?: boolean,
/**
 * The names of its hidden fields.
 */
hidden?: Array<string>, };

/**
 * `character` takes in Backspace and Delete. Space on a control that it presses is `enter`.
 */
export type KeyKind = "enter" | "shortcut" | "character" | "other";

export type Request = {
/**
 * In capitals. A socket message has "SOCKET".
 */
method: string, url: string,
/**
 * The body, if it is text.
 */
body?: string, };

/**
 * What an action sent, and what came of it.
 */
export type Traffic = {
/**
 * The requests that left the browser under the action's grant.
 */
sent: Array<Exchange>,
/**
 * The requests that were kept from leaving since the last call ended.
 */
held: Array<HeldRequest>,
/**
 * A dialog, a menu or a page that asks for confirmation has appeared.
 */
opened?: boolean,
/**
 * The action led to another page, which asks for confirmation.
 */
confirming?: boolean,
/**
 * Nothing in the page changed.
 */
unchanged?: boolean,
/**
 * Error messages that the page shows now and did not show before.
 */
complaints?: Array<string>,
/**
 * The page now asks for a login, and did not before.
 */
login?: boolean,
/**
 * The action led to a page that is there only for logging in.
 */
login_page?: boolean,
/**
 * A CAPTCHA stands in the way.
 */
captcha?: boolean,
/**
 * The browser's own dialogs that the page has called for since the last call ended.
 */
dialogs?: Array<PageDialog>, };

export type Exchange = { method: string, url: string,
/**
 * It is a change, and not a look.
 */
change: boolean,
/**
 * It went to another site than the page's.
 */
third_party?: boolean, ended: Ended,
/**
 * The status of the last response, after redirects.
 */
status?: number,
/**
 * Where a redirect led.
 */
redirected_to?: string,
/**
 * The response, if it is JSON of at most 20,000 characters.
 */
reply?: string, };

/**
 * `unanswered` is for what has no response that can be seen, such as a socket message.
 */
export type Ended = "answered" | "broken" | "pending" | "unanswered";

export type HeldRequest = { method: string, url: string, third_party?: boolean,
/**
 * This action caused it, and not an earlier one.
 */
by_this_call?: boolean, };

/**
 * An element of a page, by role and accessible name.
 */
export type ElementName = { role: string, name: string,
/**
 * Each record of the element must have one of these names.
 */
record?: Array<string>, };

export type ObserveRequest = { tool: string, args?: Record<string, unknown>, element?: ElementName,
/**
 * The tab in which a ref may have been read, when the call is made in another tab at the same address.
 */
read_in?: number, };

/**
 * A file that the person lets the agent upload.
 */
export type Attachment = { name: string,
/**
 * Such as `image/png`. May be empty.
 */
media_type: string, base64: string, };

export type ActRequest = { tool: string, args?: Record<string, unknown>, context: Context, attachment?: Attachment,
/**
 * The gate has let this action send a change.
 */
may_send?: boolean,
/**
 * The result is to list what the action changed on the page.
 */
describes?: boolean, };

export type PageDialog = { kind: DialogKind, text: string, };

/**
 * A `confirm` is `accepted` or `declined`. A `prompt` is always cancelled.
 */
export type DialogKind = "alert" | "accepted" | "declined" | "prompt";

/**
 * How an allowed call ended, as the host saw it.
 */
export type Outcome = "succeeded" | "failed" | "not-run" | "unknown" | "held" | "nothing-sent";

export type Ran = { outcome: Outcome, output: string,
/**
 * The tab that the run has gone on to.
 */
tab?: number, image?: string, traffic?: Traffic, };

/**
 * What the worker needs to hold a tab's requests.
 */
export type GuardSettings = {
/**
 * Match patterns for the sites that the run may be on.
 */
matches: Array<string>,
/**
 * A regular expression for the query of a GET that may be a change. Letter case does not count.
 */
doubtful_query: string,
/**
 * The requests that the person marked as reads. They are handed back with each request to judge.
 */
reads: Array<Request>, };

export const TOKEN_PARTS = ["csrf", "xsrf", "nonce", "authenticity", "sesskey", "sectok", "formkey", "form_key", "verificationtoken"];

export const TOKEN_NAMES = ["token", "_token", "form_token", "formtoken"];
