"""A log is read without the other readers, unless something of theirs is in it."""

import subprocess
import sys

import pytest

import servemedic
from tests.support.benchmarks import VLLM_TEXT

LOG = "".join(f"INFO 03-08 16:44:00 [engine.py:1] Added request number {number}\n" for number in range(400))
PODS = "NAME         READY   STATUS      RESTARTS   AGE\nvllm-0   0/1     OOMKilled   4          9m\n"
DESCRIPTION = """Name:         vllm-0
Namespace:    serving
Status:       Running
Containers:
  vllm:
    Image:    vllm/vllm-openai:v0.11.0
    State:    Running
"""
SHORT_LOG = "".join(f"[worker] Loaded part {number} of the weights\n" for number in range(20))


@pytest.mark.parametrize("log", [LOG, SHORT_LOG], ids=["long", "short"])
def test_a_log_loads_no_other_reader(log):
    script = "import servemedic, sys; servemedic.diagnose(text=sys.stdin.read()); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], input=log, capture_output=True, text=True)
    assert "servemedic.sources.logs" in loaded.stdout.split()
    assert "servemedic.sources.formats" not in loaded.stdout.split()


@pytest.mark.parametrize(
    ("printout", "section"), [(VLLM_TEXT, "benchmarks"), (PODS, "deployments"), (DESCRIPTION, "deployments")]
)
@pytest.mark.parametrize("log", [LOG, SHORT_LOG * 5, SHORT_LOG], ids=["long", "unlevelled", "short"])
def test_a_printout_at_the_end_of_a_log_is_read(log, printout, section):
    assert len(getattr(servemedic.collect(text=log + printout), section)) == 1


@pytest.mark.parametrize(
    "line",
    [
        "\x1b[0;36m(APIServer pid=7)\x1b[0;0m INFO:     Waiting for the application to shut down.",
        "#033[2m2026-03-08T16:44:00Z#033[0m INFO The files are on the host, so they are not fetched.",
        "node-1:41:41 [0] NCCL INFO No plugin was there to load. Using the internal one in its place.",
    ],
)
def test_a_line_with_a_programs_prefix_is_nobodys_sentence(line):
    assert not servemedic.collect(text=f"{line}\n" * 8).words


def test_a_banner_cut_off_from_its_heading_is_not_tritons_config():
    banner = "    max_waiting_tokens: 20,\n    max_batch_size: 8,\n    cuda_graphs: None,\n"
    facts = servemedic.collect(text=f"Why is my server so slow?\n{banner}").facts
    assert not {"server", "dynamic_batching"} & {fact.key for fact in facts}
