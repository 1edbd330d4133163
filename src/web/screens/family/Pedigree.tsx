import Box from '@mui/material/Box';
import { useTheme } from '@mui/material/styles';
import type { ReactNode } from 'react';
import type { Family } from '../../../core/contract/families.js';
import {
  type PlacedMember,
  type Sibship,
  barLanes,
  descentOf,
  layOutPedigree,
} from '../../../core/format/pedigree-layout.js';
import { describeMember, wordMembers } from '../../../core/format/pedigree-text.js';
import { useLanguage } from '../../app/language.js';
import { Note } from '../../components/Section.js';

const PERSON_WIDTH = 112;
const GENERATION_HEIGHT = 104;
const RADIUS = 13;
const LINE_HEIGHT = 15;
const LANE_HEIGHT = 6;
const NAME_LETTERS = 15;

const xOf = (x: number) => PERSON_WIDTH * (x + 0.5);
const yOf = (generation: number) => GENERATION_HEIGHT * generation + RADIUS + 4;

/** The end of a name is what tells one relative's from another's. */
const shortened = (name: string) => (name.length > NAME_LETTERS ? `…${name.slice(1 - NAME_LETTERS)}` : name);

function usePalette() {
  const theme = useTheme();
  return (theme.vars ?? theme).palette;
}

function linesOf(sibship: Sibship, lane: number): string {
  const { from, left, right } = descentOf(sibship);
  const level = Math.max(...sibship.parents.map(({ generation }) => generation));
  const bar = yOf(level + 1) - RADIUS - 12 - LANE_HEIGHT * lane;
  return [
    ...sibship.parents.map(({ x, generation }) => `M${xOf(x)} ${yOf(generation)}V${yOf(level)}H${xOf(from)}`),
    `M${xOf(from)} ${yOf(level)}V${bar}M${xOf(left)} ${bar}H${xOf(right)}`,
    ...sibship.children.map(({ x, generation }) => `M${xOf(x)} ${bar}V${yOf(generation)}`),
  ].join('');
}

function Person({ person, isPatient }: { person: PlacedMember; isPatient: boolean }): ReactNode {
  const { t } = useLanguage();
  const palette = usePalette();
  const { member, label } = person;
  const ink = palette.text.primary;
  const paper = palette.background.paper;
  const look = {
    stroke: ink,
    strokeWidth: 1.5,
    fill: member?.affected ? ink : paper,
    strokeDasharray: member ? undefined : 3,
  };
  const isCarrier = /^(het|hom|hemi)$/.test(member?.genotype ?? '');
  const genotype =
    member?.genotype && [t(`review:genotype.${member.genotype}`), member.reads].filter(Boolean).join(' ');
  return (
    <g
      transform={`translate(${xOf(person.x)} ${yOf(person.generation)})`}
      textAnchor="middle"
      fontSize={12}
      fill={ink}
    >
      <circle r={RADIUS} fill={paper} />
      {member?.gender === 'male' ? (
        <rect x={-RADIUS} y={-RADIUS} width={2 * RADIUS} height={2 * RADIUS} {...look} />
      ) : member?.gender === 'female' ? (
        <circle r={RADIUS} {...look} />
      ) : (
        <path d={`M0 ${-RADIUS}L${RADIUS} 0L0 ${RADIUS}L${-RADIUS} 0Z`} {...look} />
      )}
      {typeof member?.affected !== 'boolean' && <text y={4}>?</text>}
      {isPatient && <path d="M-30 18L-18 9M-25 9H-18L-20 16" stroke={ink} strokeWidth={1.5} fill="none" />}
      <g stroke={paper} strokeWidth={4} paintOrder="stroke">
        <text y={RADIUS + LINE_HEIGHT} fill={palette.text.secondary}>
          {label}
        </text>
        <text y={RADIUS + 2 * LINE_HEIGHT}>{shortened(member?.name ?? '')}</text>
        <text
          y={RADIUS + 3 * LINE_HEIGHT}
          fontWeight={isCarrier ? 700 : 400}
          fill={isCarrier ? palette.error.dark : ink}
        >
          {genotype}
        </text>
      </g>
    </g>
  );
}

export function Pedigree({ family }: { family: Family }): ReactNode {
  const { t } = useLanguage();
  const palette = usePalette();
  const { people, sibships } = layOutPedigree(family);
  const lanes = barLanes(sibships);
  const width = xOf(Math.max(...people.map(({ x }) => x)) + 0.5);
  const height = yOf(Math.max(...people.map(({ generation }) => generation))) + RADIUS + 3 * LINE_HEIGHT + 6;
  return (
    <>
      <Box sx={{ overflowX: 'auto' }} tabIndex={0} role="group" aria-label={t('family:pedigree')}>
        <svg
          width={width}
          height={height}
          role="img"
          aria-label={wordMembers(family, t).map(describeMember).join('; ')}
        >
          <path
            d={sibships.map((sibship, at) => linesOf(sibship, lanes[at]!)).join('')}
            stroke={palette.text.primary}
            fill="none"
          />
          {people.map((person) => (
            <Person key={person.id} person={person} isPatient={person.id === family.patient.id} />
          ))}
        </svg>
      </Box>
      <Note>{t('family:legend')}</Note>
    </>
  );
}
