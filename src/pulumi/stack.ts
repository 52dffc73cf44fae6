import { valueAt } from '../util/attribute-path.ts';
import { InputError } from '../util/errors.ts';
import { isJsonObject, type Json, jsonIn, type JsonObject, objectsIn, stringIn } from '../util/json.ts';
import { currentMasker } from '../util/masker.ts';

const EXPORT = 'Make one with: pulumi stack export --file stack.json';
const NEWEST_FORMAT = 4;

/** The keys of a resource that name the resources on which it depends. */
export const DEPENDENCY_KEYS = ['parent', 'dependencies', 'propertyDependencies', 'deletedWith', 'replaceWith'];

/** What `pulumi stack export` prints. */
export interface Stack {
  document: JsonObject;
  resources: JsonObject[];
  /** Whether an update was interrupted. */
  hasPendingOperations: boolean;
}

export interface IntegrityProblem {
  urn: string;
  problem: string;
}

export function parseStack(text: string, name: string): Stack {
  const document = jsonIn(text);
  if (document === undefined) {
    throw new InputError(`${name} is ${text.trim() ? 'not whole JSON' : 'empty'}, so it is no stack export. ${EXPORT}`);
  }
  if (!isJsonObject(document) || !isJsonObject(document.deployment)) {
    if (valueAt(document, ['checkpoint']))
      throw new InputError(`${name} is the backend's own file, not a stack export. ${EXPORT}`);
    if (valueAt(document, ['lineage']))
      throw new InputError(`${name} is a Terraform state. Use a telmate or bpg target.`);
    throw new InputError(`${name} is not a stack export. ${EXPORT}`);
  }
  const { version, deployment } = document;
  if (typeof version !== 'number' || version < 3 || version > NEWEST_FORMAT) {
    throw new InputError(
      `${name} is in another format than versions 3 and ${NEWEST_FORMAT} of a stack export. ${EXPORT}`,
    );
  }
  const listed = deployment.resources ?? [];
  const resources = objectsIn(listed).filter(({ urn, type }) => typeof urn === 'string' && typeof type === 'string');
  if (!Array.isArray(listed) || resources.length < listed.length) {
    throw new InputError(`${name} has a resource without a URN or a type. ${EXPORT}`);
  }
  currentMasker().learn((masker) => masker.addNamed(resources.map(({ inputs = null }) => inputs)));
  return { document, resources, hasPendingOperations: objectsIn(deployment.pending_operations).length > 0 };
}

/** How a resource names the provider that is `resource`. */
export function providerReference({ urn, id }: JsonObject): string {
  return `${stringIn(urn)}::${stringIn(id)}`;
}

/** A URN, a list of them, or such a list for each property. */
function urnsIn(value: Json | undefined): string[] {
  const urns = isJsonObject(value) ? Object.values(value).flat() : [value].flat();
  return urns.filter((urn) => typeof urn === 'string').filter(Boolean);
}

/** What `pulumi stack import` would refuse: everything that a resource refers to must exist and come before it. */
export function integrityProblems({ resources }: Stack): IntegrityProblem[] {
  const all = new Set(resources.map(({ urn }) => urn));
  const [earlier, live, providers] = [new Set<string>(), new Set<string>(), new Set<string>()];
  return resources.flatMap((resource) => {
    const urn = stringIn(resource.urn) ?? '';
    const provider = stringIn(resource.provider);
    const problems = DEPENDENCY_KEYS.flatMap((key) =>
      urnsIn(resource[key])
        .filter((other) => !earlier.has(other))
        .map(
          (other) => `Its ${key} names ${other}, which ${all.has(other) ? 'comes after it' : 'is not in the stack'}.`,
        ),
    );
    if (provider && !providers.has(provider) && !resource.pendingReplacement) {
      problems.push(`Its provider, ${provider}, does not come before it in the stack.`);
    }
    if (!resource.delete && live.has(urn)) problems.push('The stack would hold two resources with this URN.');

    earlier.add(urn);
    if (!resource.delete) live.add(urn);
    if (stringIn(resource.type)?.startsWith('pulumi:providers:')) providers.add(providerReference(resource));
    return [...new Set(problems)].map((problem) => ({ urn, problem }));
  });
}
