import type { Source } from '../../../core/analysis/reference.js';
import type { Build } from '../../../genomics/formats/build.js';
import { GNOMAD_FIELDS } from '../../../genomics/sources/gnomad.js';

export interface PublishedFile {
  url: string;
  /** A list of MD5 sums that has this file's, where the publisher keeps one. */
  checksums?: string;
  /** The sum to expect if that list cannot be had. */
  md5?: string;
  /** What it is for, where a part's files differ. */
  role?: 'index' | 'refseq' | 'maneNames' | 'refseqToTag';
  /** The canonical contig, for a source with a file for each. */
  contig?: string;
}

/** How a source that is too large to take whole is taken for chosen regions. */
export interface Cutting {
  infoFields: RegExp;
  /** Compressed, where the source has records. From its published size. */
  bytesPerBase: number;
  /** An estimate of how much of it is read for all the exons. */
  exonShare: number;
  /** By default it is taken for panels of this many padded bases, which keeps a first download under 5 GB. */
  panelBases: { over?: number; upTo?: number };
}

/** What `fetch` can install. */
export interface PublishedPart {
  name: Source['kind'] | 'genome' | typeof BRIEF_FREQUENCIES;
  files: PublishedFile[];
  /** Where the files do not state it. */
  version?: string;
  /** Raised when Varya makes something else of the same files, so that an update installs them again. */
  revision?: number;
  /** Bytes on disk for each byte downloaded, indexes and copies included. An estimate. */
  diskFactor: number;
  cut?: Cutting;
  /** Fetched only when asked for by name. */
  isOptional?: true;
}

/** GATK's copy of gnomAD 2, exomes and genomes as one, with only each allele's count and frequency. */
export const BRIEF_FREQUENCIES = 'gnomad_af';
export const FREQUENCY_PARTS: string[] = ['gnomad_genomes', 'gnomad_exomes', BRIEF_FREQUENCIES];

/** The brief frequencies fill the columns of gnomAD's genomes. */
export const kindOfPart = (name: PublishedPart['name']): Source['kind'] =>
  (name === BRIEF_FREQUENCIES ? 'gnomad_genomes' : name) as Source['kind'];

const NCBI = 'https://ftp.ncbi.nlm.nih.gov';
const GOOGLE = 'https://storage.googleapis.com';
const GNOMAD = `${GOOGLE}/gcp-public-data--gnomad/release`;
const ANALYSIS_SETS = `${NCBI}/genomes/all/GCA/000/001/405/GCA_000001405.15_GRCh38/seqs_for_alignment_pipelines.ucsc_ids`;
const REFSEQ_38 = `${NCBI}/genomes/all/annotation_releases/9606/110/GCF_000001405.40_GRCh38.p14`;
const REFSEQ_37 = `${NCBI}/genomes/all/annotation_releases/9606/105.20220307/GCF_000001405.25_GRCh37.p13`;
const CLINVAR_SUMMARY = `${NCBI}/pub/clinvar/tab_delimited/variant_summary.txt.gz`;
const MANE = `${NCBI}/refseq/MANE/MANE_human/release_1.4/MANE.GRCh38.v1.4.refseq_genomic.gff.gz`;
const ENSEMBL_CHAINS = 'https://ftp.ensembl.org/pub/assembly_mapping/homo_sapiens';
const HPO = 'https://github.com/obophenotype/human-phenotype-ontology/releases/latest/download';
const CIVIC = 'https://civicdb.org/downloads/nightly';
const UNIPROT =
  'https://ftp.uniprot.org/pub/databases/uniprot/current_release/knowledgebase/genome_annotation_tracks';
const CHROMOSOMES = [...Array.from({ length: 22 }, (_, index) => String(index + 1)), 'X', 'Y'];

/** About 2.4 GB of gnomAD's two sets. */
const SMALL_PANEL_BASES = 900_000;
/** About 2 GB of gnomAD's genomes, with what is read around each of so many exons. */
const LARGE_PANEL_BASES = 6_000_000;

