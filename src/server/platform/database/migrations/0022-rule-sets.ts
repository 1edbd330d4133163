export const migration = `
create table rule_sets (
  id ID,
  name text not null unique,
  rules text not null,
  created text not null,
  removed text
);
`;
