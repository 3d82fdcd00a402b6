"""The tools that each agent offers a model. A new one must be looked at: is it of use with nobody there?"""

from nightshift_desktop.demo.wires import tools_in

_DSH = """bash read read_image write edit glob grep todo_write skill web_fetch
    job_list job_output job_kill subagent subagent_fork list_agents send_message interrupt_agent"""
_CLAUDE = "Bash Monitor TaskStop Read Write Edit NotebookEdit Skill WebFetch WebSearch Agent"
_OPENCODE = "bash read glob grep todowrite skill webfetch task"

EXPECTED_TOOLS = {
    "dsh": f"{_DSH} web_search",
    "dsh+openai": _DSH,
    "claude": _CLAUDE,
    "claude+anthropic": _CLAUDE,
    "opencode": f"{_OPENCODE} write edit",
    "opencode+openai": f"{_OPENCODE} apply_patch",
    "codex": """exec_command write_stdin view_image update_plan
        spawn_agent send_input wait_agent resume_agent close_agent""",
    "codex+openai": """exec wait sleep
        spawn_agent send_message followup_task wait_agent list_agents interrupt_agent""",
}


def tools_offered_in(request):
    return {tool.get("function", tool)["name"] for tool in tools_in(request)}
