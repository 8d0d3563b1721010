"""The only module that touches Snakemake's internals. Its version range is pinned for that.

Snakemake has no public way to do these:
- rerun a job for a reason of our own (`receipts`), in a way that a dry run also shows;
- act before and after a run from inside a module, where `onstart` and `onsuccess` are ignored;
- end a failed job with one message and no traceback;
- give rules resources without repeating them on each, under any name that a module gives them;
- skip its search for cycles among job groups, whose time grows with the square of the shards.
"""

import logging
import os
import re
import signal
import sys
from collections.abc import Mapping
from functools import partial
from threading import current_thread, main_thread
from typing import Any, NoReturn

from snakemake.exceptions import CliException, SpawnedJobError, WorkflowError
from snakemake.io import ancient

from pcaflow import process, progress
from pcaflow.errors import InputError, nearest, quoted
from pcaflow.figures import painter
from pcaflow.flow import resources
from pcaflow.flow.analysis import Analysis
from pcaflow.flow.as_typed import as_typed
from pcaflow.flow.files import Files
from pcaflow.flow.plan import Plan


class _Untraced:
    """Snakemake prints an exception's frames if it finds any."""

    @property
    def __traceback__(self) -> None:
        return None

    @__traceback__.setter
    def __traceback__(self, _: object) -> None:
        pass


class _Message(_Untraced, CliException):  # type: ignore[misc]
    pass


class _Silent(_Untraced, SpawnedJobError):  # type: ignore[misc]
    pass


def _stop(message: str) -> NoReturn:
    """Outside a job only: inside one, an exit hangs Snakemake."""
    sys.exit(f"Error: {message}")


def hide_routine_messages() -> None:
    """Leave only Snakemake's errors. Its own `--quiet all` hides those too."""
    logging.getLogger("snakemake.logging").addFilter(lambda record: hasattr(record, "exception"))


def load(workflow: Any, config: Mapping[str, Any]) -> Analysis:
    """Check the settings while the Snakefile is parsed, and join the workflow's run."""
    if not hasattr(workflow, "pcaflow"):
        workflow.pcaflow = _Hooks(workflow)
    hooks: _Hooks = workflow.pcaflow
    if workflow.modifier.path_modifier.prefix:
        _stop("pcaflow takes its folder from `output`. Remove the module's `prefix`.")
    if workflow.modifier.is_main_snakefile():
        config = as_typed(config, workflow.configfiles, workflow.config_settings.config_args or ())
    try:
        analysis = hooks.plan.add(Analysis(config))
    except InputError as fault:
        _stop(str(fault))
    analysis.steps.failure = partial(hooks.failure, analysis)
    return analysis


def watched(workflow: Any, file: str) -> Any:
    """An input table. Its content decides a rerun, not its date, unless a rule makes it."""
    return file if workflow.pcaflow.is_made_by_a_rule(file) else ancient(file)


def files_of(workflow: Any, output: str) -> Files:
    """The files of the analysis that writes to a folder."""
    plan: Plan = workflow.pcaflow.plan
    return plan.analyses[os.path.abspath(output)].files


def _owner(rule: Any) -> Analysis | None:
    analysis = rule.run_func and rule.run_func.__globals__.get("analysis")
    return analysis if isinstance(analysis, Analysis) and (rule.output or rule.log) else None


