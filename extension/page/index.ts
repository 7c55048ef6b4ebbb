import { act, observe } from "./calls.ts";
import { frameIndex, frameSlot } from "./frames.ts";
import { owns, refsNamed } from "./refs.ts";
import { settle } from "./settle.ts";
import { snapshot } from "./snapshot.ts";

// A second injection keeps the first one's refs.
if (!Object.hasOwn(globalThis, "countersignPage")) {
  const calls = { observe, act, snapshot, settle };
  globalThis.countersignPage = { ...calls, owns, refsNamed, frameSlot, frameIndex };
}
