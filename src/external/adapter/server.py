"""Makes a Python function speak the `jsonl` protocol. The game's part follows this source.

It must run on any Python from 3.8 up, with nothing but the standard library. It is the main program
for a function in a file. For one in memory, the Python module runs it and uses `Responder`.
"""

from __future__ import annotations

import sys

if __name__ == "__main__":
    # A file of the user's, such as random.py, must not stand in for a module that is needed here.
    sys.path = [folder for folder in sys.path if folder]

import enum
import importlib
import importlib.machinery
import importlib.util
import inspect
import json
import os
import random
import traceback
from collections.abc import Callable, Iterable
from contextlib import suppress
from types import ModuleType
from typing import IO, Any

LONGEST_TRACEBACK = 4000
LONGEST_MESSAGE = 300
COMMON_WORDS = {answer: str(answer) for answer in [*"UDLR", 0, 1, 2, 3]}
SEEDING_FUNCTIONS = {"numpy.random": "seed", "torch": "manual_seed"}


class Mistake(Exception):
    """Something wrong with the bot that no traceback would explain."""


class Seeder:
    """Seeds the generators of Python, NumPy and PyTorch. The last two may be loaded at any time."""

    def __init__(self) -> None:
        self.seed = 0

    def start(self, seed: int) -> None:
        self.seed = seed
        random.seed(seed)
        for name in SEEDING_FUNCTIONS:
            self.seed_module(name, sys.modules.get(name))

    def seed_module(self, name: str, module: ModuleType | None) -> None:
        if hasattr(module, SEEDING_FUNCTIONS[name]):
            getattr(module, SEEDING_FUNCTIONS[name])(self.seed)

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        if name not in SEEDING_FUNCTIONS:
            return None
        spec: Any = importlib.machinery.PathFinder.find_spec(name, path)
        if spec is not None and spec.loader is not None:
            load = spec.loader.exec_module

            def load_and_seed(module: ModuleType) -> None:
                load(module)
                self.seed_module(name, module)

            spec.loader.exec_module = load_and_seed
        return spec


SEEDER = Seeder()


class Bot:
    """The user's function, or a class of which each game gets an object."""

    def __init__(self, module: Any, name: str, arguments: dict[str, Any]) -> None:
        self.arguments = arguments
        self.target: Any = module
        # Those that follow a class are looked up on its object.
        self.attributes = name.split(".")
        while self.attributes and not inspect.isclass(self.target):
            self.target = attribute(self.target, self.attributes.pop(0))

    def start(self, offered: Iterable[str], is_batched: bool) -> Callable[..., Any]:
        """What to call for each move. `offered` names what it gets if it asks, which it does by a
        parameter without a default. With batches, a default of None asks too."""
        function, arguments = self.target, self.arguments
        if inspect.isclass(function):
            function, arguments = self.make_object()
        for name in self.attributes:
            function = attribute(function, name)
        if not callable(function):
            name = type(function).__name__
            raise Mistake(f"a {name} cannot be called; name a function, or {name}.METHOD")
        asked = [
            name
            for name, parameter in list(parameters(function).items())[1:]
            if name in offered and name not in arguments
            if parameter.default is parameter.empty or (is_batched and parameter.default is None)
        ]
        arguments = dict(arguments)

        def call(first: Any, message: dict[str, Any]) -> Any:
            for name in asked:
                arguments[name] = message[name]
            return function(first, **arguments)

        return call

    def make_object(self) -> tuple[Any, dict[str, Any]]:
        """With it come the arguments that its constructor does not take."""
        taken = parameters(self.target)
        takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in taken.values())
        own = {name: value for name, value in self.arguments.items() if takes_any or name in taken}
        rest = {name: value for name, value in self.arguments.items() if name not in own}
        return self.target(**own), rest


def parameters(function: Any) -> dict[str, inspect.Parameter]:
    options: dict[str, Any] = {}
    if sys.version_info >= (3, 14):
        # Annotations would be evaluated now, and may name what only a type checker imports.
        options["annotation_format"] = importlib.import_module("annotationlib").Format.FORWARDREF
    try:
        return dict(inspect.signature(function, **options).parameters)
    except ValueError:
        # Some functions that are written in C do not tell.
        return {}


def attribute(owner: Any, name: str) -> Any:
    if hasattr(owner, name):
        return getattr(owner, name)
    members = vars(owner if inspect.ismodule(owner) else type(owner))
    known = [key for key, value in members.items() if callable(value) and not key.startswith("_")]
    owner_name = getattr(owner, "__name__", type(owner).__name__)
    raise Mistake(f"{owner_name} has no `{name}`; it has {', '.join(known[:20]) or 'no function'}")


def load_module() -> ModuleType:
    """The command ends with a file, or with `-m` and a module."""
    is_module, source = sys.argv[1] == "-m", sys.argv[-1]
    sys.argv = [source]
    # Python takes a cached file for current after an edit that keeps the size and the second.
    sys.dont_write_bytecode = True
    sys.path.insert(0, os.getcwd())
    if is_module:
        return importlib.import_module(source)
    sys.path.insert(0, os.path.dirname(source))
    module = ModuleType(os.path.basename(source)[: -len(".py")])
    module.__file__ = source
    sys.modules.setdefault(module.__name__, module)
    with open(source, "rb") as file:
        code = compile(file.read(), source, "exec", dont_inherit=True)
    exec(code, vars(module))
    return module


