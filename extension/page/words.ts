import words from "../../crates/core/src/effect/words.json";

interface Vocabulary {
  whole: Record<string, string[]>;
  anywhere: Record<string, string[]>;
}

/** Letter case, accents, vowel marks and invisible characters must not hide a word. */
function fold(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\p{M}\p{Cf}\u0640]/gu, "")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();
}

function matcher({ whole, anywhere }: Vocabulary): (text: string) => boolean {
  const needles = [
    ...Object.values(whole).flatMap((list) => list.map((word) => ` ${fold(word)} `)),
    ...Object.values(anywhere).flatMap((list) => list.map(fold)),
  ];
  return (text) => {
    const haystack = ` ${fold(text)} `;
    return needles.some((needle) => haystack.includes(needle));
  };
}

/** Whether a name speaks of sending, paying, deleting or their kin. */
export const soundsConsequential = matcher(words.consequential);

/** Whether a name speaks of a password or a card. */
export const soundsSecret = matcher(words.secret);

/** Whether a button's name is a mild way to say yes, as "OK" and "Save" are. */
export const soundsAgreeing = matcher(words.agreeing);

/** Whether a field's name says that it searches or filters. */
export const soundsSearching = matcher(words.searching);

/** Each class of an element as words: "IssueCard" and "issue-card" are both "issue card". */
export function classWords(element: Element): string[] {
  return [...element.classList].map((name) => fold(name.replace(/([a-z])([A-Z])/g, "$1 $2")));
}
