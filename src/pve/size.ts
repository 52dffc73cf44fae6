const UNITS = ['K', 'M', 'G', 'T'] as const;
export type SizeUnit = (typeof UNITS)[number];

export const GIBIBYTE = 2 ** 30;

const bytesPer = (unit: string): number => 1024 ** (UNITS.indexOf(unit as SizeUnit) + 1);

/** Reads `32G` or `2252M`. A bare number counts `bareUnit`s: providers mean GiB, and PVE means bytes. */
export function parseSize(size: string | number, bareUnit?: SizeUnit): number | undefined {
  const [, amount, unit] = /^(\d+(?:\.\d+)?)([KMGT])?$/.exec(String(size).trim().toUpperCase()) ?? [];
  return amount === undefined ? undefined : Math.round(Number(amount) * bytesPer(unit ?? bareUnit ?? ''));
}

/** Spells a size as PVE does, in the largest unit that divides it. */
export function formatSize(bytes: number): string {
  const unit = UNITS.findLast((candidate) => bytes > 0 && bytes % bytesPer(candidate) === 0);
  return unit ? `${bytes / bytesPer(unit)}${unit}` : String(bytes);
}
