"""What the tests of collections share: a PostgreSQL server, and documents linked by hand."""

import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from enlaza.library import Enlaza
from enlaza.settings import Settings
from enlaza_client import Document, Mention, Result
from support import ENTITIES, compiled, needs, with_kb

SAILOR = "Captain [John Smith{}] sailed to Jamestown, where the colonists met Pocahontas."
BANKER = "[John Smith{}], chairman of the carmaker, cut dividends as quarterly revenue fell."
_MARKED = re.compile(r"\[(.+?)(?:/(\w+))?(?:=([^]@]+)(?:@([\d.]+))?)?]")


@contextmanager
def postgresql_server():
    """A server of our own, which listens only on a socket in a temporary folder. Yields its URL."""
    debians = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    control = shutil.which("pg_ctl", path=os.pathsep.join([*debians, os.environ["PATH"]]))
    needs(control, "PostgreSQL")
    user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
    with TemporaryDirectory() as folder:

        def run(*arguments):
            command = [control, "--silent", "-D", f"{folder}/data", *arguments]
            subprocess.run(command, check=True, user=user, cwd=folder)

        if user:
            shutil.chown(folder, user)
        run("init", "-o", "--username=enlaza --auth=trust --encoding=UTF8 --no-locale --no-sync")
        run("start", "-l", f"{folder}/log", "-o", f"-h '' -k {folder} -c fsync=off")
        try:
            yield f"postgresql://enlaza@/postgres?host={folder}"
        finally:
            run("stop", "--mode=immediate")


def marked(id_, written, version, lang="en", **fields):
    """A document and its result, from marks such as [Lima/GPE=Q2868@0.9] and [firm/NOM].

    A name is a person's, and a link is sure, unless the mark says otherwise.
    """
    text, mentions, at = "", [], 0
    for mark in _MARKED.finditer(written):
        name, type_, kb_id, confidence = mark.groups()
        text += written[at : mark.start()]
        kind = ("ORG", "NOM") if type_ == "NOM" else (type_ or "PER", "NAM")
        link = (kb_id, name, None, float(confidence or 0.9)) if kb_id else ()
        mentions.append(Mention(len(text), len(text + name), name, *kind, *link))
        text, at = text + name, mark.end()
    document = Document(id_, text + written[at:], lang, **fields)
    return document, Result(id_, lang, tuple(mentions), kb_fingerprint=version)


class Desk:
    """The collection "news", filled with marked texts so that no test hangs on a model."""

    def __init__(self, pipeline, store):
        self._pipeline, self._store = pipeline, store
        self.nlp = Enlaza(pipeline, Settings(collections=store))
        self.keep_text = False

    def with_kb(self, folder, *more, without=()):
        """The same collection, on a server whose KB has these entities more, and those fewer."""
        kb = compiled(folder, [*(one for one in ENTITIES if one.id not in without), *more])
        return Desk(with_kb(self._pipeline, kb), self._store)

    def marked(self, id_, written, **fields):
        return marked(id_, written, self._pipeline.kb_version, **fields)

    def send(self, *documents, **options):
        self.reply = self.nlp.cluster(
            documents, collection="news", keep_text=self.keep_text, **options
        )
        assert not any(self.reply.errors)
        return {m.document_id: c.id for c in self.reply.clusters for m in c.members if not m.index}

    def add(self, **texts):
        """The cluster of each document's first mention."""
        return self.send(*(self.marked(id_, text) for id_, text in texts.items()))

    def clusters(self):
        """Each cluster's documents."""
        return {
            one.id: " ".join(sorted({m.document_id for m in found.members}))
            for one in self.nlp.list_clusters("news")
            for found in [self.nlp.get_cluster("news", one.id)]
        }
