ARG BASE=python:3.12-slim
FROM ${BASE}
RUN ["python3", "-m", "pip", "install", "--no-cache-dir", "--only-binary", ":all:", "numpy>=2,<3", "pillow>=11"]
# The official images ship no bytecode, and a read-only container would compile the standard library at every start.
RUN ["python3", "-c", "import compileall, os, re; compileall.compile_dir(os.path.dirname(os.__file__), rx=re.compile('site-packages|/tests?/'), quiet=2)"]
