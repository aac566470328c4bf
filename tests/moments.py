"""Runs autoprove in a process of its own, and acts at a chosen moment of what it is seen to do."""

import ctypes
import multiprocessing
import os
import resource
import shutil
import signal
import sys
import tempfile
import threading
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil

from leanwright.commands.autoprove import autoprove
from leanwright.commands.options import ProvingOptions
from leanwright.commands.summary import Progress, Summary
from leanwright.lean.driver_process import Driver
from leanwright.lean.workspace import Workspace

FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(["leanwright.commands.autoprove"])
REQUESTS = {"import": "open", "open": "open", "compile": "gate", "inspect": "gate"}
NEW_USERS_AND_MOUNTS = 0x10020000


def moment_of_request(op):
    return REQUESTS.get(op, "open" if op in ("header", "modules") else "search")


def watch(see):
    """Calls `see` with the moment of each request, each step of a write, and each Lake or git."""
    request = Driver.request

    def seen_request(driver, op, *arguments, **fields):
        see(moment_of_request(op))
        return request(driver, op, *arguments, **fields)

    def audit(event, arguments):
        if event == "subprocess.Popen" and "commit" in arguments[1]:
            see("commit")
        elif event == "subprocess.Popen" and "--keep-toolchain" in arguments[1]:
            see("build" if "build" in arguments[1] and "--no-build" not in arguments[1] else "lake")
        elif event in ("open", "os.rename") and "/L/.leanwright-" in str(arguments[0]):
            see("write")

    Driver.request = seen_request
    sys.addaudithook(audit)


class Told(Progress):
    def __init__(self, log):
        self.log = log

    def hole_filled(self, hole):
        with self.log.open("a") as file:
            print(hole.declaration, file=file)


def prove(root, log):
    with Workspace(root, jobs=1) as workspace:
        return autoprove(workspace, root, ProvingOptions(commit=True), Told(log))


def run(root, outside, moment=None, nth=1, act=None):
    os.setsid()
    os.chdir(root)
    os.environ["TMPDIR"] = tempfile.tempdir = str(outside / "tmp")
    seen = Counter()

    def see(now):
        seen[now] += 1
        if (now, seen[now]) == (moment, nth):
            act()

    watch(see)
    summary = prove(root, outside / "told")
    (outside / f"{os.getpid()}.json").write_text(summary.model_dump_json())


class Run:
    def __init__(self, project, *when, target=run):
        self.outside = project.outside
        self.process = FORKS.Process(target=target, args=(project.root, self.outside, *when))
        self.process.start()

    def summary(self):
        """None if it was killed."""
        self.process.join()
        if self.process.exitcode == -signal.SIGKILL:
            return None
        assert self.process.exitcode == 0
        return Summary.model_validate_json((self.outside / f"{self.process.pid}.json").read_bytes())


def die(delay, with_group):
    def kill():
        (os.killpg if with_group else os.kill)(os.getpid(), signal.SIGKILL)

    threading.Timer(delay, kill).start() if delay else kill()


def append(path, text):
    with path.open("a") as file:
        file.write(text)


def small_disk(folder):
    """Mounts 2 MB over the folder, for this process alone. False where that is not permitted."""
    libc, (user, group) = ctypes.CDLL(None), (os.getuid(), os.getgid())
    if not hasattr(libc, "unshare") or libc.unshare(NEW_USERS_AND_MOUNTS):
        return False
    with suppress(OSError):
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
        Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
        kept = shutil.copytree(folder, folder.with_name("kept"), symlinks=True)
        if not libc.mount(b"tmpfs", bytes(folder), b"tmpfs", ctypes.c_ulong(0), b"size=2m"):
            shutil.copytree(kept, folder, symlinks=True, dirs_exist_ok=True)
            return True
    return False


def run_on_a_full_disk(root, outside, folder, moment):
    """Then frees the disk and runs again. Leaves both texts and the second summary outside."""
    os.environ["XDG_CACHE_HOME"] = str(outside / "cache")
    is_mounted, limits = small_disk(folder), resource.getrlimit(resource.RLIMIT_FSIZE)
    os.chdir(root)
    os.environ["TMPDIR"] = tempfile.tempdir = str(outside / "tmp")
    filler, waiting = folder / ".filler", [moment]

    def see(now):
        if now in waiting:
            waiting.clear()
            if is_mounted:
                with suppress(OSError), filler.open("wb", buffering=0) as file:
                    while True:
                        file.write(bytes(4096))
            else:
                resource.setrlimit(resource.RLIMIT_FSIZE, (16, limits[1]))

    watch(see)
    first = prove(root, Path(os.devnull))
    assert not waiting
    filler.unlink(missing_ok=True)
    resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    (outside / f"{os.getpid()}.json").write_text(first.model_dump_json())
    (outside / "between.lean").write_bytes((root / "L/A.lean").read_bytes())
    assert not strays(root, outside)
    assert prove(root, Path(os.devnull)).exit_code == 0
    (outside / "after.lean").write_bytes((root / "L/A.lean").read_bytes())


def strays(root, outside):
    left = [*root.rglob(".leanwright-*"), *root.glob(".git/**/*.lock")]
    return [*left, *(outside / "tmp").iterdir()]


def processes_in(root):
    return [
        process
        for process in psutil.process_iter(["cwd"])
        if Path(process.info["cwd"] or "/").is_relative_to(root)
    ]
