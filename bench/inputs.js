// Grows recordings to many guests. Each copy gets its own id, name, MAC address and IP address, so that no two are alike.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const recording = (...parts) => join(fileURLToPath(new URL('../test/recordings', import.meta.url)), ...parts);

const FIRST_ID = 1000;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const isGuest = ({ type }) => /_(vm_qemu|vm)$/.test(type);

export function personalised(text, index) {
  const [high, low] = [index >> 8, index & 255];
  const hex = (byte) => byte.toString(16).padStart(2, '0').toUpperCase();
  return text
    .replace(/(?<=qemu\/|"vm_?id": ?|"id": ?"|\bvm-)\d{3}\b/g, FIRST_ID + index)
    .replace(/(?<="name": ?"| name += "|^name: )[\w-]+/gm, (name) => `${name}-${index}`)
    .replace(/(?<=(?:[\dA-Fa-f]{2}:){4})[\dA-Fa-f]{2}:[\dA-Fa-f]{2}/g, `${hex(high)}:${hex(low)}`)
    .replace(/192\.0\.2\.\d+/g, `10.1.${high}.${low}`);
}

const copyOf = (value, index) => JSON.parse(personalised(JSON.stringify(value), index));

const readPlan = (name) => JSON.parse(readFileSync(recording('plans', name, 'plan.json'), 'utf8'));

/** The recorded plans that `growPlan` can grow. */
export const plansOfVms = () =>
  readdirSync(recording('plans')).filter(
    (name) => existsSync(recording('plans', name, 'plan.json')) && readPlan(name).resource_changes?.some(isGuest),
  );

/** With `areEqual`, the copies differ only in their address. */
export function growPlan(name, count, areEqual = false) {
  const plan = readPlan(name);
  const lists = [
    [plan, 'resource_changes'],
    [plan, 'resource_drift'],
    [plan.planned_values.root_module, 'resources'],
    [plan.prior_state?.values.root_module, 'resources'],
  ];
  for (const [holder, key] of lists) {
    const guest = holder?.[key]?.find(isGuest);
    const address = guest?.address.replace(/\[.*\]$/, '');
    if (guest)
      holder[key] = times(count, (index) => ({
        ...(areEqual ? guest : copyOf(guest, index)),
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

const GUEST_BLOCK = /^# The wiki[^]*?^\}\n/m;
const ADDRESS = /"ip=.*"/;
const REQUIREMENTS = /^terraform \{[^]*?^\}\n/m;

/** The ways to declare many guests. Each gives the HCL, and the state's resources for the instances. */
const LAYOUTS = {
  blocks: (block, resource, instances) => ({
    hcl: instances.map((_, at) => personalised(block, at).replace('"wiki" {', `"wiki_${at}" {`)).join('\n'),
    resources: instances.map((instance, at) => ({ ...resource, name: `wiki_${at}`, instances: [instance] })),
  }),
  for_each: (block, resource, instances) => ({
    hcl: [
      'locals {\n  guests = {',
      ...instances.map(({ attributes }) => `    ${attributes.name} = "${attributes.ipconfig0}"`),
      '  }\n}\n',
      block.replace(/name += "wiki"/, 'for_each = local.guests\n\n  name = each.key').replace(ADDRESS, 'each.value'),
    ].join('\n'),
    resources: [{ ...resource, instances: instances.map((each) => ({ index_key: each.attributes.name, ...each })) }],
  }),
  modules: (block, resource, instances) => ({
    hcl: instances
      .map(({ attributes: { name, ipconfig0 } }) =>
        [`module "${name}" {`, 'source = "./vm"', `name   = "${name}"`, `ip     = "${ipconfig0}"\n}\n`].join('\n  '),
      )
      .join('\n'),
    module: `variable "name" {}\nvariable "ip" {}\n\n${block.replace('= "wiki"', '= var.name').replace(ADDRESS, 'var.ip')}`,
    resources: instances.map((each) => ({ module: `module.${each.attributes.name}`, ...resource, instances: [each] })),
  }),
};

/** A root module with `count` copies of a recorded VM: one file of HCL, its state, and guest facts in `pve`. */
export function writeRoot(folder, layout, count) {
  const source = (...parts) => recording('upgrades', 'telmate-single-vm', ...parts);
  const [main, facts] = [readFileSync(source('main.tf'), 'utf8'), readFileSync(source('pve', '100.conf'), 'utf8')];
  const state = JSON.parse(readFileSync(source('terraform.tfstate'), 'utf8'));
  const [resource] = state.resources;
  const instances = times(count, (index) => copyOf(resource.instances[0], index));
  const { 0: block, index: headEnd } = GUEST_BLOCK.exec(main);
  const { hcl, module, resources } = LAYOUTS[layout](block, resource, instances);

  cpSync(source('pve'), join(folder, 'pve'), { recursive: true, filter: (path) => !path.endsWith('100.conf') });
  cpSync(source('.terraform.lock.hcl'), join(folder, '.terraform.lock.hcl'));
  for (let index = 0; index < count; index++)
    writeFileSync(join(folder, 'pve', `${FIRST_ID + index}.conf`), personalised(facts, index));
  const listed = times(count, (index) => ({ vmid: FIRST_ID + index, node: 'pve1', status: 'running' }));
  writeFileSync(join(folder, 'pve', 'resources.json'), JSON.stringify(listed));
  writeFileSync(join(folder, 'main.tf'), main.slice(0, headEnd) + hcl);
  writeFileSync(join(folder, 'terraform.tfstate'), JSON.stringify({ ...state, outputs: {}, resources }, null, 2));
  if (!module) return;
  mkdirSync(join(folder, 'vm'));
  writeFileSync(join(folder, 'vm', 'main.tf'), `${REQUIREMENTS.exec(main)[0]}\n${module}`);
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
