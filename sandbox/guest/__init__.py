"""The code that is sent into a sandbox. It keeps to the standard library of Python 3.8, since any image may run it."""
