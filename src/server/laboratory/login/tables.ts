export {};

declare module '../../platform/database/tables.js' {
  interface Tables {
    /** What the throttle has counted, by the hash of an address or an account. */
    tries: { subject: string; tries: number; expires: string };
  }
}
