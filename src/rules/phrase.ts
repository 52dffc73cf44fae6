import { oncePer } from '../util/memo.ts';
import { listOf } from './wording.ts';

/** The words of the tool that made a plan. */
export interface Dialect {
  tool: 'terraform' | 'pulumi';
  /** One of Terraform's terms, an attribute, or an assignment to one. */
  term(text: string): string;
  /** A release of the Terraform provider. */
  version(number: string): string;
  /** What to install, to get that release or a later one. */
  orLater(number: string): string;
}

/** Words for the user. Those that depend on the tool are given its dialect. */
export type Phrase = string | ((dialect: Dialect) => string);

export const TERRAFORM: Dialect = {
  tool: 'terraform',
  term: (text) => text,
  version: (number) => number,
  orLater: (number) => `${number} or later`,
};

export const spell = (phrase: Phrase, dialect: Dialect): string =>
  typeof phrase === 'string' ? phrase : phrase(dialect);

/** A template's parts are one object for as long as the program runs. */
const inWordsOf = oncePer((dialect: Dialect) =>
  oncePer((parts: TemplateStringsArray) =>
    parts.map((part) => part.replace(/\{([^{}]+)\}/g, (_, text: string) => dialect.term(text))),
  ),
);

/**
 * A sentence in Terraform's words, with braces around each term: say`Set {migrate = true} before {you apply}.`
 * What is interpolated stays as it is, so a user's value is never reworded.
 */
export function say(parts: TemplateStringsArray, ...values: (Phrase | number | undefined)[]): Phrase {
  return (dialect) => {
    const own = inWordsOf(dialect)(parts);
    let text = own[0] as string;
    values.forEach((value, at) => (text += `${typeof value === 'function' ? value(dialect) : value}${own[at + 1]}`));
    return text;
  };
}

/** The same for a sentence that is data. A version in braces is one of the Terraform provider. */
export function worded(text: string): Phrase {
  return (dialect) =>
    text.replace(/\{([^{}]+)\}/g, (_, term: string) => (/^\d/.test(term) ? dialect.version(term) : dialect.term(term)));
}

/** For advice that takes another way in Pulumi, not just other words. */
export function either(terraform: Phrase, pulumi: Phrase): Phrase {
  return (dialect) => spell({ terraform, pulumi }[dialect.tool], dialect);
}

/** A list of attributes. */
export function named(attributes: readonly string[]): Phrase {
  return (dialect) => listOf(attributes.map((name) => dialect.term(name)));
}

export function version(number: string): Phrase {
  return (dialect) => dialect.version(number);
}

export function orLater(number: string): Phrase {
  return (dialect) => dialect.orLater(number);
}

/** In the help of a plan's finding, it stands for the resource's address as one word of a shell command. */
export const OWN_ADDRESS = '\0address';

export const ASK_FOR_JSON = say`For an exact verdict, lint the output of: {terraform show -json PLANFILE}`;
export const ASK_FOR_JSON_OR_HCL = either(
  'For an exact verdict, lint the plan as JSON or give --config-dir.',
  ASK_FOR_JSON,
);
