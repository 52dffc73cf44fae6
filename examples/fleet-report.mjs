// Lints several plans, and prints one line for each: node fleet-report.mjs prod/plan.json dev/plan.json
// It exits as tfpx does, but a plan that cannot be read does not keep the others from being linted.
import { fails, InputError, lintPlan } from 'tfpx';

let exitCode = 0;
for (const plan of process.argv.slice(2)) {
  try {
    const report = await lintPlan({ plans: [plan], signal: AbortSignal.timeout(60_000) });
    const losses = report.resources.filter(({ impact }) => impact === 'loss').map(({ address }) => address);
    const { hazard, real, noise } = report.summary;
    console.log(`${plan}: ${hazard} hazard, ${real} real, ${noise} noise`);
    for (const address of losses) console.log(`  data would be lost: ${address}`);
    if (fails(report, 'restart')) exitCode ||= 1;
  } catch (error) {
    console.error(error instanceof InputError ? error.message : error);
    exitCode = 2;
  }
}
process.exitCode = exitCode;
