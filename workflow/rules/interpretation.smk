# The aids to reading the axes. F = Y·V.

FIT = {
    **files.named("eigenpairs", "deviations", "ingest"),
    "retention": files.thresholds,
}
ALL_ROWS = files.named("standardized", "weights")


rule retention:
    """Each rule's threshold for λ; permutations only under `components: parallel`"""
    input:
        **files.named("eigenpairs", "deviations", "ingest"),
        **(ALL_ROWS if settings.permutation_test else {}),
    output:
        retention=files.retention,
    params:
        uses("permutation_test", "scale", "ddof"),
    run:
        steps.retention(input, output, params)


rule limits:
    """The limits of T² and Q, for fitted rows and for new ones"""
    input:
        **FIT,
        **(ALL_ROWS if settings.has_unfitted_rows else {}),
    output:
        limits=files.limits,
    params:
        uses("components", "confidence", "has_unfitted_rows", "scale", "ddof"),
    run:
        steps.limits(input, output, params)


rule individuals:
    """Each row's cos², contribution, T² and Q"""
    input:
        **FIT,
        standardized=files.standardized,
        weights=files.row_weights,
        limits=files.limits,
    output:
        individuals=files.individuals,
        outliers=files.outliers,
        outlier_causes=files.outlier_causes,
    params:
        uses("components", "scores_from", "ddof"),
    run:
        steps.individuals(input, output, params)


rule describe:
    """The variables' cos² and contributions; the groups and covariates against each axis"""
    input:
        **FIT,
        **(
            {"sums": files.every(files.sums("groups", "json"))}
            if files.sharded
            else {**ALL_ROWS, "labels": files.labels}
        ),
    output:
        variables=files.variables,
        categories=files.categories,
        associations=files.associations,
    params:
        uses("components", "scores_from", "scale", "ddof"),
    run:
        steps.describe(input, output, params)


rule ellipses:
    """The ellipse around each group, on `axes`"""
    input:
        **files.named("plane_individuals", "labels", "weights", "ingest"),
    output:
        ellipses=files.ellipses,
    params:
        uses("confidence"),
    run:
        steps.ellipses(input, output, params)


rule rotate:
    """Varimax with Kaiser normalisation"""
    input:
        **FIT,
    output:
        rotated_loadings=files.rotated_loadings,
    params:
        uses("components", "rotation"),
    run:
        steps.rotate(input, output, params)


if settings.bootstrap:

    rule stability:
        """Bootstrap intervals of each percentage and loading"""
        input:
            **FIT,
            **ALL_ROWS,
        output:
            stability=files.stability,
        params:
            uses("components", "bootstrap", "seed", "confidence", "scale", "ddof"),
        run:
            steps.stability(input, output, params)


if settings.new_rows:

    rule new_rows:
        """New rows through the fitted steps and limits, without a refit"""
        input:
            **FIT,
            **files.named("means", "preparation", "limits"),
            table=watched(settings.new_rows),
        output:
            new_rows=files.new_rows,
        params:
            uses(
                "new_rows",
                "id",
                "exclude",
                *LAYOUT,
                *"components scores_from scale ddof".split(),
            ),
        run:
            steps.new_rows(input, output, params)
