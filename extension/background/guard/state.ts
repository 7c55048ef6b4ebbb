/** What the guard knows. It is kept in session storage, so a restarted worker holds the same requests. */
import type { Fingerprint } from "../../hook/matching.ts";
import type { HookState } from "../../hook/protocol.ts";
import type { GuardSettings, HeldRequest } from "../../page/messages.ts";
import { recall, remember } from "../lifetime.ts";

const KEY = "guard";
const LONGEST_LIST = 100;

/** A call of the agent that operated a page or navigated. */
export interface Action {
  number: number;
  /** Is the same for calls that do the same to the same control. */
  key: string;
}

/** A tab, and the tabs that were opened from it while it was guarded. */
export interface TabGroup {
  tabs: number[];
  mode: HookState["mode"];
  settings?: GuardSettings;
  /** The hosts of the hooked documents, whose service workers are guarded too. */
  hosts: string[];
  actions: Action[];
  /** When the agent last operated a page. Any document that is older counts as operated. */
  operatedAt: number;
  /** The actions without a grant whose documents are still open. */
  presses: { action: number; tabId: number; at: number }[];
  /** The words with digits that the agent has entered. */
  entered: string[];
  /** The addresses that the agent gave to `navigate`. */
  written: string[];
  /** The held requests that no call has reported yet. */
  unreported: (HeldRequest & { key?: string; at: number })[];
}

/** A held request, remembered in order to hold its retries. */
export interface Refusal extends Fingerprint {
  /** The origin of the document that made it. */
  origin: string;
  /** The key of the action that caused it. Only a grant for that action lets it out. */
  key?: string;
  /** The browser's rules stopped it, so only its address is known. */
  unread?: boolean;
}

interface State {
  groups: TabGroup[];
  /** These are shared, since a page may queue a request in one tab and send it from another. */
  refusals: Refusal[];
  /** The signatures of the changes that pages send by themselves. */
  heartbeats: string[];
  lastAction: number;
}

export const state: State = { groups: [], refusals: [], heartbeats: [], lastAction: 0 };

/** Nothing may read `state` before this. */
export const restored = recall(KEY).then((stored) => void Object.assign(state, stored));

export function save(): Promise<void> {
  return remember(KEY, state);
}

/** Appends to a list, which keeps its newest distinct items. */
export function appended<T>(list: T[], ...items: T[]): T[] {
  return [...new Set([...list, ...items])].slice(-LONGEST_LIST);
}

export function groupOf(tabId: number | undefined): TabGroup | undefined {
  return state.groups.find(({ tabs }) => tabs.some((id) => id === tabId));
}

export function ensureGroup(tabId: number): TabGroup {
  const found = groupOf(tabId);
  if (found) return found;
  const group: TabGroup = {
    tabs: [tabId],
    mode: "passive",
    hosts: [],
    actions: [],
    operatedAt: 0,
    presses: [],
    entered: [],
    written: [],
    unreported: [],
  };
  state.groups.push(group);
  return group;
}

export function guardedGroups(): TabGroup[] {
  return state.groups.filter(({ mode }) => mode === "guarded");
}
