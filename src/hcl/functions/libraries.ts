/** Evaluation is synchronous, so the loader fetches these ahead, and only for files that look as if they need them. */
export const libraries: {
  crypto?: typeof import('node:crypto');
  glob?: typeof import('fast-glob');
  re2?: typeof import('re2js');
  yaml?: typeof import('yaml');
} = {};

export async function loadLibrariesFor(text: string): Promise<void> {
  if (/\b(md5|sha\d+)\s*\(/.test(text)) libraries.crypto ??= await import('node:crypto');
  if (/\bregex(all)?\s*\(/.test(text) || (/\breplace\s*\(/.test(text) && /"\/.+\/"/.test(text))) {
    libraries.re2 ??= await import('re2js');
  }
  if (text.includes('fileset')) libraries.glob ??= (await import('fast-glob')).default;
  if (text.includes('yamldecode')) libraries.yaml ??= (await import('yaml')).default;
}
