"""Which scripts belong to a symbol's name: x_0, L_f, x^*, x' and x^+ are names, and x^2 is not."""

from collections.abc import Iterator, Sequence

from verify.reader.formulas import Node
from verify.reader.notation import INDEX_LETTERS, LETTERS, ORDERS
from verify.reader.tokens import Tokens

_MARKS = {"*": "*", "+": "⁺", "-": "⁻", "†": "†", "♯": "♯", "∘": "°", "**": "**", "++": "⁺⁺"}
_SIGNS_IN_NAMES = frozenset("∞∅∇∂±⊤")


def suffix(script: Node) -> str | None:
    """What a script would add to a name."""
    if script.kind == "prime":
        return "′"
    inside = script.args[0]
    if inside.kind == "mark":
        return _MARKS.get(inside.text)
    if script.kind == "sup" and inside.kind == "name" and inside.text.isalpha() and len(inside.text) > 2:
        return f"^{inside.text}"  # x^{new}
    parts = inside.parts("product")
    if script.kind == "sub" and all(map(_may_be_in_a_name, parts)):
        return "_" + "".join(part.text for part in parts)
    return None


def _may_be_in_a_name(part: Node) -> bool:
    """Other signs print as a formula, and several share one meaning: K_⊕ and K_⊗ would become one symbol."""
    if part.kind != "name":
        return part.kind in ("letter", "number")
    return part.text[:1].isalpha() or (part.text in _SIGNS_IN_NAMES and part.token.text not in ("\\mp", "∓"))


def ordered_scripts(node: Node) -> list[Node]:
    """x^2_0 is x_0^2."""
    return sorted(node.scripts, key=lambda script: script.kind != "sub")


def name_of(node: Node) -> str | None:
    """If it is a symbol and nothing more."""
    suffixes = [suffix(script) for script in ordered_scripts(node)]
    if node.atom.kind != "letter" or None in suffixes:
        return None
    return node.atom.text + "".join(filter(None, suffixes))


def mentioned(node: Node, *, bases: bool = True) -> set[str]:
    """The names in a formula. With `bases`, f^* mentions f as well."""
    found = set()
    pending = [node]
    while pending:
        part = pending.pop()
        if part.atom.kind != "letter":
            pending += part.args
            continue
        name = part.atom.text
        for script in ordered_scripts(part):
            if (added := suffix(script)) is None:
                pending.append(script)
            else:
                found |= {name} if bases and added[0] != "_" else set()
                name += added
        found.add(name)
    return found


def letters_in(tokens: Tokens) -> set[str]:
    """For a formula that may not parse."""
    return {LETTERS.get(token.text, token.text) for token in tokens if token.text in LETTERS or token.text.isalpha()}


def links_in(*nodes: Node) -> list[tuple[Node, Node, Node]]:
    """The links of every chain in these formulas."""
    return [link for node in nodes for chain in node.parts("formula") for link in links(chain)]


def links(chain: Node) -> Iterator[tuple[Node, Node, Node]]:
    """Each relation of a chain, as left side, sign and right side."""
    parts = chain.parts("chain")
    return zip(parts[::2], parts[1::2], parts[2::2], strict=False)


def could_declare(node: Node) -> bool:
    """It has a bare symbol as its subject, as in x, y ∈ H, f : G → H and 0 < t < 1."""
    for chain in node.parts("formula"):
        for left, sign, right in links(chain):
            if sign.text in ("∈", "∉", "⊂", ":", "≠") and name_of(left):
                return True
            if sign.text in ORDERS and (name_of(left) or (left.kind in ("number", "sign") and name_of(right))):
                return True
    return False


def is_of_variable(sign: Node, rest: Sequence[Node]) -> bool:
    """∇_x f(x), where the subscript can only name the whole argument."""
    if not sign.is_name("∇") or [each.kind for each in sign.scripts] != ["sub"] or len(rest) < 2:
        return False
    name = name_of(sign.scripts[0].args[0])
    return name is not None and rest[1].is_bracket("()") and name_of(rest[1].atom.args[0]) == name


def is_mixed_number(whole: Node, part: Node) -> bool:
    digits = [each.text for each in (whole, *part.args) if each.kind == "number" and each.text.isdigit()]
    return part.kind == "fraction" and len(digits) == 3 and int(digits[1]) < int(digits[2])


def is_iteration(exponent: Node) -> bool:
    """As in x^{(k)}."""
    is_bracketed = exponent.is_bracket("()", "[]") and not exponent.scripts
    return is_bracketed and mentioned(exponent) <= INDEX_LETTERS | {"t"} and exponent.args[0].kind != "term"
