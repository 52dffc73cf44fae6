import type { ProviderName } from '../providers/releases.ts';
import type { Span } from '../providers/span.ts';
import type { Phrase } from '../rules/phrase.ts';
import type { Stage } from './logged-error.ts';

/**
 * What an error leaves when it ends a create. `depends`: nothing if the create or clone call itself failed, and a
 * tainted guest if a later step did. `nothing` also says that a failed update has changed nothing.
 */
export type Leftover = 'nothing' | 'orphan' | 'tainted' | 'depends' | 'unknown';

interface Explanation {
  cause: Phrase;
  /** Where `releases` ends, the advice to upgrade is added to this. */
  fix?: Phrase;
  left: Leftover;
  /** The releases of `provider` for which it holds. The one after them is `fixedIn`. */
  releases?: Span;
  /** Later releases may have the error too, so none is named as its fix. */
  mayOutlast?: true;
  /** The arguments to point at, as dotted paths. The first that is set counts. `provider.` starts one of the provider block. */
  at?: readonly string[];
}

/** A more exact explanation, for one provider, some releases or one wording. The first that holds counts. */
export interface Variant extends Partial<Explanation> {
  provider?: ProviderName;
  /** Is tested on the message, the clues and the resource type. */
  when?: RegExp;
}

export interface KnownError extends Explanation {
  id: string;
  /** Is tested on the summary, the detail and the clues, which are a line each. Every repeat in it is bounded. */
  pattern: RegExp;
  /** By default, either Proxmox provider. */
  provider?: ProviderName | 'any';
  /** For a log that does not show it, if the error has only one. */
  stage?: Stage;
  /** Only Terraform words it so, and the advice is for Terraform. */
  tool?: 'terraform';
  mayBeWarning?: true;
  variants?: readonly Variant[];
  /** A public report of it. */
  report?: Report;
}

interface Report {
  provider: ProviderName;
  url: string;
}

export const telmateIssue = (number: number): Report => ({
  provider: 'telmate',
  url: `https://github.com/Telmate/terraform-provider-proxmox/issues/${number}`,
});
export const bpgIssue = (number: number): Report => ({
  provider: 'bpg',
  url: `https://github.com/bpg/terraform-provider-proxmox/issues/${number}`,
});
