"""From one request to its reply, with no transport and no concurrency."""

from importlib.metadata import version

from enlaza.document import Language
from enlaza.pipeline import Pipeline
from enlaza.service.replies import annotation_message, error_message
from enlaza.service.requests import Incoming, read_options
from enlaza.settings import Limits
from enlaza.steps import Steps
from enlaza_client.v1 import entity_service_pb2 as pb
from enlaza_client.wire import MAX_REQUEST_BYTES, MAX_RESPONSE_BYTES


class Handlers:
    def __init__(self, pipeline: Pipeline, limits: Limits) -> None:
        self.pipeline = pipeline
        self.limits = limits
        self.kb = pipeline.linker.kb.manifest

    def recognize(self, request: pb.RecognizeRequest) -> Steps[pb.RecognizeResponse]:
        response = pb.RecognizeResponse(document_id=self.echoed_id(request.document))
        try:
            incoming = Incoming(request.document, self.limits)
            document = yield from self.pipeline.recognize(incoming.document)
            response.annotation.CopyFrom(
                (yield from annotation_message(document, incoming.offsets))
            )
        except Exception as error:
            response.error.CopyFrom(error_message(error))
        return response

    def link(self, request: pb.LinkRequest) -> Steps[pb.LinkResponse]:
        response = pb.LinkResponse(document_id=self.echoed_id(request.document))
        try:
            incoming = Incoming(request.document, self.limits)
            has_given = request.HasField("given_mentions")
            given = incoming.spans(request.given_mentions.spans) if has_given else None
            options = read_options(request.options, given)
            document = yield from self.pipeline.link(incoming.document, options)
            linked = yield from annotation_message(document, incoming.offsets, self.kb.fingerprint)
            response.annotation.CopyFrom(linked)
        except Exception as error:
            response.error.CopyFrom(error_message(error))
        return response

    def echoed_id(self, document: pb.Document) -> str:
        return document.id[: self.limits.id_characters]

    def info(self) -> pb.GetInfoResponse:
        return pb.GetInfoResponse(
            server_version=version("enlaza"),
            language_codes=list(Language),
            limits=pb.Limits(
                max_document_characters=self.limits.document_characters,
                max_id_characters=self.limits.id_characters,
                max_given_mention_characters=self.limits.mention_characters,
                max_cluster_mentions=self.limits.cluster_mentions,
                max_request_bytes=MAX_REQUEST_BYTES,
                max_response_bytes=MAX_RESPONSE_BYTES,
                max_concurrent_calls=self.limits.concurrent_calls,
            ),
            kb=pb.KnowledgeBaseInfo(
                format_version=self.kb.format,
                fingerprint=self.kb.fingerprint,
                entity_count=self.kb.entities,
                sources=self.kb.sources,
            ),
            models=[
                pb.ModelInfo(name=model.name, version=model.version, fingerprint=model.fingerprint)
                for model in self.pipeline.models
            ],
        )
