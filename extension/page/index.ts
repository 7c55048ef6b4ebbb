import { followFramedEditors, noteSent, readBack, takeStep } from "./actions.ts";
import { aftermath, mark } from "./aftermath.ts";
import { act, observe, vouchedActions } from "./calls.ts";
import { describeChanges, rememberOutline } from "./changes.ts";
import { tidied } from "./context.ts";
import { endPress, followRedrawnFields } from "./edits.ts";
import { frameIndex, frameSlot } from "./frames.ts";
import { locate, refsNamed } from "./locating.ts";
import { forgetAnswers } from "./memo.ts";
import { forgetOpenersOnPersonsClick, noteOpened } from "./popups.ts";
import type { Settled } from "./protocol.ts";
import { owns } from "./refs.ts";
import { followReplacedRow } from "./rows.ts";
import { echoMasker } from "./secrets.ts";
import { settle } from "./settle.ts";
import { addressSigns } from "./signs.ts";
import { snapshot } from "./snapshot.ts";

/** The page has run since the script was last called. */
function catchUp(): void {
  forgetAnswers();
  followReplacedRow();
  noteOpened();
  endPress();
  followRedrawnFields();
}

function caughtUp<Given extends unknown[], Answer>(
  call: (...given: Given) => Answer,
): (...given: Given) => Answer {
  return (...given) => {
    catchUp();
    return call(...given);
  };
}

/** What the site changes after it has settled is not put down to the agent's press. */
async function settleAndCatchUp(request: { patient: boolean }): Promise<Settled> {
  const settled = await settle(request);
  if (!settled.navigating) catchUp();
  return settled;
}

// A second injection keeps the first one's refs.
if (!Object.hasOwn(globalThis, "countersignPage")) {
  forgetOpenersOnPersonsClick();
  followFramedEditors();
  globalThis.countersignPage = {
    observe: caughtUp(observe),
    act: caughtUp(act),
    vouchedActions: caughtUp(vouchedActions),
    takeStep,
    mask: caughtUp((texts) => texts.map(echoMasker())),
    readBack: caughtUp(readBack),
    rememberOutline: caughtUp(rememberOutline),
    describeChanges: caughtUp(describeChanges),
    mark: caughtUp(mark),
    aftermath: caughtUp(aftermath),
    noteSent: caughtUp(noteSent),
    describeAddress: caughtUp((url) => tidied(addressSigns(url))),
    locate: caughtUp(locate),
    refsNamed: caughtUp(refsNamed),
    settle: settleAndCatchUp,
    snapshot,
    owns,
    frameSlot,
    frameIndex,
  };
}
