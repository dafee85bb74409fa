"""Importing this makes `multiprocessing` keep its semaphores and shared memory in `TMPDIR`.

The C library keeps them in `/dev/shm`. That folder is everybody's, so the sandbox refuses it.
"""

from __future__ import annotations

import ctypes
import mmap
import os
from importlib import import_module

FOLDER = os.environ["TMPDIR"]

# A `sem_t` takes 32 bytes in glibc, and 128 at most in other libraries.
SEMAPHORE_BYTES = 128

semaphores = import_module("_multiprocessing")
NativeSemLock = semaphores.SemLock


def open_named(name: str, flags: int, mode: int = 0o600) -> int:
    return os.open(os.path.join(FOLDER, name.lstrip("/")), flags, mode)


def unlink_named(name: str) -> None:
    os.unlink(os.path.join(FOLDER, name.lstrip("/")))


class SemLock:
    """Python's own semaphore, at the address of a file that each process maps."""

    SEM_VALUE_MAX = NativeSemLock.SEM_VALUE_MAX
    name: str | None

    def __init__(self, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> None:
        self.attach(kind, maxvalue, name, os.O_CREAT | os.O_EXCL)
        is_shared = 1
        if ctypes.CDLL(None).sem_init(ctypes.c_void_p(self.native.handle), is_shared, value):
            raise ValueError(f"a semaphore cannot start at {value}")
        if unlink:
            unlink_named(name)
            self.name = None

    @classmethod
    def _rebuild(cls, _handle: int, kind: int, maxvalue: int, name: str) -> SemLock:
        """A spawned process calls this, for a semaphore that its parent made."""
        lock = cls.__new__(cls)
        lock.attach(kind, maxvalue, name, 0)
        return lock

    def attach(self, kind: int, maxvalue: int, name: str, flags: int) -> None:
        with open(open_named(name, os.O_RDWR | flags), "r+b") as file:
            file.truncate(SEMAPHORE_BYTES)
            self.memory = mmap.mmap(file.fileno(), SEMAPHORE_BYTES)
        address = ctypes.addressof(ctypes.c_char.from_buffer(self.memory))
        self.native = NativeSemLock._rebuild(address, kind, maxvalue, None)
        self.name = name

    def __getattr__(self, attribute: str) -> object:
        return getattr(self.native, attribute)


vars(semaphores).update(SemLock=SemLock, sem_unlink=unlink_named)
vars(import_module("_posixshmem")).update(shm_open=open_named, shm_unlink=unlink_named)
import_module("multiprocessing.heap").Arena._dir_candidates = [FOLDER]
