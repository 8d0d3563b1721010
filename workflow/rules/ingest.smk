# From the input to the table that is analysed.

if files.sharded:

    include: "shards.smk"

else:

    rule ingest:
        """X: the kept rows and active columns, with the ledger of all the others"""
        input:
            table=watched(files.tables[0]),
            sheet=watched(settings.sample_sheet),
        output:
            data=restored(files.data),
            labels=restored(files.labels),
            rows=restored(files.rows),
            ingest=restored(files.ingest),
            weights=files.row_weights and restored(files.weights),
        params:
            uses("input", *INGEST),
        run:
            steps.ingest(input, output, params)


rule fit_preparation:
    """The statistics behind `transform`, the filling of gaps and `top_variables`"""
    input:
        **files.named("data", "weights", "rows", "ingest"),
    output:
        preparation=files.preparation,
    params:
        uses(
            "prepared",
            "transform",
            "imputed_from",
            "top_variables",
            *["scale"] * bool(settings.imputed_from),
        ),
    run:
        steps.fit_preparation(input, output, params)


rule prepare:
    """X after `transform`, the filling of gaps and `top_variables`"""
    input:
        data=files.data,
        preparation=files.preparation,
    output:
        prepared=files.prepared,
    run:
        steps.prepare(input, output)
