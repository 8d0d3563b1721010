# `analyses`: the whole Snakefile again for each name, and one page that compares them.

for prefix, variant in analysis.variants.items():

    module:
        name: prefix
        snakefile:
            str(WORKFLOW / "Snakefile")
        config:
            variant

    use rule * from prefix as prefix*


rule report:
    """The analyses side by side, each with a link to its page"""
    input:
        everything=[path for one in flow.variants for path in one.paths.everything()],
        due=due(files.INDEX),
    output:
        **restored(writes(files.INDEX)),
    localrule: True
    threads: needs.threads
    params:
        settings=uses("analyses", "language"),
    run:
        with job(rule, input, output, params, threads) as results:
            steps.present.index(results, output.index)
