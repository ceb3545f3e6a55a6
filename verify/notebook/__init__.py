"""Rich display in Jupyter, and the `%%verify` cell. It holds no mathematics, and text from the input stays text.

The types that are shown lie in lower layers, and know nothing of this one. `import verify` in a running IPython
registers a formatter for each by name, so nothing more is loaded until one is shown. Only `magic` imports IPython.

display  each type as HTML, from the report's templates and those in `templates`
plain    and as plain text
places   cells in place of temporary files
cells    a cell's text as a document, and its check
magic    `%%verify` and its options
"""

from typing import Any

SHOWN = {
    "verify.symbolic.value": ("Value",),
    "verify.symbolic.lemma": ("Lemma", "Chain"),
    "verify.results.outcomes": ("Report", "Result", "Outcome"),
    "verify.results.instances": ("Counterexample",),
    "verify.probing.findings": ("ProbeReport", "Probe"),
    "verify.model.results": ("Analysis",),
}


def register_formatters(shell: Any) -> None:
    def located(value: object) -> object:
        from verify.notebook.places import in_cells

        return in_cells(value, shell)

    def html(value: object) -> str:
        from verify.notebook.display import to_html

        return to_html(located(value))

    def plain(value: object, printer: Any, is_cycle: bool) -> None:
        from verify.notebook.plain import to_text

        printer.text(to_text(located(value)))

    for module, names in SHOWN.items():
        for name in names:
            shell.display_formatter.formatters["text/html"].for_type_by_name(module, name, html)
            shell.display_formatter.formatters["text/plain"].for_type_by_name(module, name, plain)


def load_extension(shell: Any) -> None:
    from verify.notebook.magic import cell_magic

    register_formatters(shell)
    shell.register_magic_function(cell_magic(shell), "cell", "verify")
