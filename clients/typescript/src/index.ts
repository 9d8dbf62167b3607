import { type ChannelCredentials, type ClientDuplexStream, credentials } from "@grpc/grpc-js";
import { Readable, type Writable } from "node:stream";

import { Client } from "./requests.js";

export * from "./enlaza/v1/entity_service.js";
export type { Client };

/** The largest reply, as `GetInfo` states it. */
const MAX_REPLY_BYTES = 128 * 2 ** 20;
/** How often a silent server is pinged, and how long it has to answer. */
const PING_MILLISECONDS = 20_000;
const HOST = String.raw`(localhost|127(\.\d+){3}|\[::1\])(:\d+)?`;
const LOOPBACK = new RegExp(`^(ipv[46]:|dns:/*)?${HOST}(,${HOST})*$`, "i");

export function connect(
  address = "localhost:50051",
  security: ChannelCredentials = credentials.createInsecure(),
): Client {
  return new Client(address, security, {
    "grpc.max_receive_message_length": MAX_REPLY_BYTES,
    "grpc.keepalive_time_ms": PING_MILLISECONDS,
    "grpc.keepalive_timeout_ms": PING_MILLISECONDS,
    // gRPC would send even localhost through $https_proxy, and a token with it.
    "grpc.enable_http_proxy": LOOPBACK.test(address) ? 0 : 1,
  });
}

/** Yield a call's replies while its requests are sent, as fast as the server takes them. */
export async function* exchange<Request, Response>(
  call: ClientDuplexStream<Request, Response>,
  requests: Iterable<Request> | AsyncIterable<Request>,
): AsyncGenerator<Response> {
  const source = Readable.from(requests);
  source.on("error", (error) => call.destroy(error)).pipe(call as Writable);
  try {
    yield* call;
  } finally {
    source.destroy();
    call.on("error", () => {}).cancel();
  }
}
