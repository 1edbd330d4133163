export const migration = `
alter table jobs add column parts integer;
`;
