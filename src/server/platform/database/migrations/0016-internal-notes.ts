export const migration = `
alter table decisions add column internal_note text not null default '';
alter table decisions add column comment_by integer;
alter table decisions add column internal_note_by integer;
`;
