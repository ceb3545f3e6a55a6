"""The rules that the kernel trusts."""

from verify.kernel import RULES
from verify.printing import declarations, text
from verify.report.page import Page, counted


def write_rules(page: Page) -> None:
    for rule in RULES.values():
        page.line(rule.name, style="bold")
        page.line(rule.description, 1)
        if (goal := rule.statement) is not None:
            if declared := declarations([*goal.hypotheses, goal.conclusion]):
                page.line(f"Let {'; '.join(declared)}", 2)
            for hypothesis in goal.hypotheses:
                page.line(f"Assume {text(hypothesis)}", 2)
            page.line(f"Then {text(goal.conclusion)}", 2)
        page.line()
    page.line(f"{counted(len(RULES), 'trusted rule')}. Everything else is proved from them and the definitions.")
