export const migration = `
alter table analyses add column cram_genome text;
alter table analyses add column cram_reference text;
alter table analyses add column reads_removed text;
alter table analyses add column reads_bytes bigint;
alter table analyses add column other_bytes bigint;
alter table annotation_runs add column bytes bigint;
alter table files add column removed text;
create table pending_removals (key text primary key);
`;
