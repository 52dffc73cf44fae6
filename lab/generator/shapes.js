// The ways in which people lay out a group of similar guests.
// A shape returns `{ files, instances, all }`: a body for each file, each guest's address, and an expression for the list of them.
import { literal, raw, typeOf } from './hcl.js';
import { merge } from './merge.js';

/** Collects what `merge` binds. `read(name, values)` gives the expression for one input. */
function collect(r, bodies, read) {
  const inputs = {};
  const body = merge(r, bodies, (wanted, values) => {
    let name = wanted;
    for (let n = 2; name in inputs; n++) name = `${wanted}${n}`;
    inputs[name] = values;
    return raw(read(name, values));
  });
  return { body, inputs };
}

const rowsOf = (bodies, inputs) =>
  bodies.map((_, n) => Object.fromEntries(Object.entries(inputs).map(([name, values]) => [name, values[n]])));
const variable = (values, more) => ({ type: raw(typeOf(values)), ...more });
const asValue = (value) => raw(literal(value));

/** Puts a value into a local, a variable's default or terraform.tfvars. */
function store(r, where, name, value, type) {
  if (where === 'local') return { 'variables.tf': { [`locals#${r.int(0, 1e6)}`]: { [name]: asValue(value) } } };
  if (r.chance(0.5))
    return { 'variables.tf': { [`variable "${name}"`]: { type: raw(type), default: asValue(value) } } };
  return {
    'variables.tf': { [`variable "${name}"`]: { type: raw(type) } },
    'terraform.tfvars': { [name]: asValue(value) },
  };
}

export function joinFiles(...sets) {
  const files = {};
  for (const [path, body] of sets.flatMap(Object.entries)) files[path] = { ...files[path], ...body };
  return files;
}

function literals(r, { type, name, bodies, extra }) {
  const instances = bodies.map((_, n) => `${type}.${name}_${n + 1}`);
  return {
    files: {
      'main.tf': Object.fromEntries(
        bodies.map((body, n) => [`resource "${type}" "${name}_${n + 1}"`, { ...body, ...extra }]),
      ),
    },
    instances,
    all: `[${instances.join(', ')}]`,
  };
}

function variables(r, { type, name, bodies, extra }) {
  const stored = [];
  const { body } = collect(r, bodies, (input, values) => {
    const where = r.pick('var', 'var', 'local');
    stored.push(store(r, where, `${name}_${input}`, values[0], typeOf(values)));
    return `${where}.${name}_${input}`;
  });
  return {
    files: joinFiles({ 'main.tf': { [`resource "${type}" "${name}"`]: { ...body, ...extra } } }, ...stored),
    instances: [`${type}.${name}`],
    all: `[${type}.${name}]`,
  };
}

function count(r, { type, name, bodies, extra }) {
  const stored = [];
  const { body } = collect(r, bodies, (input, values) => {
    if (/^(host)?name$|_hostname$/.test(input)) return `"${name}-\${count.index + 1}"`;
    if (/^vm_?id$/.test(input)) return `${values[0]} + count.index`;
    const where = r.pick('var', 'local');
    const shared = values.every((value) => literal(value) === literal(values[0]));
    stored.push(store(r, where, `${name}_${input}`, shared ? values[0] : values, typeOf(shared ? values : [values])));
    return shared
      ? `${where}.${name}_${input}`
      : r.pick(`${where}.${name}_${input}[count.index]`, `element(${where}.${name}_${input}, count.index)`);
  });
  const resource = { [`resource "${type}" "${name}"`]: { count: raw(`var.${name}_count`), ...body, ...extra } };
  const files = joinFiles(
    { 'main.tf': resource },
    store(r, 'var', `${name}_count`, bodies.length, 'number'),
    ...stored,
  );
  return { files, instances: bodies.map((_, n) => `${type}.${name}[${n}]`), all: `${type}.${name}[*]` };
}

