export const migration = `
alter table samples add column father_id integer;
alter table samples add column mother_id integer;
alter table samples add column affected integer;
alter table samples add column tumour_type text;
create index samples_father on samples (father_id);
create index samples_mother on samples (mother_id);

alter table phenotypes add column terms text not null default '[]';
alter table reviews add column gene_lists text not null default '[]';
alter table project_databases add column attached text;

create table gene_lists (
  id ID,
  owner_id integer not null references users (id),
  name text not null,
  folded text not null,
  comment text not null,
  is_public integer not null,
  version integer not null,
  unique (owner_id, folded)
);
create unique index gene_lists_public on gene_lists (folded) where is_public = 1;

create table gene_list_versions (
  list_id integer not null references gene_lists (id) on delete cascade,
  version integer not null,
  genes text not null,
  genes_count integer not null,
  author text not null,
  created text not null,
  primary key (list_id, version)
);

create table presets (
  id ID,
  owner_id integer not null references users (id),
  name text not null,
  folded text not null,
  type_vc text not null,
  filter text not null,
  ordering text not null,
  is_public integer not null,
  unique (owner_id, type_vc, folded)
);

create table criterion_decisions (
  sample_id integer not null references samples (id) on delete cascade,
  assembly text not null,
  key_hash text not null,
  variant_key text not null,
  code text not null,
  verdict text not null,
  comment text not null,
  author text not null,
  updated text not null,
  primary key (sample_id, assembly, key_hash, code)
);

create table carrier_segments (
  id ID,
  assembly text not null,
  storage_key text not null,
  run_ids text not null,
  retired text
);

create table alerts (
  id ID,
  sample_id integer not null references samples (id) on delete cascade,
  report_id integer not null,
  source text not null,
  key_hash text not null,
  variant_key text not null,
  kind text not null,
  gene text,
  cdna text,
  earlier text,
  later text,
  dismissed text,
  created text not null,
  unique (sample_id, report_id, source, key_hash, kind)
);

create table alert_checks (
  sample_id integer not null references samples (id) on delete cascade,
  source text not null,
  digest text not null,
  primary key (sample_id, source)
);
`;
