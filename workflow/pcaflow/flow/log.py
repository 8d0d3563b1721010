"""A short log for a run of our own Snakefile on one machine: a line for each job, and errors."""

import logging

from snakemake_interface_logger_plugins.common import LogEvent

from pcaflow.flow.snakemake_run import SnakemakeRun

SNAKEMAKE_LOGGER = "snakemake.logging"


class ShortLog(logging.Filter):
    def __init__(self, run: SnakemakeRun) -> None:
        super().__init__()
        self._run = run
        self.saw_error = False
        # Once a job has failed with a message of ours, Snakemake's account of it adds nothing.
        self.has_message = self.has_bug = False
        logging.getLogger(SNAKEMAKE_LOGGER).addFilter(self)

    def filter(self, record: logging.LogRecord) -> bool:
        self.saw_error |= record.levelno >= logging.ERROR
        if self._run.wants_the_usual_log:
            return True
        event = getattr(record, "event", None)
        if event == LogEvent.WORKFLOW_STARTED:  # a banner of the date, the host and the command
            return False
        if not self._run.is_local:
            return True
        if event == LogEvent.JOB_INFO:
            return self._shorten(record)
        return record.levelno > logging.INFO and (self.has_bug or not self.has_message)

    def _shorten(self, record: logging.LogRecord) -> bool:
        job = vars(record)
        purpose = self._run.docstring(job["rule_name"])
        shard = job["wildcards"].get("shard")
        where = f" (shard {int(shard) + 1})" if shard else ""
        job.update(event=None, args=(), msg=f"rule {job['rule_name']}: {purpose}{where}")
        return bool(purpose)  # a rule without a docstring only asks for other rules' files
