"""CPython compiled to WebAssembly, run in worker processes. The service itself never loads wasmtime."""
