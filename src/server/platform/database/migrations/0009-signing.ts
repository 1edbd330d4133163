export const migration = `
create table point_answers (
  sample_id integer not null references samples (id),
  point_hash text not null,
  point text not null,
  basis text,
  reason text not null,
  filled_by text not null,
  author text not null,
  created text not null,
  primary key (sample_id, point_hash)
);

create table draft_readings (
  sample_id integer not null references samples (id),
  user_id integer not null references users (id),
  items text not null,
  read_at text,
  primary key (sample_id, user_id)
);

create table shown_drafts (
  sample_id integer not null references samples (id),
  digest text not null,
  items text not null,
  primary key (sample_id, digest)
);

create table former_values (
  sample_id integer not null references samples (id),
  field text not null,
  value text not null,
  primary key (sample_id, field, value)
);
create index former_values_value on former_values (field, value);

alter table reviews add column replaced text;
alter table signed_reports add column content text;
alter table signed_reports add column content_sha256 text;
`;
