"""Agent Arcade: runs, agents, providers, the journal, the service and the command."""
