import type { Rule } from '../rule.ts';
import { actionInvoked } from './action-invoked.ts';
import { cosmeticReplacement } from './cosmetic-replacement.ts';
import { deposed } from './deposed.ts';
import { emptyString } from './empty-string.ts';
import { expiredAllow } from './expired-allow.ts';
import { forcedReplacement } from './forced-replacement.ts';
import { forgotten } from './forgotten.ts';
import { guestDestroyed } from './guest-destroyed.ts';
import { hiddenChange } from './hidden-change.ts';
import { hiddenDifference } from './hidden-difference.ts';
import { idCollision } from './id-collision.ts';
import { ignoredBlock } from './ignored-block.ts';
import { imported } from './imported.ts';
import { incompletePlan } from './incomplete-plan.ts';
import { jsonRespelled } from './json-respelled.ts';
import { moved } from './moved.ts';
import { protectedGuest } from './protected-guest.ts';
import { recomputed } from './recomputed.ts';
import { rejectedArgument } from './rejected-argument.ts';
import { replaceRequested } from './replace-requested.ts';
import { replaceTriggered } from './replace-triggered.ts';
import { sensitivityOnly } from './sensitivity-only.ts';
import { stateLeftBehind } from './state-left-behind.ts';
import { tainted } from './tainted.ts';
import { unknownAction } from './unknown-action.ts';
import { unknownForcesReplacement } from './unknown-forces-replacement.ts';
import { unusedAllow } from './unused-allow.ts';
import { updateFails } from './update-fails.ts';
import { volumeLost } from './volume-lost.ts';

export const coreRules: Rule[] = [
  incompletePlan,
  unknownAction,
  actionInvoked,
  hiddenDifference,
  jsonRespelled,
  sensitivityOnly,
  emptyString,
  recomputed,
  ignoredBlock,
  tainted,
  replaceRequested,
  replaceTriggered,
  idCollision,
  protectedGuest,
  guestDestroyed,
  deposed,
  forgotten,
  forcedReplacement,
  cosmeticReplacement,
  unknownForcesReplacement,
  updateFails,
  volumeLost,
  hiddenChange,
  moved,
  imported,
  rejectedArgument,
  stateLeftBehind,
  unusedAllow,
  expiredAllow,
];
