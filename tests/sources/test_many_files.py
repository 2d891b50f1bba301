"""Many small files are read by several processes, with the same result as by one.

Each test has a process of its own, as nothing is forked beside the threads that other tests leave.
"""

import gzip
import json
import subprocess
import sys
import textwrap

import pytest

import servemedic

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")

SERVED = '2026-03-08 16:44:{:02} INFO 127.0.0.1:5000 - "POST /invocations HTTP/1.1" 200 OK\n'
SHARING = """
    import json, os, threading, time
    from servemedic.sources.forking import shared_out

    FIRST, PIPES, met = os.getpid(), (os.pipe(), os.pipe()), []

    def meet():
        # The first process and its copies wait for each other once, so that neither takes every share.
        if not met:
            own, other = PIPES if os.getpid() == FIRST else PIPES[::-1]
            os.write(other[1], b"...")
            met.append(os.read(own[0], 1))

    def done(item):
        meet()
        return item, os.getpid()

    def has_children():
        try:
            return bool(os.waitpid(-1, os.WNOHANG))
        except ChildProcessError:
            return False
"""


def printed_by(*scripts, arguments=()):
    script = "".join(map(textwrap.dedent, scripts))
    done = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, text=True, timeout=120
    )
    assert done.stderr == ""
    return json.loads(done.stdout)


@pytest.mark.parametrize("count", [100, 301])
def test_every_item_is_done_once_and_by_several_processes(count):
    script = f"""
    before = dict(os.environ)
    results = shared_out(range({count}), done, done, 3)
    print(json.dumps([sorted(results.items()), has_children(), before == dict(os.environ)]))
    """
    results, has_children, is_restored = printed_by(SHARING, script)
    assert [(at, item) for at, (item, _) in results] == [(at, at) for at in range(count)]
    assert len({process for _, (_, process) in results}) > 1
    assert is_restored
    assert not has_children


@pytest.mark.parametrize("failing", ["os.kill(os.getpid(), 9)", "1 / 0", "lambda: 'unpicklable'", "None"])
def test_what_a_copy_fails_at_is_left_out(failing):
    script = f"""
    results = shared_out(range(200), done, lambda item: meet() or ({failing}), 2)
    print(json.dumps([len(results), all(one == (at, os.getpid()) for at, one in results.items())]))
    """
    count, are_own = printed_by(SHARING, script)
    assert 0 < count < 200
    assert are_own


def test_an_interruption_ends_the_copies():
    script = """
    def interrupted(item):
        meet()
        raise KeyboardInterrupt

    try:
        shared_out(range(200), interrupted, lambda item: meet() or time.sleep(600), 3)
    except KeyboardInterrupt:
        print(json.dumps(has_children()))
    """
    assert printed_by(SHARING, script) is False


def test_nothing_is_forked_beside_another_thread():
    script = """
    threading.Thread(target=time.sleep, args=[600], daemon=True).start()
    print(json.dumps(shared_out(range(200), str, str, 3)))
    """
    assert printed_by(SHARING, script) == {}


@pytest.fixture
def folder(tmp_path):
    log = "".join(map(SERVED.format, range(20)))
    odd = {
        "empty.log": b"",
        "binary.log": bytes(range(256)),
        "cut.log.gz": gzip.compress(log.encode() * 50)[:-12],
        "cut.json.gz": gzip.compress(b'{"colours": ["red", "green", "blue"]}')[:-4],
        "wide.log": log.encode("utf-16"),
        "unknown.json": b'{"colours": ["red", "green"], "sizes": {"small": 1, "large": 2}}',
        "note.txt": b"Why is my endpoint so slow at night?",
        "secret.log": f"{log}ERROR Cannot log in with password=hunter2hunter2\n".encode(),
        "fault.log": f"{log}OSError: [Errno 28] No space left on device\n".encode(),
    }
    for number in range(200):
        (tmp_path / f"{number:03}.log").write_text(log)
        # Spread through the folder, so that every process meets each kind.
        for name, data in odd.items() if number % 25 == 0 else ():
            (tmp_path / f"{number:03}-{name}").write_bytes(data)
    return tmp_path


def test_a_folder_gives_the_same_snapshot_however_many_processes_read_it(folder):
    script = """
    import json, sys
    from servemedic.features.options import Options

    forks = []
    sys.addaudithook(lambda event, _: forks.append(event) if event == "os.fork" else None)
    shared, alone = (Options(processes=count).read([sys.argv[1]])[0] for count in (3, 1))
    print(json.dumps([len(forks), shared == alone, len(shared.logs), len(shared.gaps), repr(shared)]))
    """
    forks, is_same, logs, gaps, text = printed_by(script, arguments=[str(folder)])
    assert (forks, is_same) == (2, True)
    assert (logs, gaps) == (200 + 8 * 4, 8 * 6)
    assert "hunter2" not in text


def test_the_command_finds_the_fault_among_many_logs(folder):
    script = """
    from servemedic.cli import main

    main()
    """
    report = printed_by(script, arguments=["diagnose", *map(str, folder.glob("*.log")), "--format", "json"])
    assert report["verdict"] == "memory.disk"


def test_the_library_never_forks(folder):
    script = """
    import json, sys, servemedic

    forks = []
    sys.addaudithook(lambda event, _: forks.append(event) if event == "os.fork" else None)
    print(json.dumps([servemedic.diagnose(sys.argv[1]).verdict, forks]))
    """
    assert printed_by(script, arguments=[str(folder)]) == ["memory.disk", []]


def test_the_requests_of_many_logs_are_counted_together(tmp_path):
    for number, requests in enumerate((20, 20, 35)):
        (tmp_path / f"{number}.log").write_text("".join(map(SERVED.format, range(requests))))
    report = servemedic.diagnose(tmp_path)
    (check,) = (one for one in report.checks if one.rule == "log/request-statuses")
    assert report.summary == "No problem found: 75 requests succeeded"
    assert check.summary == "75 of 75 requests succeeded"
