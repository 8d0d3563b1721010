# Rules that store no result. flow/aliases.py and flow/planning.py say why they are needed.

for alias in flow.aliases:

    rule:
        name:
            alias.step if settings.analyses else needs.alias_name(alias.step)
        input:
            flow.parts_of(alias),
        log:
            alias.handles,


rule refuse:
    output:
        paths.never_made,
    priority: 100
    localrule: True
    threads: needs.threads
    run:
        flow.refuse()
