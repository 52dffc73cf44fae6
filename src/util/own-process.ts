let isOwn = false;

/** For the command line, which is one run. A script that calls the library keeps its signals and V8 flags to itself. */
export function takeOverProcess(): void {
  isOwn = true;
}

export function ownsProcess(): boolean {
  return isOwn;
}
