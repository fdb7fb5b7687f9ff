"""Scripted models for `repair` and `review`."""

from tests.support.server import PASS, checks, objects

_CUES = {
    "You are the reviser": "revise",
    "You are the softener": "soften",
    "You are the writer": "write",
    "You are the rewriter": "rewrite",
    "Answer the question below on your own": "answer",
}


def stage_of(seen):
    return next((stage for cue, stage in _CUES.items() if seen.prompt.startswith(cue)), seen.stage)


def prompts(server, stage, model=None):
    return [seen.prompt for seen in server.asked(model) if stage_of(seen) == stage]


def content_of(seen):
    return seen.prompt.split("<content-")[1].split("</content-")[0]


def revisions(*texts):
    return {"revisions": [{"number": n, "text": text} for n, text in enumerate(texts, 1)]}


def cited(status, words):
    return {"checks": [{"number": 1, "cite": words, "reason": "Checked.", "status": status}]}


def objecting_to(*quotes, **changes):
    """Objects to the first of these that is in the content, and otherwise passes it."""
    return lambda seen: next((objects(q, **changes) for q in quotes if q in content_of(seen)), PASS)


def model(vote=PASS, **stages):
    """Answers each stage in its own way. A list gives its replies in turn, then the last again."""
    stages = {"factcheck": checks("confirmed"), **stages}

    def reply(seen):
        own = stages.get(stage_of(seen), vote)
        return (own.pop(0) if len(own) > 1 else own[0]) if isinstance(own, list) else own

    return reply
