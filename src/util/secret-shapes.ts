import { MASK } from './secrets.ts';
import type { Span } from './span.ts';

const WORD = String.raw`(?:passw(?:or)?[dt]|passphrase|kennwort|secret|token|credential)\w{0,30}|(?<![a-z])(?:pass|pwd?|psk|otp|osk)(?![a-z])|(?:api|access|private|auth|license)[ _-]?keys?|AuthCookie`;
const NAME = String.raw`(?:${WORD}|(?:ssh|_)keys?|_headers|(?<=[?&])(?:key|sig|signature))`;
const QUOTED = String.raw`\\"(?:(?!\\").){1,4000}\\"|"(?:[^"\\\n]|\\.){1,4000}"|'[^'\n]{1,4000}'`;
const HEREDOC = String.raw`<<-?(?<marker>\w{1,40})\r?\n[^]*?(?:\b\k<marker>\b|$)`;
const BARE = String.raw`["']?[^\s"'](?:\S*[^\s"'\x60,.;)])?`;
/** After a colon, a plain word that others follow is the rest of a sentence. */
const NO_SENTENCE = String.raw`(?![a-z]+,? [a-z(]|\d{3} [a-z])`;

/** The group `secret` of each is what gets masked. Repeats that can fail are bounded, since the text is anyone's. */
const SHAPES = [
  String.raw`\b(?<!ssh)://(?:[^\s:/"]{0,200}:(?!\d+/)|(?=[\w.~%-]{12,200}@))(?<secret>[^\s"/]{1,300}|[^\s"@]{1,300})@`,
  String.raw`${NAME}\\?["']?[ \t]{0,40}(?:=(?![=>])[ \t]{0,40}|:(?![:/])[ \t]{0,40}${NO_SENTENCE})(?<secret>${HEREDOC}|${QUOTED}|\[[^[\]]+\]|${BARE})`,
  String.raw`--[\w-]{0,30}?(?:password|passphrase|secret|token|key) (?!-)(?<secret>${QUOTED}|${BARE})`,
  String.raw`(?<secret>-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY[^]*?(?:-----END [A-Z\d ]{0,40}-----|$))`,
  // A PVE API token, and a ticket.
  String.raw`@[\w.-]{1,64}![\w.-]{1,64}=(?<secret>${BARE})`,
  String.raw`\bPVE:[^\s:]{1,200}:[\dA-F]{8}::(?<secret>[\w+/=%]+)`,
  // A password hash, as crypt(3) writes it.
  String.raw`(?<secret>\$(?:[1567y]|gy|2[abxy]|apr1|argon2i?d?)\$[\w./$=,+-]{8,})`,
  String.raw`(?:\bBearer|\bAuthorization["']? ?[:=] ?["']?(?:Basic|Token))\s{1,10}(?<secret>[\w.~+/=-]{8,})`,
  // HashiCorp's parser quotes what follows a `%{` in a password.
  String.raw`"(?<secret>[\w-]{1,200})" is not a valid template control`,
  // Tokens that name their issuer: GitHub, GitLab, Vault, Tailscale, Slack, HCP Terraform, age, and a JWT.
  String.raw`\b(?<secret>(?:gh[opsu]_|github_pat_|glpat-|glrt-|hvs\.|tskey-|xox[abp]-|\w{14}\.atlasv1\.|AGE-SECRET-KEY-|eyJ[\w-]{8,500}\.)[\w.-]{16,})`,
].map((shape) => new RegExp(shape, 'dgi'));

/** What a person writes in a comment, a script or a guest's Notes. It would take too much of an error message. */
const LOOSE_SHAPES = [
  String.raw`(?:${WORD})[*\x60"']{0,3}(?:[ \t]{0,40}(?:[:=|]|\s-\s)|(?: \w{1,20}){0,4} (?:is|was)\b:?|(?: \w{1,20}){1,4}:)\s{0,40}(?<secret>\S.*)`,
  String.raw`(?:${WORD})(?: [a-z]{1,20}){0,3} (?<secret>\S{0,200}?(?:[a-z][\d!$%^*#]|[\d!$%^*#][a-z]|[a-z]-\w+-[a-z]).*)`,
  String.raw`(?:\blogin:? |\s-u |\s--user )[\w@.-]{1,64}(?::(?!/)| ?/ ?)(?<secret>\S+)`,
  String.raw`\bsshpass -p ?(?<secret>\S+)`,
  String.raw`\becho ["'\\]{0,2}\w{1,64}:(?<secret>.{1,200}?) ?\| ?(?:sudo )?chpasswd`,
  // QEMU's arguments that hand data to the guest.
  String.raw`(?:-fw_cfg \S{0,200}?string|-object secret\S{0,200}?data|-smbios \S{0,200}?value)=(?<secret>\S+)`,
].map((shape) => new RegExp(shape, 'dgi'));

/** Stands for a value, and gives none away. */
const STAND_IN =
  /^\\?["']?(?:(?:var|local|each|data|module|self)\.[\w.*[\]"-]+|\$\{[^{}]*\}|null|true|false|VALUE|SECRET|…|\.{3}|\*+|\[\]|\{)?\\?["']?$|^[a-z\d]+\((?:var|local|each|…)/;

function stretchesOf(text: string, shapes: readonly RegExp[]): Span[] {
  const found: Span[] = [];
  for (const shape of shapes) {
    shape.lastIndex = 0;
    for (let match; (match = shape.exec(text));) {
      const [start, end] = match.indices?.groups?.secret ?? [0, 0];
      if (!text.startsWith(MASK, start) && !STAND_IN.test(text.slice(start, end))) found.push({ start, end });
    }
  }
  return found;
}

/** The parts of any text that are shaped like a secret. */
export function shapedSecrets(text: string): Span[] {
  return stretchesOf(text, SHAPES);
}

/** The same for text that a person wrote, where a word such as "password" also gives away the rest of its line. */
export function suspectedSecrets(text: string): Span[] {
  return stretchesOf(text, [...SHAPES, ...LOOSE_SHAPES]);
}

export function mayHoldSecret(value: string): boolean {
  return /key["']? ?[:=]|:\/\/[^/@]{1,200}@|PRIVATE KEY/i.test(value) || suspectedSecrets(value).length > 0;
}