def plain(value: Any) -> Any:
    """An answer as JSON can hold it."""
    if isinstance(value, enum.Enum):
        is_direction = value.name.lower() in ("up", "down", "left", "right", "u", "d", "l", "r")
        return value.name if is_direction else plain(value.value)
    if value is None or isinstance(value, (str, int)):
        return value
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    if isinstance(value, list) and set(map(type, value)) <= {int, str}:
        # A batch's moves are many, and a look-up is several times as quick as the general way.
        with suppress(KeyError):
            return " ".join([COMMON_WORDS[item] for item in value])
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, Iterable) and not isinstance(value, (dict, bytes)):
        return [plain(item) for item in value]
    return repr(value)


def number(value: Any) -> str:
    """As text, since JSON has no NaN."""
    try:
        return repr(float(value.item() if hasattr(value, "item") else value))
    except (TypeError, ValueError, OverflowError):
        return repr(value)


def encoded(reply: dict[str, Any]) -> bytes:
    return (json.dumps(reply) + "\n").encode()


# To encode a reply takes longer than a quick bot's move.
COMMON_REPLIES = {answer: encoded({"answer": answer}) for answer in COMMON_WORDS}


def numbers(name: str, values: Any, count: int) -> list[str]:
    """A metric's value for each question of a batch. A single number stands for each."""
    values = values.tolist() if hasattr(values, "tolist") else values
    if not isinstance(values, (list, tuple)):
        return [number(values)] * count
    if len(values) != count:
        raise Mistake(f"the metric `{name}` has {len(values)} values for a batch of {count}")
    # A network's head gives a column, in which each number is a list.
    return [number(own[0] if type(own) is list and len(own) == 1 else own) for own in values]


def reply_to(result: Any, count: int | None) -> bytes:
    """`count` is the size of the batch, if it is one."""
    if type(result) in (str, int) and result in COMMON_REPLIES:
        return COMMON_REPLIES[result]
    is_pair = isinstance(result, tuple) and len(result) == 2
    if not (is_pair and (result[1] is None or isinstance(result[1], dict))):
        return encoded({"answer": plain(result)})
    answer, metrics = plain(result[0]), (result[1] or {}).items()
    if count is None:
        values = {str(name): number(value) for name, value in metrics}
        return encoded({"answer": answer, "metrics": values})
    lists = {str(name): numbers(name, value, count) for name, value in metrics}
    return encoded({"answer": answer, "metric_lists": lists})


class Responder:
    """Answers each line of the protocol for one bot."""

    def __init__(
        self, load: Callable[[], Any], settings: dict[str, Any], make_translator: Callable[..., Any]
    ) -> None:
        """`load` gives the module that has the bot. `make_translator` takes the options. It gives a
        function from a message to the bot's first argument, and the keys of a message that a bot
        may ask for."""
        options = settings["options"]
        self.is_batched = "batch" in options
        self.translate, self.offered = make_translator(options)
        self.bot = Bot(load(), settings["name"], json.loads(options.get("arguments", "{}")))
        self.decode = json.JSONDecoder().raw_decode

    def reply(self, line: bytes) -> bytes:
        message, _ = self.decode(line.decode())
        if message["type"] == "start":
            SEEDER.start(message["seed"])
            self.call = self.bot.start(self.offered, self.is_batched)
            return encoded({"ready": True})
        return reply_to(self.call(self.translate(message), message), message.get("count"))


def error_reply(error: BaseException) -> bytes:
    return encoded({"error": describe(error)})


def describe(error: BaseException) -> str:
    """The exception in a line, and then the user's part of its traceback."""
    if isinstance(error, Mistake):
        return str(error)
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals is globals():
        frames = frames.tb_next
    headline = f"{type(error).__name__}: {error}".splitlines()[0][:LONGEST_MESSAGE]
    text = "".join(traceback.format_exception(type(error), error, frames))
    whole = f"{headline}\n{text[-LONGEST_TRACEBACK:].rstrip()}" if frames else text.rstrip()
    return whole.encode(errors="replace").decode()


def take_streams() -> tuple[IO[bytes], int]:
    """Keeps stdin and stdout for the protocol. What the bot prints, also from C, goes to stderr."""
    questions, answers = os.fdopen(os.dup(0), "rb"), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return questions, answers


def serve(make_translator: Callable[..., Any]) -> None:
    questions, answers = take_streams()
    try:
        settings = json.loads(os.environ.pop("HARNESS_SETTINGS"))
        sys.meta_path.insert(0, SEEDER)
        # Tables that are drawn at random while loading must be the same in every process.
        SEEDER.start(0)
        responder = Responder(load_module, settings, make_translator)
        for line in questions:
            os.write(answers, responder.reply(line))
    except BaseException as error:
        os.write(answers, error_reply(error))
