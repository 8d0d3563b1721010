# Only for several tables read as one. Each shard is parsed and summed on its own, and the rules
# of the method add up the sums.
from pcaflow.flow.inputs import key_of

TABLE_OF_KEY = {key_of(table): table for table in files.tables}


rule parse:
    """One table's typed cells, and its counts for each column"""
    input:
        table=lambda wildcards: engine.watched(workflow, TABLE_OF_KEY[wildcards.table]),
        sheet=watched(settings.sample_sheet),
    output:
        **files.parsed(),
    params:
        uses(*INGEST),
    run:
        steps.parse_shard(input, output, params)


rule survey:
    """Each column's role, by the whole table"""
    input:
        **{name: files.all_parsed(name) for name in files.parsed()},
    output:
        survey=files.survey,
    params:
        uses("input", *INGEST),
    run:
        steps.survey_shards(input, output, params)


rule ingest:
    """X: one shard's kept rows and active columns"""
    input:
        unpack(lambda wildcards: files.parsed(files.tables[int(wildcards.shard)])),
        survey=files.survey,
    output:
        data=files.data,
        labels=files.labels,
        rows=files.rows,
        weights=files.row_weights,
        account=files.sums("account", "json"),
    params:
        uses(*INGEST),
    run:
        steps.ingest_shard(input, output, params)


rule ledger:
    """The ledger of all shards"""
    input:
        survey=files.survey,
        counts=files.all_parsed("counts"),
        accounts=files.every(files.sums("account", "json")),
    output:
        ingest=files.ingest,
    params:
        uses(*INGEST),
    run:
        steps.ledger(input, output, params)


rule sum_values:
    """Σ w·x over one shard"""
    input:
        data=files.analysed,
        weights=files.row_weights,
    output:
        sums=files.sums("data"),
    params:
        uses("prepared"),
    run:
        steps.sum_values(input, output, params)


rule sum_squares:
    """Σ w·Xc² over one shard"""
    input:
        centered=files.centered,
        weights=files.row_weights,
    output:
        sums=files.sums("centered"),
    run:
        steps.sum_squares(input, output)


rule sum_products:
    """Σ w·z·zᵀ over one shard"""
    input:
        normalized=files.normalized,
        weights=files.row_weights,
        ingest=files.ingest,
    output:
        sums=files.sums("normalized"),
    run:
        steps.sum_products(input, output)


rule sum_groups:
    """Each group's and covariate's sums over one shard"""
    input:
        **files.named("eigenpairs", "ingest"),
        standardized=files.standardized,
        labels=files.labels,
        weights=files.row_weights,
        retention=files.thresholds,
    output:
        sums=files.sums("groups", "json"),
    params:
        uses("components"),
    run:
        steps.sum_groups(input, output, params)
