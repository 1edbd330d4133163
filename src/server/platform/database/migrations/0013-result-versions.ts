export const migration = `
alter table analyses add column varya text not null default '0.1.0';
alter table annotation_runs add column varya text not null default '0.1.0';
`;
