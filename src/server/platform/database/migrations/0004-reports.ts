export const migration = `
create table report_templates (
  id ID,
  name text not null,
  folded text not null,
  type_vc text not null,
  attachment_id integer not null references attachments (id),
  is_default integer not null,
  created text not null
);
create unique index report_templates_default on report_templates (type_vc) where is_default = 1;
alter table users add column report_template_germ integer references report_templates (id) on delete set null;
alter table users add column report_template_somat integer references report_templates (id) on delete set null;

create table reviews (
  sample_id integer primary key references samples (id),
  conclusion text not null default '',
  secondary_consent text,
  amendment_reason text,
  first_signature text
);

create table variant_remarks (
  sample_id integer not null references samples (id),
  assembly text not null,
  key_hash text not null,
  variant_key text not null,
  remarks text not null,
  primary key (sample_id, assembly, key_hash)
);

create table other_findings (
  id ID,
  sample_id integer not null references samples (id),
  finding text not null
);
create index other_findings_sample on other_findings (sample_id);

create table signed_reports (
  id ID,
  sample_id integer not null references samples (id),
  version integer not null,
  status text not null,
  annotation_run_id integer references annotation_runs (id),
  amendment_reason text,
  signatures text not null,
  storage_prefix text not null,
  files text not null,
  created text not null,
  unique (sample_id, version)
);
APPEND ONLY signed_reports;
`;
