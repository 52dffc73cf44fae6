// Grows recordings to many guests. Each copy gets its own id, name, MAC address and IP address, so that no two are alike.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const recording = (...parts) => join(fileURLToPath(new URL('../test/recordings', import.meta.url)), ...parts);

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const isGuest = ({ type }) => /_(vm_qemu|vm)$/.test(type);

function personalised(text, index) {
  const [high, low] = [index >> 8, index & 255];
  const hex = (byte) => byte.toString(16).padStart(2, '0').toUpperCase();
  return text
    .replace(/(?<=qemu\/|"vm_?id": ?|"id": ?"|\bvm-)\d{3}\b/g, 1000 + index)
    .replace(/(?<="name": ?"| name += ")[\w-]+/g, (name) => `${name}-${index}`)
    .replace(/(?<=(?:[\dA-Fa-f]{2}:){4})[\dA-Fa-f]{2}:[\dA-Fa-f]{2}/g, `${hex(high)}:${hex(low)}`)
    .replace(/192\.0\.2\.\d+/g, `10.1.${high}.${low}`);
}

const copyOf = (value, index) => JSON.parse(personalised(JSON.stringify(value), index));

export function growPlan(name, count) {
  const plan = JSON.parse(readFileSync(recording('plans', name, 'plan.json'), 'utf8'));
  const lists = [
    [plan, 'resource_changes'],
    [plan, 'resource_drift'],
    [plan.planned_values.root_module, 'resources'],
    [plan.prior_state.values.root_module, 'resources'],
  ];
  for (const [holder, key] of lists) {
    const guest = holder[key]?.find(isGuest);
    const address = guest?.address.replace(/\[.*\]$/, '');
    if (guest)
      holder[key] = times(count, (index) => ({
        ...copyOf(guest, index),
        name: guest.name,
        index,
        address: `${address}[${index}]`,
      }));
  }
  return JSON.stringify(plan);
}

export function growPlanText(name, count) {
  const text = readFileSync(recording('plans', name, 'plan.txt'), 'utf8');
  const [resource] = /^ {2}# \S+ will be updated[^]*?^ {4}\}\n\n/m.exec(text);
  const copies = times(count, (index) =>
    personalised(resource, index).replace(/(\[.*\])? will be/, `[${index}] will be`),
  );
  return text.replace(resource, () => copies.join('')).replace('1 to change', `${count} to change`);
}

export function growState(name, count) {
  const state = JSON.parse(readFileSync(recording('upgrades', name, 'terraform.tfstate'), 'utf8'));
  const resource = state.resources.find(isGuest);
  const [instance] = resource.instances;
  resource.instances = times(count, (index) => ({ index_key: index, ...copyOf(instance, index) }));
  return JSON.stringify(state, null, 2);
}

/** Root modules taken in turn from the recorded cases. */
export function writeModules(folder, count) {
  const cases = readdirSync(recording('plans')).filter((name) => existsSync(recording('plans', name, 'main.tf')));
  for (let index = 0; index < count; index++) {
    const [source, module] = [recording('plans', cases[index % cases.length]), join(folder, `module-${index}`)];
    mkdirSync(module, { recursive: true });
    cpSync(source, module, { recursive: true, filter: (path) => !/(before|pve|\.json|\.txt|\.tfstate)$/.test(path) });
    writeFileSync(join(module, 'main.tf'), personalised(readFileSync(join(source, 'main.tf'), 'utf8'), index));
  }
}
