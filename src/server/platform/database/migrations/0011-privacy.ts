export const migration = `
-- A home that is in use keeps its open registration, and its administrators are asked about it.
insert into settings (name, value)
select 'registration_open', 'true'
where exists (select 1 from users) and not exists (select 1 from settings where name = 'registration_open');
insert into settings (name, value)
select 'registration_unreviewed', 'true' from settings where name = 'registration_open' and value = 'true';

alter table users add column created_by integer;
update users set created_by = (
  select min(coalesce(acting_user_id, user_id)) from audit_events
  where operation = 'users.create' and replace(details, '"email":"' || users.email || '"', '') != details
);

-- The unique column becomes the key within a list. It has no capitals, so no new key meets an old one.
alter table phenotypes rename column folded to list_key;
alter table phenotypes add column folded text not null default '';
alter table phenotypes add column list text;
alter table phenotypes add column is_from_sample integer not null default 0;
alter table phenotypes add column is_retired integer not null default 0;
update phenotypes set folded = list_key;
create index phenotypes_list on phenotypes (list);

create table user_lists as
select id as user_id,
  case when organization_id is null or role = 'support' then 'U' || id else 'O' || organization_id end as list
from users;

create table sample_lists as
select samples.id as sample_id, user_lists.list
from samples join projects on projects.id = samples.project_id join user_lists on user_lists.user_id = projects.owner_id;
create index sample_lists_sample on sample_lists (sample_id);

create table phenotype_authors as
select phenotypes.id as phenotype_id, user_lists.list
from audit_events
join user_lists on user_lists.user_id = audit_events.user_id
join phenotypes on
  substr(details, 1, length(replace(phenotypes.name, '"', '\\"')) + 10)
    = '{"name":"' || replace(phenotypes.name, '"', '\\"') || '"'
where operation = 'phenotypes.create';

-- A phenotype goes to each list whose samples have it, and to that of whoever added it. With neither it is in no list.
create table phenotype_lists as
select phenotype_id, list from sample_phenotypes join sample_lists on sample_lists.sample_id = sample_phenotypes.sample_id
union select phenotype_id, list from phenotype_authors;
create index phenotype_lists_phenotype on phenotype_lists (phenotype_id);

update phenotypes set is_from_sample = 1 where terms = '[]' and id not in (select phenotype_id from phenotype_authors);
update phenotypes set list = (select min(list) from phenotype_lists where phenotype_id = phenotypes.id);
update phenotypes set list_key = list || ' ' || folded where list is not null;

insert into phenotypes (name, folded, list, list_key, terms, is_from_sample, created)
select name, folded, phenotype_lists.list, phenotype_lists.list || ' ' || folded, terms, is_from_sample, created
from phenotypes join phenotype_lists on phenotype_id = phenotypes.id
where phenotype_lists.list != phenotypes.list;

update sample_phenotypes set phenotype_id = (
  select own.id from phenotypes as shared, sample_lists, phenotypes as own
  where shared.id = sample_phenotypes.phenotype_id and sample_lists.sample_id = sample_phenotypes.sample_id
    and own.list_key = sample_lists.list || ' ' || shared.folded
);

drop table phenotype_lists;
drop table phenotype_authors;
drop table sample_lists;
drop table user_lists;

-- Any text in a call can name a patient, as a file's name does. It moves to where a purge can erase it.
insert into audit_inputs (event_id, input)
select id, details from audit_events
where (details like '%":"%' or details like '%["%') and id not in (select event_id from audit_inputs)
  and not exists (
    select 1 from (values
      ('accounts'), ('apiTokens'), ('billing'), ('local'), ('organizations'), ('panels'), ('registration'),
      ('reportTemplates'), ('setups'), ('tariffs'), ('users')
    ) as about_no_patient where operation like column1 || '.%'
  );
WRITABLE audit_events;
update audit_events set details = '{}' where details = (select input from audit_inputs where event_id = audit_events.id);
APPEND ONLY audit_events;

-- The housekeeping purges these again, and takes what was left of them.
update samples set deleted = '1970-01-01T00:00:00.000Z', purged = null where purged is not null;
update projects set deleted = '1970-01-01T00:00:00.000Z', purged = null where purged is not null;
`;
