"""The wasmtime settings, on which a build and the workers that load it must agree."""

from wasmtime import Config, Engine

WASM_STACK_BYTES = 2 << 20


def new_engine() -> Engine:
    config = Config()
    config.max_wasm_stack = WASM_STACK_BYTES
    return Engine(config)
