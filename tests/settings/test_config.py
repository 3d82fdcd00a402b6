import pytest
from hypothesis import given
from hypothesis import strategies as st

from nightshift_desktop.errors import BadInput
from nightshift_desktop.pricing.schedule import DAY_S, Window
from nightshift_desktop.settings.config_file import ConfigFile

CLEAN = """currency = "USD"
[queue]
at_peak = "finish"
[providers.relay]
openai_url = "https://relay.example/v1"
tariff = "mine"
[tariffs.mine]
timezone = "America/New_York"
peak = ["09:00-12:00", "22:00-06:00"]
days = ["mon", "fri"]
holidays = "US"
"""
AS_TYPED = """\ufeffCurrency = "usd"
[Queue]
At-Peak = "Finish "
[providers.Relay]
openai_url = " https://relay.example/v1/ "
tariff = "Mine"
[tariffs.MINE]
timezone = "america/new york"
peak = ["9:00 – 12:00", "２２：００～6:00"]
days = ["Monday", "FRI"]
holidays = "us"
""".replace("\n", "\r\n")


@pytest.fixture
def read(tmp_path):
    def written(text, encoding="utf-8"):
        (tmp_path / "config.toml").write_bytes(text.encode(encoding))
        return ConfigFile(tmp_path / "config.toml")

    return written


def test_a_file_as_people_save_it_means_the_same(read):
    assert read(AS_TYPED).settings.model_dump() == read(CLEAN).settings.model_dump()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[queue]\nmax_paralel = 2", 'Did you mean "max_parallel"'),
        ("[queue]\nmax_parallel = 0", "queue.max_parallel"),
        ('[queue]\nprovider = "nobody"', 'no provider "nobody"'),
        ('[queue]\nagent = "nobody"', 'no agent "nobody"'),
        ('[queue]\nfolder = "C:\\Users\\me"', "single quotes"),
        ('[queue]\nfolder = "relative"', "not a full path"),
        ("port = ", "line 1|end of document"),
        ("port =\u00a01", "no-break"),
        ("language = “zh”", "plain ASCII"),
        ('[tariffs.x]\ntimezone = "Mars/Olympus"', "not a time zone"),
        ('[tariffs.x]\ntimezone = "UTC"\npeak = ["9-12"]', "not a time range"),
        ('[tariffs.x]\ntimezone = "UTC"\npeak = ["09:00-09:00"]', "00:00-24:00"),
        ('[tariffs.x]\npeak = ["09:00-12:00"]', 'no "timezone"'),
        ('[tariffs.x]\ndays = ["someday"]', "not a day"),
        ('[tariffs.x]\nholidays = "Narnia"', "country code"),
        ("[tariffs.x.prices.m]\noutput = 1", "needs both"),
        ('[providers.x]\nopenai_url = "api.example"', "not a base URL"),
        ('[providers.x]\nmodel = "m"', "needs .openai_url"),
        ('[providers.deepseek]\ntariff = "typo"', 'names the tariff "typo"'),
        ('[providers.deepseek]\nkey_env = "sk-123"', "not the key itself"),
        ("[agents.mine]\nsandbox = false", 'needs a "command"'),
        pytest.param("#" * 2**21, "larger than", id="huge"),
        pytest.param("a" + ".a" * 400_000 + " = 1", "200 parts", id="endless key"),
    ],
)
def test_a_mistake_is_named(read, text, words):
    with pytest.raises(BadInput, match=words) as refusal:
        read(text)
    assert "config.toml" in refusal.value.cause
    assert refusal.value.remedy


def test_utf16_gets_a_remedy(read):
    with pytest.raises(BadInput, match="save it again as UTF-8"):
        read(CLEAN, "utf-16")


@pytest.mark.parametrize(("host", "tariff"), [("my-workspace", "alibaba"), ("token-plan", "none")])
def test_an_alibaba_workspace_has_the_tariff_and_the_token_plan_has_none(read, host, tariff):
    url = f"https://{host}.cn-beijing.maas.aliyuncs.com/compatible-mode/v1"
    assert read(f'[providers.x]\nopenai_url = "{url}"').settings.provider("x").tariff.name == tariff


def test_the_tariff_follows_the_host_and_never_the_name(read):
    providers = read(
        '[providers.deepseek]\nopenai_url = "https://api.deepseek.com.relay.example"\n'
        '[providers.work]\nanthropic_url = "https://API.deepseek.com/anthropic"'
    ).settings.all_providers
    assert (providers["deepseek"].matched_by, list(providers["deepseek"].urls)) == ("none", ["openai"])
    assert (providers["work"].matched_by, providers["work"].tariff.name) == ("endpoint", "deepseek")


@pytest.mark.parametrize(
    ("locale", "currency", "language"), [("zh_CN.UTF-8", "CNY", "zh"), ("de_DE", "USD", "en")]
)
def test_the_defaults_follow_the_locale(read, monkeypatch, private_home, locale, currency, language):
    monkeypatch.setenv("LANG", locale)
    settings = read('queue.folder = "~/code"').settings
    assert (settings.currency, settings.spoken_language) == (currency, language)
    assert settings.default_folder == private_home / "code"


def test_a_broken_or_missing_file_leaves_the_last_good_settings(read):
    config = read("port = 1")
    for spoil in (lambda: config.path.write_text("prot = 2"), config.path.unlink):
        spoil()
        assert config.refresh()
        assert (config.settings.port, "last valid" in str(config.problem)) == (1, True)
    config.path.write_text("")
    assert not config.refresh()
    config.path.write_text("port = 3")
    assert (config.refresh(), config.settings.port, config.problem) == (True, 3, None)


def test_saving_keeps_comments_and_writes_nothing_invalid(read):
    config = read("# mine\n[Queue]\nGap_S = 1 # short\n")
    config.save({("queue", "gap_s"): 2, ("gate", "margin_s"): 5, ("language",): "en"})
    saved = config.path.read_text()
    assert "# mine" in saved
    assert "Gap_S = 2 # short" in saved
    with pytest.raises(BadInput):
        config.save({("queue", "gap_s"): -1})
    assert config.path.read_text() == saved
    assert ConfigFile(config.path).settings.gate.margin_s == 5


@pytest.mark.slow
@given(st.from_regex(r"\d{1,2}[:：]\d\d(:\d\d)? ?[-–~] ?\d{1,2}:\d\d", fullmatch=True) | st.text())
def test_a_window_is_understood_or_refused(text):
    try:
        window = Window.parse(text)
    except ValueError as error:
        assert text in str(error)
    else:
        assert 0 <= window.start < DAY_S
        assert Window.parse(str(window)) == window
