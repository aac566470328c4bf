import re
import subprocess
import time

import moments
import pytest

HEADER = "prelude\nimport Init.Core\n"
LAKEFILE = 'name = "case"\n[[lean_lib]]\nname = "L"\nglobs = ["L.+"]\n'


class Project:
    """A library in git. It imports little, so that each Lean process is cheap."""

    def __init__(self, outside):
        self.outside, self.root = outside, outside / "project"
        self.file = self.root / "L/A.lean"
        self.file.parent.mkdir(parents=True)
        (outside / "tmp").mkdir()
        (outside / "told").touch()
        (self.root / "lakefile.toml").write_text(LAKEFILE)
        (self.root / ".gitignore").write_text(".lake\nlake-manifest.json\n")
        (self.root / "L/B.lean").write_text("prelude\nimport L.A\n")
        self.file.write_text(HEADER)
        self.git("init")
        for setting in ("user.name Tester", "user.email t@example.invalid", "commit.gpgsign false"):
            self.git("config", *setting.split())
        self.count = 0

    def git(self, *words):
        ran = subprocess.run(["git", *words], cwd=self.root, capture_output=True, text=True)
        assert not ran.returncode, ran.stderr
        return ran.stdout

    def add_holes(self, count=1):
        for _ in range(count):
            self.count += 1
            line = f"theorem t{self.count} (p : Prop) (h : p) : {'p ∧ ' * (self.count % 2)}p"
            moments.append(self.file, f"{line} := sorry\n")
        self.git("add", ".")
        self.git("commit", "-m", "more")
        self.before = self.file.read_text()

    def holes(self):
        return re.findall(r"theorem (\w+).*sorry", self.file.read_text())

    def require_sound(self, text):
        """It differs from what the user wrote only at holes, and plain `lean` takes it."""
        pattern = re.escape(self.before).replace("sorry", r".+(\n .+)*")
        assert re.fullmatch(pattern, text)
        if text != self.before:
            subprocess.run(["lean", "--stdin"], input=text.encode(), check=True)

    def require_unharmed(self):
        deadline = time.monotonic() + 60
        while left := moments.processes_in(self.root):
            assert time.monotonic() < deadline, left
            time.sleep(0.05)
        assert not moments.strays(self.root, self.outside)
        self.require_sound(self.file.read_text())
        assert not set((self.outside / "told").read_text().split()) & set(self.holes())
        assert self.git("status", "--porcelain") in ("", " M L/A.lean\n")

    def require_next_run_to_finish(self):
        assert moments.Run(self).summary().exit_code == 0
        assert not self.holes()
        self.require_unharmed()


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)