const GENOMES: Record<Build, PublishedFile> = {
  GRCh38: {
    url: `${ANALYSIS_SETS}/GCA_000001405.15_GRCh38_no_alt_analysis_set.fna.gz`,
    checksums: `${ANALYSIS_SETS}/md5checksums.txt`,
    md5: 'a08035b6a6e31780e96a34008ff21bd6',
  },
  // The 1000 Genomes Project's, which has the rCRS, decoys, and no second copy of the pseudoautosomal regions.
  GRCh37: {
    url: `${NCBI}/1000genomes/ftp/technical/reference/phase2_reference_assembly_sequence/hs37d5.fa.gz`,
  },
};

const GENES: Record<Build, Pick<PublishedPart, 'files' | 'version' | 'revision'>> = {
  GRCh38: {
    files: [
      { url: MANE },
      {
        url: `${REFSEQ_38}/GCF_000001405.40_GRCh38.p14_genomic.gff.gz`,
        checksums: `${REFSEQ_38}/md5checksums.txt`,
        role: 'refseq',
      },
    ],
    version: 'MANE 1.4 + RefSeq 110',
    revision: 2,
  },
  GRCh37: {
    files: [
      { url: MANE, role: 'maneNames' },
      {
        url: `${REFSEQ_37}/GCF_000001405.25_GRCh37.p13_genomic.gff.gz`,
        checksums: `${REFSEQ_37}/md5checksums.txt`,
        role: 'refseqToTag',
      },
    ],
    version: 'RefSeq 105.20220307 + MANE 1.4',
  },
};

/** These name genes, diseases or both builds' places. */
const TABLES: PublishedPart[] = [
  {
    name: 'hgnc',
    files: [{ url: `${GOOGLE}/public-download-files/hgnc/tsv/tsv/hgnc_complete_set.txt` }],
    diskFactor: 1.5,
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
    name: 'repeats',
    files: [{ url: 'https://raw.githubusercontent.com/dashnowlab/STRchive/main/data/STRchive-loci.json' }],
    diskFactor: 1.5,
  },
];

function gnomadFiles(build: Build, set: 'genomes' | 'exomes'): PublishedFile[] {
  // The genomes of 2.1.1 have no Y.
  const contigs = CHROMOSOMES.filter((contig) => contig !== 'Y' || build === 'GRCh38' || set === 'exomes');
  return contigs.map((contig) => ({
    contig,
    url:
      build === 'GRCh38'
        ? `${GNOMAD}/4.1/vcf/${set}/gnomad.${set}.v4.1.sites.chr${contig}.vcf.bgz`
        : `${GNOMAD}/2.1.1/vcf/${set}/gnomad.${set}.r2.1.1.sites.${contig}.vcf.bgz`,
  }));
}

function frequencyParts(build: Build): PublishedPart[] {
  const is38 = build === 'GRCh38';
  const infoFields = GNOMAD_FIELDS;
  return [
    {
      name: 'gnomad_genomes',
      revision: 2,
      files: [
        ...gnomadFiles(build, 'genomes'),
        // The rCRS is the mitochondrion of both builds.
        { contig: 'MT', url: `${GNOMAD}/3.1/vcf/genomes/gnomad.genomes.v3.1.sites.chrM.vcf.bgz` },
      ],
      diskFactor: 0.03,
      cut: {
        infoFields,
        bytesPerBase: is38 ? 185 : 160,
        exonShare: 0.06,
        panelBases: { upTo: LARGE_PANEL_BASES },
      },
    },
    {
      name: 'gnomad_exomes',
      revision: 2,
      files: gnomadFiles(build, 'exomes'),
      diskFactor: 0.02,
      cut: {
        infoFields,
        bytesPerBase: is38 ? 2000 : 1000,
        exonShare: 1,
        panelBases: { upTo: SMALL_PANEL_BASES },
      },
    },
    {
      name: BRIEF_FREQUENCIES,
      files: [
        {
          // The Broad Institute keeps GRCh37's unpacked only, so that one is from nf-core's copy of its bundle.
          url: is38
            ? `${GOOGLE}/gatk-best-practices/somatic-hg38/af-only-gnomad.hg38.vcf.gz`
            : 'https://ngi-igenomes.s3.amazonaws.com/igenomes/Homo_sapiens/GATK/GRCh37/Annotation/GATKBundle/af-only-gnomad.raw.sites.vcf.gz',
        },
      ],
      version: '2 (AF only)',
      diskFactor: 0.3,
      cut: { infoFields, bytesPerBase: 1.1, exonShare: 0.6, panelBases: { over: LARGE_PANEL_BASES } },
    },
  ];
}

