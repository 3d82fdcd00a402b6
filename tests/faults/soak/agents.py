"""Lets the real dsh and the light agent work in one home. A task's model chooses between them."""

from deepseek_harness_runtime import bundled_runtime_path

from tests.support.config import LIGHT_AGENT

DSH_MODEL = "deepseek-flash"
LIGHT_MODELS = [f"model-{number}" for number in range(300)]

# The last argument is the overlay, which names the model.
_CHOOSER = f"""
dsh=$1 python=$2 light=$3
shift 3
for overlay; do :; done
grep -q '"model": "{DSH_MODEL}"' "$overlay" && exec "$dsh" "$@"
exec "$python" -I -S "$light" "$@"
"""


def either_agent(scratch):
    """The command for `agents.dsh.command`."""
    chooser = scratch / "choose-agent.sh"
    chooser.write_text(_CHOOSER)
    return ["/bin/sh", str(chooser), str(bundled_runtime_path()), LIGHT_AGENT[0], LIGHT_AGENT[-1]]


def model_for(actor):
    """Mostly the light agent's. It varies, so that requests can be told apart in the ledger."""
    return DSH_MODEL if actor.chance.random() < 0.07 else actor.chance.choice(LIGHT_MODELS)
