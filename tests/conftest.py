import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("support")

# The same examples on every run.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

_STARTS_A_COMMAND = {"snakemake", "pcaflow", "refusal", "analyse", "call"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test that starts a command takes seconds, so it is slow whether or not it says so."""
    for item in items:
        if _STARTS_A_COMMAND.intersection(item.function.__code__.co_names):
            item.add_marker(pytest.mark.slow)
