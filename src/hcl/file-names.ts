/** Terraform skips hidden files, such as an editor's lock files. */
export const isConfigurationFile = (name: string): boolean =>
  !name.startsWith('.') && /\.(tf|tofu)(\.json)?$/.test(name);

export const isJsonConfiguration = (path: string): boolean => /\.(tf|tofu)\.json$/.test(path);

export const isOverride = (path: string): boolean => /(^|[/\\_])override\.(tf|tofu)(\.json)?$/.test(path);

export const isVarFile = (name: string): boolean => /\.tfvars(\.json)?$/.test(name);

/** Whether Terraform reads it without a `-var-file`. */
export const isLoadedVarFile = (name: string): boolean => /(^terraform|\.auto)\.tfvars(\.json)?$/.test(name);

/** A file of values in YAML or JSON, as `yamldecode` or `-var-file` reads it. */
export const isDataFile = (path: string): boolean => /\.(json|ya?ml)$/.test(path) && !isJsonConfiguration(path);
