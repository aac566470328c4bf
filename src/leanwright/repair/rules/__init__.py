"""Every rule, with the order in which they are tried."""

from leanwright.repair.rules import cases, lists, loops, names, naming, openings, steps, terms
from leanwright.repair.rules.rule import Rule

RULES = (
    Rule(loops.new_loop_state, 0, doubt=0),
    Rule(steps.dead_step, 0, doubt=0),
    Rule(steps.unused_alternative, 0, doubt=0),
    Rule(steps.stricter_simpa, 0, doubt=0),
    Rule(cases.renamed_case, 0, doubt=0),
    Rule(loops.loop_state_order, 0.5, doubt=1),
    Rule(names.nearest_name, 0.5, doubt=0.5),
    Rule(names.ambiguous_name, 0.5, doubt=0.5),
    Rule(cases.fewer_names, 0.5, doubt=1),
    Rule(terms.missing_instance, 0.5, doubt=1),
    Rule(steps.rfl_as_tactic, 0.5),
    Rule(names.unnamed_hypothesis, 0.8, doubt=1),
    Rule(names.primed_name, 0.9),
    Rule(naming.realign_names, 1.5, doubt=1.5),
    Rule(steps.other_side, 1),
    Rule(steps.closing_rfl, 1),
    Rule(terms.other_arguments, 1.1, doubt=1),
    Rule(terms.turned_round, 1, doubt=1),
    Rule(lists.other_direction, 1),
    Rule(lists.add_definition, 1.2, doubt=3),
    Rule(names.name_by_type, 1.3),
    Rule(steps.other_rewriter, 1.4),
    Rule(lists.drop_blamed_lemma, 1.5, doubt=1.5),
    Rule(steps.needless_step, 1.5),
    Rule(cases.vanished_case, 1.5),
    Rule(cases.other_intro, 1.5),
    Rule(lists.drop_lemmas, 1.6, doubt=3),
    Rule(lists.add_hypothesis, 1.7, doubt=4),
    Rule(terms.other_hypothesis, 1.8),
    Rule(terms.bridge, 1.8),
    Rule(cases.generalize, 1.9, doubt=4),
    Rule(steps.other_closer, 2, doubt=1),
    Rule(lists.other_options, 2.2, doubt=3),
    Rule(steps.optional_step, 2.3, doubt=3),
    Rule(steps.lighter_step, 2.4),
    Rule(lists.earlier_list, 2.5, doubt=3),
    Rule(steps.simplify_first, 1.9, doubt=4),
    Rule(lists.add_lemma, 2.8, doubt=4),
    Rule(steps.needless_earlier_step, 3, doubt=4),
)
"""Stage 1."""

INDEX = Rule(openings.search_the_index, 0, doubt=0)
"""The only rule for an error in data, since all that it adds is a proof."""

OPENINGS = (
    Rule(cases.missing_case, 0, doubt=0.5),
    Rule(cases.missing_arm, 0, doubt=0.5),
    Rule(cases.missing_field, 0, doubt=0.5),
    Rule(terms.instance_by_search, 0, doubt=0.5),
    INDEX,
    Rule(openings.search_what_is_left, 0, doubt=0.5),
    Rule(openings.search_the_step, 0.2, doubt=0.5),
    Rule(openings.search_the_term, 0.5, doubt=1),
    Rule(openings.search_the_branch, 0.7, doubt=0.5),
)
"""Stage 2: each leaves a `sorry` for the search to fill."""
