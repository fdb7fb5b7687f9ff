"""Three kinds of backend on one panel, awaited. Names such as "deepseek:deepseek-flash" can stand beside them."""

import asyncio
import json

import mjc
from mjc.testing import ScriptedJudge


def vote(position, reasoning):
    return json.dumps(
        {"position": position, "conviction": "high", "evidence_quality": "medium", "reasoning": reasoning}
    )


class InHouseModel:
    """Any object with `complete` will do: call your own SDK there."""

    name = "in-house"
    price = (0.1, 0.4)  # US dollars for a million tokens in and out

    def complete(self, prompt):
        return vote("reject", "Nobody is on call at the weekend.")


def plain_function(prompt):
    return vote("reject" if "Friday" in prompt else "approve", "It depends on the day.")


panel = mjc.Panel(judges=[InHouseModel(), plain_function, ScriptedJudge("reject")], size=3, pool_ratio=1, store=False)
result = asyncio.run(panel.adeliberate("Should we deploy on Friday evening?"))

print(result.decision, result.outcome, result.confidence)
for expert in result.experts:
    print(f"{expert.name} on {expert.judge}: {expert.position}")
