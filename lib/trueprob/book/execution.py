"""Run one page through papermill."""

import logging
import sys
from typing import Any

import papermill
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbformat import NotebookNode

from ..errors import InputError
from .contents import Page


class BuildFailed(RuntimeError):
    """A chapter or Jupyter Book stopped, or gave a warning."""


class _OwnInterpreter(AsyncKernelManager):
    """Ignores installed kernels: a user's `python3` may belong to another environment."""

    def __init__(self, **options: Any) -> None:
        # Sockets in the file system, where there are any: kernels that start together can race for a port.
        transport = "tcp" if sys.platform == "win32" else "ipc"
        super().__init__(
            **options, kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), transport=transport
        )


def execute(page: Page) -> NotebookNode:
    """The executed notebook. Bad input met inside the chapter is raised as such."""
    logging.getLogger("papermill").setLevel(logging.ERROR)
    try:
        notebook = papermill.execute_notebook(
            page.chapter.notebook(),
            None,
            parameters=dict(page.parameters),
            kernel_name="python3",
            language="python",
            progress_bar=False,
            kernel_manager_class=_OwnInterpreter,
            # Progress bars reach the terminal and stay out of the page; the kernel's own log reaches neither.
            extra_arguments=["--IPKernelApp.capture_fd_output=False", "--IPKernelApp.log_level=CRITICAL"],
        )
    except papermill.PapermillExecutionError as error:
        if error.ename in _names(InputError):
            raise InputError(error.evalue) from error
        raise BuildFailed(f"{page.location} failed: {error}") from None
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    if warned := [output.text for output in outputs if output.get("name") == "stderr"]:
        raise BuildFailed(f"{page.location} gave warnings:\n{''.join(warned)}")
    return notebook


def _names(kind: type) -> set[str]:
    return {kind.__name__}.union(*map(_names, kind.__subclasses__()))
