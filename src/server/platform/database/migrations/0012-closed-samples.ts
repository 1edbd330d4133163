const LATEST_SIGNED_RUN = `(
  select annotation_run_id from signed_reports where sample_id = samples.id order by id desc limit 1
)`;

export const migration = `
create table waiting_results (
  sample_id integer primary key references samples (id) on delete cascade,
  annotation_run_id integer references annotation_runs (id) on delete cascade,
  reference text
);

-- A closed sample that was analysed or annotated again goes back to its signed result, and the newer one waits.
insert into waiting_results (sample_id, annotation_run_id)
select id, annotation_run_id from samples
where status <> 'open' and id in (select sample_id from signed_reports)
  and annotation_run_id <> coalesce(${LATEST_SIGNED_RUN}, 0);

update samples set annotation_run_id = ${LATEST_SIGNED_RUN}
where id in (select sample_id from waiting_results);

alter table analyses add column sex text not null default 'unknown';
alter table analyses add column depends_on_sex integer;
alter table analyses add column reads_analysis_id integer;

update analyses set sex = 'male' where job_id in (select id from jobs where payload like '%"sex":"male"%');
update analyses set sex = 'female' where job_id in (select id from jobs where payload like '%"sex":"female"%');

alter table alerts add column withdrawn text;

create table signed_databases (
  sample_id integer not null references samples (id) on delete cascade,
  report_id integer primary key,
  database_ids text not null
);
`;
