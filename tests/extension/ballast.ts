/** Filling the extension's database. */

/** Runs in the panel, and gives the name of the error. */
export function writeBytes(count: number): Promise<string | undefined> {
  return new Promise((resolve) => {
    const opening = indexedDB.open("countersign");
    opening.onsuccess = () => {
      const writing = opening.result.transaction("snapshots", "readwrite");
      const noise = Uint8Array.from({ length: count }, () => Math.random() * 256);
      writing.objectStore("snapshots").put(noise, "ballast");
      writing.onabort = writing.oncomplete = () => resolve(writing.error?.name);
    };
  });
}
