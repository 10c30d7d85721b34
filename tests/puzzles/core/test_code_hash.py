from importlib import import_module

from puzzles.core.code_hash import code_hash


def test_a_plug_ins_hash_follows_its_prompts_and_the_modules_that_it_imports_and_nothing_else(tmp_path, monkeypatch):
    (tmp_path / "prompts").mkdir()
    files = {
        "flat.py": "import helps\nasync def play(game): ...",
        "helps.py": "import prompts",
        "prompts/lead.md": "Go.",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    module, hashes = import_module("flat").__name__, []
    for edited in ("helps.py", "prompts/lead.md", "analysis.py", "prompts/results.json"):
        before = code_hash(module, ())
        with (tmp_path / edited).open("a") as file:
            file.write("\n# More.")
        hashes.append(code_hash(module, ()) != before)
    assert hashes == [True, True, False, False]
    installed = {tmp_path / "flat.py"}  # So the others belong to other packages.
    before = code_hash(module, installed)
    (tmp_path / "helps.py").write_text("")
    assert code_hash(module, installed) == before
