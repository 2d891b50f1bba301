"""Every kind of source that is SageMaker's."""

from collections.abc import Sequence
from typing import Any

from servemedic.model.snapshot import Snapshot, merge
from servemedic.platforms.sagemaker import batch, sources
from servemedic.platforms.sagemaker.sources import autoscaling, cloudwatch, history, violations
from servemedic.platforms.sagemaker.sources.cloudwatch import notifications
from servemedic.platforms.sagemaker.sources.cloudwatch.alarms import saved_alarms
from servemedic.sources.declared.recognising import language_of
from servemedic.sources.document import Document
from servemedic.sources.formats import DocumentReader, LiveReader, Readers
from servemedic.sources.request import Request


def _scaling_and_alarms(documents: Sequence[Document], request: Request) -> Snapshot:
    """One listing of alarms holds both those that scale and those that monitor."""
    return merge([autoscaling.from_documents(documents, request), saved_alarms(documents)])


def _is_code(data: dict[str, Any]) -> bool:
    return language_of(data) is not None


def _with_declared(
    snapshot: Snapshot, request: Request, documents: Sequence[Document], _: object
) -> Snapshot:
    """Code is read last, as which of its endpoints matter depends on the other evidence."""
    if not (code := [one for one in documents if _is_code(one.data)]):
        return snapshot
    from servemedic.platforms.sagemaker.declared.reading import with_declared

    return with_declared(snapshot, request, code)


def _live() -> dict[str, LiveReader]:
    from servemedic.platforms.sagemaker.sources.cloudwatch.queues import read_queue
    from servemedic.platforms.sagemaker.sources.live import read_live

    return {"sagemaker": read_live, "sagemaker-batch": batch.read_live, "sqs": read_queue}


READERS = Readers(
    documents=(
        DocumentReader(_is_code, lambda documents, request: Snapshot()),
        *(
            DocumentReader(one.recognises, one.from_documents)
            for one in (notifications, cloudwatch, batch, sources, violations)
        ),
    ),
    loose_documents=(DocumentReader(autoscaling.recognises, _scaling_and_alarms),),
    tables=(cloudwatch.read_table,),
    texts=(notifications.from_email, autoscaling.read_typed),
    live=_live,
    completions=(history.with_history, _with_declared),
)
