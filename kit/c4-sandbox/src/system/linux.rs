//! Confinement on Linux: Landlock for files and signals, seccomp for what Landlock leaves out.
#![allow(unsafe_code, reason = "process set-up")]

use std::collections::BTreeMap;
use std::error::Error;
use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, Scope, path_beneath_rules,
};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule, TargetArch,
};

use crate::{Confinement, Limits};

/// The first Landlock version that covers signals.
const VERSION: ABI = ABI::V6;

/// What any program needs to read in order to start.
const SYSTEM: &[&str] = &[
    "/bin",
    "/lib",
    "/lib64",
    "/usr/bin",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/nix/store",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/ld.so.conf",
    "/etc/ld.so.conf.d",
    "/dev/urandom",
    "/dev/zero",
];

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

/// Every way to open a socket of any kind, but for a private pair.
const NETWORK: &[i64] = &[libc::SYS_socket, libc::SYS_io_uring_setup];

/// Calls that hinder another process, if the argument at this place names one.
const MEDDLING: &[(i64, u8)] = &[
    (libc::SYS_prlimit64, 0),
    (libc::SYS_setpriority, 1),
    (libc::SYS_sched_setaffinity, 0),
    (libc::SYS_sched_setscheduler, 0),
    (libc::SYS_sched_setattr, 0),
];

pub(crate) fn can_confine() -> Result<(), String> {
    ruleset(&Confinement::default())
        .map(drop)
        .and(filters(true).map(drop))
        .map_err(|error| error.to_string())
}

/// Arranges for `command` to stay in its process group, and within its confinement if it has one.
pub(crate) fn guard(command: &mut Command, limits: &Limits) -> io::Result<()> {
    let failed = |error: Box<dyn Error>| io::Error::other(error.to_string());
    let is_confined = limits.confinement.is_some();
    let mut ruleset = limits.confinement.as_ref().map(ruleset).transpose().map_err(failed)?;
    let filters = if is_confined {
        filters(true).map_err(failed)?
    } else {
        filters(false).unwrap_or_default()
    };
    // SAFETY: everything is built by now. Between fork and exec this makes only system calls.
    unsafe {
        command.pre_exec(move || {
            let is_restricted =
                ruleset.take().is_none_or(|ruleset| ruleset.restrict_self().is_ok());
            let is_filtered =
                filters.iter().all(|filter| seccompiler::apply_filter(filter).is_ok());
            if is_confined && !(is_restricted && is_filtered) {
                return Err(io::Error::from_raw_os_error(libc::ENOSYS));
            }
            Ok(())
        });
    }
    Ok(())
}

fn ruleset(confinement: &Confinement) -> Result<RulesetCreated, Box<dyn Error>> {
    let (read, all) = (AccessFs::from_read(VERSION), AccessFs::from_all(VERSION));
    // By default the library would silently skip whatever the kernel lacks.
    let ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    let ruleset = ruleset.handle_access(all)?.scope(Scope::from_all(VERSION))?.create()?;
    let ruleset = match &confinement.readable {
        Some(paths) => ruleset
            .add_rules(path_beneath_rules(SYSTEM, read))?
            .add_rules(path_beneath_rules(paths, read))?,
        None => ruleset.add_rules(path_beneath_rules(["/"], read))?,
    };
    let devices = AccessFs::MakeBlock | AccessFs::MakeChar;
    let ruleset = ruleset.add_rules(path_beneath_rules(["/dev/null"], all))?;
    Ok(ruleset.add_rules(path_beneath_rules(&confinement.writable, all & !devices))?)
}

fn filters(is_confined: bool) -> Result<Vec<BpfProgram>, Box<dyn Error>> {
    let machine = TargetArch::try_from(std::env::consts::ARCH)?;
    let always =
        |calls: &[i64]| calls.iter().map(|&call| (call, Vec::new())).collect::<BTreeMap<_, _>>();
    let filter = |rules, error: i32| {
        SeccompFilter::new(
            rules,
            SeccompAction::Allow,
            SeccompAction::Errno(error as u32),
            machine,
        )?
        .try_into()
    };
    if !is_confined {
        return Ok(vec![filter(always(LEAVING), 0)?]);
    }
    let mut refused = always(NETWORK);
    for &(call, place) in MEDDLING {
        let names_another =
            SeccompCondition::new(place, SeccompCmpArgLen::Dword, SeccompCmpOp::Ne, 0)?;
        refused.insert(call, vec![SeccompRule::new(vec![names_another])?]);
    }
    Ok(vec![filter(always(&[LEAVING, METADATA].concat()), 0)?, filter(refused, libc::EPERM)?])
}