/** A map with an entry for each guest. Entries leave out what equals its default: that of `optional()`, or of `lookup()` or `try()`. */
function mapOf(r, name, bodies) {
  const where = r.pick('var', 'local');
  const defaults = {};
  function read(input, values) {
    if (/^(host)?name$|_hostname$/.test(input) && values.every((value, n) => value === `${name}-${n + 1}`))
      return 'each.key';
    if (values.includes(undefined)) defaults[input] = undefined;
    else if (typeof values[0] !== 'object' && r.chance(0.4)) defaults[input] = values[0];
    if (where === 'var' || !(input in defaults)) return `each.value.${input}`;
    return r.pick(
      `lookup(each.value, "${input}", ${literal(defaults[input])})`,
      `try(each.value.${input}, ${literal(defaults[input])})`,
    );
  }
  function files(inputs) {
    const entries = rowsOf(bodies, inputs).map((row, n) => [
      `${name}-${n + 1}`,
      Object.fromEntries(
        Object.entries(row).filter(([input, value]) => !(input in defaults) || value !== defaults[input]),
      ),
    ]);
    const typeFor = (input, type) =>
      input in defaults
        ? `optional(${type}${defaults[input] === undefined ? '' : `, ${literal(defaults[input])}`})`
        : type;
    const fields = Object.entries(inputs).map(([input, values]) => [input, raw(typeFor(input, typeOf(values)))]);
    return store(
      r,
      where,
      `${name}_guests`,
      Object.fromEntries(entries),
      `map(object(${literal(Object.fromEntries(fields))}))`,
    );
  }
  return { for_each: raw(`${where}.${name}_guests`), read, files };
}

function forEach(r, { type, name, bodies, extra }) {
  const map = mapOf(r, name, bodies);
  const { body, inputs } = collect(r, bodies, map.read);
  const files = joinFiles(
    { 'main.tf': { [`resource "${type}" "${name}"`]: { for_each: map.for_each, ...body, ...extra } } },
    map.files(inputs),
  );
  return {
    files,
    instances: bodies.map((_, n) => `${type}.${name}["${name}-${n + 1}"]`),
    all: `values(${type}.${name})`,
  };
}

/** A local module, called once for each guest or with `for_each`. If `nested`, a second module stands between. */
const inModule =
  (nested) =>
  (r, { type, name, bodies, extra, versions, readable }) => {
    const { body, inputs } = collect(r, bodies, (input) => `var.${input}`);
    const each = (value) =>
      Object.fromEntries(Object.entries(inputs).map(([input, values]) => [input, value(input, values)]));
    const declared = Object.fromEntries(
      Object.entries(inputs).map(([input, values]) => [
        `variable "${input}"`,
        variable(values, values.includes(undefined) && { default: raw('null') }),
      ]),
    );
    const folder = (path, main, from) => ({
      [`${path}/main.tf`]: main,
      [`${path}/variables.tf`]: declared,
      [`${path}/versions.tf`]: versions,
      [`${path}/outputs.tf`]: Object.fromEntries(
        Object.entries(readable).map(([output, attribute]) => [
          `output "${output}"`,
          { value: raw(from(output, attribute)) },
        ]),
      ),
    });
    const inner = folder(
      `modules/${name}${nested ? '/guest' : ''}`,
      { [`resource "${type}" "this"`]: { ...body, ...extra } },
      (_, attribute) => `${type}.this.${attribute}`,
    );
    const outer = nested
      ? folder(
          `modules/${name}`,
          { 'module "guest"': { source: './guest', ...each((input) => raw(`var.${input}`)) } },
          (output) => `module.guest.${output}`,
        )
      : {};
    const source = `./modules/${name}`;
    if (r.chance(0.5)) {
      const calls = bodies.map((_, n) => [
        `module "${name}_${n + 1}"`,
        { source, ...each((_, values) => (values[n] === undefined ? undefined : asValue(values[n]))) },
      ]);
      const instances = bodies.map((_, n) => `module.${name}_${n + 1}`);
      return {
        files: joinFiles({ 'main.tf': Object.fromEntries(calls) }, inner, outer),
        instances,
        all: `[${instances.join(', ')}]`,
        isModule: true,
      };
    }
    const map = mapOf(r, name, bodies);
    const call = {
      [`module "${name}"`]: {
        source,
        for_each: map.for_each,
        ...each((input, values) => raw(map.read(input, values))),
      },
    };
    const instances = bodies.map((_, n) => `module.${name}["${name}-${n + 1}"]`);
    return {
      files: joinFiles({ 'main.tf': call }, map.files(inputs), inner, outer),
      instances,
      all: `values(module.${name})`,
      isModule: true,
    };
  };

/** Each shape with how often it is drawn. */
export const SHAPES = {
  literals: [3, literals],
  variables: [3, variables],
  count: [4, count],
  for_each: [4, forEach],
  module: [4, inModule(false)],
  'nested module': [1, inModule(true)],
};
