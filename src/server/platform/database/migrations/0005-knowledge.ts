export const migration = `
create table mutation_databases (
  id ID,
  owner_id integer not null references users (id),
  name text not null,
  folded text not null,
  is_public integer not null,
  reference text not null,
  assembly text not null,
  created text not null,
  unique (owner_id, folded)
);

create table mutations (
  id ID,
  database_id integer not null references mutation_databases (id) on delete cascade,
  key_hash text not null,
  cpra text not null,
  gene text,
  folded text not null,
  pathogen_class text not null,
  clinical_relevance integer,
  technical_artifact text,
  variant text not null,
  assessment text not null,
  updated text not null,
  unique (key_hash, database_id)
);
create index mutations_database on mutations (database_id);

-- No foreign keys: the history outlives what it speaks of.
create table mutation_events (
  id ID,
  database_id integer not null,
  key_hash text not null,
  cpra text not null,
  action text not null,
  user_email text not null,
  acting_user_email text,
  reason text not null,
  earlier text,
  later text,
  created text not null
);
create index mutation_events_variant on mutation_events (database_id, key_hash);
APPEND ONLY mutation_events;

create table project_databases (
  project_id integer not null references projects (id) on delete cascade,
  database_id integer not null references mutation_databases (id) on delete cascade,
  primary key (project_id, database_id)
);

create table interpretations (
  sample_id integer primary key references samples (id) on delete cascade,
  annotation_run_id integer not null,
  outcome text not null,
  created text not null
);

alter table projects add column ai integer not null default 1;
alter table analyses add column panel_id integer;
alter table decisions add column decided_by text not null default 'person';
`;
