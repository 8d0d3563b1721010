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
            # `update` puts the last good files back if the new table proves faulty.
            data=update(files.data),
            labels=update(files.labels),
            rows=update(files.rows),
            ingest=update(files.ingest),
            weights=files.row_weights and update(files.weights),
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
