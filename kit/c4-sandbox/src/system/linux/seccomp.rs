//! The system calls that a program may not make, for what Landlock does not guard.

use std::collections::BTreeMap;
use std::{env, io};

use landlock::AccessFs;
use libc::{BPF_ABS, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W};
use seccompiler::SeccompCmpOp::{Eq, MaskedEq, Ne};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule, TargetArch, sock_filter,
};

use super::landlock::Abilities;

/// Leaving the process group would be a way to outlive it. These calls succeed and do nothing.
const LEAVING: &[i64] = &[libc::SYS_setsid, libc::SYS_setpgid];

/// Landlock does not guard a file's mode, owner, dates and attributes. These do nothing either.
const METADATA: &[i64] = &[
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_lchown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utime,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utimes,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_futimesat,
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    452, // fchmodat2
    463, // setxattrat
    466, // removexattrat
];

/// Memory, semaphores and queues that go by a number or a name, which any program could use.
const SHARING: &[i64] = &[
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_semget,
    libc::SYS_semop,
    libc::SYS_semtimedop,
    libc::SYS_semctl,
    libc::SYS_msgget,
    libc::SYS_msgsnd,
    libc::SYS_msgrcv,
    libc::SYS_msgctl,
    libc::SYS_mq_open,
    libc::SYS_mq_unlink,
];

/// Calls that hinder another process, if the argument at this place names one.
const MEDDLING: &[(i64, u8)] = &[
    (libc::SYS_prlimit64, 0),
    (libc::SYS_setpriority, 1),
    (libc::SYS_sched_setaffinity, 0),
    (libc::SYS_sched_setscheduler, 0),
    (libc::SYS_sched_setattr, 0),
];

/// The calls that open a file, each with the place of its flags.
const OPENING: &[(i64, u8)] = &[
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_open, 1),
    (libc::SYS_openat, 2),
];

// The requests that have the kernel signal a process when a file is ready.
const F_SETOWN_EX: i32 = 15;
const FIOSETOWN: i32 = 0x8901;
const SIOCSPGRP: i32 = 0x8902;

/// The bits of a socket's type that are not flags.
const SOCKET_TYPE: u64 = 0xf;

/// For every program: it stays in its process group, where we can count it and end it.
pub(super) fn staying() -> io::Result<BpfProgram> {
    Calls::staying().answered_with(0)
}

/// No network, and no hindering of other programs.
pub(super) fn offline() -> io::Result<BpfProgram> {
    Calls::refused(false).answered_with(libc::EPERM)
}

/// For a confined program, on a kernel whose Landlock has `abilities`.
pub(super) fn confining(abilities: Abilities) -> io::Result<Vec<BpfProgram>> {
    let mut ignored = Calls::staying();
    ignored.always(METADATA);
    // Python's `multiprocessing.Manager` opens Unix sockets. That is safe only where Landlock keeps
    // a program from the sockets of others.
    let mut refused = Calls::refused(abilities.files.contains(AccessFs::ResolveUnix));
    refused.always(SHARING);
    // A filter cannot see what these calls are asked to do. Told that they are missing, libraries
    // fall back to older ones.
    let mut missing = Calls::default();
    missing.always(&[libc::SYS_clone3]);

    if !abilities.files.contains(AccessFs::Truncate) {
        // These would empty a file without opening it for writing.
        refused.always(&[libc::SYS_truncate]);
        for &(call, flags) in OPENING {
            for mode in [libc::O_RDONLY, libc::O_ACCMODE] {
                let mask = (libc::O_ACCMODE | libc::O_TRUNC) as u64;
                refused.when(call, flags, MaskedEq(mask), mode | libc::O_TRUNC);
            }
        }
        missing.always(&[libc::SYS_openat2]);
    }
    if !abilities.signals {
        // The supervisor checks the other ways to send a signal.
        refused.when(libc::SYS_fcntl, 1, Eq, libc::F_SETOWN);
        refused.when(libc::SYS_fcntl, 1, Eq, F_SETOWN_EX);
        refused.when(libc::SYS_ioctl, 1, Eq, FIOSETOWN);
        refused.when(libc::SYS_ioctl, 1, Eq, SIOCSPGRP);
        missing.always(&[libc::SYS_pidfd_send_signal]);
    }
    Ok(vec![
        ignored.answered_with(0)?,
        refused.answered_with(libc::EPERM)?,
        missing.answered_with(libc::ENOSYS)?,
        without_x32(),
    ])
}

