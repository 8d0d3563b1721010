"""The only module that touches Snakemake's internals. Its version range is pinned for that.

Snakemake has no public way to do these:
- rerun a job for a reason of our own (`receipts`), in a way that a dry run also shows;
- act before and after a run from inside a module, where `onstart` and `onsuccess` are ignored;
- end a failed job with one message and no traceback;
- give rules resources without repeating them on each, under any name that a module gives them.
"""

import atexit
import gc
import logging
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NoReturn

from snakemake.exceptions import CliException, SpawnedJobError, WorkflowError
from snakemake.io import ancient

from pcaflow import cores
from pcaflow.errors import InputError
from pcaflow.figures import painter
from pcaflow.flow import resources
from pcaflow.flow.analysis import Analysis
from pcaflow.flow.as_typed import as_typed
from pcaflow.flow.files import Files
from pcaflow.flow.runner import machine_faults
from pcaflow.terminal import say

_MOST_SUMMARIES = 10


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
        workflow.pcaflow = _Run(workflow)
    try:
        if workflow.modifier.path_modifier.prefix:
            raise InputError(
                "pcaflow takes its folder from `output`. Remove the module's `prefix`."
            )
        if workflow.modifier.is_main_snakefile():
            config = as_typed(
                config, workflow.configfiles, workflow.config_settings.config_args or ()
            )
        analysis = Analysis(config)
        workflow.pcaflow.add(analysis)
    except InputError as fault:
        _stop(str(fault))
    return analysis


def watched(workflow: Any, file: str) -> Any:
    """An input table. Its content decides a rerun, not its date, unless a rule makes it."""
    return file if workflow.pcaflow.is_made_by_a_rule(file) else ancient(file)


def files_of(workflow: Any, output: str) -> Files:
    """The files of the analysis that writes to a folder."""
    return workflow.pcaflow.analyses[os.path.abspath(output)].files  # type: ignore[no-any-return]


