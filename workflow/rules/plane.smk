# What the figures show, whatever `components` keeps.


rule plane_scores:
    """The scores on `axes`"""
    name:
        needs.name("plane_scores")
    input:
        **reads(files.projected(settings), files.EIGENPAIRS),
        due=due(files.PLANE_INDIVIDUALS),
    output:
        **writes(files.PLANE_INDIVIDUALS),
    group:
        needs.group("project")
    threads: needs.threads_of("plane_scores")
    resources:
        **needs.resources_of("plane_scores"),
    params:
        settings=uses("axes", "scores_from"),
    run:
        with job(rule, input, output, params, threads) as results:
            steps.method.plane_scores(results)


rule plane:
    """correlation = V·√λ / √Rjj, on `axes`"""
    input:
        **reads_all(*FIT, files.PLANE_INDIVIDUALS, files.LABELS, files.WEIGHTS),
        due=due(files.PLANE_VARIABLES),
    output:
        **writes(files.PLANE_VARIABLES),
    localrule: True
    threads: needs.threads
    params:
        settings=uses("axes", "scale"),
    run:
        with job(rule, input, output, params, threads) as results:
            steps.method.plane(results)


rule full_correlation:
    """All of R, where correlation.parquet holds only its corner"""
    input:
        **reads_all(files.NORMALIZED, files.WEIGHTS, files.LEDGER),
        due=due(files.CORRELATION_FULL),
    output:
        **writes(files.CORRELATION_FULL),
    localrule: True
    threads: needs.threads
    run:
        with job(rule, input, output, params, threads) as results:
            steps.method.full_correlation(results)
