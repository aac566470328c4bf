"""A dependency that Lake has downloaded, from a repository beside the project."""

import json

import pytest

from leanwright.commands.try_tactics import try_tactics
from leanwright.errors import EnvironmentFailure

DEPENDENCY = ".lake/packages/dep"
AUTHOR = ("-c", "user.name=T", "-c", "user.email=t@example.invalid", "-c", "commit.gpgsign=false")


@pytest.fixture
def status(folder, workspace):
    folder.write("origin/lakefile.toml", 'name = "dep"\n[[lean_lib]]\nname = "Dep"\n')
    folder.write("origin/Dep.lean", "prelude\nimport Init.Core\ndef k := 1\n")
    for words in (["init", "-b", "master"], ["add", "."], [*AUTHOR, "commit", "-m", "start"]):
        folder.run("git", "-C", "origin", *words, check=True)
    required = f'[[require]]\nname = "dep"\ngit = "{folder.root}/origin"\n'
    folder.write("lakefile.toml", 'name = "case"\n' + required)
    folder.write("A.lean", "prelude\nimport Dep\ntheorem t : k = 1 := sorry\n")
    folder.run("lake", "update", check=True)
    return lambda: try_tactics(workspace, "A.lean:3", ["exact rfl"]).attempts[0].status


def test_a_warm_driver_notices_an_edit_to_it(folder, status):
    assert status() == "closed"
    folder.write(f"{DEPENDENCY}/Dep.lean", "prelude\nimport Init.Core\ndef k := 2\n")
    assert status() == "error"


def test_lake_is_not_let_delete_one_that_the_manifest_has_moved_from(folder, status):
    manifest = json.loads(folder.read("lake-manifest.json"))
    manifest["packages"][0] |= {"url": str(folder.root / "elsewhere"), "rev": "0" * 40}
    folder.write("lake-manifest.json", json.dumps(manifest))
    with pytest.raises(EnvironmentFailure, match=r"at the commits in .*\(dep\)"):
        status()
    assert (folder.root / DEPENDENCY / "Dep.lean").exists()

    override = {"name": "dep", "type": "path", "dir": "origin", "inherited": False}
    overrides = {"schemaVersion": manifest["version"], "packages": [override]}
    folder.write(".lake/package-overrides.json", json.dumps(overrides))
    assert status() == "closed"
