# A job that must not start waits for this rule, which fails with the reason. See flow/planning.py.


rule refuse:
    output:
        paths.never_made,
    priority: 100
    localrule: True
    threads: needs.threads
    run:
        flow.refuse()
