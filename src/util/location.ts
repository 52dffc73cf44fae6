/** A place in a user's file. Lines and columns count from 1. */
export interface Location {
  file: string;
  line: number;
  column: number;
}
