"""Finding a model by name: the rule, a bundled model or a file.

Projects do not store built-in models, so one that is replaced stays, as NAME-v1, for the projects that use it.
"""

from functools import lru_cache
from pathlib import Path

from vclass.errors import UsageError
from vclass.files import StrPath
from vclass.models.model import Model, check_fit
from vclass.models.onnx_model import OnnxModel, content_key
from vclass.models.rule import RULES, Rule, rule_key
from vclass.tasks import Task

BUNDLED = Path(__file__).with_name("bundled")


def bundled_names() -> list[str]:
    return sorted(path.stem for path in BUNDLED.glob("*.onnx"))


@lru_cache
def built_in_names() -> dict[str, str]:
    """The name of each rule and bundled model, by its key."""
    bundled = {content_key(path.read_bytes()): path.stem for path in BUNDLED.glob("*.onnx")}
    return bundled | {rule_key(name): name for name in RULES}


@lru_cache
def bundled_model(name: str) -> OnnxModel:
    path = BUNDLED / f"{name}.onnx"
    return OnnxModel(name, path.read_bytes(), files=(path,))


def read_model_file(path: Path) -> tuple[bytes, tuple[Path, ...]]:
    """The model with all its weights inside, even those kept in files beside it; and the files that were read."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise UsageError(f"Cannot read the model {path}: {error.strerror}.") from error
    if b"location" not in content:  # the key under which ONNX names a file of weights
        return content, (path,)
    import onnx

    try:
        alone, whole = onnx.load_from_string(content), onnx.load(path, format="protobuf")
        if whole != alone:
            content = whole.SerializeToString()
    except Exception as error:  # onnx and protobuf share no base class
        raise UsageError(f"Cannot read the model {path} with its weights: {error}") from error
    entries = (entry for tensor in alone.graph.initializer for entry in tensor.external_data)
    return content, (path, *sorted({path.parent / entry.value for entry in entries if entry.key == "location"}))


def open_model(name: StrPath) -> OnnxModel:
    """A bundled model or a file, for whatever task it has."""
    if name in bundled_names():
        return bundled_model(name)
    if Path(name).suffix.lower() != ".onnx" and not Path(name).is_file():
        raise UsageError(f"There is no model '{name}'; give rule, {', '.join(bundled_names())} or an .onnx file.")
    content, files = read_model_file(Path(name))
    return OnnxModel(Path(name).stem, content, files=files)


def load_model(name: StrPath | None, task: Task) -> Model:
    """With no name, the task's default."""
    name = name or task.default_model
    if not name:
        raise UsageError(f"The task {task.name} has no default model; name one.")
    model: Model = Rule(task, name) if name in RULES else open_model(name)
    check_fit(model.name, model.card, task)
    return model
