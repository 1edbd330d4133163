import type { SourceKind } from '../../../core/analysis/reference.js';
import { GNOMAD_FIELDS } from '../../../genomics/sources/gnomad.js';

export interface PublishedFile {
  url: string;
  /** A list of MD5 sums that has this file's, where the publisher keeps one. */
  checksums?: string;
  /** The sum to expect if that list cannot be had. */
  md5?: string;
  /** What it is for, where a part's files differ. */
  role?: 'index' | 'refseq';
  /** The canonical contig, for a source with a file for each. */
  contig?: string;
}

/** What `fetch` can install. Its name is the name of its kind of source. */
export interface PublishedPart {
  name: SourceKind | 'genome';
  files: PublishedFile[];
  /** Where the files do not state it. */
  version?: string;
  /** Raised when Varya makes something else of the same files, so that an update installs them again. */
  revision?: number;
  /** Bytes on disk for each byte downloaded, indexes and copies included. An estimate. */
  diskFactor: number;
  /** For a source too large to take whole. */
  cut?: { infoFields: RegExp; isExome?: true };
  /** Fetched only when asked for by name. */
  isOptional?: true;
}

const NCBI = 'https://ftp.ncbi.nlm.nih.gov';
const GOOGLE = 'https://storage.googleapis.com';
const GNOMAD = `${GOOGLE}/gcp-public-data--gnomad/release`;
const ANALYSIS_SETS = `${NCBI}/genomes/all/GCA/000/001/405/GCA_000001405.15_GRCh38/seqs_for_alignment_pipelines.ucsc_ids`;
const GENOME = `${ANALYSIS_SETS}/GCA_000001405.15_GRCh38_no_alt_analysis_set.fna`;
const REFSEQ = `${NCBI}/genomes/all/annotation_releases/9606/110/GCF_000001405.40_GRCh38.p14`;
const CLINVAR = `${NCBI}/pub/clinvar/vcf_GRCh38/clinvar.vcf.gz`;
const CLINVAR_SUMMARY = `${NCBI}/pub/clinvar/tab_delimited/variant_summary.txt.gz`;
const HPO = 'https://github.com/obophenotype/human-phenotype-ontology/releases/latest/download';
const CIVIC = 'https://civicdb.org/downloads/nightly';
const UNIPROT =
  'https://ftp.uniprot.org/pub/databases/uniprot/current_release/knowledgebase/genome_annotation_tracks';
const CHROMOSOMES = [...Array.from({ length: 22 }, (_, index) => String(index + 1)), 'X', 'Y'];

function gnomadFiles(set: 'genomes' | 'exomes'): PublishedFile[] {
  return CHROMOSOMES.map((contig) => ({
    contig,
    url: `${GNOMAD}/4.1/vcf/${set}/gnomad.${set}.v4.1.sites.chr${contig}.vcf.bgz`,
  }));
}

