/** Settings that a VM can declare in an old form or a new one. The provider refuses HCL that has both. */
const TWO_FORMS: readonly (readonly [old: string[], now: string[]])[] = [
  [['disk'], ['disks']],
  [['cores', 'cpu_type', 'numa', 'sockets', 'vcpus'], ['cpu']],
  [['desc'], ['description']],
  [['onboot'], ['start_at_node_boot']],
  [['startup'], ['startup_shutdown']],
  [['target_node'], ['target_nodes']],
  [['vm_state'], ['power_state']],
];

/** The top-level names that cannot be declared beside this one. */
export function otherFormOf(name: string): string[] {
  return TWO_FORMS.flatMap(([old, now]) => (old.includes(name) ? now : now.includes(name) ? old : []));
}
