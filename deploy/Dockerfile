# The service. Build it from the repository's root:
#   docker build -f deploy/Dockerfile -t agent-arcade .
#   docker run --rm -p 127.0.0.1:8420:8420 -v arcade-data:/data agent-arcade
ARG BASE=python:3.12-slim
FROM ${BASE}

COPY pyproject.toml constraints.txt README.md LICENSE /src/
COPY arcade /src/arcade
COPY puzzles /src/puzzles
COPY sandbox /src/sandbox
COPY web /src/web
RUN python3 -m pip install --no-cache-dir -c /src/constraints.txt /src \
    && mkdir -p /data /home/arcade \
    && chown 10001:10001 /data /home/arcade

USER 10001:10001
ENV HOME=/home/arcade ARCADE_DATA=/data ARCADE_SANDBOX=wasm PYTHONUNBUFFERED=1
# Builds the WebAssembly sandbox into the image, so that no visitor waits for it.
RUN python3 -m sandbox.wasm.build

VOLUME /data
EXPOSE 8420
HEALTHCHECK --interval=30s --timeout=5s --start-period=10s \
    CMD ["python3", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8420/healthz', timeout=4)"]
CMD ["python3", "-m", "arcade", "serve", "--host", "0.0.0.0", "--public"]
