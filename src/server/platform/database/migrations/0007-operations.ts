export const migration = `
alter table jobs add column time_minutes integer;
alter table jobs add column partition_name text;
alter table jobs add column executor text;
alter table jobs add column interruption text;
alter table jobs add column checksums text;

create table tries (subject text primary key, tries integer not null, expires text not null);
`;
