import { z } from 'zod';
import { longText, shortText } from './common.js';

const text = shortText.nullable();

/** What the patient said of findings that are unrelated to the referral. */
export const CONSENTS = ['given', 'declined', 'not_asked'] as const;
export type Consent = (typeof CONSENTS)[number];

const DAY_MS = 86_400_000;

/** It may already be tomorrow where the child was born. */
const isBirthday = (date: string) => date >= '1900' && Date.parse(date) <= Date.now() + DAY_MS;

/** What a referral says of a sample and its patient. Null is not known. */
export const patientSchema = z.object({
  internal_id: text,
  /** When the specimen was taken. It orders a patient's series. */
  collection_date: z.iso.date().nullable(),
  admission_date: z.iso.date().nullable(),
  /** The referring clinic, and its own number for the sample. */
  lpu: text,
  lpu_sample: text,
  doctor: text,
  full_name: text,
  /** It also sets the year. */
  date_of_birth: z.iso.date().refine(isBirthday, 'core:validation.birthday').nullable(),
  year_of_birth: z.int().min(1900).max(2200).nullable(),
  diagnosis: longText.nullable(),
  age_of_manifestation: text,
  nationality: text,
  country_of_residence: text,
  region_of_residence: text,
  city_of_residence: text,
  material: text,
  /** The percentage of tumour cells, as a pathologist gave it. */
  tumour_purity: z.number().min(1, 'core:validation.purity').max(100, 'core:validation.purity').nullable(),
  /** The `status` column of an import. A sample's own `status` says whether it is closed. */
  clinical_status: text,
  secondary_choice: z.enum(CONSENTS).nullable(),
  extra_info: longText.nullable(),
});
export type Patient = z.output<typeof patientSchema>;

export const PATIENT_FIELDS = patientSchema.keyof().options;

export const PATIENT_DATES = ['date_of_birth', 'collection_date', 'admission_date'] as const;
