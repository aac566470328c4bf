import shutil
from pathlib import Path

import pytest


@pytest.mark.slow
def test_every_hole_of_the_example_is_filled(folder):
    shutil.copytree(Path(__file__).parents[1] / "example", folder.root, dirs_exist_ok=True)
    finished = folder.leanwright("autoprove", "--jobs=1")
    assert finished.returncode == 0, finished.stdout
    built = folder.run("lake", "build")
    assert built.returncode == 0 and "sorry" not in built.stdout
