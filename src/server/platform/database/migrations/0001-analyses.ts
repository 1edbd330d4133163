export const migration = `
create table settings (name text primary key, value text not null);

create table organizations (id ID, name text not null, folded text not null unique, created text not null);

create table users (
  id ID,
  uuid text not null unique,
  email text not null unique,
  password_hash text,
  role text not null,
  first_name text not null,
  last_name text not null,
  folded text not null,
  organization_id integer references organizations (id) on delete set null,
  is_active integer not null,
  created text not null
);

create table tokens (
  id ID,
  hash text not null unique,
  user_id integer not null references users (id) on delete cascade,
  acting_user_id integer references users (id) on delete cascade,
  created text not null,
  expires text
);
create index tokens_user on tokens (user_id);

create table attachments (
  id ID,
  owner_id integer not null references users (id),
  kind text not null,
  name text not null,
  size integer not null,
  sha256 text not null,
  created text not null,
  unique (owner_id, kind, sha256, name)
);

create table panels (
  id ID,
  slug text not null unique,
  name text not null,
  folded text not null,
  settings text not null,
  bed_id integer not null references attachments (id),
  primers_id integer references attachments (id),
  hotspots_id integer references attachments (id),
  regions integer not null,
  bases bigint not null,
  limited_access integer not null,
  created text not null,
  deleted text
);

create table panel_users (
  panel_id integer not null references panels (id) on delete cascade,
  user_id integer not null references users (id) on delete cascade,
  primary key (panel_id, user_id)
);

create table projects (
  id ID,
  owner_id integer not null references users (id),
  name text not null,
  folded text not null,
  panel_id integer references panels (id),
  reference text not null,
  assembly text not null,
  created text not null,
  deleted text
);
create unique index projects_name on projects (owner_id, name) where deleted is null;

create table project_shares (
  project_id integer not null references projects (id) on delete cascade,
  email text not null,
  user_id integer references users (id) on delete cascade,
  primary key (project_id, email)
);
create index project_shares_user on project_shares (user_id);

create table files (
  id ID,
  owner_id integer not null references users (id),
  name text not null,
  folded text not null,
  purpose text not null,
  size bigint not null,
  status text not null,
  storage_key text not null unique,
  link_path text,
  sha256 text,
  fingerprint text,
  upload_id text unique,
  chunk_size bigint,
  upload_session text,
  created text not null,
  touched text not null
);
create unique index files_fingerprint on files (owner_id, fingerprint) where status in ('uploading', 'uploaded');
create index files_owner on files (owner_id);

create table samples (
  id ID,
  project_id integer not null references projects (id),
  name text not null,
  folded text not null,
  type_vc text not null,
  type_hs text not null,
  gender text not null,
  run text,
  is_control integer not null,
  panel_id integer references panels (id),
  reference text,
  status text not null,
  latest_job_id integer,
  annotation_run_id integer,
  created text not null,
  deleted text
);
create unique index samples_name on samples (project_id, name) where deleted is null;

create table sample_files (
  sample_id integer not null references samples (id) on delete cascade,
  file_id integer not null references files (id),
  read_set integer not null,
  lane integer,
  track text not null,
  primary key (sample_id, file_id)
);
create index sample_files_file on sample_files (file_id);

create table jobs (
  id ID,
  uuid text not null unique,
  kind text not null,
  sample_id integer references samples (id) on delete set null,
  user_id integer not null references users (id),
  acting_user_id integer references users (id),
  idempotency_key text,
  digest text,
  payload text not null,
  threads integer not null,
  status text not null,
  stage text,
  attempt integer not null,
  lease_owner text,
  lease_until text,
  cancel_requested integer not null,
  failure text,
  created text not null,
  started text,
  finished text,
  unique (user_id, idempotency_key)
);
create index jobs_status on jobs (status);
create index jobs_sample on jobs (sample_id);

create table analyses (
  id ID,
  sample_id integer not null references samples (id) on delete cascade,
  job_id integer not null unique references jobs (id),
  sample_digest text not null,
  assembly text not null,
  profile text not null,
  panel_name text not null,
  panel_settings text not null,
  storage_prefix text not null,
  files text not null,
  qc_summary text not null,
  created text not null
);
create index analyses_sample on analyses (sample_id);

create table annotation_runs (
  id ID,
  uuid text not null unique,
  analysis_id integer not null references analyses (id) on delete cascade,
  job_id integer not null references jobs (id),
  storage_prefix text not null,
  files text not null,
  schema_version integer not null,
  columns text not null,
  sources text not null,
  not_loaded text not null,
  variants_count integer not null,
  created text not null
);
create index annotation_runs_analysis on annotation_runs (analysis_id);

create table decisions (
  sample_id integer not null references samples (id) on delete cascade,
  assembly text not null,
  -- An allele can be longer than an index entry may be, so the key's hash stands for it there.
  key_hash text not null,
  variant_key text not null,
  in_report integer not null,
  comment text not null,
  user_id integer not null references users (id),
  updated text not null,
  primary key (sample_id, assembly, key_hash)
);
`;