/** In the order of installing: the cut sources need the genome and the genes. */
export const GRCH38_PARTS: PublishedPart[] = [
  {
    name: 'genome',
    files: [
      {
        url: `${GENOME}.gz`,
        checksums: `${ANALYSIS_SETS}/md5checksums.txt`,
        md5: 'a08035b6a6e31780e96a34008ff21bd6',
      },
    ],
    // The FASTA, the home's copy, and a bwa index, which is built here: NCBI's has the false copies unmasked.
    diskFactor: 17,
  },
  {
    name: 'genes',
    files: [
      { url: `${NCBI}/refseq/MANE/MANE_human/release_1.4/MANE.GRCh38.v1.4.refseq_genomic.gff.gz` },
      {
        url: `${REFSEQ}/GCF_000001405.40_GRCh38.p14_genomic.gff.gz`,
        checksums: `${REFSEQ}/md5checksums.txt`,
        role: 'refseq',
      },
    ],
    version: 'MANE 1.4 + RefSeq 110',
    revision: 2,
    diskFactor: 1.2,
  },
  {
    name: 'hgnc',
    files: [{ url: `${GOOGLE}/public-download-files/hgnc/tsv/tsv/hgnc_complete_set.txt` }],
    diskFactor: 1.5,
  },
  {
    name: 'clinvar',
    files: [
      { url: CLINVAR, checksums: `${CLINVAR}.md5` },
      { url: `${CLINVAR}.tbi`, role: 'index' },
    ],
    diskFactor: 1.3,
  },
  {
    name: 'hpo',
    files: [{ url: `${HPO}/genes_to_phenotype.txt` }],
    diskFactor: 1.3,
  },
  {
    name: 'hpo_terms',
    files: [{ url: `${HPO}/hp.obo` }],
    diskFactor: 1.3,
  },
  {
    name: 'disease_names',
    files: [{ url: `${HPO}/phenotype.hpoa` }],
    diskFactor: 1.1,
  },
  {
    name: 'gene_validity',
    files: [{ url: 'https://search.clinicalgenome.org/kb/gene-validity/download' }],
    diskFactor: 2,
  },
  {
    name: 'gencc',
    files: [{ url: 'https://search.thegencc.org/download/action/submissions-export-tsv' }],
    diskFactor: 1.5,
  },
  {
    name: 'expert_panels',
    files: [{ url: 'https://erepo.clinicalgenome.org/evrepo/api/classifications/all?format=tabbed' }],
    diskFactor: 2,
  },
  {
    name: 'constraint',
    // The first release with the genes of X and Y.
    files: [{ url: `${GNOMAD}/4.1.1/constraint/gnomad.v4.1.1.constraint_metrics.tsv.bgz` }],
    version: '4.1.1',
    diskFactor: 1.1,
  },
  {
    name: 'civic',
    files: ['AcceptedClinicalEvidence', 'Variant'].map((name) => ({
      url: `${CIVIC}/nightly-${name}Summaries.tsv`,
    })),
    diskFactor: 1.3,
  },
  {
    name: 'cancer_hotspots',
    // The site's download is a workbook in Excel's old format, and its service has the same as JSON.
    files: [{ url: 'https://www.cancerhotspots.org/api/hotspots/single' }],
    diskFactor: 1.5,
  },
  {
    name: 'disease_ontology',
    files: [
      {
        url: 'https://raw.githubusercontent.com/DiseaseOntology/HumanDiseaseOntology/main/src/ontology/doid.obo',
      },
    ],
    diskFactor: 1.3,
  },
  {
    name: 'domains',
    files: [{ url: `${UNIPROT}/UP000005640_9606_beds/UP000005640_9606_domain.bed` }],
    diskFactor: 1.3,
  },
  {
    name: 'alphamissense',
    files: [{ url: `${GOOGLE}/dm_alphamissense/AlphaMissense_hg38.tsv.gz` }],
    version: '2023',
    diskFactor: 2.3,
  },
  {
    name: 'dosage',
    files: ['gene', 'region'].map((list) => ({
      url: `https://ftp.clinicalgenome.org/ClinGen_${list}_curation_list_GRCh38.tsv`,
    })),
    diskFactor: 1.5,
  },
  {
    name: 'cytobands',
    files: [{ url: 'https://hgdownload.soe.ucsc.edu/goldenPath/hg38/database/cytoBand.txt.gz' }],
    diskFactor: 10,
  },
  {
    name: 'repeats',
    files: [{ url: 'https://raw.githubusercontent.com/dashnowlab/STRchive/main/data/STRchive-loci.json' }],
    diskFactor: 1.5,
  },
  {
    name: 'clinvar_sv',
    files: [{ url: CLINVAR_SUMMARY, checksums: `${CLINVAR_SUMMARY}.md5` }],
    diskFactor: 1.1,
  },
  {
    name: 'gnomad_cnv',
    files: [{ url: `${GNOMAD}/4.1/exome_cnv/gnomad.v4.1.cnv.all.vcf.gz` }],
    diskFactor: 1.3,
  },
  {
    name: 'gnomad_sv',
    files: [{ url: `${GNOMAD}/4.1/genome_sv/gnomad.v4.1.sv.sites.vcf.gz` }],
    diskFactor: 1.1,
  },
  {
    name: 'gnomad_exomes',
    revision: 2,
    files: gnomadFiles('exomes'),
    diskFactor: 0.02,
    cut: { infoFields: GNOMAD_FIELDS, isExome: true },
  },
  {
    name: 'gnomad_genomes',
    revision: 2,
    files: [
      ...gnomadFiles('genomes'),
      { contig: 'MT', url: `${GNOMAD}/3.1/vcf/genomes/gnomad.genomes.v3.1.sites.chrM.vcf.bgz` },
    ],
    diskFactor: 0.03,
    cut: { infoFields: GNOMAD_FIELDS },
  },
  {
    name: 'dbsnp',
    files: [{ url: `${NCBI}/snp/archive/b157/VCF/GCF_000001405.40.gz` }],
    diskFactor: 0.8,
    cut: { infoFields: /^RS$/ },
    isOptional: true,
  },
];
