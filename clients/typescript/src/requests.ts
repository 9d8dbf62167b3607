// A client whose requests need only the fields that matter, such as a document's id and text.
import {
  type CallOptions,
  type ChannelCredentials,
  type ClientDuplexStream,
  type ClientOptions,
  type ClientUnaryCall,
  makeGenericClientConstructor,
  type Metadata,
  type ServiceError,
} from "@grpc/grpc-js";

import * as api from "./enlaza/v1/entity_service.js";

type Service = typeof api.EntityServiceService;
type Request<Name extends keyof Service> = api.DeepPartial<
  Parameters<Service[Name]["requestSerialize"]>[0]
>;
type Response<Name extends keyof Service> = ReturnType<Service[Name]["responseDeserialize"]>;
type Callback<Reply> = (error: ServiceError | null, response: Reply) => void;

interface Streaming<Sent, Reply> {
  (options?: Partial<CallOptions>): ClientDuplexStream<Sent, Reply>;
  (metadata: Metadata, options?: Partial<CallOptions>): ClientDuplexStream<Sent, Reply>;
}

interface Unary<Sent, Reply> {
  (request: Sent, callback: Callback<Reply>): ClientUnaryCall;
  (request: Sent, metadata: Metadata, callback: Callback<Reply>): ClientUnaryCall;
  (request: Sent, metadata: Metadata, options: Partial<CallOptions>, callback: Callback<Reply>): ClientUnaryCall;
}

export type Client = {
  [Name in keyof Service]: Service[Name]["requestStream"] extends true
    ? Streaming<Request<Name>, Response<Name>>
    : Unary<Request<Name>, Response<Name>>;
} & api.EntityServiceClient;

type WithDocument = { document?: Partial<api.Document>; input?: WithDocument };

/** JavaScript slices strings by UTF-16 units, so offsets count those unless a document says. */
function inUtf16({ document, input, ...others }: WithDocument): WithDocument {
  const offsetUnit = document?.offsetUnit ?? api.OffsetUnit.OFFSET_UNIT_UTF16;
  return { ...others, document: document && { ...document, offsetUnit }, input: input && inUtf16(input) };
}

const methods = Object.entries(api.EntityServiceService).map(([name, method]) => {
  // The proto names each request after its call, and `buf lint` holds it to that.
  const message = Reflect.get(api, `${method.path.split("/").at(-1)}Request`);
  const requestSerialize = (request: WithDocument) =>
    method.requestSerialize(message.fromPartial(inUtf16(request)));
  return [name, { ...method, requestSerialize }];
});

export const Client = makeGenericClientConstructor(
  Object.fromEntries(methods),
  api.EntityServiceClient.serviceName,
) as unknown as new (address: string, security: ChannelCredentials, options?: ClientOptions) => Client;
