"""The kernel's certificates, as a table whose last row is the whole proof."""

from functools import partial
from typing import Any

from verify.evidence.reading import BadEvidence, all_earlier, earlier, expect, quoted, rational, read_table
from verify.evidence.tables import TableReader, TableWriter, children_first
from verify.kernel import Citation, Combination, Inference, Multiple, Product, Proof, premises_of

Row = tuple[object, ...]


def write_proof(root: Proof, tables: TableWriter) -> list[Row]:
    """Nodes that are alike share a row."""
    numbers: dict[Proof, int] = {}
    rows: dict[Row, int] = {}

    def proofs(nodes: tuple[Proof, ...]) -> Row:
        return tuple(numbers[node] for node in nodes)

    def row(node: Proof) -> Row:
        if isinstance(node, Citation):
            values = tuple((tables.term(old), tables.term(new)) for old, new in node.values)
            spaces = tuple((tables.sort(old), tables.sort(new)) for old, new in node.spaces)
            return "citation", node.name, tables.term(node.conclusion), values, spaces
        if isinstance(node, Combination):
            products = tuple((str(p.weight), proofs(p.facts), tuple(tables.several(p.squares))) for p in node.products)
            multiples = tuple((numbers[m.equation], tables.term(m.multiplier)) for m in node.multiples)
            return "combination", products, multiples, proofs(node.using)
        lists = [proofs(node.premises), tuple(tables.several(node.terms)), proofs(node.using)]
        while lists and not lists[-1]:
            lists.pop()
        return node.rule, tables.term(node.conclusion), *lists

    for node in children_first(root, premises_of, numbers):
        numbers[node] = rows.setdefault(row(node), len(rows))
    return list(rows)


def read_proof(record: object, tables: TableReader) -> Proof:
    nodes: list[Proof] = []

    proofs = partial(all_earlier, nodes)

    def node(row: list[Any]) -> Proof:
        match row:
            case ["citation", str(name), conclusion, values, spaces]:
                return Citation(
                    name,
                    tables.term(conclusion),
                    tuple((tables.term(old), tables.term(new)) for old, new in _lists(values, 2)),
                    tuple((tables.space(old), tables.space(new)) for old, new in _lists(spaces, 2)),
                )
            case ["combination", products, multiples, using]:
                return Combination(
                    tuple(Product(rational(w), proofs(f), tables.several(s)) for w, f, s in _lists(products, 3)),
                    tuple(Multiple(earlier(nodes, e), tables.term(m)) for e, m in _lists(multiples, 2)),
                    proofs(using),
                )
            case [str(rule), int(conclusion), *lists] if len(lists) <= 3:
                premises, terms, using = lists + [[]] * (3 - len(lists))
                return Inference(rule, tables.term(conclusion), proofs(premises), tables.several(terms), proofs(using))
        raise BadEvidence(f"{quoted(row)} is not a node of a certificate")

    read_table(record, "proof", nodes, node)
    if not nodes:
        raise BadEvidence("the proof is empty")
    return nodes[-1]


def _lists(value: object, length: int) -> list[list[Any]]:
    items = expect(value, list)
    for item in items:
        if len(expect(item, list)) != length:
            raise BadEvidence(f"expected {length} entries, but found {quoted(item)}")
    return items
