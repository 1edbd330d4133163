export const migration = `
  alter table samples add column import_further text;
`;
