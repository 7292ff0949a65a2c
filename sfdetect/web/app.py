"""The web application: the endpoint, its OpenAPI page and, for a project, the review page."""

from pathlib import Path
from typing import Any

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.responses import Response

from sfdetect import __version__
from sfdetect.errors import InputError, SfdetectError
from sfdetect.web.endpoint import EXAMPLE, endpoint_routes
from sfdetect.web.guards import Access, Guard
from sfdetect.web.live_model import LiveModel
from sfdetect.web.review.deck import OutOfStepError
from sfdetect.web.review.routes import review_routes
from sfdetect.web.review.session import Review

_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript"}


class _Assets(StaticFiles):
    def file_response(self, full_path: Any, *args: Any, **kwargs: Any) -> Response:
        # Windows' registry often calls scripts plain text, which a browser then refuses to run.
        response = super().file_response(full_path, *args, **kwargs)
        response.headers["content-type"] = _MEDIA_TYPES[Path(full_path).suffix]
        return response


def create_app(model: LiveModel, review: Review | None, access: Access) -> FastAPI:
    app = FastAPI(
        title="sfdetect",
        version=__version__,
        # FastAPI's own pages load from the internet, and its telemetry can be sent there.
        docs_url=None,
        redoc_url=None,
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
    )
    app.add_middleware(Guard, access=access)
    for kind in (SfdetectError, OSError, RequestValidationError):
        app.add_exception_handler(kind, _explain)
    for status in (404, 405):
        app.add_exception_handler(status, _no_such_request)
    # This only describes the token in the schema. The guard is what demands it.
    app.include_router(endpoint_routes(model), dependencies=[Depends(HTTPBearer(auto_error=False))])
    app.mount("/static", _Assets(packages=[("sfdetect.web", "static")]))
    templates = Environment(
        loader=PackageLoader("sfdetect.web"), autoescape=True, undefined=StrictUndefined
    )

    def page(template: str, **values: object) -> HTMLResponse:
        return HTMLResponse(templates.get_template(template).render(token=access.token, **values))

    @app.get("/docs", include_in_schema=False)
    def docs() -> HTMLResponse:
        return page("api.html", api=app.openapi(), example=EXAMPLE)

    @app.get("/", include_in_schema=False)
    def home() -> HTMLResponse:
        return page("review.html", language=review.language) if review else docs()

    if review:
        app.include_router(review_routes(review), include_in_schema=False)
    return app


def _no_such_request(request: Request, error: Any) -> JSONResponse:
    detail = f"{error.detail}. Send texts with POST /predict; GET /docs lists every request."
    return JSONResponse({"detail": detail}, error.status_code, error.headers)


def _explain(request: Request, error: Exception) -> JSONResponse:
    detail, status = str(error), 503
    if isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        detail, status = f"{fault['loc'][-1]}: {fault['msg']}.", 422
    elif isinstance(error, InputError):
        status = 422
    elif isinstance(error, OutOfStepError):
        status = 409
    elif isinstance(error, OSError):
        detail = f"{error}. Check the project's disk space and permissions."
    return JSONResponse({"detail": detail}, status)
