import json
import re

import pytest

from nightshift_desktop.bundled import resource
from nightshift_desktop.contract.file import find_contract, read_contract, with_flags
from nightshift_desktop.contract.terms import CheckResult, Contract, Decision
from nightshift_desktop.errors import BadInput

TEMPLATE = resource("nightshift.toml")
EVERY_KEY = re.sub(r"(?m)^# (?=\[\[|\w+ = )", "", TEMPLATE.read_text(encoding="utf-8"))


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "nightshift.toml").write_bytes(text.encode())
        return find_contract(tmp_path)

    return read


def test_no_file_and_the_template_both_give_the_defaults(tmp_path):
    assert find_contract(tmp_path) == read_contract(TEMPLATE) == Contract()


def test_every_example_in_the_template_is_valid_and_survives_json(read):
    contract = read(EVERY_KEY)
    assert contract.acceptance[0].output == r"\d+ passed"
    assert contract.forbidden[1].path == "migrations/**"
    assert contract.checks[0].exit_codes[5] is CheckResult.UNVERIFIABLE
    assert Contract.model_validate(json.loads(json.dumps(contract.model_dump(mode="json")))) == contract


def test_a_file_saved_on_windows_reads_the_same(read):
    assert read("\ufeff" + EVERY_KEY.replace("\n", "\r\n")) == read(EVERY_KEY)


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ('[Policy]\nUnknown = " Refuse"', '[policy]\nunknown = "refuse"'),
        ('[acceptance]\nrun = "make"', '[[acceptance]]\nrun = "make"'),
        ("[snapshot]\nexclude = '.\\data\\'", '[snapshot]\nexclude = ["data/"]'),
        ('[budget]\ncost = "5"', "[budget]\ncost = 5"),
    ],
)
def test_what_people_type_means_what_they_meant(read, typed, clean):
    assert read(typed) == read(clean) != Contract()


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("[budget]\ncots = 5", 'Did you mean "cost"'),
        ("[budget]\n\ncost = ", "nightshift.toml is not valid TOML"),
        ("[budget]\ncost == 5\n", "line 2"),
        ("[budget]\ncost = -1", "budget.cost"),
        ("[budget]\ncost = nan", "budget.cost"),
        ('[policy]\nunknown = "ask"', "policy.unknown"),
        ('[[forbidden]]\npattern = "a"\n[[forbidden]]\npattern = "(a"', "forbidden[2].pattern"),
        ('[[forbidden]]\npattern = "\\brm\\b"', "single quotes"),
        ('[[forbidden]]\npattern = "((a{999}){999}){999}"', "repeats"),
        ('[[forbidden]]\npattern = ""', "forbidden[1].pattern"),
        ('[[forbidden]]\nreason = "why"', '"pattern" or "path"'),
        ('[[acceptance]]\nrun = " "', "acceptance[1].run"),
        ('[[checks]]\nrun = "a"\nexit_codes = { 0 = "fine" }', "checks[1].exit_codes"),
    ],
)
def test_a_bad_contract_names_the_file_and_the_place(read, text, named):
    with pytest.raises(BadInput) as refusal:
        read(text)
    assert "nightshift.toml" in refusal.value.cause
    assert named in refusal.value.cause


@pytest.mark.parametrize(
    "text",
    [
        '[[checks]]\ncommand = "pytest"',
        '[[checks]]\nname = "tests"\nrun = "pytest"',
        '[[checks]]\nrun = "pytest"\ntimeout_s = 60',
        '[checks]\ntest = "pytest"',
        'checks = ["pytest"]',
        'checks = "pytest"',
        '[[check]]\nrun = "pytest"',
        '[[Tests]]\nrun = "pytest"',
        '[policy]\nchecks = ["pytest"]',
    ],
)
def test_checks_under_another_name_are_sent_to_the_acceptance_table(read, text):
    with pytest.raises(BadInput, match=r"\[\[acceptance\]\]"):
        read(text)


def test_a_broken_link_is_not_an_empty_contract(tmp_path):
    (tmp_path / "nightshift.toml").symlink_to("gone")
    with pytest.raises(BadInput):
        find_contract(tmp_path)


def test_flags_add_to_the_file(read):
    contract = with_flags(read(EVERY_KEY), ["make"], ["git push"], max_cost=2, on_failure="rollback")
    assert [check.run for check in contract.acceptance] == ["pytest -q", "make"]
    assert [rule.pattern for rule in contract.forbidden] == ["alembic downgrade", None, "git push"]
    assert (contract.budget.cost, contract.budget.steps) == (2, 500)
    assert (contract.policy.on_failure, contract.policy.unknown) == ("rollback", Decision.PROCEED)


@pytest.mark.parametrize("flags", [{"forbid": ["*.env"]}, {"max_cost": 0}, {"on_failure": "undo"}])
def test_bad_flags_are_refused(flags):
    with pytest.raises(BadInput):
        with_flags(Contract(), **flags)


@pytest.mark.parametrize("mode", ["in_place", "In Place", "inplace", "in–place", "ｉｎ－ｐｌａｃｅ"])
def test_a_delivery_as_people_type_it(read, mode):
    typed = f'\ufeff[Delivery]\r\nMode = "{mode}"\r\ncopy = ".env"\r\nsetup = "npm\u00a0ci "'
    assert read(typed) == read('[delivery]\nmode = "in-place"\ncopy = [".env"]\nsetup = "npm ci"')


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('delivery = "branch"', "Give a table"),
        ('[delivery]\ncopy = ".env, .env.local"', "its own quotes"),
        ('[delivery]\ncopy = ["~/.npmrc"]', "in this folder"),
        ("[delivery]\ncopy = '..\\.env'", "in this folder"),
        pytest.param("budget.steps = " + "9" * 5000, "not valid TOML", id="endless number"),
    ],
)
def test_a_mistake_that_would_go_unnoticed_is_named(read, text, words):
    with pytest.raises(BadInput, match=words):
        read(text)
