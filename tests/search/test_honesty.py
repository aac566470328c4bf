"""A hole's own original proof never reaches the search."""

from leanwright.search.examples import examples_for
from leanwright.search.script import lines_of
from leanwright.search.site import Site
from leanwright.source.text import Source

LAKEFILE = 'name = "case"\n[[lean_lib]]\nname = "Lib"\nglobs = ["Lib.+"]\n'
BASE = """\
opaque P : Nat → Prop
axiom p_all (n : Nat) : P n
theorem neighbour (n : Nat) : P (n + 2) := by
  have seen_in_base := p_all (n + 2)
  exact seen_in_base
"""
ORIGINAL = "import Lib.Base\ntheorem target (n : Nat) : P (n + 1) := by\n  {}\n"
IMPORTER = """\
import Lib.Original
theorem later (n : Nat) : P (n + 1) := by
  have secret := target n
  exact secret
"""


def steps_offered(workspace, path):
    with workspace.open(Source.read(path)) as document:
        hole = document.holes[0]
        site = Site(document, hole, hole.states[0], allow_native=False)
        examples = list(examples_for(site, site.goal))
        steps = [line.text for example in examples for line in lines_of(example.original)]
        return "\n".join(steps), site.library


def test_neither_the_copied_module_nor_its_importers_are_read(folder, workspace):
    folder.write("lakefile.toml", LAKEFILE)
    folder.write("Lib/Base.lean", BASE)
    folder.write(
        "Lib/Original.lean", ORIGINAL.format("have secret := p_all (n + 1)\n  exact secret")
    )
    folder.write("Lib/Importer.lean", IMPORTER)
    assert folder.run("lake", "build", "Lib").returncode == 0
    steps, library = steps_offered(workspace, folder.write("Copy.lean", ORIGINAL.format("sorry")))
    assert "seen_in_base" in steps
    assert "secret" not in steps
    assert library.id_of("later") is None
    assert library.theorem(library.id_of("target")).module == ""


def test_an_imported_theorem_of_the_targets_own_name_is_no_example(folder, workspace):
    folder.write("lakefile.toml", LAKEFILE)
    hidden = "private theorem target (n : Nat) : P (n + 1) :=\n  let secret := p_all; secret _\n"
    folder.write("Lib/Base.lean", BASE + hidden)
    steps, _ = steps_offered(workspace, folder.write("Copy.lean", ORIGINAL.format("sorry")))
    assert "seen_in_base" in steps
    assert "secret" not in steps


def test_the_index_follows_an_edit_to_an_import(folder, workspace):
    folder.write("lakefile.toml", LAKEFILE)
    copy = folder.write("Copy.lean", ORIGINAL.format("sorry"))
    folder.write("Lib/Base.lean", BASE)
    assert "seen_in_base" in steps_offered(workspace, copy)[0]
    folder.write("Lib/Base.lean", "\n\n\n" + BASE.replace("seen_in_base", "edited"))
    assert "exact edited" in steps_offered(workspace, copy)[0]
