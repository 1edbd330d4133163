export const migration = `
  alter table samples add column normal_id integer;
  create index samples_normal on samples (normal_id);
  alter table analyses add column normal_id integer;
  alter table analyses add column normal_analysis_id integer;
  alter table analyses add column is_paired integer not null default 0;
`;
