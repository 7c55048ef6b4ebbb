/** Finds the frame that a call is about. Each frame is read, operated and judged on its own. */
import type { ElementName } from "../page/messages.ts";
import type { Args } from "../page/protocol.ts";
import { webAddress } from "./fence.ts";
import { isWithin } from "./guard/judge.ts";
import { sleep } from "./lifetime.ts";
import { runIn } from "./run-tabs.ts";
import { ask, type Frame, inTime, loaded, look, TOP } from "./script.ts";

const ELEMENT_MS = 5000;
const POLL_MS = 100;
/** One stuck frame must not hold up the others. */
const FRAME_MS = 3000;

interface Inner extends Frame {
  parentFrameId: number;
  url: string;
}

/** The frame is there, but the browser lets nothing into it. */
export class ClosedFrame extends Error {
  constructor(readonly src: string) {
    super("The browser gives Countersign no access to that frame.");
  }
}

async function innerFrames(tabId: number): Promise<Inner[]> {
  const all = (await chrome.webNavigation.getAllFrames({ tabId })) ?? [];
  return all
    .filter(({ frameId }) => frameId !== TOP)
    .map(({ frameId, parentFrameId, url }) => ({ tabId, frameId, parentFrameId, url }));
}

function askEach<T>(
  frames: Frame[],
  question: (frame: Frame) => Promise<T>,
): Promise<(T | undefined)[]> {
  const answer = ({ tabId, frameId }: Frame): Promise<T | undefined> =>
    inTime(question({ tabId, frameId }), FRAME_MS).catch(() => undefined);
  return Promise.all(frames.map(answer));
}

async function childOf(parent: Frame, number: number): Promise<Frame> {
  const slot = await look(parent, "frameSlot", number);
  if (!slot) throw new Error("There is no such frame. Call read_page for the current ones.");
  const inner = await innerFrames(parent.tabId);
  const children = inner.filter(({ parentFrameId }) => parentFrameId === parent.frameId);
  const indexes = await askEach(children, (frame) => ask(frame, "frameIndex"));
  const placed = children.filter((_, at) => indexes[at] === slot.index);
  // Frames in shadow roots share one index, so only an address tells them apart.
  const [child, twin] = placed.length > 1 ? placed.filter(({ url }) => url === slot.src) : placed;
  if (!child || twin) throw new ClosedFrame(slot.src);
  return { tabId: child.tabId, frameId: child.frameId };
}

export async function frameOf(tabId: number, { ref, frame: path }: Args): Promise<Frame> {
  let frame: Frame = { tabId, frameId: TOP };
  if (typeof ref === "string" && ref !== "") {
    if (await look(frame, "owns", ref)) return frame;
    const inner = await innerFrames(tabId);
    const owned = await askEach(inner, (candidate) => ask(candidate, "owns", ref));
    return { tabId, frameId: inner[owned.indexOf(true)]?.frameId ?? TOP };
  }
  if (path == null || path === "") return frame;
  if (!/^\d{1,4}(\.\d{1,4}){0,9}$/.test(String(path))) {
    throw new Error('The argument "frame" must be as the outline gives it, such as "1" or "1.2".');
  }
  for (const number of String(path).split(".")) frame = await childOf(frame, Number(number));
  return frame;
}

/** Waits for exactly one visible element with this role and name, in the page or its frames. */
export async function refByName(tabId: number, element: ElementName): Promise<string> {
  const places = (await runIn(tabId))?.places;
  const mayHoldIt = ({ url }: Inner): boolean =>
    !places || !webAddress(url) || isWithin(places, url);
  await loaded(tabId);
  const deadline = performance.now() + ELEMENT_MS;
  for (;;) {
    const outer = await look({ tabId, frameId: TOP }, "refsNamed", element);
    const frames = (await innerFrames(tabId)).filter(mayHoldIt);
    const inner = await askEach(frames, (frame) => ask(frame, "refsNamed", element));
    const refs = [...outer, ...inner.flatMap((found) => found ?? [])];
    const [first] = refs;
    if (first && refs.length === 1) return first;
    if (performance.now() >= deadline) {
      const record = element.record ? ` in the record ${JSON.stringify(element.record)}` : "";
      const wanted = `the role ${element.role} and the name ${JSON.stringify(element.name)}${record}`;
      throw new Error(
        first
          ? `${refs.length} visible elements have ${wanted}. The call must name exactly one.`
          : `No visible element has ${wanted}. Check that the right page is open.`,
      );
    }
    await sleep(POLL_MS);
  }
}

async function ownerOf(tabId: number, ref: string): Promise<Frame | undefined> {
  const frames = [{ tabId, frameId: TOP }, ...(await innerFrames(tabId))];
  const owned = await askEach(frames, (frame) => ask(frame, "owns", ref));
  return frames[owned.indexOf(true)];
}

/** The frame of `tabId` that stands for `frame`, which is in another tab at the same address. */
async function sameFrameIn(tabId: number, frame: Frame): Promise<Frame | undefined> {
  if (frame.frameId === TOP) return { tabId, frameId: TOP };
  const source = (await innerFrames(frame.tabId)).find(({ frameId }) => frameId === frame.frameId);
  const [same, twin] = (await innerFrames(tabId)).filter(({ url }) => url === source?.url);
  return same && !twin ? { tabId, frameId: same.frameId } : undefined;
}

/**
 * Translates a ref that was read in `fromTab` for `toTab`, which is at the same address, by role,
 * name and position. A ref that `fromTab` did not give out comes back as it is.
 */
export async function refInOtherTab(fromTab: number, toTab: number, ref: string): Promise<string> {
  await loaded(toTab);
  if (await ownerOf(toTab, ref)) return ref;
  const source = await ownerOf(fromTab, ref);
  const position = source && (await ask(source, "locate", ref));
  if (!source || !position) return ref;
  for (const deadline = performance.now() + ELEMENT_MS; ; await sleep(POLL_MS)) {
    const frame = await sameFrameIn(toTab, source);
    const found = frame && (await look(frame, "refsNamed", position))[position.nth];
    if (found) return found;
    if (performance.now() >= deadline) {
      throw new Error(`This tab does not show the element ${ref}. Call read_page for its refs.`);
    }
  }
}
