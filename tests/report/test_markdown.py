"""The Markdown report, as a renderer sees it."""

from html import escape

from markdown_it import MarkdownIt

from verify.report.as_markdown import to_markdown
from verify.results import Report

RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def rendered(report):
    return RENDERER.render(to_markdown(report, brief=False))


def test_a_counterexample_has_every_value_and_both_sides(results):
    page = rendered(Report((results["good"], results["slip"])))
    for part in (
        "1 proved, 1 with a refuted step",
        "<li>Assume <code>a &gt; 0</code></li>",
        "<strong>Step 2 is refuted</strong> at <code>notes.py:4</code>",
        "<li><code>a = 1/2</code></li>\n<li><code>f = t ↦ |t|</code></li>",
        "<td><code>|1/2|</code></td>\n<td><code>−7</code></td>",
    ):
        assert part in page
    assert page.count("<h3>") == 1


def test_an_instance_that_refutes_nothing_is_not_called_a_counterexample(results):
    page = rendered(Report((results["open"],)))
    assert "the hypotheses as understood" in page
    assert "Counterexample" not in page


def test_an_incomplete_run_says_so(results):
    assert "Interrupted" in rendered(Report((results["good"],), interrupted=True))
    assert "nothing to check" in rendered(Report(()))


def test_input_stays_text(hostile, markup):
    source = to_markdown(hostile, brief=False)
    assert source.replace("\n", "").isprintable()
    tokens = RENDERER.parse(source)
    assert {child.type for token in tokens for child in token.children or ()} == {
        "text",
        "code_inline",
        "strong_open",
        "strong_close",
    }
    assert [token.tag for token in tokens if token.type in ("heading_open", "html_block")] == ["h2", "h3"]
    shown = escape(markup).replace("&#x27;", "'") + r"\n# e\x00\x1b[31m\ud800\uffff\u202e"
    assert f"<h3><code>{shown}</code>: {shown}</h3>" in rendered(hostile)
    assert f"<td><code>{shown}</code></td>\n<td>refuted</td>" in rendered(hostile)
