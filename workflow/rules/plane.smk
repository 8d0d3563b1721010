# What the figures show, whatever `components` keeps.


rule plane_scores:
    """The scores on `axes`"""
    input:
        projected=files.projected,
        eigenpairs=files.eigenpairs,
    output:
        plane_individuals=files.plane_individuals,
    params:
        uses("axes", "scores_from"),
    run:
        steps.plane_scores(input, output, params)


rule plane:
    """correlation = V·√λ / √Rjj, on `axes`"""
    input:
        **files.named(
            "eigenpairs",
            "deviations",
            "ingest",
            "plane_individuals",
            "labels",
            "weights",
        ),
    output:
        plane_variables=files.plane_variables,
    params:
        uses("axes", "scale"),
    run:
        steps.plane(input, output, params)


rule full_correlation:
    """All of R, where correlation.parquet holds only its corner"""
    input:
        **files.named("normalized", "weights", "ingest"),
    output:
        correlation_full=files.correlation_full,
    run:
        steps.full_correlation(input, output)
