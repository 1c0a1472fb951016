const MOST_SLIPS = 2;

/** The name that a word is probably a misspelling of, whatever its case and underscores. */
export function nearest(word: string, names: string[]): string | undefined {
  const bare = (text: string) => text.toLowerCase().replace(/[_\W]/g, "");
  for (let slips = 0; slips <= MOST_SLIPS; slips++) {
    const name = names.find((name) => isWithin(slips, bare(word), bare(name)));
    if (name) return name;
  }
  return undefined;
}

/** Whether so many letters, added, dropped or replaced, can turn one text into the other. */
function isWithin(slips: number, a: string, b: string): boolean {
  if (slips < 0) return false;
  if (!a || !b) return a.length + b.length <= slips;
  const [restOfA, restOfB] = [a.slice(1), b.slice(1)];
  if (a[0] === b[0]) return isWithin(slips, restOfA, restOfB);
  return isWithin(slips - 1, restOfA, restOfB) || isWithin(slips - 1, a, restOfB) || isWithin(slips - 1, restOfA, b);
}
