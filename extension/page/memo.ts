/** Answers about the page that are costly to work out, kept until the page can next change. */

let generation = 0;

export function forgetAnswers(): void {
  generation += 1;
}

export function memoized<T>(compute: (element: Element) => T): (element: Element) => T {
  const answers = new WeakMap<Element, { generation: number; value: T }>();
  return (element) => {
    const known = answers.get(element);
    if (known?.generation === generation) return known.value;
    const value = compute(element);
    answers.set(element, { generation, value });
    return value;
  };
}
