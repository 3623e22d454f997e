"""Text that is not plain Redcode gets one error that names the cause. Markdown fences can be taken off."""

import io
import zipfile
from pathlib import Path

import pytest

import mars
from mars.assembler.fences import unfenced

CASES = Path(__file__).parents[1] / "cases"
RULES = mars.Rules()
PROSE = "".join(f"Step {n}: it's good for this, at the end.\n" for n in range(30))


def case(name):
    return (CASES / name).read_text()


def errors(source, function=lambda source: mars.assemble(source, RULES)):
    with pytest.raises(mars.AssemblyError) as refusal:
        function(source)
    return refusal.value.errors


def docx():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("word/document.xml", "<w:t>mov 0, 1</w:t>")
    return file.getvalue()


@pytest.mark.parametrize(
    ("source", "line", "words"),
    [
        (case("slash-comment.red"), 1, "comments begin with ';' in Redcode, not with '//'"),
        ("// My imp\n// It moves\nmov 0, 1 // for ever", 1, "not with '//'"),
        ("step equ 4 // 2\nadd #step, 1", 1, "not with '//'"),
        ("/* My imp\n * moves on\n and on, for ever */\nmov 0, 1", 1, "not with '/*'"),
        ("# My imp\nmov 0, 1", 1, "not with '#'"),
        ("dat #0, #0\nadd #4, -1 # move the pointer", 2, "not with '#'"),
        ("mov 0, 1 #copy", 1, "not with '#'"),
        ("top: # the loop\njmp top # again", 1, "not with '#'"),
        ("-- My imp\nmov 0, 1", 1, "not with '--'"),
        ("mov 0, 1 -- copy myself", 1, "not with '--'"),
        ("jmp \u20131\njmp \u20132", 1, "(U+2013 en dash) is not Redcode. Type '-'"),
        ("mov 0\uff0c 1", 1, "Type ','"),
        ("mov 0, 1 \u037e a comment here", 1, "Type ';'"),
        ("\uff1bname Imp\nmov 0, 1", 1, "Type ';'"),
        ("gap equ 2\xd73\ndat gap", 1, "Type '*'"),
        ("m\u043ev 0, 1", 1, "cyrillic small letter o"),
        (case("end-as-label.red"), 2, "'end' cannot be a label"),
        ("jmz end, 1\njmp end\nend dat 0, 0", 3, "'end' cannot be a label"),
        ("jmp END\nEND:\ndat 0", 2, "'END' cannot be a label"),
        ("add add #4, 1\njmp add", 1, "'add' cannot be a label"),
        ("mod equ 4\ndat mod", 1, "'mod' cannot be a label"),
        (case("markdown-fence.red"), 1, "Markdown fence"),
        ("```\n;redcode\nmov 0, 1\n```", 4, "Markdown fence"),
        (PROSE + "~~~asm\nmov 0, 1\n~~~", 31, "Markdown fence"),
        ("{\\rtf1\\ansi{\\fonttbl\\f0 Helvetica;}\n;redcode\\\nmov 0, 1\\\n}", None, "rich text (RTF)"),
        (docx(), None, ".docx"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0\0mov 0, 1", None, "Word document"),
        ("<!DOCTYPE html>\n<html><body>\n<p>mov 0, 1</p>", 1, "HTML"),
        (";redcode\nmov 0, 1<br>\njmp -1<br>", 2, "HTML"),
        ("mov 0, &lt;1", 1, "HTML"),
    ],
)
def test_one_error_names_the_cause(source, line, words):
    (error,) = errors(source)
    assert error.line == line
    assert words in error.message


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("mov #1, #nowhere", "unknown label"),
        ("mov.ab # 1, nowhere", "unknown label"),
        ("mvo #1, 2", "unknown opcode"),
        ("dat 1--nowhere", "unknown label"),
        ("p mov <p, >nowhere", "unknown label"),
        ("for 0\n// old \u2013 code\nrof\njmp nowhere", "unknown label"),
        ("```\n;redcode\njmp nowhere\nend\n```\nRun:\n```sh\nmars x\n```", "unknown label"),
    ],
)
def test_other_mistakes_keep_their_own_error(source, words):
    (error,) = errors(source)
    assert words in error.message


@pytest.mark.parametrize(
    "source",
    [
        "mov 0, 3 -- -2",
        "<pre>\n;redcode\nmov 0, 1\nend\n</pre>",
        "```\n;redcode\nmov 0, 1 ; \u2013 // #\nend\n```",
    ],
)
def test_what_pmars_accepts_still_assembles(source):
    assert mars.assemble(source, RULES).code == mars.assemble("mov 0, 1", RULES).code


@pytest.mark.parametrize("mark", ["//", "#", "--", "/*", "\uff1b"])
def test_a_foreign_comment_is_not_repeated(mark):
    assert "hunter2" not in repr(errors(f"mov 0, 1 {mark} password hunter2"))


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (case("markdown-fence.red"), 2),
        ("Here you go:\r\n\r\n~~~\r\nmov 0, 1\r\n~~~\r\nAdd more, if you like.".encode("utf-16"), 4),
        ("```sh\nmars imp.red\n```\n  ````asm\n;redcode\nmov 0, 1\nend\n  ````\n", 6),
        ("```\nmov 0, 1", 2),
    ],
)
def test_unfenced_code_keeps_its_line_numbers(text, line):
    warrior = mars.assemble(unfenced(text), RULES)
    assert warrior.code == mars.assemble("mov 0, 1", RULES).code
    assert warrior.source_lines == (line,)


def test_comments_outside_the_fence_are_kept():
    assert (
        unfenced(";redcode-nano\nHi\n```\njmp 0\n```\n;name Duck")
        == ";redcode-nano\n\n\njmp 0\n\n;name Duck\n"
    )
    assert unfenced(";redcode\n```\n;redcode-nano\njmp 0\n```") == "\n\n;redcode-nano\njmp 0\n"


@pytest.mark.parametrize(
    "text",
    [
        "mov 0, 1",
        "mov 0, 1\nend\n~~~~~~\nAnn\n~~~~~~",
        "mov 0, 1\nend\nThe old one:\n```\njmp 0\n```",
        "for 0\n```\njmp 0\n```\nrof\nmov 0, 1",
    ],
)
def test_a_warrior_outside_any_fence_is_left_alone(text):
    assert unfenced(text) == text


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("```\nmov 0, 1\n```\nor\n```\njmp 0\n```", 5, "so does the one on line 1"),
        ("```\nmov 0, 1\n```\nor\n```\njmp 0 # wait here\n```", 5, "so does the one on line 1"),
        ("```\nstep equ 4\n```\nthen\n```\njmp step\n```", 5, "so does the one on line 1"),
        ("jmp 0\n```\nmov 0, 1\n```", 2, "outside it on line 1"),
    ],
)
def test_code_in_two_places_is_refused(text, line, words):
    (error,) = errors(text, unfenced)
    assert error.line == line
    assert words in error.message
