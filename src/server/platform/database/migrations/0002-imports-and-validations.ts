export const migration = `
alter table samples add column patient_id text;
alter table samples add column import_file_id integer references files (id);
alter table samples add column import_column text;
create index samples_import_file on samples (import_file_id);
create index samples_run on samples (run);

create table validations (
  id ID,
  user_id integer not null references users (id),
  job_id integer not null unique references jobs (id),
  sample_id integer not null,
  sample_name text not null,
  folded text not null,
  testing_type text not null,
  profile text not null,
  sample_type text not null,
  truth_name text not null,
  confident_name text,
  comment text not null,
  status text not null,
  public integer not null,
  outcome text,
  created text not null
);
`;
