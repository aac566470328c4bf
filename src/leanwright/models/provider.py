"""Hosted models and OpenAI-compatible servers, through pydantic-ai. Slow to import."""

import os
from concurrent.futures import wait

from anyio.from_thread import start_blocking_portal
from pydantic_ai import exceptions as errors
from pydantic_ai.direct import model_request
from pydantic_ai.messages import ModelRequest, ModelResponse
from pydantic_ai.models import Model, infer_model
from pydantic_ai.providers import infer_provider_class
from pydantic_ai.settings import ModelSettings

from leanwright.errors import BadInput, EnvironmentFailure
from leanwright.invocation.model_names import FORMS, SERVER_KEY, Hosted, Server
from leanwright.lean.cancel import check_cancelled
from leanwright.lean.process import POLL_SECONDS
from leanwright.models.faults import Cause, ModelFault
from leanwright.models.usage import Reply

LONG_REPLY_TOKENS = 16_000
"""With more than this left in the budget, the model's own limit on a reply's length applies."""

CAUSES: tuple[tuple[type[Exception], Cause], ...] = (
    (errors.ModelAuthenticationError, "key"),
    (errors.ModelRateLimitError, "rate-limit"),
    (errors.ModelQuotaExceededError, "rate-limit"),
    (errors.ModelTimeoutError, "stall"),
    (errors.ModelConnectionError, "unreachable"),
    (errors.ModelContextWindowExceededError, "too-long"),
    (errors.ModelRequestRejectedError, "refused"),
    (errors.ContentFilterError, "refused"),
    (errors.OutputTokenLimitExceeded, "truncated"),
    (errors.UnexpectedModelBehavior, "malformed"),
    (ValueError, "malformed"),
)
ENDINGS: dict[str | None, Cause] = {
    "length": "truncated",
    "content_filter": "refused",
    "error": "failed",
}


class ProviderBackend:
    def __init__(self, name: Hosted | Server, timeout: float) -> None:
        self._name = name
        self._timeout = timeout
        if isinstance(name, Server):
            self.label = f"{name.name}@{name.url}"
            _require_provider("openai")
        else:
            self.label = f"{name.provider}:{name.name}"
            _require_provider(name.provider)

    def send(self, prompt: str, temperature: float | None, tokens: int | None) -> Reply:
        settings = ModelSettings()
        if self._timeout:
            settings["request_timeout"] = settings["timeout"] = self._timeout
        if temperature is not None:
            settings["temperature"] = temperature
        if tokens is not None and tokens < LONG_REPLY_TOKENS:
            settings["max_tokens"] = tokens
        # Leaving the portal by an exception cancels the request.
        with start_blocking_portal() as portal:
            pending = portal.start_task_soon(self._request, prompt, settings)
            while not wait([pending], POLL_SECONDS).done:
                check_cancelled()
        response = pending.result()
        cause = ENDINGS.get(response.finish_reason)
        fault = ModelFault(cause, f"finish reason: {response.finish_reason}") if cause else None
        usage = response.usage
        return Reply(response.text or "", usage.input_tokens, usage.output_tokens, fault)

    async def _request(self, prompt: str, settings: ModelSettings) -> ModelResponse:
        try:
            async with self._connect() as model:
                request = ModelRequest.user_text_prompt(prompt)
                return await model_request(model, [request], model_settings=settings)
        except ModelFault:
            raise
        except errors.ModelRequestTimeout:
            raise ModelFault.stall(self._timeout) from None
        except Exception as error:  # each provider's SDK lets errors of its own through
            raise ModelFault(_cause(error), _said(error)) from None

    def _connect(self) -> Model:
        if isinstance(self._name, Hosted):
            try:
                return infer_model(self.label)
            except errors.UserError as error:
                # The rest of pydantic-ai's message is advice on its Python interface.
                raise ModelFault("key", str(error).partition(" or pass it")[0]) from None
        from pydantic_ai.models.openai import OpenAIChatModel
        from pydantic_ai.profiles.openai import OpenAIModelProfile
        from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

        server = OpenAICompatibleProvider(
            "server",
            base_url=self._name.url,
            api_key=os.environ.get(SERVER_KEY),
            profile=OpenAIModelProfile(openai_chat_supports_max_completion_tokens=False),
        )
        return OpenAIChatModel(self._name.name, provider=server)


def _require_provider(provider: str) -> None:
    try:
        infer_provider_class(provider)
    except ValueError:
        raise BadInput(f"there is no model provider {provider!r}; write {FORMS}") from None
    except ImportError as error:
        raise EnvironmentFailure(" ".join(str(error).split())) from None


def _cause(error: Exception) -> Cause:
    for kind, cause in CAUSES:
        if isinstance(error, kind) or isinstance(error.__cause__, kind):
            return cause
    return "failed"


def _said(error: Exception) -> str:
    if not isinstance(error, errors.ModelHTTPError):
        return str(error) or type(error).__name__
    body = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
    return f"HTTP {error.status_code}" + (f": {body}" if body else "")
