"""What an agent is given beside its task: notes, instruction files, skills and MCP servers."""
