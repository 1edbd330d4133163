export const migration = `
  alter table sample_phenotypes add column is_absent integer not null default 0;
  alter table samples add column familial_variants text;
`;
