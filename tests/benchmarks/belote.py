"""The Belote referee's speed and memory, and what it costs a Hearts table. Fails if a target is missed.

python -m tests.benchmarks.belote [--deals N] [--seconds S]
"""

import argparse
import io
import multiprocessing
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from random import Random
from statistics import median, quantiles

import psutil

from arena.belote import game
from arena.core.registry import PROMPTS
from tests.belote.deals import play_out, text
from tests.belote.running import COMMAND
from tests.support import Client, Server, first_legal, meanwhile

BLOCK = 5000
"""How many different deals there are. They are sent again and again."""
DEALS_A_SECOND = 10_000
GROWTH = 1 << 20
START_SECONDS = 0.3
DELAY_MS = 5
"""What a Belote stream may add to the 99th percentile of a Hearts bot's wait."""


def block():
    """Legal deals, and the library's lines for them."""
    random, scores = Random(1), io.StringIO()
    deals = [text(play_out(random).lines) for _ in range(BLOCK)]
    assert all(game(io.StringIO(deal), scores, sys.stderr) for deal in deals)
    return "".join(deals).encode(), scores.getvalue().encode()


def cpu(process):
    return sum(process.cpu_times()[:2])


def through_the_command(deals, scores, blocks, *flags):
    """Deals a second of CPU time and of wall time, start-up included, and the resident bytes after each block."""
    began, memory = time.perf_counter(), []
    with psutil.Popen([*COMMAND, *flags], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=-1) as process:

        def feed():
            for _ in range(blocks):
                process.stdin.write(deals)
                process.stdin.flush()

        feeding = meanwhile(feed)
        for _ in range(blocks):
            if "--json" in flags:
                assert all(process.stdout.readline().endswith(b'"error": null}\n') for _ in range(BLOCK))
            else:
                assert process.stdout.read(len(scores)) == scores
            memory.append(process.memory_info().rss)
        feeding.result()
        return blocks * BLOCK / cpu(process), blocks * BLOCK / (time.perf_counter() - began), memory


def start_up(deal, *flags):
    """The median of the seconds that a whole run on one deal takes."""

    def once():
        began = time.perf_counter()
        subprocess.run([*COMMAND, *flags], input=deal, stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - began

    return median(once() for _ in range(15))


def stream(port, deals, answered):
    """Send deals flat out, and count the lines that come back."""
    client = Client(port)

    def send():
        client.send("BELOTE")
        while True:
            client.send(deals)

    meanwhile(send)
    with suppress(OSError):
        while data := client.socket.recv(1 << 20):
            answered.value += data.count(b"\n")


@contextmanager
def streaming(server, deals):
    """Gives a function that counts the deals answered so far."""
    answered = multiprocessing.RawValue("q")
    process = multiprocessing.Process(target=stream, args=(server.port, deals, answered))
    process.start()
    try:
        while answered.value < 1000 and process.is_alive():
            time.sleep(0.01)
        yield lambda: answered.value / 9
    finally:
        process.terminate()
        process.join()


def waits(server, seconds):
    """The milliseconds from each answer of a bot to its next prompt in the same game, against three `duck`."""
    client, found, answered = server.connect("timer against=duck"), [], None
    until = time.perf_counter() + seconds
    while time.perf_counter() < until:
        line = client.wait_for("END", *PROMPTS)
        if line.startswith("END"):
            answered = None
            client.lines.clear()
            continue
        if answered:
            found.append(1000 * (time.perf_counter() - answered))
        answer, answered = first_legal(line), time.perf_counter()
        client.send(answer)
    client.send("QUIT")
    client.wait_for("BYE")
    return found


def command_misses(deals, scores, count):
    blocks = max(10, count // BLOCK)
    tenth = blocks // 10
    rate, wall, memory = through_the_command(deals, scores, blocks)
    print(f"{blocks * BLOCK:,} deals: {rate:,.0f} a CPU second, {wall:,.0f} a second")
    print(f"memory: {memory[tenth - 1] / 1e6:.1f} MB after a tenth of them, {memory[-1] / 1e6:.1f} MB after all")
    if rate < DEALS_A_SECOND:
        yield f"the command should referee {DEALS_A_SECOND:,} deals a second"
    if max(memory) - memory[tenth - 1] > GROWTH:
        yield "memory should be flat"
    typed = deals.lower().replace(b" ", b", ").replace(b"\n", b"\r\n")
    for label, source, *flags in [("as typed", typed), ("--early", deals, "--early"), ("--json", deals, "--json")]:
        print(f"{label}: {through_the_command(source, scores, tenth, *flags)[0]:,.0f} deals a CPU second")
    one = b"".join(deals.splitlines(keepends=True)[:9])
    seconds = start_up(one)
    print(f"one deal, start to end: {seconds:.3f} s, and {start_up(one, '--strict'):.3f} s with a flag")
    if seconds > START_SECONDS:
        yield f"one deal should take under {START_SECONDS} s"


def server_misses(deals, scores, seconds):
    turns, alone, beside, streamed = 4, [], [], 0
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
        process = psutil.Process(server.process.pid)
        before = cpu(process)
        _, wall, _ = through_the_command(deals, scores, 20, "--server", server.address)
        print(f"--server: {wall:,.0f} deals a second, {20 * BLOCK / (cpu(process) - before):,.0f} a server CPU second")
        for _ in range(turns):
            alone += waits(server, seconds / turns)
            with streaming(server, deals) as count:
                streamed -= count()
                beside += waits(server, seconds / turns)
                streamed += count()
    slow = {}
    for label, found in [("alone", alone), ("beside a stream", beside)]:
        slow[label] = quantiles(found, n=100)[-1]
        rate = len(found) / seconds
        print(f"Hearts {label}: {rate:,.0f} moves a second; waits {median(found):.2f} ms, 99% {slow[label]:.2f} ms")
    print(f"the stream meanwhile: {streamed / seconds:,.0f} deals a second")
    if slow["beside a stream"] - slow["alone"] > DELAY_MS:
        yield f"a Belote stream should add under {DELAY_MS} ms to a Hearts bot's wait"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--deals", type=int, default=1_000_000)
    parser.add_argument("--seconds", type=float, default=10, help="of Hearts, both alone and beside a stream")
    arguments = parser.parse_args()
    deals, scores = block()
    missed = [*command_misses(deals, scores, arguments.deals), *server_misses(deals, scores, arguments.seconds)]
    sys.exit("\n".join(missed) or None)
