"""`ossa corpus filter-coco`, as a user runs it."""

from __future__ import annotations

import csv
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest

CC = "http://creativecommons.org/licenses/"
# The numbers are not COCO's, and the names mislead.
URLS = {
    1: CC + "by/2.0/",
    2: CC + "by-sa/2.0/",
    3: "http://flickr.com/commons/usage/",
    4: CC + "by-nc-sa/2.0/",
    5: CC + "by-nd/2.0/",
    6: CC + "by-nc/2.0/",
    7: "http://www.usa.gov/copyright.shtml",
    8: CC + "by-nc-nd/2.0/",
}
KEPT = [10, 20, 30, 70]
PERSON, DOG = 7, 1


def coco(urls: dict[int, str] = URLS) -> dict[str, Any]:
    """Each licence has an image of a person with a dog, and one of a dog alone."""
    images: list[dict[str, Any]] = [
        {
            "id": 10 * licence + alone,
            "license": licence,
            "file_name": f'{licence}{alone} "]}}\\.jpg',
            "flickr_url": f"http://farm4.staticflickr.com/3153/29{licence}_164f0c0b83_z.jpg",
        }
        for licence in urls
        for alone in (0, 1)
    ]
    annotations = [
        {"segmentation": [[0.1, 1e-7]], "image_id": it["id"], "category_id": kind, "x": {"id": 1}}
        for it in images
        for kind in ([DOG] if it["id"] % 10 else [DOG, PERSON])
    ]
    return {
        "annotations": annotations,
        "info": {"year": 2017},
        "images": images,
        "categories": [{"id": DOG, "name": "dog"}, {"id": PERSON, "name": "person"}],
        "licenses": [{"id": i, "name": "Attribution", "url": url} for i, url in urls.items()],
    }


def filtered(ossa: Any, data: dict[str, Any], *flags: str) -> dict[str, Any]:
    (ossa.folder / "in.json").write_text(json.dumps(data))
    ossa("corpus", "filter-coco", "in.json", "-o", "out.json", *flags)
    result: dict[str, Any] = json.loads((ossa.folder / "out.json").read_text())
    return result


def ids(data: dict[str, Any]) -> list[int]:
    return [image["id"] for image in data["images"]]


def rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_person_images_are_kept_by_the_url_of_their_licence(ossa: Any) -> None:
    given = coco()
    assert filtered(ossa, given) == given | {
        "images": [it for it in given["images"] if it["id"] in KEPT],
        "annotations": [it for it in given["annotations"] if it["image_id"] in KEPT],
    }
    counts = rows(ossa.folder / "out.licences.csv")
    assert [it["kept"] for it in counts] == list("11100010")
    assert {(it["images"], it["person_images"]) for it in counts} == {("2", "1")}
    credits = rows(ossa.folder / "out.attribution.csv")
    assert [int(it["image_id"]) for it in credits] == KEPT
    assert [it["share_alike"] for it in credits] == ["false", "true", "false", "false"]
    assert credits[0]["page"] == "https://www.flickr.com/photo.gne?id=291"
    assert ids(filtered(ossa, given, "--no-share-alike")) == [10, 30, 70]


def test_a_licence_is_known_in_any_spelling_and_only_at_its_own_address(ossa: Any) -> None:
    allowed = [
        " HTTPS://www.CreativeCommons.org/licenses/BY/4.0/legalcode?ref=x",
        "creativecommons.org/licenses/by-sa/3.0/de",
        "https://creativecommons.org/publicdomain/zero/1.0/",
    ]
    refused = [
        "",
        CC + "by-nd-nc/1.0/",
        CC + "by/../by-nc/2.0/",
        CC + "sampling/1.0/",
        "http://example.org/creativecommons.org/licenses/by/2.0/",
        "http://creativecommons.org.example.org/licenses/by/2.0/",
    ]
    assert ids(filtered(ossa, coco(dict(enumerate(allowed + refused, 1))))) == [10, 20, 30]


def test_what_cannot_be_judged_is_left_out_and_counted(ossa: Any) -> None:
    given = coco()
    del given["images"][0]["license"]
    given["images"][2]["license"] = 99
    given["images"][4] |= {"id": "30", "license": 3.0}
    given["annotations"].append({"image_id": 5, "category_id": PERSON})
    text = json.dumps(given, indent="\t").replace("\n", "\r\n")
    (ossa.folder / "in.json").write_bytes(text.encode("utf-8-sig"))
    report = ossa.json("corpus", "filter-coco", "in.json")
    assert report["written"][0] == "in.filtered.json"
    assert (report["person_images"], report["kept_images"], report["kept_annotations"]) == (8, 2, 4)
    assert report["licences"][-1]["images"] == 2
    assert len(report["warnings"]) == 2


def test_no_cell_is_a_formula_or_breaks_its_row(ossa: Any) -> None:
    given = coco()
    given["images"][0] |= {"file_name": "=1+1", "author": ' @Zoë, "Z"\r\n+2'}
    given["licenses"][0]["name"] = "-2"
    filtered(ossa, given)
    first, *others = rows(ossa.folder / "out.attribution.csv")
    assert (first["file_name"], first["licence"], len(others)) == ("'=1+1", "'-2", 3)
    assert first["author"].startswith('\' @Zoë, "Z"')
    assert rows(ossa.folder / "out.licences.csv")[0]["name"] == "'-2"


GOOD = json.dumps(coco())


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "empty"),
        ("[]", "no JSON object"),
        (GOOD[:-30], "cut off"),
        (GOOD + GOOD, "more follows"),
        (GOOD.replace("1e-07", "NaN"), "annotations[0]: the JSON is damaged"),
        (GOOD.replace("2017", "20 17"), "info[0]: the JSON is damaged"),
        (GOOD.replace('"licenses"', '"terms"'), 'no list "licenses"'),
        (GOOD.replace('"person"', '"cat"'), 'no category is named "person"'),
        (GOOD.replace('"id": 40', '"id": 10'), "another image has its id, 10"),
        (GOOD.replace('"image_id"', '"image"'), 'no "image_id"'),
    ],
    ids=lambda value: value[:30],
)
def test_bad_input_is_refused_and_an_earlier_result_stays(ossa: Any, text: str, said: str) -> None:
    (ossa.folder / "in.json").write_text(text)
    (ossa.folder / "out.json").write_text("earlier")
    assert said in ossa.error("corpus", "filter-coco", "in.json", "-o", "out.json")
    assert (ossa.folder / "out.json").read_text() == "earlier"
    assert len(list(ossa.folder.iterdir())) == 2


def test_the_input_is_never_overwritten(ossa: Any) -> None:
    (ossa.folder / "in.json").write_text(GOOD)
    assert "one of the inputs" in ossa.error("corpus", "filter-coco", "in.json", "-o", "in.json")


PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def test_memory_does_not_grow_with_the_annotations(ossa: Any) -> None:
    def peak(times: int) -> int:
        given = coco()
        given["annotations"] = [it | {"rle": "x" * 1000} for it in given["annotations"]] * times
        (ossa.folder / "in.json").write_text(json.dumps(given))
        command = [sys.executable, "-c", PEAK, ossa.program, "corpus", "filter-coco", "in.json"]
        return int(subprocess.check_output(command, cwd=ossa.folder))

    assert peak(1500) < 1.2 * peak(15)
    result = json.loads((ossa.folder / "in.filtered.json").read_text())
    assert len(result["annotations"]) == 15 * 2 * len(KEPT)
