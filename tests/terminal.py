"""Runs `wiki` on a real terminal: a pseudo-terminal, or on Windows a pseudo-console."""

import os
import re
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager, suppress

COLUMNS, ROWS = 80, 200
SECONDS = 60
# Wine gives a process a pseudo-console, but not as its standard streams.
ATTACH = """
import os, subprocess, sys
keys, screen = (os.open(name, os.O_RDWR) for name in ("CONIN$", "CONOUT$"))
sys.exit(subprocess.call(sys.argv[1:], stdin=keys, stdout=screen, stderr=screen))
"""


def plain(screen):
    """Return what was shown, without colours and other control sequences."""
    screen = re.sub(r"\x1b\[(\d*)C", lambda right: " " * int(right[1] or 1), screen)
    return re.sub(r"\x1b\[[\d;?]*[a-zA-Z]|\x1b\].*?(?:\x1b\\|\a)", "", screen)


def on_a_terminal(wiki, command, *answers):
    """Run a command, typing each answer once its prompt has been shown. Return all it shows."""
    line = [sys.executable, "-m", "wikiagent", *command.split(), "--vault", str(wiki.root)]
    shown, seen = bytearray(), 0

    def screen():
        return bytes(shown).decode(errors="replace")

    def watch(output):
        with suppress(OSError):  # How Linux says that the other end has closed.
            while data := os.read(output, 4096):
                shown.extend(data)
        os.close(output)

    def wait_until(condition):
        deadline = time.monotonic() + SECONDS
        while not condition():
            assert time.monotonic() < deadline and not exit_code(), screen()
            time.sleep(0.01)

    with (_console if os.name == "nt" else _pty)(line) as (output, keys, takes_keys, exit_code):
        watcher = threading.Thread(target=watch, args=(output,), daemon=True)
        watcher.start()
        for prompt, answer in answers:
            wait_until(lambda prompt=prompt, seen=seen: prompt in plain(screen())[seen:])
            seen = len(plain(screen()))
            if len(answer) == 1:
                wait_until(takes_keys)
            os.write(keys, answer.replace("\n", "\r").encode())
        wait_until(lambda: exit_code() is not None)
        assert exit_code() == 0, screen()
    watcher.join(SECONDS)
    return screen()


@contextmanager
def _pty(line):
    import termios

    ours, theirs = os.openpty()
    termios.tcsetwinsize(ours, (ROWS, COLUMNS))
    process = subprocess.Popen(line, stdin=theirs, stdout=theirs, stderr=theirs)
    os.close(theirs)

    def takes_keys():
        # What is typed before the terminal takes single keys is thrown away.
        return not termios.tcgetattr(ours)[3] & termios.ICANON

    try:
        yield os.dup(ours), ours, takes_keys, process.poll
    finally:
        process.kill()
        process.wait()
        os.close(ours)


@contextmanager
def _console(line):
    """`subprocess` cannot give a process a pseudo-console, so this asks Windows itself."""
    import _winapi
    import ctypes
    from ctypes import byref, c_size_t, c_uint32, c_void_p, sizeof
    from msvcrt import get_osfhandle

    class Startup(ctypes.Structure):
        """STARTUPINFOEXW of 64-bit Windows. Its standard handles stay empty."""

        _fields_ = (
            ("size", c_uint32),
            ("before", c_uint32 * 14),
            ("flags", c_uint32),
            ("after", c_void_p * 5),
            ("attributes", c_void_p),
        )

    use_std_handles, extended_startup, pseudo_console = 0x100, 0x80000, 0x20016
    kernel = ctypes.WinDLL("kernel32")
    (typed, keys), (output, printed) = os.pipe(), os.pipe()
    console, attributes = c_void_p(), ctypes.create_string_buffer(256)
    with ExitStack() as stack:
        stack.callback(os.close, keys)
        ends = (c_void_p(get_osfhandle(end)) for end in (typed, printed))
        assert kernel.CreatePseudoConsole(ROWS << 16 | COLUMNS, *ends, 0, byref(console)) == 0
        stack.callback(kernel.ClosePseudoConsole, console)
        os.close(typed), os.close(printed)
        room = c_size_t(sizeof(attributes))
        assert kernel.InitializeProcThreadAttributeList(attributes, 1, 0, byref(room))
        assert kernel.UpdateProcThreadAttribute(
            attributes, 0, c_size_t(pseudo_console), console, c_size_t(sizeof(console)), None, None
        )
        startup = Startup(sizeof(Startup), flags=use_std_handles)
        startup.attributes = ctypes.addressof(attributes)
        text = ctypes.create_unicode_buffer(
            subprocess.list2cmdline([sys.executable, "-c", ATTACH, *line])
        )
        started = (c_void_p * 3)()
        assert kernel.CreateProcessW(
            None, text, None, None, False, extended_startup, None, None, byref(startup), started
        )
        process, thread, _ = started
        _winapi.CloseHandle(thread)
        stack.callback(_winapi.CloseHandle, process)
        stack.callback(kernel.TerminateProcess, c_void_p(process), 1)

        def exit_code():
            code = _winapi.GetExitCodeProcess(process)
            return None if code == _winapi.STILL_ACTIVE else code

        yield output, keys, lambda: True, exit_code
