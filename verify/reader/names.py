"""Which scripts belong to a symbol's name: x_0, L_f, x^*, x' and x^+ are names, and x^2 is not."""

from collections.abc import Iterator

from verify.reader.formulas import Node
from verify.reader.notation import LETTERS, ORDERS
from verify.reader.tokens import Tokens

_MARKS = {"*": "*", "+": "⁺", "-": "⁻", "†": "†", "♯": "♯", "∘": "°", "**": "**", "++": "⁺⁺"}


def suffix(script: Node) -> str | None:
    """What a script would add to a name."""
    if script.kind == "prime":
        return "′"
    inside = script.args[0]
    if inside.kind == "mark":
        return _MARKS.get(inside.text)
    parts = inside.parts("product")
    if script.kind == "sub" and all(part.kind in ("letter", "number", "name") for part in parts):
        return "_" + "".join(part.text for part in parts)
    return None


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


def links(chain: Node) -> Iterator[tuple[Node, Node, Node]]:
    """Each relation of a chain, as left side, sign and right side."""
    parts = chain.parts("chain")
    return zip(parts[::2], parts[1::2], parts[2::2], strict=False)


def could_declare(node: Node) -> bool:
    """It has a bare symbol as its subject, as in x, y ∈ H, f : G → H and 0 < t < 1."""
    for chain in node.parts("formula"):
        for left, sign, right in links(chain):
            if sign.text in ("∈", "⊂", ":", "≠") and name_of(left):
                return True
            if sign.text in ORDERS and (name_of(left) or (left.kind in ("number", "sign") and name_of(right))):
                return True
    return False
