"""What every route of one server shares."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from mjc import settings as stored
from mjc.errors import NotFoundError, SettingsError
from mjc.records import Options
from mjc.settings import Settings
from mjc.store.database import Store, open_store
from mjc.web.access import ADMIN, ADMIN_ONLY, Access, require
from mjc.web.jobs import Job, Jobs
from mjc.web.messages import Refusal, Request


@dataclass(frozen=True)
class Site:
    access: Access
    jobs: Jobs
    first_settings: Settings
    settings_file: str | None = None
    limits: Options = field(default_factory=Options)  # its timeout, max_cost and max_chars bound every request

    @property
    def store(self) -> Store:
        return open_store(self.first_settings.store_path)

    def settings(self) -> Settings:
        """Read afresh, so that a change from any process holds from the next request on."""
        try:
            return self._with_tokens(stored.load(self.settings_file))
        except SettingsError as error:
            raise Refusal(503, str(error)) from None

    def secrets(self) -> tuple[str, ...]:
        try:
            return self.settings().secrets()
        except Refusal:
            return self._with_tokens(self.first_settings).secrets()

    def job_for(self, request: Request) -> Job | None:
        """The job of the id in the path, if this server ran it. Any other id is for the admin alone."""
        job = self.jobs.find(request.parts["id"])
        if request.role != ADMIN and (job is None or job.by_admin):
            require(request.role, ADMIN_ONLY)
        return job

    def own_job(self, request: Request) -> Job:
        job = self.job_for(request)
        if job is None:
            raise NotFoundError(f"this server is running nothing with the id '{request.parts['id']}'")
        return job

    def _with_tokens(self, settings: Settings) -> Settings:
        """Variables named like these are masked wherever they turn up."""
        tokens = {"MJC_ADMIN_TOKEN": self.access.admin_token, "MJC_TOKEN": self.access.api_token or ""}
        return replace(settings, environ={**settings.environ, **tokens})
