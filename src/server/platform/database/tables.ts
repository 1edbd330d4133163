/** Each feature adds its own tables to this, in its `tables.ts`; the migrations create them. */
export interface Tables {
  settings: { name: string; value: string };
}
