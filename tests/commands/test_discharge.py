"""Only the gate turns a conditional proof into an outright one."""

from leanwright.commands.file_work import FileWork
from leanwright.commands.options import ProvingOptions
from leanwright.commands.scope import Scope
from leanwright.gate.patches import Patch
from leanwright.source.text import Edit, Source


def work_on(workspace, path):
    source = Source.read(path)
    work = FileWork(source, source, path.name)
    with workspace.open(source) as document:
        work.list_holes(document, Scope([path]), ProvingOptions())
    return work


def fill(workspace, work, index, proof):
    task = work.tasks[index]
    patch = Patch((Edit(task.offset, task.offset + len("sorry"), proof),))
    admission = work.apply(workspace.project, [patch], ProvingOptions(allow_native=True))
    work.record(task, proof, admission.rulings[patch])
    return task.result


def test_it_follows_its_lemmas_within_and_across_files(folder, workspace):
    folder.write("lakefile.toml", 'name = "case"\n[[lean_lib]]\nname = "A"\n')
    first = work_on(workspace, folder.write("A.lean", "theorem a : 1 < 2 := sorry\n"))
    text = "import A\ntheorem b : 2 < 3 := sorry\ntheorem c : 1 < 3 := sorry\n"
    second = work_on(workspace, folder.write("B.lean", text))
    result = fill(workspace, second, 1, "Nat.lt_trans a b")
    assert result.rests_on == ["a", "b"]

    fill(workspace, second, 0, "by native_decide")
    second.discharge(workspace.project, [first], True)
    assert (result.outcome, result.rests_on, result.native) == ("conditional", ["a"], True)

    fill(workspace, first, 0, "by decide")
    second.discharge(workspace.project, [first], True)
    assert (result.outcome, result.rests_on) == ("proved", [])
