"""Replies for the scripted model at each step of `solve`, and the words that tell the steps."""

EXPLORE, READ, PLAN = "Explore this problem", "Judge which of these", "Propose two to four"
SCREEN, PURSUE, LEARN = "Try this plan directly", "You are the sub-prover", "Every plan for this"
REVISE, VERIFY = "The verifier rejected this proof", "You are the verifier"

CORRECT = {
    "verification_report": {"summary": "sound", "critical_errors": [], "gaps": []},
    "verdict": "correct",
    "repair_hints": "",
}


def wrong(issue):
    finding = {"location": "lemma lem:1", "issue": issue}
    report = {"summary": "no", "critical_errors": [finding], "gaps": []}
    return {"verification_report": report, "verdict": "wrong", "repair_hints": "mend it"}


def plans(*summaries):
    return {"plans": [{"summary": idea, "subgoals": [f"{idea} holds"]} for idea in summaries]}


def solved(subgoal, argument="It is clear by cases.", conclusion="Apply the lemma."):
    step = {"subgoal": subgoal, "status": "solved", "argument": argument}
    return {"steps": [step], "conclusion": conclusion}


def stuck(subgoal, point, **more):
    step = {"subgoal": subgoal, "status": "stuck", "argument": "No.", "key_stuck_points": [point]}
    return {"steps": [step | more], "conclusion": "Apply the lemma."}
