"""The one reader of the product: a table and a mapping in, patients and their problems out."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from riskboard.cancers import Cancer
from riskboard.cohorts import follow_up
from riskboard.cohorts.cohort import Cohort, Entry, Problem
from riskboard.cohorts.dates import date_order, parse_date
from riskboard.cohorts.extras import extra_finding
from riskboard.cohorts.mapping import EXTRA, Column, Headers, Mapping, propose
from riskboard.cohorts.roles import FOLLOW_UP, IDENTITY, Date, Target, Text
from riskboard.cohorts.table import Table, read_table
from riskboard.errors import InputError
from riskboard.findings import Finding, Number
from riskboard.findings.spelling import is_unknown, quote, squeeze, words
from riskboard.wording import count, in_sentence, listed

SIMULATED_ID, SIMULATED_SOURCE = "SIM-", "simulated for teaching"
_EVENT_TIMES = ("recurrence_months", "recurrence_date", "death_months", "death_date")


class Reader:
    def __init__(
        self,
        cancer: Cancer,
        *,
        outcomes: bool = False,
        extras: Sequence[Finding] = (),
        roles: Sequence[Target] = (),
        repeated_ids: bool = False,
    ) -> None:
        """`outcomes` asks for follow-up too, and `roles` for other columns that are not findings.

        `extras` are the hospital's own predictors in the model to be used.
        """
        self.cancer, self.outcomes, self.extras = cancer, outcomes, tuple(extras)
        self.roles, self.repeated_ids = tuple(role.name for role in roles), repeated_ids
        self.headers = Headers((*IDENTITY, *cancer.findings.values(), *extras, *FOLLOW_UP, *roles))

    def table(self, data: bytes, sheet: str | None = None) -> Table:
        return read_table(data, self.headers.recognises, sheet)

    def propose(self, table: Table) -> tuple[Mapping, list[str]]:
        return propose(table, Headers(self.targets.values()))

    @property
    def targets(self) -> dict[str, Target]:
        unwanted = () if self.outcomes else {role.name for role in FOLLOW_UP} - set(self.roles)
        return {name: target for name, target in self.headers.targets.items() if name not in unwanted}

    def cohort(self, table: Table, mapping: Mapping | None = None, notes: Sequence[str] = ()) -> Cohort:
        """By the given mapping, or else by the proposed one."""
        mapping, notes = (mapping, list(notes)) if mapping else self.propose(table)
        if len(table.sheets) > 1:
            notes.append(f"The sheet {quote(str(table.sheet))} was read, one of {len(table.sheets)}.")
        sources = self._sources(table, mapping)
        extras = {extra.name: extra for extra in self.extras}
        extras |= {name: s.target for name, s in sources.items() if isinstance(s.target, Finding) and s.is_extra}
        findings = [name for name in sources if name in self.cancer.findings or name in extras]
        if not findings and not self.roles:
            raise InputError(
                f"No column was recognised as a finding of {self.cancer.name} cancer. Use the template's headers, or a "
                "mapping."
            )
        if self.outcomes:
            follow_up.check_columns(sources)
            if not follow_up.has_column_for("death", sources):
                notes.append("No column records deaths, so none is counted.")
        rows = self.own_rows(table, mapping)
        if others := len(table.row_numbers) - len(rows):
            notes.append(f"Left out: {count(others, 'row')} not marked as {self.cancer.name} cancer.")
        cells = _parse(sources, mapping, rows)
        ids = [row.get("patient_id", "") for row, _ in cells]
        repeated = {name for name, times in Counter(map(str.casefold, ids)).items() if name and times > 1}
        entries = []
        for place, (index, name, (row, problems)) in enumerate(zip(rows, ids, cells, strict=True), 1):
            if (number := table.row_numbers[index]) in table.overlong:
                cause = "a row has more cells than the header"
                row, problems = {}, [Problem("", f"{cause.capitalize()}, perhaps from a comma in a cell", "", cause)]
            if name.casefold() in repeated and not self.repeated_ids:
                header = sources["patient_id"].header
                problems.append(Problem(header, f"{quote(name)} is on more than one row", "patient_id", "repeated id"))
            follow = _follow_up(row, sources, problems) if self.outcomes else {}
            follow["roles"] = {role: row[role] for role in self.roles if role in row}
            patient = {finding: row[finding] for finding in findings if finding in row}
            entries.append(
                Entry(number, name if "patient_id" in sources else str(place), patient, tuple(problems), **follow)
            )
        return Cohort(self.cancer, entries, tuple(extras.values()), _simulated(table), tuple(notes), others)

    def _sources(self, table: Table, mapping: Mapping) -> dict[str, "_Source"]:
        present = {squeeze(header): header for header in table.headers} | {header: header for header in table.headers}
        sources: dict[str, _Source] = {}
        faults = []
        for name, column in mapping.columns.items():
            if column.target in self.headers.targets and column.target not in self.targets:
                continue
            if (header := present.get(name) or present.get(squeeze(name))) is None:
                faults.append(f"the table has no column {quote(name)}")
                continue
            target = self.targets.get(column.target)
            if column.target == EXTRA:
                own = next((extra for extra in self.extras if squeeze(extra.label) == squeeze(header)), None)
                target = own or extra_finding(header, table[header])
            if target is None:
                faults.append(f"{quote(column.target)} is not a finding of {self.cancer.name} cancer")
            elif target.name in sources:
                faults.append(f"two columns are mapped to {in_sentence(target.label)}")
            elif column.unit and column.unit not in getattr(target, "units", ()):
                faults.append(f"{quote(column.unit)} is not a unit of {in_sentence(target.label)}")
            else:
                sources[target.name] = _Source(header, table[header], target, column)
        if faults:
            raise InputError(f"The mapping does not fit: {listed(faults)}.")
        return sources

    def own_rows(self, table: Table, mapping: Mapping) -> Sequence[int]:
        """In a table of several cancers, the rows of this one."""
        for header, column in mapping.columns.items():
            if column.target == "cancer" and header in table.headers:
                own = {cell for cell in set(table[header]) if re.fullmatch(self.cancer.spellings, squeeze(cell))}
                if own:
                    return [row for row, cell in enumerate(table[header]) if cell in own or not cell]
        return range(len(table.row_numbers))


@dataclass(frozen=True)
class _Source:
    header: str
    cells: Sequence[str]
    target: Target
    column: Column

    @property
    def is_extra(self) -> bool:
        return self.column.target == EXTRA


def _simulated(table: Table) -> bool:
    """Either mark is enough, so that a teaching cohort stays one after a column is lost."""
    return any(
        cell.upper().startswith(SIMULATED_ID) or cell.lower() == SIMULATED_SOURCE
        for column in table.columns
        for cell in set(column)
    )


def _parse(
    sources: dict[str, _Source], mapping: Mapping, rows: Sequence[int]
) -> list[tuple[dict[str, Any], list[Problem]]]:
    """Each row's known cells by target, and its problems. Each distinct text of a column is read once."""
    distinct = {name: dict.fromkeys(source.cells[row] for row in rows) for name, source in sources.items()}

    def cells_of(kind: type) -> list[str]:
        return [cell for name, cells in distinct.items() if isinstance(sources[name].target, kind) for cell in cells]

    order = mapping.date_order or date_order(cells_of(Date))
    decimal_comma = any(re.fullmatch(r"\d+,(\d{1,2}|\d{4,})", cell) for cell in cells_of(Number))
    parsed: list[tuple[dict[str, Any], list[Problem]]] = [({}, []) for _ in rows]
    for name, source in sources.items():
        target = source.target
        parse: Callable[[str], Any]
        if isinstance(target, Date):
            parse = lambda cell: None if is_unknown(cell) else parse_date(cell, order)  # noqa: E731
        elif name == "centre":  # One hospital under two spellings would be on both sides of a split.
            parse = partial(_first_spelling, {})
        elif isinstance(target, Text):
            parse = lambda cell: cell or None  # noqa: E731
        elif isinstance(target, Number):
            parse = partial(target.parse, unit=source.column.unit, decimal_comma=decimal_comma)
        else:
            parse = target.parse
        codes = {code.casefold(): value or "" for code, value in source.column.codes.items()}
        values = {cell: _read(source, parse, codes.get(cell.casefold(), cell)) for cell in distinct[name]}
        for (row, problems), index in zip(parsed, rows, strict=True):
            if isinstance(value := values[source.cells[index]], Problem):
                problems.append(value)
            elif value is not None:
                row[name] = value
    return parsed


