"""Running the checks with Great Expectations."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from tagsmith.core.errors import listing
from tagsmith.datasets.checks import Check

ROWS_KEPT = 100


@dataclass(frozen=True)
class Finding:
    claim: str
    gates: bool
    failures: int
    rows: list[str]
    remedy: str

    def __str__(self) -> str:
        more = f" ({self.failures} in all)" if self.failures > 6 else ""
        return (
            f"expected: {self.claim}. Not so for {listing(self.rows[:6], 6)}{more}; {self.remedy}"
        )


def validate(checks: Iterable[Check]) -> list[Finding]:
    """A finding for each check."""
    import great_expectations as gx

    context = _context()
    source = context.data_sources.add_pandas("manifest")
    findings = []
    for check in checks:
        name = check.claim.replace("'", "")
        kind = getattr(gx.expectations, f"ExpectColumnValuesTo{check.expectation}")
        suite = gx.ExpectationSuite(name, expectations=[kind(column="value", **check.arguments)])
        batch = source.add_dataframe_asset(name).add_batch_definition_whole_dataframe(name)
        definition = gx.ValidationDefinition(name=name, data=batch, suite=context.suites.add(suite))
        frame = pd.DataFrame({"value": check.values.tolist()})
        [result] = (
            context.validation_definitions.add(definition)
            .run(
                batch_parameters={"dataframe": frame},
                result_format={"result_format": "SUMMARY", "partial_unexpected_count": ROWS_KEPT},
            )
            .results
        )
        rows = [
            str(check.values.index[i])
            for i in result.result.get("partial_unexpected_index_list", [])
        ]
        failures = 0 if result.success else result.result.get("unexpected_count") or 1
        findings.append(Finding(check.claim, check.gates, failures, rows, check.remedy))
    return findings


def _context() -> Any:
    import great_expectations as gx
    from great_expectations.data_context.types import base

    config = base.DataContextConfig(
        store_backend_defaults=base.InMemoryStoreBackendDefaults(init_temp_docs_sites=False),
        progress_bars=base.ProgressBarsConfig(globally=False),
        analytics_enabled=False,
    )
    return gx.get_context(project_config=config, mode="ephemeral")
