# What is made for people to read, and the record and check of the run.

INTERPRETED = (
    "retention limits outliers variables categories associations ellipses new_rows stability"
).split()


rule render_interpretation:
    """The figures in figures/interpretation/"""
    input:
        **files.named(*RENDERED, *INTERPRETED),
    output:
        figures=captioned(INTERPRETATION_FIGURES),
    params:
        uses(
            *PRESENTED, "figure_formats", "confidence", "seed", "bootstrap", "new_rows"
        ),
    run:
        steps.render_interpretation(input, output, params)


rule provenance:
    """The inputs' hashes, every setting and the versions"""
    input:
        ingest=files.ingest,
        tables=lambda wildcards: [
            engine.watched(workflow, file) for file in analysis.read
        ],
    output:
        provenance=files.provenance,
    params:
        uses(*ALL_SETTINGS),
    run:
        steps.provenance(input, output, params)


if not analysis.variants:

    rule report:
        """One page to explore and to send"""
        input:
            **files.named(*RENDERED, *INTERPRETED),
            **files.named(
                "provenance", "individuals", "outlier_causes", "rotated_loadings"
            ),
            figures=files.figures(FIGURES + INTERPRETATION_FIGURES),
        output:
            report=files.report,
        params:
            uses(*ALL_SETTINGS),
        run:
            steps.report(input, output, params)

    rule audit:
        """Recheck every stored step. As a log, audit.md outlives a failure and is always redone"""
        input:
            stored=files.everything(),
        log:
            report=files.audit,
        run:
            steps.audit(input, log)