class _Hooks:
    """Stands around the workflow's `execute` and `_build_dag`."""

    def __init__(self, workflow: Any) -> None:
        self.plan, self._workflow = Plan(), workflow
        self._owners: dict[Any, Analysis] = {}
        self._other_rules: list[Any] = []
        self._seen_jobs: set[Any] = set()
        self._faults: list[str] = []
        self._execute, workflow.execute = workflow.execute, self.execute
        self._build_dag, workflow._build_dag = workflow._build_dag, self.build_dag
        process.tune_memory()
        cores = workflow.resource_settings.cores  # `workflow.cores` raises under --dag
        if not workflow.is_main_process:
            cores = int(os.environ.get("SLURM_CPUS_PER_TASK", cores or 0))
        if cores:
            process.limit_cores(min(cores, os.cpu_count() or cores))

    def is_made_by_a_rule(self, file: str) -> bool:
        return any(rule.is_producer(file) for rule in self._other_rules)

    def failure(self, analysis: Analysis, fault: InputError) -> BaseException:
        if not self._workflow.is_main_process:
            return _Message(str(fault))
        self._faults.append(self.plan.worded(analysis, fault))  # shown last, where it is seen
        return _Silent()

    def execute(self, **options: Any) -> Any:
        workflow, executor = self._workflow, options["executor_plugin"].common_settings
        self.plan.writes = workflow.is_main_process and not (
            executor.dryrun_exec or executor.touch_exec
        )
        # A new process for each job would cost ten times the work of a small analysis.
        workflow.execution_settings.use_threads = True
        if executor.local_exec:
            workflow.scheduling_settings.max_jobs_per_timespan = None  # its timer idles at exit
        if (
            signal.getsignal(signal.SIGINT) is signal.default_int_handler
            and current_thread() is main_thread()
        ):
            signal.signal(signal.SIGINT, progress.interrupt)  # Snakemake waits for running jobs
        try:
            result = self._execute(**options)
            if self.plan.writes:
                self.plan.finish()
        except InputError as fault:
            _stop(str(fault))
        except WorkflowError:
            if not self._faults:
                raise
            _stop("\n".join(dict.fromkeys(self._faults)))
        return result

    def build_dag(self) -> None:
        workflow = self._workflow
        self._owners = {rule: analysis for rule in workflow.rules if (analysis := _owner(rule))}
        self._other_rules = [rule for rule in workflow.rules if rule not in self._owners]
        if not (workflow.group_settings.group_components or any(r.group for r in workflow.rules)):
            # The only groups will be ours. Each lies between two merges, so none has a cycle.
            workflow.dag.validate_group = workflow.dag._check_groups = lambda *_: None
        for rule, analysis in self._owners.items():
            self._declare(rule, analysis)
        if not workflow.is_main_process:
            self._build_dag()
            return
        update_needrun = workflow.dag.update_needrun

        async def with_our_reasons(**options: Any) -> None:
            self._force_stale_jobs()
            await update_needrun(**options)
            if workflow._executor_plugin:  # unset under --dag, --unlock and the like
                self._start()

        workflow.dag.update_needrun = with_our_reasons
        try:
            for analysis in self.plan.analyses.values():
                analysis.check_files(self.is_made_by_a_rule)
                if analysis.folder.in_the_way(analysis.files.sharded):
                    workflow.iocache.deactivate()  # it would list a file as a folder
            self._widen_targets()
            self._build_dag()
        except InputError as fault:
            _stop(str(fault))

    def _widen_targets(self) -> None:
        """A rule or a file as a target means that of every analysis, and of every shard."""
        workflow, dag = self._workflow, self._workflow.dag
        by_name = {rule.name: rule for rule in workflow.rules}
        for top in self.plan.analyses.values():
            for rules in (dag.targetrules, dag.forcerules) if top.variants else ():
                for rule in [
                    one for one in rules if self._owners.get(one) is top and one.name != "report"
                ]:
                    rules.remove(rule)
                    names = (prefix + rule.name for prefix in top.rule_prefixes.values())
                    rules.update(by_name[name] for name in names if name in by_name)
        for rule in [one for one in dag.targetrules if one in self._owners and one.has_wildcards()]:
            dag.targetrules.remove(rule)
            dag.targetfiles.update(self._owners[rule].files.every(str(rule.output[0])))
        for file in list(dag.targetfiles):
            dag.targetfiles.remove(file)
            parts = [
                part for one in self.plan.analyses.values() for part in one.files.parts_of(file)
            ]
            dag.targetfiles.update(parts or [file])
            dag.forcefiles.update(parts if file in dag.forcefiles else ())
            if re.fullmatch(r"\w+", file) and not (
                os.path.exists(file) or self.is_made_by_a_rule(file)
            ):
                raise InputError(f"There is no rule {quoted(file)}. {nearest(file, by_name)}")

    def _declare(self, rule: Any, analysis: Analysis) -> None:
        workflow, given = self._workflow, self._workflow.resource_settings
        needs = resources.needs(analysis, str((rule.output or rule.log)[0]))
        if needs.local:
            workflow.localrules(rule.name)
        rule.group = rule.group or needs.group
        wanted: dict[str, Any] = {
            "_cores": needs.threads,
            "mem_mb": needs.mem_mb,
            "runtime": needs.runtime,
        }
        if self.plan.writes and (workflow.local_exec or needs.local):
            # Local steps take turns, each with every core: they share one process, and so one
            # pool of threads for polars and one setting for BLAS.
            wanted = {"_cores": given.cores if workflow.local_exec else 1}
        overridden = set(given.overwrite_resources.get(rule.name, ()))
        overridden |= {"_cores"} if rule.name in given.overwrite_threads else set()
        for name in wanted.keys() - overridden:
            rule.resources[name] = wanted[name]

    def _force_stale_jobs(self) -> None:
        dag, planned = self._workflow.dag, dict[Analysis, list[str]]()
        for job in dag.jobs:
            if job in self._seen_jobs or (analysis := self._owners.get(job.rule)) is None:
                continue
            self._seen_jobs.add(job)
            if analysis.variants and job.rule.name != "report":
                raise InputError(
                    "With `analyses`, each result is in its analysis's folder. Ask for it there."
                )
            self.plan.reach(analysis)
            outputs = list(map(str, job.output))
            planned.setdefault(analysis, []).extend([*outputs, *map(str, job.log)])
            if analysis.receipts.are_stale(outputs, list(map(str, job.input))):
                dag.forcefiles.update(job.output)
        for analysis, outputs in planned.items():
            analysis.folder.refuse_foreign(outputs)

    def _start(self) -> None:
        jobs = [job for job in self._workflow.dag.needrun_jobs() if job.rule in self._owners]
        if self.plan.writes and any(job.output.get("figures") for job in jobs):
            painter.start_helper()
        self.plan.start(self._owners[job.rule] for job in jobs)
        if current_thread() is main_thread():
            # polars, imported just now, takes Ctrl-C for itself. This takes it back.
            signal.signal(signal.SIGINT, signal.getsignal(signal.SIGINT))
