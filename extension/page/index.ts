import { act, observe } from "./calls.ts";
import { settle } from "./settle.ts";
import { snapshot } from "./snapshot.ts";

// A second injection keeps the first one's refs.
if (!Object.hasOwn(globalThis, "countersignPage")) {
  globalThis.countersignPage = { observe, act, snapshot, settle };
}
