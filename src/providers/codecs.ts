import { stringsIn } from '../util/json.ts';
import { plainText, type Codec, type Field } from './fields.ts';

/** 0 and false stand for "not set", so the provider sends neither. */
export const NON_ZERO: Codec = { toPve: (value) => (value ? plainText(value) : '') };

/** Early releases stored -1 where later ones store 0. */
export const POSITIVE: Codec = { toPve: (value) => (Number(value) < 0 || !value ? '' : plainText(value)) };

/** -1 stands for "not set". */
export const NON_NEGATIVE: Codec = {
  toPve: (value) => (Number(value) < 0 ? '' : plainText(value)),
  fromPve: (text) => (/^\d+$/.test(text) ? Number(text) : -1),
};

/** An empty value means `fallback`, to a refresh and to an update. */
export const orElse = (fallback: string): Codec => ({ toPve: (value) => plainText(value) || fallback });

/** A refresh drops what follows the decimal point. */
export const truncated = (codec: Codec = {}): Codec => ({ ...codec, fromPve: (text) => Math.trunc(Number(text)) });

/** What PVE gives in place of a cloud-init password. */
export const MASKED_PASSWORD = '**********';

/** Two texts are the same to the provider if `canonical` makes them equal. */
export const sameWhen =
  (canonical: (text: string) => string | undefined): Field['same'] =>
  (declared, stored) =>
    typeof declared === 'string' && typeof stored === 'string' && canonical(declared) === canonical(stored);

export const joinedBy = (separator: string): Codec => ({
  toPve: (value) => (typeof value === 'string' ? value : stringsIn(value).join(separator)),
  fromPve: (text) => (text ? text.split(separator) : []),
});
