/** Starts and ends the guard on a tab. */
import type { GuardSettings } from "../../page/messages.ts";
import { sleep } from "../lifetime.ts";
import { takeDialogs } from "./dialogs.ts";
import { followBlockedRequests } from "./held.ts";
import { ensureHook, inEveryFrame, refreshHook, updateRegistration } from "./hooks.ts";
import { updateRules } from "./rules.ts";
import { ensureGroup, groupOf, restored, save, state, type TabGroup } from "./state.ts";

/** How long after a press the page may still send for it, in a way whose cause cannot be traced. */
export const LATE_SEND_MS = 3000;

export async function applyState(): Promise<void> {
  followBlockedRequests();
  await Promise.all([save(), updateRules(), updateRegistration()]);
}

/** Waits until the presses without a grant, other than the `vouched`, have had their time to send. */
export async function outwaitPresses({ presses }: TabGroup, vouched: number[] = []): Promise<void> {
  const last = presses.findLast(({ action }) => !vouched.includes(action));
  if (last) await sleep(Math.max(0, last.at + LATE_SEND_MS - Date.now()));
}

/** For each group, how often it was guarded. A release that was waiting gives way to a later guard. */
const guardings = new WeakMap<TabGroup, number>();
/** The settings that each group was last wholly guarded with. Every call asks for the guard. */
const applied = new WeakMap<TabGroup, string>();

/** Holds the changes of this tab, and of the tabs that it opens, unless an action may send them. */
export async function guard(tabId: number, settings: GuardSettings): Promise<void> {
  await restored;
  const group = ensureGroup(tabId);
  guardings.set(group, (guardings.get(group) ?? 0) + 1);
  if (group.mode === "guarded" && applied.get(group) === JSON.stringify(settings)) return;
  applied.delete(group);
  if (group.mode !== "guarded") Object.assign(group, { operatedAt: 0, entered: [], hosts: [] });
  Object.assign(group, { mode: "guarded", settings });
  await updateRegistration();
  // The hooks come first, or the rules would stop what a page sends by itself meanwhile.
  await inEveryFrame(group.tabs, ensureHook);
  await applyState();
  applied.set(group, JSON.stringify(settings));
}

/** Has the tab's pages note what they send by themselves. Nothing more is held. */
export async function watch(tabId: number, settings: GuardSettings): Promise<void> {
  await restored;
  const group = ensureGroup(tabId);
  if (group.mode === "guarded") return;
  group.settings = settings;
  await applyState();
  await inEveryFrame([tabId], ensureHook);
}

/** Gives the tabs back to the person. What the agent caused without a grant stays held. */
export async function release(tabId: number): Promise<void> {
  await restored;
  const group = groupOf(tabId);
  if (!group) return;
  if (group.mode === "guarded") {
    const before = guardings.get(group);
    await outwaitPresses(group);
    if (guardings.get(group) !== before) return;
    Object.assign(group, { mode: "released", unreported: [] });
    takeDialogs(group);
  }
  if (group.mode === "passive") delete group.settings;
  // From now on each tab may be given to a run of its own.
  const parted = group.tabs.splice(1).map((id) => ({ ...structuredClone(group), tabs: [id] }));
  state.groups.push(...parted);
  await applyState();
  await inEveryFrame(
    [group, ...parted].flatMap(({ tabs }) => tabs),
    refreshHook,
  );
}

/** Extends the guard of `opener`, if it has one, to a new tab. */
export async function inheritGuard(opener: number, tabId: number): Promise<void> {
  await restored;
  const group = groupOf(opener);
  if (group?.mode !== "guarded" || groupOf(tabId)) return;
  group.tabs.push(tabId);
  await applyState();
  await inEveryFrame([tabId], refreshHook);
}

export async function forgetTab(tabId: number): Promise<void> {
  await restored;
  const group = groupOf(tabId);
  if (!group) return;
  group.tabs = group.tabs.filter((id) => id !== tabId);
  group.presses = group.presses.filter((press) => press.tabId !== tabId);
  state.groups = state.groups.filter(({ tabs }) => tabs.length > 0);
  await applyState();
}

/** Keeps a tab guarded under the new id that the browser has given it. */
export async function renumberTab(added: number, removed: number): Promise<void> {
  await restored;
  const group = groupOf(removed);
  if (!group) return;
  group.tabs = group.tabs.map((id) => (id === removed ? added : id));
  await applyState();
}
