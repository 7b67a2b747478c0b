"""Reads job.json from the work folder, and writes answer.json there. Whatever goes wrong, the answer is a sentence."""

import json
from pathlib import Path

from .. import wording
from ..records import LintError


def serve(work_folder: str) -> None:
    work = Path(work_folder)
    answer: dict[str, object]
    try:
        from . import main  # here, as Blender's Python may lack what it imports
        answer = main.answer(json.loads((work / "job.json").read_text(encoding="utf-8")), work)
    except LintError as error:
        answer = {"error": str(error)}
    except ModuleNotFoundError as error:
        answer = {"error": f"Blender's Python lacks {error.name}; on Debian, install python3-{error.name}"}
    except Exception as error:
        answer = {"error": wording.failure(error)}
    (work / "answer.json").write_text(json.dumps(answer), encoding="utf-8")
