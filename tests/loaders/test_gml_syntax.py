"""Node shows that the GML script is JavaScript. These show that it keeps to what means the same in GML."""

import re

import pytest

from tests.support.cli import SAMPLES

SOURCE = (SAMPLES / "gml" / "jcol.gml").read_text(encoding="ascii")

KEYWORDS = {"function", "var", "if", "else", "for", "return", "true", "false", "undefined"}
BUILT_IN = {
    *("buffer_load", "buffer_exists", "buffer_delete", "buffer_get_size", "buffer_peek", "buffer_crc32"),
    *("buffer_u8", "buffer_u16", "buffer_u32", "buffer_f32"),
    *("array_create", "array_length", "floor", "min", "real", "string"),
}
# None is a keyword or a built-in variable of GML, and none is a property that JavaScript's own values have.
MEMBERS = {"ok", "code", "message", "kind", "values", "count_a", "count_b"}
MEMBERS |= {"points", "vertices", "triangles", "sample_count", "cell_size", "heights"}
# Left out: `?:`, whose precedence differs; `++`; exponents and single quotes; `>>>`, `===`, `=>` and `**`.
OPERATORS = {"=", "+=", "==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/", "&", "^", "&&", "||", "!"}
TOKEN = re.compile(r'"[^"\\\n]*"|\w+|[-+*/=!<>&|^%?~]+|\S')
LITERAL = re.compile(r'"[^"]*"|0x[0-9A-F]+|0|[1-9][0-9]*')


def complaints(source):
    code = re.sub(r"//.*", "", source)
    functions = re.findall(r"^function (\w+)\(([^)]*)\) \{\n(.*?)^\}", code, re.DOTALL | re.MULTILINE)
    found = [] if len(functions) == code.count("function ") else ["a function that is not at the top level"]
    if re.sub(r"^function .*?^\}", "", code, flags=re.DOTALL | re.MULTILINE).strip():
        found.append("code outside a function, whose `var` no function would see")
    names = KEYWORDS | BUILT_IN | {name for name, _, _ in functions}
    for _, parameters, body in functions:
        # The underscore keeps clear of x, y, id, depth, score and every other built-in variable.
        own = {name for name in re.findall(r"\w+", parameters) + re.findall(r"\bvar (\w+)", body) if name[0] == "_"}
        found += _unknown_tokens(TOKEN.findall(f"({parameters}){body}"), names | own)
        found += [line for line in body.splitlines() if _is_ambiguous(line.strip())]
    return found


def _unknown_tokens(tokens, names):
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        if before == "." or after == ":":
            known = token in MEMBERS and after != "("
        else:
            known = token in names | OPERATORS or token in "(){}[],;.:" or LITERAL.fullmatch(token)
        if not known:
            yield token


def _is_ambiguous(line):
    """GML ranks its operators differently, so a bitwise or logical one shares its brackets with no other kind."""
    text = re.sub(r'"[^"]*"', "", line)
    if text and text[-1] not in ";{}":
        return True
    while group := re.search(r"\([^()]*\)|^[^()]+$", text):
        kinds = set(TOKEN.findall(group[0])) & OPERATORS - {"=", "!"}
        if len(kinds) > 1 and kinds & {"&", "^", "&&", "||"}:
            return True
        text = text[: group.start()] + text[group.end() :]
    return False


def joins_text_and_number(source):
    """GML refuses `"a" + 1`. Each part of a joined string must be a literal, a `string()` call or known text."""
    code = re.sub(r'"[^"]*"|\bstring\((?:[^()]|\([^()]*\))*\)', "TEXT", re.sub(r"//.*", "", source))
    texts = {"TEXT", "_filename", "_result.message", *re.findall(r"var (\w+) = TEXT", code)}
    sums = [set(one.split(" + ")) for one in re.findall(r"[\w.]+(?: \+ [\w.(]+)+", code)]
    return [parts for parts in sums if parts & texts and parts - texts]


def test_the_script_keeps_to_the_shared_syntax():
    assert complaints(SOURCE) == []
    assert joins_text_and_number(SOURCE) == []


@pytest.mark.parametrize(
    "line",
    [
        "let _b = 1;",
        "const _b = 1;",
        "var x = 1;",
        "var _b = _a === 1;",
        "var _b = _a >>> 1;",
        "var _b = 1e38;",
        "var _b = 'text';",
        "var _b = `text`;",
        "var _b = null;",
        "var _b = Math.floor(_a);",
        "var _b = _a.length;",
        "var _b = _a.values();",
        "var _b = { score: 1 };",
        "var _b = (_a) => _a;",
        "var _b = _a ? 1 : 2;",
        "var _b = _a & 1 == 1;",
        "var _b = _a || _a && _a;",
        "var _b = _elsewhere;",
        "var _b = 1",
        "var _b = function () { return _a; };",
    ],
)
def test_the_check_sees_what_gml_lacks(line):
    def script(statement):
        return f"function sample(_a) {{\n    {statement}\n}}\n"

    assert complaints(script("var _b = (_a & 1) == 1;")) == []
    assert complaints(script(line))


def test_the_check_sees_a_number_joined_to_text():
    assert joins_text_and_number('var _b = "at " + _a;')
