"""A plain view of a text: what a reader sees of it, with a map to the offsets as sent.

In the view, a line break is left only where no name can go on.
"""

from enlaza.text.view.documents import ViewedDocument, in_view
from enlaza.text.view.view import View, view_of

__all__ = ["View", "ViewedDocument", "in_view", "view_of"]
