# `analyses`: the whole Snakefile again for each name, and one page that compares them.

if analysis.variants:
    VARIANTS = list(analysis.variants)

    for name, prefix in analysis.rule_prefixes.items():

        module:
            name: prefix
            snakefile:
                str(WORKFLOW / "Snakefile")
            config:
                analysis.variants[name]

        use rule * from prefix as prefix*

    rule report:
        """The analyses side by side, each with a link to its report"""
        input:
            reports=[files.path(name, "report.html") for name in VARIANTS],
            stored=[
                file
                for name in VARIANTS
                for file in engine.files_of(workflow, files.path(name)).everything()
            ],
        output:
            index=files.index,
        params:
            uses("analyses", "language"),
        run:
            steps.index(input, output, params)

    rule audit:
        """Recheck every analysis"""
        input:
            [files.path(name, "audit.md") for name in VARIANTS],
