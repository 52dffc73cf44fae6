/** `urn:pulumi:STACK::PROJECT::PARENT_TYPE$TYPE::NAME`. A reference to a provider adds `::ID`, which is left in `name`. */
export interface Urn {
  /** Up to the project. */
  scope: string;
  /** The types of the parents, then the resource's own. */
  types: string[];
  name: string;
}

export function parseUrn(text: string): Urn | undefined {
  const [stack = '', project, types, ...name] = text.split('::');
  if (!stack.startsWith('urn:pulumi:') || !types || name.length === 0) return undefined;
  return { scope: `${stack}::${project}`, types: types.split('$'), name: name.join('::') };
}

export function formatUrn({ scope, types, name }: Urn): string {
  return `${scope}::${types.join('$')}::${name}`;
}

export function typeOfUrn(text: string): string | undefined {
  return parseUrn(text)?.types.at(-1);
}
