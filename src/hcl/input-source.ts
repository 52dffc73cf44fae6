import type { Attribute, Expression, SourceFile } from './syntax.ts';
import { itemsWithin } from './walk.ts';
import type { Value } from './value.ts';

/** Where a root module's variable gets its value. */
export type InputSource =
  | { kind: 'tfvars'; file: SourceFile }
  | { kind: 'json'; path: string }
  /** A flag, the environment, or a file that is not to be edited. */
  | { kind: 'given'; by: string }
  /** One of a unit's inputs, with its rendered value. Without one, the object that takes new inputs. */
  | { kind: 'unit'; file: SourceFile; attribute: Attribute; expression: Expression; rendered?: Value };

export interface InputSources {
  byName: ReadonlyMap<string, InputSource>;
  /** Where a variable that has only its default would get a value: the last `--var-file`, or a unit's inputs. */
  forNew?: InputSource;
  isUnit: boolean;
}

export function unitSource(
  place: { file: SourceFile; expression: Expression } | undefined,
  rendered?: Value,
): InputSource {
  const { start = -1, end = -1 } = place?.expression ?? {};
  const attribute = itemsWithin(place?.file.body ?? { items: [] })
    .filter((item) => item.kind === 'attribute')
    .find((item) => item.start <= start && end <= item.end);
  return place && attribute
    ? { kind: 'unit', ...place, attribute, rendered }
    : { kind: 'given', by: "the Terragrunt unit's inputs" };
}
