"""Makes a stored review the demo's recording: `python -m tests.benchmarks.record_demo REVIEW DEBATE_ROUNDS`."""

import sys

from mjc import files, settings
from mjc.records import plain
from mjc.store import reviews
from mjc.store.database import open_store
from tests.support.cli import ROOT


def main(review_id, debate_rounds):
    stored = reviews.load(open_store(settings.load().store_path), review_id)
    replies = {seat.partition(":")[2]: [] for seat in stored.review.seats}
    for call in stored.calls:
        kept = {name: getattr(call, name) for name in ("stage", "reply", "prompt_tokens", "completion_tokens")}
        replies[call.judge.partition(":")[2]].append(kept)
    label = (
        f"A recording, not a live review: the small local models {', '.join(replies)} gave these replies "
        f"on {stored.review.created_at[:10]}. The bridge is invented."
    )
    case = {**plain(stored.case), "subject": None}
    recording = {"label": label, "case": case, "options": {"debate_rounds": int(debate_rounds)}, "replies": replies}
    files.write_json(ROOT / "mjc/demo/recording.json", recording)


if __name__ == "__main__":
    main(*sys.argv[1:])
