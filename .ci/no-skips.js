/** Tests skip themselves where a program, such as Terraform or a backend's server, is missing. CI has them all, so a skip fails it. */
export default class NoSkips {
  onTestRunEnd(modules) {
    for (const module of modules) {
      for (const test of module.children.allTests('skipped')) {
        console.error(`Skipped, though CI must run every test: ${module.relativeModuleId} > ${test.fullName}`);
        process.exitCode = 1;
      }
    }
  }
}
