// Streams each argument after the address through Recognize, Link and Cluster.
import { type ClusterRequest, connect, type DeepPartial, exchange, type Mention } from "../src/index.js";

const [address, ...texts] = process.argv.slice(2);
const client = connect(address);
const documents = texts.map((text, at) => ({ id: `${at}`, text }));
const requests = documents.map((document) => ({ document }));

function show(rpc: string, id: string, mention: Mention, entity: string): void {
  console.log([rpc, id, texts[Number(id)].slice(mention.start, mention.end), entity].join("\t"));
}

for await (const reply of exchange(client.recognize(), requests)) {
  for (const mention of reply.annotation?.mentions ?? []) {
    show("Recognize", reply.documentId, mention, mention.type);
  }
}

const linked: DeepPartial<ClusterRequest>[] = [];
for await (const { documentId, annotation, error } of exchange(client.link(), requests)) {
  if (!annotation) {
    console.error(`${documentId} failed: ${error?.message}`);
    continue;
  }
  for (const mention of annotation.mentions) {
    show("Link", documentId, mention, mention.link?.kbId ?? "");
  }
  linked.push({ input: { document: documents[Number(documentId)], linked: annotation } });
}

for await (const reply of exchange(client.cluster(), [...linked, { finish: {} }])) {
  for (const cluster of reply.chunk?.clusters ?? []) {
    for (const { documentId, mention } of cluster.members) {
      show("Cluster", documentId, mention!, cluster.id);
    }
  }
}
client.close();
