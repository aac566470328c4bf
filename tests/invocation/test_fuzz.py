import random

import pytest

from leanwright.invocation import (
    COMMANDS,
    parse,
    parse_words,
    read_block,
    resolved_inputs,
    write_block,
)

SCRAPS = [*"'\"\\= \t\n\0\u2028\xa0∀-01(", "--", "```", "..", "A.lean", ":3", "regex:", "9" * 30]


def scrap(rng):
    return "".join(rng.choices(SCRAPS, k=rng.randrange(4)))


def random_word(rng, command):
    name, flag = rng.choice(list(COMMANDS[command].flags.items()))
    choice = rng.choice(flag.kind.label.split("|"))
    return rng.choice([name, f"{name}={choice}", f"{name}={scrap(rng)}", scrap(rng)])


@pytest.mark.parametrize("command", COMMANDS)
def test_any_tail_gives_a_whole_result_that_survives_the_block(command, tmp_path):
    rng = random.Random(command)
    for _ in range(200):
        tail = " ".join(random_word(rng, command) for _ in range(rng.randrange(5)))
        result = parse(command, tail, tmp_path)
        assert result.options.keys() == COMMANDS[command].flags.keys(), tail
        assert read_block(write_block(result)) == result, tail
        assert not any("\n" in error for error in result.errors), tail
        assert resolved_inputs(result).startswith("Resolved Inputs"), tail


def test_words_from_a_shell_arrive_unchanged(tmp_path):
    rng = random.Random(0)
    for _ in range(300):
        topic, source = "t" + scrap(rng), scrap(rng)
        result = parse_words("learn", [f"--source={source}", topic], tmp_path)
        assert (result.positionals["topic"], result.value("--source")) == (topic, source)
