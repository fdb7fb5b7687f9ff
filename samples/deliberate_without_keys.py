"""A deliberation with no keys: scripted judges stand in for models, and one is talked round in the debate."""

import mjc
from mjc.testing import ScriptedJudge

judges = [ScriptedJudge("approve"), ScriptedJudge("approve"), ScriptedJudge("reject", "approve")]
result = mjc.deliberate("Should we merge this patch?", judges=judges, size=3, pool_ratio=1, store=False)

print(result.decision, result.outcome, result.confidence)
print(result.trace.to_markdown())
