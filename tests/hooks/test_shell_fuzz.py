import random
import shlex
from pathlib import Path

from leanwright.hooks.calls import find_calls
from leanwright.hooks.git_risks import assess

SCRAPS = [*"'\"\\`$()<>;&|#{}= \t\n-∀", "$(", "<<", "$'", "EOF", "git ", "push ", "env ", "sh -c "]
WRAPPERS = [
    lambda text: f"true && {text}",
    lambda text: f"{text} 2>&1 | true",
    lambda text: f"( {text} )",
    lambda text: f'true "$( {text} )"',
    lambda text: f"if true; then {text}; fi",
    lambda text: f"sudo -u me bash -c {shlex.quote(text)}",
    lambda text: f"A=1 eval {shlex.quote(text)}",
]


def noise(rng, most):
    return "".join(rng.choices(SCRAPS, k=rng.randrange(most)))


def test_any_text_is_split_into_calls_that_can_be_assessed():
    rng = random.Random(1)
    for _ in range(2000):
        text = "git status\n" + noise(rng, 25)
        calls = list(find_calls(text, Path("/")))
        assert calls[0].words == ["git", "status"], text
        assert all(assess(call)[1].is_absolute() for call in calls), text


def test_a_quoted_command_is_found_whole_under_any_wrappers():
    rng = random.Random(2)
    for _ in range(500):
        words = ["git", *(noise(rng, 6) for _ in range(rng.randrange(4)))]
        text = shlex.join(words)
        for wrap in rng.choices(WRAPPERS, k=rng.randrange(4)):
            text = wrap(text)
        found = [call.words for call in find_calls(text, Path("/")) if call.program != "true"]
        assert found == [words], text
