type Method = (...args: never[]) => unknown;

/** Replaces a method. A proxy keeps the name, length and source text by which pages know a native one. */
export function wrap<Owner extends Record<Name, Method>, Name extends keyof Owner>(
  owner: Owner,
  name: Name,
  replacement: (
    original: (...args: unknown[]) => ReturnType<Owner[Name]>,
    args: Parameters<Owner[Name]>,
    self: Owner,
  ) => ReturnType<Owner[Name]>,
): void {
  owner[name] = new Proxy(owner[name], {
    apply: (original, self: Owner, args: Parameters<Owner[Name]>) =>
      replacement((...given) => Reflect.apply(original, self, given), args, self),
  });
}
