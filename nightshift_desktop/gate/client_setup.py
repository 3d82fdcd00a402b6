"""The environment variables that point a model client at the gate."""

from collections.abc import Iterable, Mapping

from nightshift_desktop.system.proxies import system_proxy_variables

# Without these, Claude Code gives up on a held request after six to ten minutes.
CLAUDE_PATIENCE = {
    "API_TIMEOUT_MS": "86400000",
    "API_FORCE_IDLE_TIMEOUT": "0",
    "CLAUDE_ENABLE_STREAM_WATCHDOG": "0",
    "CLAUDE_ENABLE_BYTE_WATCHDOG": "0",
}


def gate_urls(server_url: str, provider: str, wires: Iterable[str]) -> dict[str, str]:
    return {wire: f"{server_url}/gate/{provider}/{wire}" for wire in wires}


def client_variables(urls: Mapping[str, str], token: str) -> dict[str, str]:
    """The variables for both wires. One that the provider lacks is set too, so no client goes around."""
    base = next(iter(urls.values())).rpartition("/")[0]
    return {
        "OPENAI_BASE_URL": f"{base}/openai",
        "OPENAI_API_KEY": token,
        "ANTHROPIC_BASE_URL": f"{base}/anthropic",
        "ANTHROPIC_API_KEY": token,
        "ANTHROPIC_AUTH_TOKEN": token,
        "DEEPSEEK_BASE_URL": f"{base}/anthropic",
        "DEEPSEEK_API_KEY": token,
        "NIGHTSHIFT_TOKEN": token,
        **CLAUDE_PATIENCE,
    }


def without_proxy_for_gate(environment: Mapping[str, str]) -> dict[str, str]:
    """The environment, with the gate's host among those that go around a proxy. Blocks."""
    # Python's tools ignore the system's proxy once any such variable is set, even no_proxy. So spell it out.
    if not any(value and name.lower().endswith("_proxy") for name, value in environment.items()):
        environment = {**environment, **system_proxy_variables()}
    listed = environment.get("no_proxy") or environment.get("NO_PROXY")
    hosts = ",".join(filter(None, [listed, "127.0.0.1,localhost"])) if listed != "*" else listed
    return {**environment, "no_proxy": hosts, "NO_PROXY": hosts}
