"""Reviews the assistant messages that are new in agents' transcripts, and remembers where it stopped."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from mjc import pipeline
from mjc.agents import transcripts
from mjc.agents.messages import is_trivial, recall
from mjc.agents.transcripts import Record, Transcript, TranscriptError
from mjc.providers.budget import Budget
from mjc.records import Case, Options, Review
from mjc.settings import Settings
from mjc.store import memos
from mjc.store.database import open_store

_TOPIC = "scan-positions-1"  # with the version of its format


@dataclass
class Scan:
    options: Options
    settings: Settings
    warn: Callable[[str], object]
    begin: str | None = None  # "start" or "end", in place of the remembered position
    dry_run: bool = False  # count, and neither review nor remember
    pass_unreviewed: bool = False  # move on from a message that got no review, and never come back to it
    counts: Counter[str] = field(default_factory=Counter)  # by verdict, and by the reason for leaving something out
    stalled: bool = False  # the last sweep stopped at a message that got no review

    def __post_init__(self) -> None:
        self._store = open_store(self.settings.store_path)
        self._budget = Budget(self.options.max_cost)  # for the whole scan
        self._stamps: dict[str, tuple[int, ...]] = {}
        self._begun: set[str] = set()
        self._unreadable: set[Path] = set()
        self._swept = self._met_entries = self._met_messages = False

    def sweep(self, root: Path) -> Iterator[tuple[Transcript, Case, Review]]:
        """One pass over whatever has changed. In a folder, a file that cannot be read costs a warning."""
        self.stalled = False
        for path in transcripts.files_at(root):
            try:
                yield from self._read(path)
            except TranscriptError as error:
                if path == root and not self._swept:
                    raise
                if path not in self._unreadable:
                    self._unreadable.add(path)
                    self.counts["unreadable_files"] += 1
                    self.warn(str(error))
            if self.stalled:
                return
        self._swept = True

    @property
    def blind(self) -> bool:
        """There was something to read, and nothing in it was understood: a wrong file, or a format that changed."""
        return bool(self._met_entries or self._unreadable) and not self._met_messages

    def _read(self, path: Path) -> Iterator[tuple[Transcript, Case, Review]]:
        for transcript in transcripts.conversations_in(path):
            if self._stamps.get(transcript.name) != transcript.stamp:
                yield from self._catch_up(transcript)
                if self.stalled:
                    return
                self._stamps[transcript.name] = transcript.stamp

    def _catch_up(self, transcript: Transcript) -> Iterator[tuple[Transcript, Case, Review]]:
        done = self._last_done(transcript)
        position = done.end if done else 0
        conversation = recall(transcripts.messages_before(transcript, position))
        self._met_messages = self._met_messages or any(transcripts.messages_before(transcript, position))
        for record in transcript.after(position):
            message = record.read()
            if isinstance(message, str):
                self.counts[message] += 1
            elif message:
                self._met_messages = True
                conversation = conversation.after(message)
                case = conversation.case(message.text, kind="answer" if message.uses_tool else None)
                if message.role == "assistant" and (review := self._review(case)):
                    self.stalled = review.verdict == "unreviewed" and not self.pass_unreviewed
                    self._remember(transcript, done if self.stalled else record)
                    yield transcript, case, review
                    if self.stalled:
                        return
            done = record
        self._met_entries |= done is not None
        self._remember(transcript, done)

    def _review(self, case: Case) -> Review | None:
        if is_trivial(case.content, self.settings.get("hook.min_chars")):
            self.counts["trivial"] += 1
        elif 0 < self.options.max_chars < len(case.content) + len(case.task):
            self.counts["too_long"] += 1
        elif self.dry_run:
            self.counts["pending"] += 1
        else:
            review = pipeline.review(case, self.options, self.settings, budget=self._budget)
            self.counts[review.verdict] += 1
            return review
        return None

    def _last_done(self, transcript: Transcript) -> Record | None:
        """None for a transcript that is new, or was rewritten and has to be read again."""
        first_time = transcript.name not in self._begun
        self._begun.add(transcript.name)
        if first_time and self.begin == "start":
            return None
        if first_time and self.begin == "end" and not self._swept:
            return next(transcript.before(), None)
        kept = memos.get(self._store, _TOPIC, self._key(transcript))
        last = next(transcript.before(kept["position"]), None) if kept else None
        return last if last and last.mark == kept["mark"] else None

    def _remember(self, transcript: Transcript, done: Record | None) -> None:
        if not self.dry_run:
            memos.put(self._store, _TOPIC, self._key(transcript), done and {"position": done.end, "mark": done.mark})

    def _key(self, transcript: Transcript) -> str:
        """What code alone has read is still new to the judges."""
        return f"{'offline' if self.options.offline else 'judged'}:{os.fsencode(transcript.name)!r}"
