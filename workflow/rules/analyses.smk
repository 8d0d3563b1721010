# `analyses`: the whole Snakefile again for each name, and one page that compares them.

if analysis.variants:
    VARIANTS = list(analysis.variants)

    for number, name in enumerate(VARIANTS, 1):
        # A rule's name must be an identifier, and a folder's need not be.
        prefix = (name if name.isidentifier() else f"analysis{number}") + "_"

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
