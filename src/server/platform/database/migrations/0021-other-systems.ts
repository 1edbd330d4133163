export const migration = `
create table case_plans (
  sample_id integer primary key references samples (id),
  assignee_id integer references users (id),
  due_date text,
  priority text not null default 'routine'
);

create table first_signature_checks (
  sample_id integer primary key references samples (id),
  signer_id integer not null,
  stands integer not null,
  basis text not null,
  checked text not null
);

create table webhooks (
  id ID,
  name text not null,
  url text not null,
  secret text not null,
  events text not null,
  project_ids text not null,
  paused_by text,
  created text not null
);

create table webhook_deliveries (
  id ID,
  webhook_id integer not null references webhooks (id) on delete cascade,
  event_id text not null,
  body text not null,
  attempts integer not null default 0,
  next_attempt text,
  problem text,
  delivered text,
  created text not null
);
create index webhook_deliveries_webhook on webhook_deliveries (webhook_id, next_attempt);

alter table tokens add column limits text;
alter table files add column limited_token_id integer;
alter table attachments add column limited_token_id integer;

create table sign_on_identities (
  issuer text not null,
  subject text not null,
  user_id integer not null references users (id),
  created text not null,
  primary key (issuer, subject),
  unique (issuer, user_id)
);

create table sign_on_attempts (
  hash text primary key,
  checks text not null,
  expires text not null
);
`;
