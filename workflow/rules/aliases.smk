# A step's name for all its shards, or for all `analyses`. See flow/aliases.py.

for alias in flow.aliases:

    rule:
        name:
            flow.rule_name(alias)
        input:
            flow.parts_of(alias),
        log:
            alias.handles,
