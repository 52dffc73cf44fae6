import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from '@cdktf/hcl2json';

/** hcl2json puts `${}` around types and references too, where JSON syntax has none. */
function withBareSource(key: string, value: unknown) {
  const isSource =
    /^(ignore_changes|depends_on|iterator|provider)$/.test(key) ||
    /^\$\{(string|number|bool|any|(map|list|set|object)\()/.test(String(value));
  const bare = (each: unknown) => (typeof each === 'string' ? each.replace(/^\$\{([^]*)\}$/, '$1') : each);
  return !isSource ? value : Array.isArray(value) ? value.map(bare) : bare(value);
}

/** Turns the `.tf` files below a folder into `.tf.json`, with HashiCorp's parser. */
export async function inJsonSyntax(dir: string) {
  for (const name of readdirSync(dir, { recursive: true, encoding: 'utf8' })) {
    if (!name.endsWith('.tf')) continue;
    const path = join(dir, name);
    const document = await parse(name, readFileSync(path, 'utf8'));
    writeFileSync(`${path}.json`, `${JSON.stringify(document, withBareSource, 2)}\n`);
    rmSync(path);
  }
  return dir;
}