def _first_spelling(seen: dict[tuple[str, ...], str], cell: str) -> str | None:
    return seen.setdefault(tuple(words(cell)), " ".join(cell.split())) if cell else None


def _read(source: _Source, parse: Callable[[str], Any], cell: str) -> Any:
    try:
        value = parse(cell)
    except InputError as error:
        return Problem(source.header, str(error), source.target.name, f"unreadable {in_sentence(source.target.label)}")
    if (
        value is None
        and source.target.name in _EVENT_TIMES
        and not re.fullmatch(r"-*|na|nan|nat|notapplicable", squeeze(cell))
    ):
        return follow_up.STATED_UNKNOWN
    return value


def _follow_up(row: dict[str, Any], sources: dict[str, _Source], problems: list[Problem]) -> dict[str, Any]:
    centre, surgery = row.get("centre", ""), row.get("surgery_date")
    found = {"centre": None if is_unknown(centre) else centre, "year": row.get("year", surgery and surgery.year)}
    unreadable = {"", *(role.name for role in FOLLOW_UP)} - {"year"}
    if any(problem.target in unreadable for problem in problems):
        return found
    try:
        found["months"], found["status"] = follow_up.first_event(row, sources)
    except follow_up.FollowUpError as error:
        source = sources.get(error.target)
        problems.append(Problem(source.header if source else "Follow-up", str(error), error.target, str(error)))
    return found
