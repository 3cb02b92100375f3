"""A table of scans with their masks, in a folder or a zip, and the features of each."""

import hashlib
import io
import posixpath
import zipfile
import zlib
from collections.abc import Callable, Iterator, MutableMapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from joblib import Parallel, delayed

from riskboard.cohorts.cohort import Entry
from riskboard.cohorts.roles import Text
from riskboard.errors import InputError
from riskboard.files import read_bytes
from riskboard.findings import Number
from riskboard.findings.common import NO, YES, yes_no
from riskboard.findings.spelling import quote
from riskboard.ultrasound.features import features
from riskboard.ultrasound.formats import read_scan
from riskboard.ultrasound.outline import check_outline, outline_from, size_of
from riskboard.ultrasound.scan import MAX_MEGABYTES, SPACING_MM, checked_spacing

MAX_ZIP_MEGABYTES = 1000
MAX_SCANS = 20_000
ROLES = (
    Text("image", "Scan file", r"image(file|filename|path)|scan"),
    Text("mask", "Mask file", r"mask(1|file|filename|path)|segmentation"),
    Text("mask_2", "Second reader's mask file", ""),
    Text("segment", "Segment of the mask", ""),
    yes_no("label", "Label", "Scan", no=NO + "|benign", yes=YES + "|malignant"),
    Number(name="spacing_mm", label="Pixel spacing", section="Scan", unit="mm", headers="spacing",
           low=SPACING_MM[0], high=SPACING_MM[1]),
    Number(name="frame", label="Frame of a cine", section="Scan", low=1, high=100_000, whole=True),
)  # fmt: skip


@dataclass(frozen=True)
class Folder:
    path: Path

    def __call__(self, name: str) -> bytes:
        return read_bytes(self.path / name.replace("\\", "/"), MAX_MEGABYTES)


@dataclass(frozen=True)
class Archive:
    """A zip, read in memory. Nothing is unpacked to disk, so no name in it can lead anywhere."""

    data: bytes

    def __reduce__(self) -> tuple:
        return Archive, (self.data,)

    @cached_property
    def _zip(self) -> zipfile.ZipFile:
        try:
            return zipfile.ZipFile(io.BytesIO(self.data))
        except (zipfile.BadZipFile, ValueError, NotImplementedError):
            raise InputError("The file is not a zip, or it is damaged.") from None

    @cached_property
    def table_name(self) -> str:
        names = [name for name in self._zip.namelist() if not posixpath.basename(name).startswith(".")]
        tables = [name for name in names if name.lower().endswith((".csv", ".tsv", ".xlsx"))]
        tables = [name for name in tables if posixpath.basename(name).lower().startswith("cases.")] or tables
        if len(tables) != 1:
            raise InputError("The zip must hold one table, cases.csv, with the scans and masks that it names.")
        return tables[0]

    def __call__(self, name: str) -> bytes:
        inside = posixpath.normpath(posixpath.join(posixpath.dirname(self.table_name), name.replace("\\", "/")))
        try:
            member = self._zip.getinfo(inside)
            # zipfile unpacks the other methods with no bound on memory.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise InputError(f"{quote(name)} is compressed in an unusual way. Make an ordinary zip.")
            if member.file_size > MAX_MEGABYTES * 2**20:
                raise InputError(f"{quote(name)} unpacks to more than the limit of {MAX_MEGABYTES} MB.")
            with self._zip.open(member) as file:
                return file.read(MAX_MEGABYTES * 2**20)
        except KeyError:
            raise InputError(f"The zip has no file {quote(name)}.") from None
        except InputError:
            raise
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError):
            raise InputError(f"{quote(name)} is damaged, or protected by a password.") from None

    @property
    def table(self) -> bytes:
        return self(posixpath.basename(self.table_name))


def _measure(key: str, files: dict[str, bytes], roles: dict[str, Any], names: Sequence[str]) -> tuple[str, Any]:
    """A scan's features by each reader and its area; or else the column at fault and the message that says why."""
    column, found = "image", {}
    try:
        scan, chosen = read_scan(files[column]), int(roles["frame"]) - 1 if "frame" in roles else None
        for role in [role for role in ("mask_2", "mask") if role in files]:
            mask, frame = outline_from(read_scan(files[column := role]), scan, chosen, roles.get("segment"))
            check_outline(mask)
            column = "image"
            pixels = scan.frame(frame)
            spacing = checked_spacing(roles["spacing_mm"]) if "spacing_mm" in roles else scan.spacing(mask)
            values = features(pixels, mask, spacing, names)
            found[role] = [values[name] for name in names]
        return key, found | {"area": size_of(mask, spacing).area_mm2}
    except InputError as error:
        return key, {"fault": [column, str(error)]}


def extract(
    entries: Sequence[Entry],
    read: Callable[[str], bytes],
    names: Sequence[str],
    kept: MutableMapping[str, Any],
    parallel: Parallel,
    progress: Callable[[float], None],
) -> list[Any]:
    """For each row, what `_measure` gives. `kept` holds finished scans by their content, so a run can resume."""
    if len(entries) > MAX_SCANS:
        raise InputError(f"There are more than the limit of {MAX_SCANS:,} scans.")
    keys: list[str] = []
    faults: dict[str, Any] = {}

    def jobs() -> Iterator[Any]:
        for entry in entries:
            files = {}
            try:
                for column in ("image", "mask", "mask_2")[: 2 + ("mask_2" in entry.roles)]:
                    if column not in entry.roles:
                        raise InputError("No file is named.")
                    files[column] = read(entry.roles[column])
            except InputError as error:
                keys.append(key := f"row {entry.row}")
                faults[key] = {"fault": [column, str(error)]}
                continue
            roles = {role: entry.roles[role] for role in ("frame", "segment", "spacing_mm") if role in entry.roles}
            digests = [hashlib.sha256(content).hexdigest() for content in files.values()]
            keys.append(key := hashlib.sha256(repr((digests, roles, names)).encode()).hexdigest())
            if key not in kept:
                yield delayed(_measure)(key, files, roles, names)

    for key, result in parallel(jobs()):
        kept[key] = result
        progress(len(keys) / len(entries))
    return [faults[key] if key in faults else kept[key] for key in keys]
