"""One provider's addresses, and its tariff with a preview of the unsaved changes."""

import time

from PySide6.QtWidgets import QWidget

from nightshift_desktop.api_types import TariffView
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.pricing.words import countdown, window_name
from nightshift_desktop.settings.model import NO_TARIFF
from nightshift_desktop.settings.tariffs import built_in_tariffs
from nightshift_desktop.tasks.provider_words import scope_of
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline, money
from nightshift_desktop.ui.window.header import DayStrip
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.parts.labels import Label
from nightshift_desktop.ui.window.parts.panels import column, panel, replace_widgets, row
from nightshift_desktop.ui.window.parts.table import Table
from nightshift_desktop.ui.window.settings.edits import Edits, setting
from nightshift_desktop.ui.window.settings.sections import section


def addresses(edits: Edits, name: str) -> QWidget:
    provider = edits.settings.all_providers[name]

    def line(title: str, key: str, in_force: str, hint: str = "") -> QWidget:
        return setting(title, edits.text(("providers", name, key), in_force), hint)

    flex = setting(
        tr("Ask for the flex tier"),
        edits.switch(("providers", name, "flex")),
        tr("Slower, and half the price at OpenAI and Gemini. Tasks wait when the tier is full."),
    )
    has_flex = "openai" in provider.urls and provider.tariff.name not in built_in_tariffs()
    return section(
        tr("Connection to {provider}").format(provider=name),
        line(tr("OpenAI-style URL"), "openai_url", provider.urls.get("openai", "")),
        line(tr("Anthropic-style URL"), "anthropic_url", provider.urls.get("anthropic", "")),
        line(tr("Default model"), "model", provider.model),
        line(
            tr("Environment variable for the key"),
            "key_env",
            provider.key_env,
            tr("If it is set, it is used instead of the keyring."),
        ),
        *([flex] if has_flex or provider.flex else []),
    )


class TariffForm(QWidget):
    def __init__(self, hub: Hub, edits: Edits, name: str) -> None:
        super().__init__()
        self._hub = hub
        self._edits = edits
        self._name = name
        self._tariff: str | None = None
        known = dict.fromkeys([*built_in_tariffs(), *edits.settings.tariffs])
        own = [] if name in known else [(tr("Custom"), name)]
        options = [
            (tr("By the provider's URL"), ""),
            *((one, one) for one in known),
            *own,
            (tr("None"), NO_TARIFF),
        ]
        self.choice = edits.choice(("providers", name, "tariff"), options)
        self.choice.currentIndexChanged.connect(self._chosen)
        self.preview = Label(wrap=True)
        self.strip = DayStrip()
        self._origin = Label(tone="muted", wrap=True)
        self.prices = Table(tr("Prices"), numeric_from=1)
        self._rules = column(gap=10)
        lines = (
            setting(tr("Tariff"), self.choice),
            panel(self._rules),
            self.preview,
            self.strip,
            self.prices,
            self._origin,
        )
        self.setLayout(column(section(tr("Peak hours and prices"), *lines)))
        edits.changed.connect(self._ask_preview)
        self._ask_preview()

    def _chosen(self) -> None:
        tariff, edits = self.choice.value(), self._edits
        for key in [key for key in edits.pending if key[:2] == ("tariffs", self._tariff)]:
            del edits.pending[key]
        if tariff and tariff not in (*built_in_tariffs(), *edits.settings.tariffs, NO_TARIFF):
            edits.pending["tariffs", tariff, "timezone"] = "UTC"
        edits.changed.emit()

    def _ask_preview(self) -> None:
        name = self._name
        changes = {
            key: value
            for key, value in self._edits.pending.items()
            if key[0] in ("providers", "tariffs", "currency")
        }
        self._hub.call(
            self, lambda service: service.preview_tariff(changes, name), self._show, self._complain
        )

    def _complain(self, error: NightshiftError) -> None:
        self.preview.say(str(error), "bad")

    def _show(self, tariff: TariffView) -> None:
        if tariff["tariff"] != self._tariff:
            self._tariff = tariff["tariff"]
            replace_widgets(
                self._rules,
                *(self._rule_lines(tariff) if tariff["tariff"] != NO_TARIFF and self._tariff else []),
            )
        unpriced = (
            ""
            if tariff["prices"]
            else tr("No model has a price, so costs are estimated in USD, or show as unknown.")
        )
        self.preview.say(f"{window_name(tariff)} · {countdown(tariff, time.time())}\n{unpriced}".strip(), "")
        self._origin.say("\n".join(scope_of(tariff)))
        self.strip.show_tariff(tariff)
        rows = [[tr("Per million tokens, now"), tr("Input"), tr("Cache read"), tr("Output")]]
        for model, price in tariff["prices"].items():
            amounts = (
                money(price[kind], tariff["currency"]) for kind in ("uncachedInput", "cacheRead", "output")
            )
            rows.append([tr("Every model") if model == "*" else headline(model), *amounts])
        self.prices.show_rows(rows)
        self.prices.fit_rows(at_most=8)
        self.prices.setVisible(bool(tariff["prices"]))

    def _rule_lines(self, tariff: TariffView) -> list[QWidget]:
        edits, table = self._edits, ("tariffs", tariff["tariff"] or "")
        built_in = tariff["tariff"] in built_in_tariffs()
        as_is = tr("Same as the tariff")
        lines = [
            setting(
                tr("Peak hours"),
                edits.words((*table, "peak"), ", ".join(tariff["peak"]) if built_in else ""),
                tr("Such as 09:00-12:00, 22:00-06:00"),
            ),
            setting(tr("Time zone"), edits.text((*table, "timezone"), tariff["timezone"])),
            setting(
                tr("Days with a peak"), edits.words((*table, "days"), as_is if built_in else "mon, tue, …")
            ),
            setting(
                tr("Public holidays, by country code"),
                edits.text((*table, "holidays"), as_is if built_in else ""),
            ),
            setting(
                tr("Peak multiplier"),
                edits.number((*table, "peak_multiplier"), f"{tariff['peakMultiplier']:g}"),
            ),
        ]
        if model := edits.settings.all_providers[self._name].model:
            kinds = {"uncached_input": tr("Input"), "cache_read": tr("Cached"), "output": tr("Output")}
            boxes = [edits.number((*table, "prices", model, kind), name) for kind, name in kinds.items()]
            for box in boxes:
                box.setAccessibleName(box.placeholderText())
            title = tr("Off-peak price of {model}").format(model=model)
            lines.append(
                setting(title, panel(row(*boxes)), tr("Per million tokens: input, cache read, output"))
            )
        return lines
