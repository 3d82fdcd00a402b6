"""The contract as the agent reads it, so that it need not find the terms out by being refused."""

from nightshift_desktop.contract.terms import Contract


def with_terms(prompt: str, contract: Contract) -> str:
    terms = [f"Objective: {contract.intent.objective}"] if contract.intent.objective else []
    terms += [f"Deliver: {path}" for path in contract.intent.deliverables]
    terms += [f"This check will judge the work: {check.run}" for check in contract.acceptance]
    for rule in contract.forbidden:
        subject = f"changing {rule.path}" if rule.path else f"commands that match {rule.pattern}"
        terms.append(f"Forbidden: {subject}. {rule.reason}")
    if not terms:
        return prompt
    listed = "\n".join(f"- {' '.join(term.split())}" for term in terms)
    return f"{prompt}\n\nYou are working unattended, under these terms:\n{listed}"
