import { expect, test } from 'vitest';
import { Printer } from '../../../src/terraform/state/print.ts';

test("one resource's exact spelling of a number is not given to another that has the same value", () => {
  const printer = new Printer('{}');
  const attributes = { disk: [{ size: 2 ** 53 }] };
  const exactly = (spelling?: string) => printer.print(attributes, 0, { exactNumber: spelling && (() => spelling) });
  expect([exactly(), exactly('9007199254740993'), exactly()]).toEqual([
    '{"disk":[{"size":9007199254740992}]}',
    '{"disk":[{"size":9007199254740993}]}',
    '{"disk":[{"size":9007199254740992}]}',
  ]);
});
