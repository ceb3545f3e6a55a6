"""The value that a definition gives to its name."""

from itertools import product

from verify.reader import names
from verify.reader.facts import Definition, Facts
from verify.reader.formulas import Node
from verify.reader.notation import NUMBER_LETTERS
from verify.reader.scope import typed_at
from verify.reader.templates import Template
from verify.reader.tokens import Unread, unsupported
from verify.terms import REAL, Map, Operator, Space, Term, build, euclidean
from verify.terms.sorts import spaces_of

MAX_PARAMETERS = 4  # of a template


def value_of(facts: Facts, definition: Definition) -> Term:
    name, parameters, link = definition
    if name in names.mentioned(link.right, bases=False) - set(parameters):
        raise Unread(f"{name} is defined in terms of itself", link.left.token)
    if not parameters:
        value = facts.scope.inferring(lambda: facts.expressions.term(link.right))
        if build.OUTCOME not in value.free and name not in facts.scope.usage.random:
            return value
        if not isinstance(value.sort, Space):
            raise unsupported("random functions, operators and sets", link.left.token)
        return build.function(build.OUTCOME, value)
    known = facts.scope.symbols.get(name)
    if len(parameters) > 1:
        domains = [euclidean(len(parameters))]
    elif known is not None and isinstance(known.sort, Map | Operator) and facts.scope.is_function(name):
        domains = [known.sort.domain]
    else:
        domains = facts.scope.likely_spaces(parameters[0])
    failures = []
    for domain in domains:
        try:
            return _function(facts, parameters, domain, link.right)
        except Unread as failure:
            failures.append(failure)
    raise next((each for each in failures if each.fault.unsupported), failures[0])


def _function(facts: Facts, parameters: tuple[str, ...], domain: Space, body: Node) -> Term:
    count = len(parameters)
    avoided = [each for name, each in facts.scope.symbols.items() if count > 1 or name != parameters[0]]
    point = build.fresh(parameters[0] if count == 1 else "p", domain, *avoided)
    values = [point] if count == 1 else [build.inner(point, build.basis_vector(n, count)) for n in range(count)]
    with facts.scope.binding(dict(zip(parameters, values, strict=True))), typed_at(body.token):
        value = facts.scope.inferring(lambda: facts.expressions.term(body))
        if build.OUTCOME in value.free:
            raise unsupported("random functions, operators and sets", body.token)
        return build.function(point, value)


def defines_template(facts: Facts, definition: Definition) -> bool:
    """Notes a definition such as D(x, y) = ‖x − y‖². With no vectors about, that is a function on ℝ² instead."""
    scope, (name, parameters, link) = facts.scope, definition
    if not 1 < len(parameters) <= MAX_PARAMETERS or name in scope.symbols:
        return False
    spaces = [each for each in scope.vector_spaces() if each != euclidean(len(parameters))]
    if not spaces or all(spaces[0] not in spaces_of(each.sort) for each in scope.symbols.values()):
        return False
    if name in scope.templates or name in names.mentioned(link.right, bases=False):
        raise Unread(f"{name} is defined twice, or in terms of itself", link.left.token)
    choices = []
    for each in parameters:
        likeliest = [REAL, spaces[0]] if each[0] in NUMBER_LETTERS | {"r", "s"} else [spaces[0], REAL]
        choices.append(scope.likely_spaces(each)[:1] if scope.is_declared(each) else likeliest)
    failures = []
    for sorts in product(*choices):
        variables = [build.variable(f"{each} of {name}", sort) for each, sort in zip(parameters, sorts, strict=True)]
        try:
            with scope.binding(dict(zip(parameters, variables, strict=True))):
                body = scope.inferring(lambda: facts.expressions.term(link.right))
        except Unread as failure:
            failures.append(failure)
            continue
        scope.templates[name] = Template(variables, body)
        return True
    raise failures[0]
