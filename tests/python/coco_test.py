import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from pycocotools.coco import COCO
from support import ROOT, SMALL, stage

import glint


def frame_for(index):
    random, scene = np.random.default_rng(index), stage()
    scene.add_shape("rectangle", size=[1, 9], position=[0, 0, -2])
    for label in random.permutation(["crate", 'a "ball"', "crate"]):
        scene.add_shape(
            "box" if label == "crate" else "sphere", label=label, position=random.uniform(-2, 2, 3) * [1, 1, 0.2]
        )
    if index == 1:
        scene.add_shape("rectangle", size=99, position=[0, 0, -3], label="wall")
    return glint.render(scene, aov="annotations", **SMALL)


def fill(folder, count):
    with glint.CocoWriter(folder, ["crate"]) as coco:
        added = list(coco.missing(count))
        for index in added:
            coco.add(index, frame_for(index), seed=np.int64(index))
    return added


def test_pycocotools_reads_the_masks_and_boxes(tmp_path):
    fill(tmp_path, 6)
    coco = COCO(tmp_path / "annotations.json")
    assert [each["name"] for each in coco.cats.values()] == ["crate", 'a "ball"', "wall"]
    for index, image in coco.imgs.items():
        frame = frame_for(index)
        assert np.array_equal(Image.open(tmp_path / image["file_name"]), frame.tone_mapped()) and image["seed"] == index
        labelled = {id for id in frame.boxes if frame.instances[id].label}
        assert {each["instance_id"] for each in coco.imgToAnns[index]} == labelled and labelled
        for each in coco.imgToAnns[index]:
            mask = coco.annToMask(each)
            rows, columns = np.nonzero(mask)
            assert np.array_equal(mask, frame["instance"] == each["instance_id"]) and each["area"] == mask.sum()
            assert each["bbox"] == [columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1]
            assert coco.cats[each["category_id"]]["name"] == frame.instances[each["instance_id"]].label


def test_a_run_that_was_cut_off_anywhere_resumes_to_the_same_file(tmp_path):
    fill(tmp_path, 4)
    whole, journal = (tmp_path / "annotations.json").read_bytes(), (tmp_path / "journal.jsonl").read_bytes()
    assert fill(tmp_path, 4) == []
    for length in [0, 5, 20, *range(100, len(journal), len(journal) // 7), len(journal) - 1]:
        (tmp_path / "journal.jsonl").write_bytes(journal[:length])
        assert fill(tmp_path, 4)[-1] == 3 and (tmp_path / "annotations.json").read_bytes() == whole
    (tmp_path / "images/000002.png").unlink()
    assert fill(tmp_path, 4) == [2] and (tmp_path / "annotations.json").read_bytes() == whole


def test_the_first_version_of_a_journal_resumes(tmp_path):
    shutil.copy(ROOT / "tests/python/formats/journal-1.jsonl", tmp_path / "journal.jsonl")
    (tmp_path / "images").mkdir()
    (tmp_path / "images/000000.png").touch()
    assert fill(tmp_path, 2) == [1] and COCO(tmp_path / "annotations.json").imgToAnns[0]


def test_it_spoils_no_other_dataset(tmp_path):
    (tmp_path / "annotations.json").write_text("mine")
    with pytest.raises(glint.InputError, match="journal"):
        glint.CocoWriter(tmp_path)
    assert (tmp_path / "annotations.json").read_text() == "mine"
    with glint.CocoWriter(tmp_path / "new", ["a", "b"]) as coco:
        with pytest.raises(glint.InputError, match="another writer"):
            glint.CocoWriter(tmp_path / "new")
        coco.add(0, frame_for(0))
        with pytest.raises(glint.InputError, match="index"):
            coco.add(0, frame_for(1))
    with pytest.raises(glint.InputError, match="categories"):
        glint.CocoWriter(tmp_path / "new", ["b", "a"])
    with (tmp_path / "new/journal.jsonl").open("a") as journal:
        journal.write("garbage\n")
    with pytest.raises(glint.InputError, match=r"journal.jsonl:\d"):
        glint.CocoWriter(tmp_path / "new")


def test_the_example_is_short_and_makes_a_set(tmp_path):
    example = ROOT / "examples/python/dataset.py"
    assert len(example.read_text().splitlines()) < 40
    subprocess.run([sys.executable, example, tmp_path, "5"], check=True)
    assert len(json.loads((tmp_path / "annotations.json").read_text())["images"]) == 5
