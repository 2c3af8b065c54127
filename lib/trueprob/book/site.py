"""Build the whole book, or one chapter in its place within the book."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed, wait
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import joblib
import yaml
from tqdm import tqdm

from trueprob.book.contents import Page, entries, locations, pages, table_of_contents
from trueprob.book.execution import execute, open_kernel
from trueprob.book.pages import write_page, write_stand_in
from trueprob.errors import build_error
from trueprob.paths import output_path, project_path
from trueprob.runs.files import naming, scratch_folder

MOST_KERNELS = 8
_COPIED = {".md", ".bib", ".css", ".js", ".png", ".svg", ".jpg"}
_JUPYTER_BOOK = (
    "from trueprob.runs.processes import end_with; end_with({parent}); "
    "from jupyter_book.cli.main import main; main()"
)


def build_book(out: Path) -> Path:
    """Execute every page and build the book in `out`. Returns its front page."""
    with _stage(out) as stage:
        _write_pages(pages(), stage)
        _publish(stage, table_of_contents(), out)
    return out / "index.html"


def build_chapter(page: Page, out: Path) -> Path:
    """Execute one chapter and render it in `out`, among stand-ins for the other pages. Returns its page."""
    others = [other for other in pages() if other.location != page.location]
    with _stage(out) as stage:
        _write_pages([page], stage)
        for other in others:
            write_stand_in(other, stage, _built_copy(other, out))
        _publish(stage, _contents_with(page), out, spare=[out / f"{other.location}.html" for other in others])
    return out / f"{page.location}.html"


def _write_pages(todo: list[Page], stage: Path) -> None:
    """Each core has a kernel, which takes the next page when it is free."""
    waiting, kernels = iter(todo), []

    def work(bar: tqdm) -> None:
        with open_kernel() as kernel:
            kernels.append(kernel)
            for page in waiting:
                write_page(page, execute(page, kernel), stage)
                bar.update()

    cores = min(joblib.cpu_count(), MOST_KERNELS, len(todo))
    bar = tqdm(total=len(todo), desc="pages", unit="page", disable=len(todo) == 1)
    with bar, ThreadPoolExecutor(cores) as pool:
        workers = [pool.submit(work, bar) for _ in range(cores)]
        try:
            for worker in as_completed(workers):
                worker.result()
        finally:
            # After a failure or Ctrl-C, no page is started and none is waited for.
            list(waiting)
            while wait(workers, timeout=0.2).not_done:
                for kernel in kernels:
                    kernel.kill()


@contextmanager
def _stage(out: Path) -> Iterator[Path]:
    """A scratch copy of the book's sources inside `out`. Earlier output stays whole if the build fails."""
    with scratch_folder(out, "stage-") as folder:
        stage = folder / "source"
        with naming(out):
            _copy_sources(project_path("chapters"), stage)
            _copy_sources(project_path("docs"), stage / "manual")
            shutil.copyfile(project_path("_config.yml"), stage / "_config.yml")
        yield stage


def _copy_sources(folder: Path, target: Path) -> None:
    """Contents only: an installed package may be read-only, and its copy must not be."""
    for source in folder.rglob("*"):
        if source.suffix in _COPIED:
            copy = target / source.relative_to(folder)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, copy)


def _publish(stage: Path, toc: dict[str, Any], out: Path, spare: Sequence[Path] = ()) -> None:
    """Build the staged book and move it to `out`, where no page in `spare` is overwritten."""
    (stage / "_toc.yml").write_text(yaml.safe_dump(toc), encoding="utf-8")
    program = _JUPYTER_BOOK.format(parent=os.getpid())
    build = subprocess.run(
        [sys.executable, "-c", program, "build", str(stage), "-W", "-n", "--keep-going", "-q"],
        env=os.environ | {"PYTHONIOENCODING": "utf-8"},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if build.returncode:
        raise build_error(build.stdout + build.stderr)
    site = stage / "_build" / "html"
    kept = set(filter(Path.exists, spare))
    # Moved, since a copy on a full disk would cut an earlier page short.
    for built in list(filter(Path.is_file, site.rglob("*"))):
        if (target := out / built.relative_to(site)) not in kept:
            target.parent.mkdir(parents=True, exist_ok=True)
            built.replace(target)


def _contents_with(page: Page) -> dict[str, Any]:
    """A page that the book does not list goes after others of its template, and a reader's own at the end."""
    toc, entry = table_of_contents(), {"file": page.location}
    if page.location in locations():
        return toc
    family = [item for item in entries(toc) if item[0]["file"].startswith(f"{page.chapter.location}/")]
    if family:
        last, siblings = family[-1]
        siblings.insert(siblings.index(last) + 1, entry)
    else:
        toc["parts"].append({"caption": "Your chapter", "numbered": True, "chapters": [entry]})
    return toc


def _built_copy(page: Page, out: Path) -> str | None:
    """The address of this page in the full book, as seen from its stand-in, if the book is built."""
    built = output_path("book", f"{page.location}.html")
    return Path(os.path.relpath(built, (out / page.location).parent)).as_posix() if built.is_file() else None
