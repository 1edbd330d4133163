export const migration = `
  alter table analyses add column count_key text;
  alter table annotation_runs add column copy_number text;
  create index analyses_by_count_key on analyses (count_key);
`;
