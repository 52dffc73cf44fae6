// How the provider reads back what it compares as text.

/** The provider trims the text of all keys together, and splits it at line breaks. */
export function isKeyRespelled(key: string, index: number, count: number): boolean {
  return (
    key.includes('\n') || (index === 0 && key !== key.trimStart()) || (index === count - 1 && key !== key.trimEnd())
  );
}

export function storedTags(written: readonly string[]): string[] {
  return [...new Set(written.flatMap((tag) => tag.toLowerCase().split(/[\s,;]+/)).filter(Boolean))];
}
