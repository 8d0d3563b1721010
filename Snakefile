# PCA, one stored step per rule. X has n rows and p variables, d = n − ddof, and the row weights
# w sum to 1. The settings are in config.yaml, and `uses` names those that a step depends on.


include: "workflow/setup.smk"


rule all:
    """Everything that the settings ask for."""
    input:
        [files.index] if analysis.variants else files.everything(),


include: "workflow/rules/ingest.smk"


rule means:
    """mean = Σ w·x"""
    input:
        **files.pooled("data", files.analysed),
    output:
        means=files.means,
    params:
        uses("prepared"),
    run:
        steps.means(input, output, params)


rule center:
    """Xc = X − mean"""
    input:
        data=files.analysed,
        means=files.means,
    output:
        centered=files.centered,
    run:
        steps.center(input, output)


rule deviations:
    """σ = √((n/d)·Σ w·Xc²)"""
    input:
        **files.pooled("centered", files.centered),
    output:
        deviations=files.deviations,
    params:
        uses("ddof"),
    run:
        steps.deviations(input, output, params)


rule standardize:
    """Y = Xc / σ"""
    input:
        centered=files.centered,
        deviations=files.deviations,
    output:
        standardized=files.standardized,
    params:
        uses("scale"),
    run:
        steps.standardize(input, output, params)


rule normalize:
    """Z = Y / √d"""
    input:
        standardized=files.standardized,
        ingest=files.ingest,
    output:
        normalized=files.normalized,
    params:
        uses("ddof"),
    run:
        steps.normalize(input, output, params)


rule correlate:
    """R = Zᵀ·diag(n·w)·Z, which is ZᵀZ when all rows weigh the same"""
    input:
        **files.pooled("normalized", files.normalized),
        ingest=files.ingest,
    output:
        correlation=files.correlation,
    run:
        steps.correlate(input, output)


rule decompose:
    """R·v = λ·v, through the smaller ZZᵀ when p > n"""
    input:
        **files.named(
            "correlation",
            "normalized",
            "weights",
            "deviations",
            "ingest",
            "preparation",
        ),
    output:
        eigenpairs=files.eigenpairs,
    params:
        uses("scale"),
    run:
        steps.decompose(input, output, params)


rule project:
    """scores = Z·V, on the kept axes"""
    input:
        projected=files.projected,
        eigenpairs=files.eigenpairs,
        retention=files.thresholds,
    output:
        scores=files.scores,
    params:
        uses("components", "scores_from"),
    run:
        steps.project(input, output, params)


rule loadings:
    """loadings = V·√λ"""
    input:
        eigenpairs=files.eigenpairs,
        means=files.means,
        retention=files.thresholds,
    output:
        loadings=files.loadings,
    params:
        uses("components"),
    run:
        steps.loadings(input, output, params)


include: "workflow/rules/plane.smk"


rule render:
    """The seven figures and the variance report"""
    input:
        **files.named(*RENDERED),
        retention=files.thresholds,
    output:
        figures=captioned(FIGURES),
        variance_report=files.variance_report,
    params:
        uses(*PRESENTED, "figure_formats"),
    run:
        steps.render(input, output, params)


include: "workflow/rules/interpretation.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/analyses.smk"
