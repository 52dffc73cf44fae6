import type { Report } from '../lint/report.ts';

export function summaryLine({ summary, resources, findings }: Report): string {
  const counts = `${summary.hazard} hazard, ${summary.real} real, ${summary.noise} noise`;
  const allowed = findings.filter((finding) => finding.allowed).length;
  return `${resources ? 'resources' : 'findings'}: ${counts}${allowed ? `; findings allowed: ${allowed}` : ''}`;
}