function largeEventParts(build: Build): PublishedPart[] {
  const clinvar: PublishedPart = {
    name: 'clinvar_sv',
    files: [{ url: CLINVAR_SUMMARY, checksums: `${CLINVAR_SUMMARY}.md5` }],
    diskFactor: 1.1,
  };
  if (build === 'GRCh37') {
    const url = `${GOOGLE}/gcp-public-data--gnomad/papers/2019-sv/gnomad_v2.1_sv.sites.vcf.gz`;
    return [clinvar, { name: 'gnomad_sv', files: [{ url }], version: '2.1', diskFactor: 1.1 }];
  }
  return [
    clinvar,
    {
      name: 'gnomad_cnv',
      files: [{ url: `${GNOMAD}/4.1/exome_cnv/gnomad.v4.1.cnv.all.vcf.gz` }],
      diskFactor: 1.3,
    },
    {
      name: 'gnomad_sv',
      files: [{ url: `${GNOMAD}/4.1/genome_sv/gnomad.v4.1.sv.sites.vcf.gz` }],
      diskFactor: 1.1,
      // It is 1.7 GB, mostly of events between exons. Those that a panel or an exome sees are in the exomes' set.
      isOptional: true,
    },
  ];
}

/** UniProt places its domains on GRCh38 only. */
const DOMAINS: PublishedPart = {
  name: 'domains',
  files: [{ url: `${UNIPROT}/UP000005640_9606_beds/UP000005640_9606_domain.bed` }],
  diskFactor: 1.3,
};

/** In the order of installing: what a case needs most comes first, and a source for the exons needs the genes. */
export function publishedParts(build: Build): PublishedPart[] {
  const is38 = build === 'GRCh38';
  const ucscName = is38 ? 'hg38' : 'hg19';
  const clinvar = `${NCBI}/pub/clinvar/vcf_${build}/clinvar.vcf.gz`;
  return [
    // The FASTA, the home's copy, and the aligner's index.
    { name: 'genome', files: [GENOMES[build]], diskFactor: 22 },
    { name: 'genes', ...GENES[build], diskFactor: 1.2 },
    {
      name: 'clinvar',
      files: [
        { url: clinvar, checksums: `${clinvar}.md5` },
        { url: `${clinvar}.tbi`, role: 'index' },
      ],
      diskFactor: 1.3,
    },
    {
      name: 'chain',
      files: [{ url: `${ENSEMBL_CHAINS}/${is38 ? 'GRCh37' : 'GRCh38'}_to_${build}.chain.gz` }],
      diskFactor: 1,
    },
    ...TABLES,
    ...(is38 ? [DOMAINS] : []),
    {
      name: 'dosage',
      files: ['gene', 'region'].map((list) => ({
        url: `https://ftp.clinicalgenome.org/ClinGen_${list}_curation_list_${build}.tsv`,
      })),
      diskFactor: 1.5,
    },
    {
      name: 'cytobands',
      files: [{ url: `https://hgdownload.soe.ucsc.edu/goldenPath/${ucscName}/database/cytoBand.txt.gz` }],
      diskFactor: 10,
    },
    ...frequencyParts(build),
    ...largeEventParts(build),
    {
      name: 'alphamissense',
      files: [{ url: `${GOOGLE}/dm_alphamissense/AlphaMissense_${ucscName}.tsv.gz` }],
      version: '2023',
      diskFactor: 2.3,
    },
    {
      name: 'dbsnp',
      files: [{ url: `${NCBI}/snp/archive/b157/VCF/GCF_000001405.${is38 ? 40 : 25}.gz` }],
      diskFactor: 0.8,
      cut: { infoFields: /^RS$/, bytesPerBase: 9.5, exonShare: 0.3, panelBases: {} },
      isOptional: true,
    },
  ];
}
