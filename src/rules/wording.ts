/** `a`, `a and b`, `a, b and c`, or the first few and a count. */
export function listOf(items: readonly string[], most = 4): string {
  const shown = items.length > most ? [...items.slice(0, most - 1), `${items.length - most + 1} more`] : items;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : (shown[0] ?? '');
}

export const ASK_FOR_FACTS = 'To find out, pass --guest-configs or --from-api.';
