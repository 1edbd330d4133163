export const migration = `
alter table samples add column creation_key text;
create index samples_creation_key on samples (creation_key);
create index samples_project_folded on samples (project_id, folded);
`;
