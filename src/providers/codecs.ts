import { stringsIn } from '../util/json.ts';
import { plainText, type Codec } from './fields.ts';

/** 0 and false stand for "not set", so the provider sends neither. */
export const NON_ZERO: Codec = { toPve: (value) => (value ? plainText(value) : '') };

/** -1 stands for "not set". */
export const NON_NEGATIVE: Codec = {
  toPve: (value) => (Number(value) < 0 ? '' : plainText(value)),
  fromPve: (text) => (/^\d+$/.test(text) ? Number(text) : -1),
};

/** An empty value means `fallback`, to a refresh and to an update. */
export const orElse = (fallback: string): Codec => ({ toPve: (value) => plainText(value) || fallback });

export const joinedBy = (separator: string): Codec => ({
  toPve: (value) => (typeof value === 'string' ? value : stringsIn(value).join(separator)),
  fromPve: (text) => (text ? text.split(separator) : []),
});
