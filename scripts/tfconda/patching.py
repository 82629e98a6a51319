"""A patched copy of TensorFlow's tree to work in, and the way from its edits back to a patch."""

import difflib
import filecmp
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from tfconda.files import replaced_folder
from tfkit.errors import UserError
from tfkit.manifest import FILE, read_manifest

_HEADER = ""  # the key of the text before a patch's first file


@dataclass(frozen=True)
class PatchedTree:
    release_folder: Path
    pristine: Path
    folder: Path
    patch_program: Path

    def create(self) -> None:
        with replaced_folder(self.folder) as draft:
            shutil.copytree(self.pristine, draft, symlinks=True, dirs_exist_ok=True)
            for name in self._patched_files():
                (draft / name).write_text(self._after(name, self._names))

    def edited(self) -> list[str]:
        """The files of TensorFlow's that differ from what the patches make of them."""
        patched = self._patched_files()

        def differs(name: str) -> bool:
            if name in patched:
                return (self.folder / name).read_text() != self._after(name, self._names)
            return not filecmp.cmp(self.pristine / name, self.folder / name)

        names = (str(path.relative_to(self.pristine)) for path in self.pristine.rglob("*") if path.is_file())
        return sorted(name for name in names if (self.folder / name).is_file() and differs(name))

    def save(self, patch: str, reason: str | None) -> list[str]:
        """Puts every edit into this patch, which goes last if it is new. Returns the edited files."""
        is_new = patch not in self._names
        if is_new and not (reason and re.fullmatch(r"(\w[\w.-]*/)+\w[\w.-]*\.patch", patch)):
            raise UserError(
                f"{FILE} lists no {patch}. For a new patch, give a name such as upstream-bugs/what.patch, "
                "and a --reason that also says when it can go."
            )
        place = len(self._names) if is_new else self._names.index(patch)
        earlier, later = self._names[:place], self._names[place + 1 :]
        sections = {} if is_new else self._sections(patch)
        if not (edited := self.edited()):
            raise UserError(f"nothing is edited in {self.folder}, so there is nothing to save.")
        for name in edited:
            text = (self.folder / name).read_text()
            for other in reversed(later):
                text = self._applied(other, name, text, "--reverse")
            lines = (each.splitlines(keepends=True) for each in (self._after(name, earlier), text))
            sections[name] = "".join(difflib.unified_diff(next(lines), next(lines), f"a/{name}", f"b/{name}", n=1))
        if reason:
            sections[_HEADER] = f"{reason.strip()}\n\n"
        path = self.release_folder / "patches" / patch
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(text for _, text in sorted(sections.items())))
        if is_new:
            manifest = self.release_folder / FILE
            last = f"  {self._names[-1]}:"
            manifest.write_text(
                re.sub(rf"(?m)^{re.escape(last)}.*\n", rf"\g<0>  {patch}: {{}}\n", manifest.read_text())
            )
        return edited

    @property
    def _names(self) -> list[str]:
        return list(read_manifest(self.release_folder.parent, self.release_folder.name)["patches"])

    def _sections(self, patch: str) -> dict[str, str]:
        header, *parts = re.split(r"(?m)^(?=--- a/)", (self.release_folder / "patches" / patch).read_text())
        return {_HEADER: header} | {part.split()[1].removeprefix("a/"): part for part in parts}

    def _patched_files(self) -> set[str]:
        return {name for patch in self._names for name in self._sections(patch)} - {_HEADER}

    def _after(self, name: str, patches: Iterable[str]) -> str:
        text = (self.pristine / name).read_text()
        for patch in patches:
            text = self._applied(patch, name, text)
        return text

    def _applied(self, patch: str, name: str, text: str, *options: str) -> str:
        if not (section := self._sections(patch).get(name)):
            return text
        with tempfile.TemporaryDirectory() as scratch:
            (file := Path(scratch, "file")).write_text(text)
            command = [str(self.patch_program), "--force", "--fuzz=0", *options, str(file)]
            if subprocess.run(command, input=section, text=True, capture_output=True).returncode:
                fix = f"Save that edit to {patch}." if options else "Repair the patch."
                raise UserError(f"{patch} does not fit {name}, whose lines it needs as they were. {fix}")
            return file.read_text()
