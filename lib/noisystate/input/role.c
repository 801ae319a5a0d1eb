/* What the headers of a table say of their columns or rows. */
#include "input/layout.h"

#include <string.h>

/* Such as REP1 or Gene7, which are names and no headers. */
static bool
is_numbered(const char *name)
{
    return strcspn(name, "0123456789") < strcspn(name, "([");
}

static bool
is_header(const char *name, const char *words)
{
    return !is_numbered(name) && ns_cell_is_word(name, words);
}

bool
ns_heads_genes(const char *header)
{
    return is_header(header, " gene genes geneid geneids genename genenames symbol genesymbol"
                             " probe probeid probeset idref feature featureid ensembl"
                             " ensemblid ensemblgeneid transcript transcriptid targetid"
                             " targetname trackingid orf locustag ");
}

bool
ns_heads_samples(const char *header)
{
    return is_header(header, " sample samples sampleid samplename cell cells cellid cellname"
                             " barcode barcodes ");
}

bool
ns_describes_genes(const char *header)
{
    return ns_heads_genes(header) || ns_cell_is_token(header, " log2foldchange ") ||
           is_header(header, " chr chrom chromosome start end stop strand length genelength"
                             " effectivelength width entrez entrezid entrezgeneid"
                             " basemean lfcse pvalue padj logfc logcpm"
                             " fdr aveexpr adjpval ");
}

enum ns_role
ns_role_of(const ns_structure *structure, const char *name)
{
    if (base_names_find(&structure->genes, name, strlen(name)) != BASE_NO_NAME)
        return NS_ROLE_GENE;
    if (name[0] == '\0' || ns_cell_is_word(name, " unnamed ") || strcmp(name, "...1") == 0)
        return NS_ROLE_NAME;
    if (ns_cell_has_word(name, "pseudotime") || ns_cell_is_word(name, " latenttime "))
        return NS_ROLE_PSEUDOTIME;
    if (is_numbered(name))
        return NS_ROLE_GENE;
    if (ns_cell_is_word(name, " series seriesid replicate replicates rep experiment trajectory run"
                              " condition treatment strain genotype batch group subject patient"
                              " donor cellline timecourse branch lineage "))
        return NS_ROLE_SERIES;
    if (ns_cell_is_word(name, " time times t timepoint timepoints tp timestep step it iteration"
                              " timeh timehr timehrs timehours timemin timeminutes timesec timed"
                              " timedays hour hours hr minute minutes min day days week weeks "))
        return NS_ROLE_TIME;
    if (ns_cell_is_word(name, " knockout knockouts knockedout ko deletion "))
        return NS_ROLE_KNOCKOUT;
    if (ns_cell_is_word(name, " overexpression overexpressed oe "))
        return NS_ROLE_OVEREXPRESSION;
    if (ns_heads_genes(name) || ns_heads_samples(name) ||
        ns_cell_is_word(name, " id name index row rowname rownames "))
        return NS_ROLE_NAME;
    /* What Scanpy and Seurat note of a cell, and the reads that HTSeq and STAR gave to no gene. */
    if (strncmp(name, "__", 2) == 0 ||
        ns_cell_is_word(name, " ncounts ngenes totalcounts ngenesbycounts pctcountsmt ncountrna"
                              " nfeaturerna percentmt percentmito sizefactor cluster leiden louvain"
                              " seuratclusters nunmapped nmultimapping nnofeature nambiguous "))
        return NS_ROLE_OTHER;
    return NS_ROLE_GENE;
}
