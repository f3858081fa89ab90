"""Apply a function to a stream of pages, or of batches of them, on all cores."""

from genrebench.scale.workers.mapping import core_count, map_batches
from genrebench.scale.workers.pages import PageList, map_pages
from genrebench.scale.workers.task import Note, ReadByWorker, Task

__all__ = ["Note", "PageList", "ReadByWorker", "Task", "core_count", "map_batches", "map_pages"]
