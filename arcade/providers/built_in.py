"""The built-in providers. They register by entry point, as any other does."""

from arcade.providers.registry import KeyPrefix, ProviderSpec

ANTHROPIC = ProviderSpec(
    name="anthropic",
    title="Anthropic",
    description="Claude",
    adapter="arcade.providers.anthropic_messages:open_provider",
    key_variable="ANTHROPIC_API_KEY",
    address="https://api.anthropic.com",
    endpoint_suffixes=("/v1/messages", "/v1"),
    takes_workspace=True,
    key_prefixes=(KeyPrefix("sk-ant-"),),
    sdk_variable_prefix="ANTHROPIC_",
    default_model="claude-sonnet-5-5",
    catalog_id="anthropic",
)
OPENAI = ProviderSpec(
    name="openai",
    title="OpenAI",
    description="GPT",
    adapter="arcade.providers.openai_responses:open_provider",
    key_variable="OPENAI_API_KEY",
    address="https://api.openai.com/v1",
    endpoint_suffixes=("/responses",),
    takes_sampling=True,
    key_prefixes=(KeyPrefix("sk-proj-"), KeyPrefix("sk-svcacct-"), KeyPrefix("sk-", certain=False)),
    sdk_variable_prefix="OPENAI_",
    default_model="gpt-6.2-sol",
    catalog_id="openai",
)
COMPATIBLE = ProviderSpec(
    name="compatible",
    title="Compatible",
    description="Ollama, vLLM, OpenRouter",
    key_variable="ARCADE_COMPATIBLE_KEY",
    requires_key=False,
    endpoint_suffixes=("/chat/completions",),
    takes_sampling=True,
    key_prefixes=(KeyPrefix("sk-or-", "https://openrouter.ai/api/v1"),),
)
