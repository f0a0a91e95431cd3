"""The same workload in Inspect AI, with its log and scorer on and its display off."""
import sys
from pathlib import Path

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.scorer import includes
from inspect_ai.solver import generate, use_tools
from inspect_ai.tool import tool

url, folder, episodes, concurrency, answer = sys.argv[1:]


@tool
def read_file():
    async def execute(path: str):
        """Read a file.

        Args:
            path: The file.
        """
        return Path(folder, path).read_text()

    return execute


task = Task(
    dataset=[Sample(input="Read the files.", target=answer) for _ in range(int(episodes))],
    solver=[use_tools(read_file()), generate()],
    scorer=includes(),
)
[log] = eval(
    task,
    model="openai-api/stub/stub",
    model_base_url=url,
    model_args={"api_key": "none"},
    max_connections=int(concurrency),
    max_samples=int(concurrency),
    display="none",
)
sys.exit(log.status != "success" or log.results.scores[0].metrics["accuracy"].value != 1)
