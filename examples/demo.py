"""Start a server, stream the example texts through all three RPCs, and print the clusters."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from enlaza_client import Client, Cluster, Document


@contextmanager
def server() -> Iterator[str]:
    """Run `enlaza serve` on a free port, and yield its address."""
    command = [sys.executable, "-m", "enlaza", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            if not (ready := process.stdout.readline()):
                sys.exit("The server did not start.")
            yield ready.split()[-1]
        finally:
            process.terminate()


def show(cluster: Cluster) -> None:
    print(f"\n{cluster.label} ({cluster.type}, {cluster.id})")
    for member in cluster.members:
        mention = member.mention
        how = f"{mention.path}, {mention.confidence:.2f}" if mention.kb_id else "not in the KB"
        print(f"  {member.document_id:<16} {mention.text} ({how})")


def main() -> None:
    files = sorted(Path(__file__).parent.glob("*.txt"))
    documents = [Document(file.stem, file.read_text(encoding="utf-8")) for file in files]

    with server() as address, Client(address) as client:
        print("Recognize")
        for result in client.recognize(documents):
            names = [mention.text for mention in result.mentions if mention.kind == "NAM"]
            print(f"  {result.id} ({result.lang}): {', '.join(names)}")

        print("\nLink")
        linked = list(client.link(documents))
        for result in linked:
            links = sum(mention.kb_id is not None for mention in result.mentions)
            print(f"  {result.id}: {links} of {len(result.mentions)} mentions linked")

        print("\nCluster")
        for cluster in client.cluster(zip(documents, linked, strict=True)).clusters:
            if cluster.kb_id or len(cluster.members) > 1:
                show(cluster)


if __name__ == "__main__":
    main()
