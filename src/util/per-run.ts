import { currentMasker } from './masker.ts';
import { oncePer } from './memo.ts';

/**
 * One value for each run of a command, which ends with it. This is the place for what is remembered of a user's input.
 * A run is known by its masker, so outside a run each call makes a new value.
 */
export function perRun<Value>(make: () => Value): () => Value {
  const valueFor = oncePer(make);
  return () => valueFor(currentMasker());
}
