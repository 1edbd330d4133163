import type { InputFile } from '../../../pipeline/job.js';
import type { ExternalFile } from '../external-files/source.js';

/** An input as a job file names it: by storage key, or by `link` if it stays where it lies. */
export interface StoredInput {
  name: string;
  key: string;
  link: string | null;
  /** Set for a file that stays in an external storage. */
  external?: ExternalFile | null;
  /** Null for an upload that no job has read yet. */
  sha256: string | null;
}

/** The pipeline's type with each of its files named as in a job file. */
export type Stored<Value> = Value extends InputFile
  ? StoredInput
  : Value extends object
    ? { [Key in keyof Value]: Stored<Value[Key]> }
    : Value;
