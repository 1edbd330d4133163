export const migration = `
alter table users add column email_confirmed integer not null default 1;
alter table users add column discount double precision not null default 0;
alter table tokens add column name text;

create table mailed_tokens (
  hash text primary key,
  purpose text not null,
  user_id integer not null references users (id) on delete cascade,
  email text not null,
  expires text not null
);

-- No foreign keys: the trail outlives what it speaks of.
create table audit_events (
  id ID,
  created text not null,
  action text not null,
  operation text not null,
  user_id integer,
  user_email text,
  acting_user_id integer,
  acting_user_email text,
  is_local integer not null,
  project_id integer,
  sample_id integer,
  details text not null
);
create index audit_events_sample on audit_events (sample_id);
create index audit_events_user on audit_events (user_id, created);
APPEND ONLY audit_events;

create table tariffs (
  id ID,
  name text not null,
  max_bytes bigint not null unique,
  price_kopecks bigint not null,
  excess_kopecks_per_gb bigint not null
);

create table products (
  id ID,
  user_id integer not null references users (id),
  title text not null,
  folded text not null,
  description text not null,
  total integer not null,
  expires text,
  idempotency_key text not null,
  created text not null,
  unique (user_id, idempotency_key)
);

create table ledger (
  id ID,
  user_id integer not null references users (id),
  kind text not null,
  kopecks bigint not null,
  product_id integer references products (id),
  units integer not null,
  job_id integer references jobs (id),
  comment text not null,
  folded text not null,
  idempotency_key text,
  created text not null,
  unique (job_id, kind),
  unique (user_id, idempotency_key)
);
create index ledger_product on ledger (product_id);
APPEND ONLY ledger;

alter table panels add column discount double precision not null default 0;
alter table projects add column purged text;
alter table samples add column purged text;
alter table samples add column patient text not null default '{}';
alter table samples add column patient_folded text not null default '';

create table phenotypes (id ID, name text not null, folded text not null unique, created text not null);
create table sample_phenotypes (
  sample_id integer not null references samples (id) on delete cascade,
  phenotype_id integer not null references phenotypes (id) on delete cascade,
  primary key (sample_id, phenotype_id)
);
create index sample_phenotypes_phenotype on sample_phenotypes (phenotype_id);

create table external_storages (
  id ID,
  owner_id integer not null references users (id),
  name text not null,
  address text not null,
  created text not null
);
create table external_storage_users (
  storage_id integer not null references external_storages (id) on delete cascade,
  user_id integer not null references users (id) on delete cascade,
  primary key (storage_id, user_id)
);

alter table files add column external text;
alter table files add column external_storage_id integer;
alter table files add column copy_job_id integer references jobs (id);
alter table jobs add column memory_mb integer not null default 0;
alter table jobs add column steps_done integer not null default 0;

create table exports (
  id ID,
  user_id integer not null references users (id),
  job_id integer not null unique references jobs (id),
  name text not null,
  folded text not null,
  content text not null,
  storage_key text,
  size bigint,
  created text not null
);
create index exports_user on exports (user_id);
`;