class _Run:
    def __init__(self, workflow: Any) -> None:
        self._workflow, self._executing = workflow, False
        self.analyses: dict[str, Analysis] = {}
        self._of_rule: dict[Any, Analysis] = {}
        self._in_plan: dict[Analysis, bool] = {}  # and whether it has work to do
        self._foreign: list[Any] = []
        self._seen: set[Any] = set()
        self._faults: list[str] = []
        self._execute, workflow.execute = workflow.execute, self.execute
        self._build_dag, workflow._build_dag = workflow._build_dag, self.build_dag
        # Snakemake and the libraries leave a million lasting objects. Searching them for garbage
        # would take a fifth of a small run, half of it at exit.
        gc.freeze()
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
        given = workflow.resource_settings.cores  # `workflow.cores` raises under --dag
        if not workflow.is_main_process:
            given = int(os.environ.get("SLURM_CPUS_PER_TASK", given or 0))
        if given:
            cores.limit(min(given, os.cpu_count() or given))

    def add(self, analysis: Analysis) -> None:
        folder = os.path.abspath(analysis.settings.output)
        known = self.analyses.setdefault(folder, analysis)
        if known.settings != analysis.settings:
            raise InputError(
                f"Two analyses write to {analysis.settings.output}. Give each its own `output`."
            )
        # `use rule` loads a module again for each statement: all its rules share one record.
        analysis.steps = known.steps
        known.steps.failure = self._failure

    def is_made_by_a_rule(self, file: str) -> bool:
        return any(rule.is_producer(file) for rule in self._foreign)

    def _failure(self, fault: InputError) -> BaseException:
        if not self._workflow.is_main_process:
            return _Message(str(fault))
        self._faults.append(str(fault))  # shown last, where it is seen
        return _Silent()

    def execute(self, **options: Any) -> Any:
        workflow = self._workflow
        self._executing = (
            workflow.is_main_process and not options["executor_plugin"].common_settings.dryrun_exec
        )
        # A new process for each job would cost ten times the work of a small analysis.
        workflow.execution_settings.use_threads = True
        if options["executor_plugin"].common_settings.local_exec:
            workflow.scheduling_settings.max_jobs_per_timespan = None  # its timer idles at exit
        try:
            result = self._execute(**options)
            if self._executing:
                self._finish()
        except InputError as fault:
            _stop(str(fault))
        except WorkflowError:
            if not self._faults:
                raise
            _stop("\n".join(dict.fromkeys(self._faults)))
        return result

    def build_dag(self) -> None:
        workflow, dag = self._workflow, self._workflow.dag
        for rule in workflow.rules:
            if analysis := self._owner(rule):
                self._of_rule[rule] = analysis
                self._declare(rule, analysis)
        self._foreign = [rule for rule in workflow.rules if rule not in self._of_rule]
        if not workflow.is_main_process:
            self._build_dag()
            return
        update_needrun = dag.update_needrun

        async def with_our_reasons(**options: Any) -> None:
            self._force_stale_jobs()
            await update_needrun(**options)
            self._prepare()

        dag.update_needrun = with_our_reasons
        try:
            for analysis in self.analyses.values():
                analysis.folder.refuse_foreign()
                if not analysis.variants:
                    analysis.check_inputs(self.is_made_by_a_rule)
            self._build_dag()
        except InputError as fault:
            _stop(str(fault))

    def _owner(self, rule: Any) -> Analysis | None:
        analysis = rule.run_func and rule.run_func.__globals__.get("analysis")
        if not isinstance(analysis, Analysis) or not (rule.output or rule.log):
            return None
        return self.analyses[os.path.abspath(analysis.settings.output)]

    def _declare(self, rule: Any, analysis: Analysis) -> None:
        workflow, settings, files = self._workflow, analysis.settings, analysis.files
        first = str((rule.output or rule.log)[0])
        refits = first == files.stability or (
            first == files.retention and bool(settings.permutation_test)
        )
        needs = resources.needs(
            files, first, settings.prepared, refits or first == files.preparation
        )
        if needs.local:
            workflow.localrules(rule.name)
        elif needs.group and not rule.group:
            rule.group = needs.group
        wanted: dict[str, Any] = {"mem_mb": needs.mem_mb, "runtime": needs.runtime}
        wanted["_cores"] = 1 if needs.local else needs.threads
        if (
            workflow._executor_plugin
            and workflow.local_exec
            and not workflow.dryrun
            and workflow.is_main_process
        ):
            # Local steps take turns, each with every core: they share one process, and so one
            # pool of threads for polars and one setting for BLAS.
            wanted = {"_cores": workflow.resource_settings.cores}
        overridden = set(workflow.resource_settings.overwrite_resources.get(rule.name, ()))
        if rule.name in workflow.resource_settings.overwrite_threads:
            overridden.add("_cores")
        for name in wanted.keys() - overridden:
            rule.resources[name] = wanted[name]

    def _force_stale_jobs(self) -> None:
        dag, planned = self._workflow.dag, dict[Analysis, list[str]]()
        for job in dag.jobs:
            if job in self._seen or (analysis := self._of_rule.get(job.rule)) is None:
                continue
            self._seen.add(job)
            if analysis not in self._in_plan and self._executing and analysis.folder.is_marked:
                with machine_faults(analysis.folder.path):
                    analysis.folder.lock()
            self._in_plan.setdefault(analysis, False)
            outputs = [str(file) for file in job.output]
            planned.setdefault(analysis, []).extend([*outputs, *map(str, job.log)])
            is_current = analysis.receipts.is_current
            # Snakemake itself sees to files that are not there.
            if any(map(os.path.exists, outputs)) and not (
                is_current(outputs[0], map(str, job.input)) and all(map(is_current, outputs))
            ):
                dag.forcefiles.update(job.output)
        for analysis, outputs in planned.items():
            analysis.folder.refuse_foreign(outputs)

    def _prepare(self) -> None:
        """Check, and then take, the folder of each analysis that has work to do."""
        jobs = [job for job in self._workflow.dag.needrun_jobs() if job.rule in self._of_rule]
        busy = {self._of_rule[job.rule] for job in jobs}
        if self._executing and any(job.output.get("figures") for job in jobs):
            painter.start_helper()
        new = [
            analysis
            for analysis, started in self._in_plan.items()
            if analysis in busy and not started
        ]
        for analysis in new:
            self._in_plan[analysis] = True
            if self._workflow._executor_plugin and not analysis.variants:
                analysis.preflight()
        for analysis in new if self._executing else ():
            with machine_faults(analysis.folder.path):
                analysis.folder.lock()
                if analysis.folder.make_way(analysis.files.sharded):
                    self._workflow.iocache.clear()

    def _finish(self) -> None:
        for analysis, worked in self._in_plan.items():
            with machine_faults(analysis.folder.path):
                analysis.finish()
            if analysis.variants:
                say(
                    f"All analyses: {analysis.files.index}"
                    if os.path.exists(analysis.files.index)
                    else ""
                )
            elif not worked:
                say(f"The results in {analysis.settings.output} are up to date.")
            elif len(self._in_plan) <= _MOST_SUMMARIES and os.path.exists(
                analysis.files.provenance
            ):
                from pcaflow.reports.closing import closing_lines

                say("\n" + closing_lines(Path(analysis.settings.output)))
