/** One UTF-16 unit as `\u001b`, which JSON and HCL both read. */
export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}
