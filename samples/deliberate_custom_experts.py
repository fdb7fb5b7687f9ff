"""Your own experts, each with its own model. Write a name such as "ollama:qwen2.5:3b" in place of a scripted judge."""

import mjc
from mjc.testing import ScriptedJudge

panel = mjc.Panel(
    [
        mjc.Expert("databases", "guardian", focus="data loss during the move", model=ScriptedJudge("postgres")),
        mjc.Expert("operations", "pragmatist", model=ScriptedJudge("postgres")),
        mjc.Expert("finance", "sceptic", model=ScriptedJudge("sqlite", conviction="low", evidence_quality="low")),
    ],
    rounds=1,
    store=False,
)
result = panel.deliberate("Which database should we use?", "Forty writers at once.", options=["postgres", "sqlite"])

print(result.decision, result.outcome, result.confidence)
for dissent in result.dissent:
    print(f"{dissent.expert} holds to {dissent.position}: {dissent.reasoning}")
