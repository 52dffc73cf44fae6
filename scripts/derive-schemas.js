// Turns `terraform providers schema -json` into the compact files in src/providers/*/schemas.
// Usage: node scripts/derive-schemas.js FILE...   Name each file after its release: telmate-2.9.14.json.
import { readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';

const FLAGS = ['required', 'optional', 'computed', 'sensitive', 'deprecated'];

function compact({ provider, resource_schemas: resources }) {
  const shapes = [];
  // Equal blocks, such as the 31 SCSI slots, share one shape.
  function shapeIndex({ attributes = {}, block_types: blockTypes = {} }) {
    const shape = {};
    for (const [name, attribute] of Object.entries(attributes)) {
      shape[name] = [attribute.type ?? 'dynamic', FLAGS.filter((flag) => attribute[flag]).join(' ')];
    }
    for (const [name, { block, nesting_mode: nesting, max_items: maxItems }] of Object.entries(blockTypes)) {
      shape[name] = { shape: shapeIndex(block), nesting, maxItems };
    }
    const text = JSON.stringify(shape);
    return shapes.includes(text) ? shapes.indexOf(text) : shapes.push(text) - 1;
  }
  const roots = {
    provider: shapeIndex(provider.block),
    resources: Object.fromEntries(Object.entries(resources).map(([type, { block }]) => [type, shapeIndex(block)])),
  };
  return `${JSON.stringify(roots).slice(0, -1)},"shapes":[\n${shapes.join(',\n')}\n]}\n`;
}

for (const file of process.argv.slice(2)) {
  const [schema] = Object.values(JSON.parse(readFileSync(file, 'utf8')).provider_schemas);
  writeFileSync(
    new URL(`../src/providers/${basename(file).replace('-', '/schemas/')}`, import.meta.url),
    compact(schema),
  );
}
