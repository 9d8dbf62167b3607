"""Who may call: TLS, mutual TLS and bearer tokens."""

import hmac
import ipaddress
import ssl
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import grpc

from enlaza.errors import ServerError

_SHORTEST_TOKEN = 16


@dataclass(frozen=True, slots=True)
class Security:
    certificate: Path | None = None
    key: Path | None = None
    client_authority: Path | None = None
    """With this, a client needs a certificate that it has signed."""
    tokens: Sequence[str] = field(default=(), repr=False)
    """With any, a call needs one of them."""
    insecure: bool = False
    """Whether to listen beyond loopback without TLS or without authentication."""

    def check(self, host: str) -> None:
        if bool(self.certificate) != bool(self.key) or (self.client_authority and not self.key):
            raise ServerError("TLS takes both --tls-cert and --tls-key")
        if any(len(token) < _SHORTEST_TOKEN or not token.isascii() for token in self.tokens):
            raise ServerError(
                f"a token must have at least {_SHORTEST_TOKEN} ASCII characters; make one with "
                "`openssl rand -hex 32`"
            )
        is_safe = self.certificate and (self.tokens or self.client_authority)
        if not (is_safe or self.insecure or _is_loopback(host)):
            raise ServerError(
                f"listening on {host!r} would let others on the network in; give --tls-cert and "
                "--tls-key with --token-file or --tls-client-ca, or pass --insecure if something "
                "else guards the port"
            )

    def tls(self) -> ssl.SSLContext | None:
        if not self.certificate or not self.key:
            return None
        try:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(self.certificate, self.key, password="")
            if self.client_authority:
                context.load_verify_locations(self.client_authority)
                context.verify_mode = ssl.CERT_REQUIRED
        except ssl.SSLError as error:
            raise ServerError(
                f"the TLS files cannot be used ({error.reason or error}); each must be PEM, and "
                "the key must be the certificate's, with no password"
            ) from error
        return context

    def credentials(self) -> grpc.ServerCredentials | None:
        if not self.certificate or not self.key:
            return None
        self.tls()  # Of bad files, gRPC would only say that it cannot bind.
        return grpc.ssl_server_credentials(
            [(self.key.read_bytes(), self.certificate.read_bytes())],
            self.client_authority.read_bytes() if self.client_authority else None,
            require_client_auth=bool(self.client_authority),
        )

    def admits(self, metadata: Iterable[tuple[str, str | bytes]]) -> bool:
        scheme, _, given = str(dict(metadata).get("authorization", "")).partition(" ")
        matches = [hmac.compare_digest(given.encode(), token.encode()) for token in self.tokens]
        return not self.tokens or (scheme.lower() == "bearer" and any(matches))


def read_tokens(path: Path) -> list[str]:
    """One a line, so that an old and a new one can overlap."""
    lines = (line.strip() for line in path.read_text("utf-8-sig", errors="replace").splitlines())
    if not (tokens := [line for line in lines if line and not line.startswith("#")]):
        raise ServerError(f"{path} holds no token; put one on each line")
    return tokens


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"