/// System calls, each with the cases in which it is caught. None listed means always.
#[derive(Default)]
struct Calls(BTreeMap<i64, Vec<Case>>);

/// The argument at a place, a comparison, and what it is compared with.
type Case = (u8, SeccompCmpOp, i32);

impl Calls {
    /// The calls by which a process would get away from its group, or from the census.
    fn staying() -> Self {
        let mut calls = Self::default();
        calls.always(LEAVING);
        calls.when(libc::SYS_prctl, 0, Eq, libc::PR_SET_CHILD_SUBREAPER);
        calls
    }

    fn refused(allows_unix_sockets: bool) -> Self {
        let mut calls = Self::default();
        if allows_unix_sockets {
            calls.when(libc::SYS_socket, 0, Ne, libc::AF_UNIX);
        } else {
            calls.always(&[libc::SYS_socket]);
            // One of a pair of datagram sockets can still be sent to any address. For Unix sockets,
            // "raw" means datagram too.
            calls.when(libc::SYS_socketpair, 1, MaskedEq(SOCKET_TYPE), libc::SOCK_DGRAM);
            calls.when(libc::SYS_socketpair, 1, MaskedEq(SOCKET_TYPE), libc::SOCK_RAW);
        }
        // With io_uring, sockets can be opened without the `socket` call.
        calls.always(&[libc::SYS_io_uring_setup]);
        for &(call, argument) in MEDDLING {
            calls.when(call, argument, Ne, 0);
        }
        // This flag makes a sibling, which no census would find.
        calls.when(libc::SYS_clone, 0, MaskedEq(libc::CLONE_PARENT as u64), libc::CLONE_PARENT);
        calls
    }

    fn always(&mut self, calls: &[i64]) {
        self.0.extend(calls.iter().map(|&call| (call, Vec::new())));
    }

    fn when(&mut self, call: i64, argument: u8, comparison: SeccompCmpOp, value: i32) {
        self.0.entry(call).or_default().push((argument, comparison, value));
    }

    /// A filter under which these calls do nothing but return `error`, where 0 is success.
    fn answered_with(self, error: i32) -> io::Result<BpfProgram> {
        self.compile(SeccompAction::Errno(error as u32)).map_err(io::Error::other)
    }

    fn compile(self, action: SeccompAction) -> Result<BpfProgram, BackendError> {
        let rule = |(argument, comparison, value): Case| {
            let width = SeccompCmpArgLen::Dword;
            SeccompRule::new(vec![SeccompCondition::new(
                argument,
                width,
                comparison,
                value as u64,
            )?])
        };
        let mut rules = BTreeMap::new();
        for (call, cases) in self.0 {
            rules.insert(call, cases.into_iter().map(rule).collect::<Result<_, _>>()?);
        }
        let processor = TargetArch::try_from(env::consts::ARCH)?;
        SeccompFilter::new(rules, SeccompAction::Allow, action, processor)?.try_into()
    }
}

/// Some x86-64 kernels offer every call again under a higher number, which the other filters miss.
fn without_x32() -> BpfProgram {
    const FIRST_X32_CALL: u32 = 1 << 30;
    vec![
        LOAD_CALL_NUMBER,
        instruction(BPF_JMP | BPF_JGE | BPF_K, 1, FIRST_X32_CALL),
        instruction(BPF_RET | BPF_K, 0, libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32),
        instruction(BPF_RET | BPF_K, 0, libc::SECCOMP_RET_ALLOW),
    ]
}

/// A filter that holds each of `calls` until a supervisor has answered it.
pub(super) fn notifying(calls: &[i64]) -> BpfProgram {
    let mut filter = vec![LOAD_CALL_NUMBER];
    for &call in calls {
        filter.push(instruction(BPF_JMP | BPF_JEQ | BPF_K, 1, call as u32));
        filter.push(instruction(BPF_RET | BPF_K, 0, libc::SECCOMP_RET_USER_NOTIF));
    }
    filter.push(instruction(BPF_RET | BPF_K, 0, libc::SECCOMP_RET_ALLOW));
    filter
}

const LOAD_CALL_NUMBER: sock_filter =
    instruction(BPF_LD | BPF_W | BPF_ABS, 0, std::mem::offset_of!(libc::seccomp_data, nr) as u32);

const fn instruction(code: u32, skip_if_false: u8, operand: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: skip_if_false, k: operand }
}
