"""A dataset in COCO's format for detection and instance segmentation."""

import fcntl
import json
import operator
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from glint._errors import InputError
from glint._frame import Frame
from glint._keys import PathLike, path

_JOURNAL_VERSION = 1
_FORMATS = ("png", "jpg", "exr")


def _line(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode() + b"\n"


def _run_lengths(ids: NDArray[Any], wanted: Iterable[int]) -> Iterator[list[int]]:
    """For each id: the lengths of the runs without it and with it in turn, down the columns."""
    flat = ids.T.ravel()
    edges = np.concatenate(([0], np.flatnonzero(flat[1:] != flat[:-1]) + 1, [flat.size]))
    owners = flat[edges[:-1]]
    order = np.argsort(owners, kind="stable")
    owners = owners[order]
    for each in wanted:
        runs = order[owners.searchsorted(each) : owners.searchsorted(each, "right")]
        ends = np.empty(2 * len(runs) + 2, int)
        ends[0], ends[1:-1:2], ends[2:-1:2], ends[-1] = 0, edges[runs], edges[runs + 1], flat.size
        lengths: list[int] = (ends[1:] - ends[:-1]).tolist()
        yield lengths if lengths[-1] else lengths[:-1]


class CocoWriter:
    """Writes `images/`, and on closing `annotations.json`, into a folder.

    Each image's labels go at once into `journal.jsonl`, so a run that was stopped or killed goes on from there:

        with glint.CocoWriter("dataset") as coco:
            for index in coco.missing(1000):
                coco.add(index, glint.render(scene_for(index), aov="annotations"))

    Objects without a label are background. Categories are numbered from 1: first `categories`, then any other labels.
    """

    def __init__(self, folder: PathLike, categories: Iterable[str] = (), image_format: str = "png") -> None:
        if image_format not in _FORMATS:
            raise InputError(f"image_format: expected one of {', '.join(_FORMATS)}, not {image_format!r}")
        wanted = list(categories) if isinstance(categories, Iterable) and not isinstance(categories, str) else [""]
        if not all(name and isinstance(name, str) for name in wanted) or len(set(wanted)) < len(wanted):
            raise InputError("categories: expected a list of different names")
        self.folder = Path(path(folder, "folder")).absolute()
        self._format = image_format
        self._categories: dict[str, int] = {}
        self._places: dict[int, int] = {}  # Of each image's line in the journal.
        self._journal = self._open_journal()
        try:
            self._read_journal()
            known = list(self._categories)
            if known[: len(wanted)] != wanted[: len(known)]:
                raise InputError(f"categories: {self.folder} was begun with {known}")
            self._add_categories(wanted)
        except BaseException:
            self._journal.close()
            raise

    def missing(self, count: int) -> Iterator[int]:
        """The indices below `count` that have yet to be added."""
        return (index for index in range(count) if index not in self)

    def add(self, index: int, frame: Frame, **extra: Any) -> None:
        """The frame needs "instance" or "annotations" in `aov`. `extra` goes into the image's record."""
        if not isinstance(index, (int, np.integer)) or index < 0:
            raise InputError(f"index: expected a whole number from 0, not {index!r}")
        if not isinstance(frame, Frame):
            raise InputError(f"frame: expected a glint.Frame, not {type(frame).__name__}")
        index = operator.index(index)
        if index in self:
            raise InputError(f"index: {self.folder} has image {index} already")
        if self._journal.closed:
            raise InputError(f"{self.folder}: the writer is closed")
        labels, (width, height) = frame._labels, frame.size
        name = f"images/{index:06}.{self._format}"
        image = extra | {"id": index, "file_name": name, "width": width, "height": height, "camera": labels["camera"]}
        try:
            image = json.loads(json.dumps(image, allow_nan=False, default=lambda value: value.tolist()))
        except (AttributeError, TypeError, ValueError) as error:
            raise InputError(f"{', '.join(extra)}: JSON cannot hold it: {error}") from None
        shown = [found for found in labels["instances"] if found["label"] and found["pixels"]]
        masks = list(_run_lengths(frame._native.layer("instance"), [found["id"] for found in shown]))
        frame.save(self.folder / name)
        self._add_categories(labels["classes"])
        annotations = [self._annotation(found, image, mask) for found, mask in zip(shown, masks, strict=True)]
        self._places[index] = self._append({"image": image, "annotations": annotations})

    def close(self) -> None:
        """Writes `annotations.json`, with the images in the order of their indices."""
        if self._journal.closed:
            return
        partial = self.folder / "annotations.json.partial"
        with self._journal:
            try:
                with partial.open("wb") as file:
                    self._write_all(file)
                    file.flush()
                    os.fsync(file.fileno())
                partial.replace(self.folder / "annotations.json")
            except OSError as error:
                partial.unlink(missing_ok=True)
                raise InputError(f"{self.folder / 'annotations.json'}: cannot write: {error.strerror}") from None

    def __contains__(self, index: object) -> bool:
        return index in self._places

    def __len__(self) -> int:
        return len(self._places)

    def __enter__(self) -> "CocoWriter":
        return self

    def __exit__(self, *raised: object) -> None:
        self.close()

    def _annotation(self, found: dict[str, Any], image: dict[str, Any], mask: list[int]) -> dict[str, Any]:
        own = ("name", "visible_fraction", "box_3d", "object_to_world", "object_to_camera")
        return {
            "image_id": image["id"],
            "category_id": self._categories[found["label"]],
            "bbox": found["box"],
            "area": found["pixels"],
            "iscrowd": 0,
            "segmentation": {"size": [image["height"], image["width"]], "counts": mask},
            "instance_id": found["id"],
        } | {key: found[key] for key in own if key in found}

    def _open_journal(self) -> BinaryIO:
        name = self.folder / "journal.jsonl"
        try:
            if not name.exists() and ((self.folder / "annotations.json").exists() or any(self.folder.glob("images/*"))):
                raise InputError(f"{self.folder}: it holds a dataset without its journal.jsonl; name another folder")
            (self.folder / "images").mkdir(parents=True, exist_ok=True)
            journal = name.open("a+b")
        except OSError as error:
            raise InputError(f"{self.folder}: cannot write: {error.strerror}") from None
        try:
            fcntl.flock(journal, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            journal.close()
            raise InputError(f"{self.folder}: another writer is using it") from None
        return journal

    def _read_journal(self) -> None:
        self._journal.seek(0)
        self._end = 0
        for number, line in enumerate(self._journal, 1):
            if not line.endswith(b"\n") and (number > 1 or _line({"version": _JOURNAL_VERSION}).startswith(line)):
                break  # The run was killed while it wrote this.
            try:
                self._take(json.loads(line), number == 1)
            except (KeyError, TypeError, ValueError) as error:
                problem = str(error) if isinstance(error, InputError) else "not a line that glint wrote"
                raise InputError(f"{self._journal.name}:{number}: {problem}") from None
            self._end += len(line)
        if self._end == 0:
            self._append({"version": _JOURNAL_VERSION})

    def _take(self, record: Any, is_first: bool) -> None:
        if is_first:
            if record["version"] > _JOURNAL_VERSION:
                raise InputError("it needs a newer glint")
        elif "category" in record:
            self._categories[record["category"]] = len(self._categories) + 1
        elif (self.folder / record["image"]["file_name"]).exists():
            self._places[record["image"]["id"]] = self._end

    def _append(self, record: dict[str, Any]) -> int:
        """Returns where it starts. What a failed write has left is cut off by the next."""
        line, start = _line(record), self._end
        try:
            os.ftruncate(self._journal.fileno(), start)
            written = 0
            while written < len(line):
                written += os.write(self._journal.fileno(), line[written:])
        except OSError as error:
            raise InputError(f"{self._journal.name}: cannot write: {error.strerror}") from None
        self._end += len(line)
        return start

    def _add_categories(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in self._categories:
                self._append({"category": name})
                self._categories[name] = len(self._categories) + 1

    def _records(self) -> Iterator[Any]:
        with open(self._journal.name, "rb") as journal:
            for index in sorted(self._places):
                journal.seek(self._places[index])
                yield json.loads(journal.readline())

    def _write_all(self, file: BinaryIO) -> None:
        annotations = (each for record in self._records() for each in record["annotations"])
        lists: dict[str, Iterable[Any]] = {
            "licenses": (),
            "categories": (
                {"id": number, "name": name, "supercategory": ""} for name, number in self._categories.items()
            ),
            "images": (record["image"] for record in self._records()),
            "annotations": ({"id": number} | each for number, each in enumerate(annotations, 1)),
        }
        file.write(b'{"info":{"description":"Rendered by glint"}')
        for key, items in lists.items():
            file.write(f',\n"{key}":[\n'.encode())
            for number, item in enumerate(items):
                file.write(b"," * (number > 0) + _line(item))
            file.write(b"]")
        file.write(b"}\n")
