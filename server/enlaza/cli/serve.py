"""`enlaza serve` and `enlaza setup`."""

import asyncio
import logging
import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

from enlaza.cli.options import Workers, option, pipeline_options, with_workers
from enlaza.settings import Limits, Settings
from enlaza_client.commands import taking

log = logging.getLogger(__name__)


def _file(name: str, help_: str) -> Any:
    return option(name, help_, "Security", metavar="FILE", exists=True, dir_okay=False)


@taking(settings=pipeline_options)
def serve(
    settings: Settings,
    host: Annotated[
        str, option("host", "Beyond loopback takes TLS and authentication.")
    ] = "127.0.0.1",
    port: Annotated[int, option("port", "0 takes a free one.", min=0, max=65535)] = 50051,
    http_port: Annotated[
        int | None,
        option("http-port", "Serve the web page, and the API as JSON.", min=0, max=65535),
    ] = None,
    http_host_name: Annotated[
        list[str] | None,
        option(
            "http-host-name",
            "A name that callers use for this machine over plain HTTP.",
            "Security",
            metavar="NAME",
        ),
    ] = None,
    workers: Workers = None,
    worker_timeout: Annotated[
        float, option("worker-timeout", "Seconds without progress that end a worker.", min=1)
    ] = Limits().worker_timeout,
    max_calls: Annotated[
        int, option("max-calls", "One more is refused as overload.", min=1)
    ] = Limits().concurrent_calls,
    max_cluster_mentions: Annotated[
        int, option("max-cluster-mentions", "What the open Cluster calls may hold.", min=1)
    ] = Limits().cluster_mentions,
    grace: Annotated[
        float, option("grace", "Seconds to finish accepted work on SIGTERM.", min=0)
    ] = 120,
    metrics_port: Annotated[
        int | None, option("metrics-port", "Serve Prometheus metrics.", min=0, max=65535)
    ] = None,
    log_format: Annotated[
        Literal["text", "json"], option("log-format", "Of standard error.")
    ] = "text",
    tls_cert: Annotated[Path | None, _file("tls-cert", "The server's certificate chain.")] = None,
    tls_key: Annotated[Path | None, _file("tls-key", "Its key.")] = None,
    tls_client_ca: Annotated[
        Path | None, _file("tls-client-ca", "Ask clients for a certificate that this has signed.")
    ] = None,
    token_file: Annotated[
        Path | None, _file("token-file", "Bearer tokens, one a line. $ENLAZA_TOKEN is one too.")
    ] = None,
    insecure: Annotated[
        bool,
        option("insecure", "Listen beyond loopback without TLS or authentication.", "Security"),
    ] = False,
) -> None:
    """Run the server. Once it is ready, print its address."""
    from enlaza.service import server
    from enlaza.service.logs import configure_logs
    from enlaza.service.security import Security, read_tokens

    configure_logs(log_format)
    tokens = read_tokens(token_file) if token_file else []
    tokens += [os.environ["ENLAZA_TOKEN"].strip()] if "ENLAZA_TOKEN" in os.environ else []
    security = Security(tls_cert, tls_key, tls_client_ca, tokens, insecure)
    limits = Limits(
        concurrent_calls=max_calls,
        cluster_mentions=max_cluster_mentions,
        worker_timeout=worker_timeout,
    )
    settings = replace(with_workers(settings, workers), limits=limits)

    def ready(address: str, url: str | None) -> None:
        print(f"Listening on {address}", flush=True)
        if url:
            print(f"The web page and the HTTP API are at {url}", flush=True)

    names = tuple(http_host_name or ())
    endpoint = server.Endpoint(
        host, port, security, metrics_port, log_format, grace, http_port, names
    )
    asyncio.run(server.serve(settings, endpoint, ready))


@taking(settings=pipeline_options)
def setup(settings: Settings) -> None:
    """Prepare all that a later start with these options needs without a network."""
    from enlaza.loading import load_pipeline

    load_pipeline(settings)
    log.info("Ready. Everything is in %s.", settings.cache)
