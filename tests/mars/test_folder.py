import io
import zipfile

import pytest

import mars
import mars.folder

RULES = mars.Rules()
IMP = b";redcode\nmov 0, 1\n"
FILES = {
    "b.RED": IMP,
    "A.red": "mov 0, 1".encode("utf-16"),
    "class/broken.red": b"mov 1",
    "notepad.red.txt": IMP,
    "plain.txt": IMP,
    "readme.txt": b"Our warriors",
    "ranking.tsv": IMP,
    "._b.RED": b"\0\5",
    ".git/c.red": IMP,
    "__MACOSX/A.red": b"\0\5",
}


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer


def test_a_folder_and_its_zip_give_the_same_warriors_in_name_order(tmp_path):
    for name, data in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(data)
    (tmp_path / "all.zip").write_bytes(zipped(FILES).getvalue())
    for place in (tmp_path, str(tmp_path / "all.zip"), zipped(FILES)):
        entries = mars.read_folder(place, RULES)
        assert [(entry.path, entry.warrior is not None) for entry in entries] == [
            ("A.red", True),
            ("b.RED", True),
            ("class/broken.red", False),
            ("notepad.red.txt", True),
            ("plain.txt", True),
        ]
        assert (entries[2].source, entries[2].error.errors[0].line) == ("mov 1", 1)


def test_one_file_is_read_whatever_its_name(tmp_path):
    (tmp_path / "imp.rd").write_bytes(IMP)
    (entry,) = mars.read_folder(tmp_path / "imp.rd", RULES)
    assert (entry.path, len(entry.warrior.code)) == ("imp.rd", 1)


def test_a_huge_or_damaged_member_spoils_only_itself():
    data = zipped({"a.red": b" " * 10**6, "b.red": b"jmp 1234", "c.red": IMP}, zipfile.ZIP_STORED).getvalue()
    huge, damaged, sound = mars.read_folder(io.BytesIO(data.replace(b"1234", b"4321")), RULES)
    assert "larger than" in str(huge.error)
    assert "damaged" in str(damaged.error)
    assert sound.warrior


def test_a_zip_that_unpacks_to_too_much_is_refused():
    count = mars.folder.MAX_TOTAL_BYTES // mars.MAX_SOURCE_BYTES + 1
    bomb = zipped({f"{index}.red": b" " * mars.MAX_SOURCE_BYTES for index in range(count)})
    with pytest.raises(mars.FolderError, match="Keep only the warriors"):
        mars.read_folder(bomb, RULES)


@pytest.mark.parametrize(
    ("place", "words"),
    [
        (io.BytesIO(b"not a zip"), "not a readable zip"),
        (zipped({"a.red": IMP}, zipfile.ZIP_BZIP2), "Deflate"),
        (zipped({f"{index}.red": IMP for index in range(4)}), "3 is the limit"),
        ("no-such-folder", "cannot read no-such-folder"),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(place, words):
    with pytest.raises(mars.FolderError, match=words):
        mars.read_folder(place, RULES, max_files=3)
