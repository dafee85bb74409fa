//! Confinement on Linux: Landlock for files, seccomp for the network, and a supervisor for what an
//! older Landlock lacks.
#![allow(unsafe_code, reason = "process set-up")]

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::OnceLock;

use landlock::AccessFs;
use rustix::process::Pid;

use super::landlock::Abilities;
use super::seccomp;
use super::supervisor::Supervisor;
use crate::limits::Confinement;

pub(crate) const CONFINEMENT_ADVICE: &str = "That takes Linux 5.15 or newer, with Landlock enabled";

/// Linux needs no other program to confine one.
pub(crate) fn wrap(command: Command, _: Option<&Confinement>) -> Command {
    command
}

/// Starts `command` with `spawn`, so that it stays in the process group of `leader`, and within its
/// confinement if it has one.
pub(crate) fn spawn_guarded(
    mut command: Command,
    confinement: Option<&Confinement>,
    leader: Pid,
    spawn: fn(Command) -> io::Result<Child>,
) -> io::Result<Child> {
    let Some(confinement) = confinement else {
        // On a system with no seccomp, a trusted program still runs.
        let staying = seccomp::staying().unwrap_or_default();
        // SAFETY: the filter is built by now. Between fork and exec this makes only system calls.
        unsafe {
            command.pre_exec(move || {
                adopt_orphans();
                _ = seccompiler::apply_filter(&staying);
                Ok(())
            });
        }
        return spawn(command);
    };

    let abilities = abilities()?;
    let mut ruleset = Some(abilities.ruleset(confinement)?);
    let filters = seccomp::confining(abilities)?;
    // SAFETY: everything is built by now. Between fork and exec this makes only system calls.
    unsafe {
        command.pre_exec(move || {
            adopt_orphans();
            let is_confined = ruleset.take().is_some_and(|rules| rules.restrict_self().is_ok())
                && filters.iter().all(|filter| seccompiler::apply_filter(filter).is_ok());
            if is_confined { Ok(()) } else { Err(io::Error::last_os_error()) }
        });
    }
    if abilities.signals {
        return spawn(command);
    }
    let own_folders = confinement.writable.iter();
    let renames_within = (!abilities.files.contains(AccessFs::Refer))
        .then(|| own_folders.filter_map(|folder| folder.canonicalize().ok()).collect());
    Supervisor { leader, renames_within }.start(|| spawn(command))
}

fn abilities() -> io::Result<Abilities> {
    static FOUND: OnceLock<Abilities> = OnceLock::new();
    match FOUND.get() {
        Some(&abilities) => Ok(abilities),
        None => Abilities::detect().inspect(|&abilities| _ = FOUND.set(abilities)),
    }
}

/// Makes this process the parent of its orphaned descendants, so that a census finds them.
fn adopt_orphans() {
    _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
}

/// Keeps `command` from the network and from hindering other programs, even where the system
/// cannot confine it in full.
pub fn keep_offline(command: &mut Command) -> io::Result<()> {
    let refused = seccomp::offline()?;
    // SAFETY: the filter is built by now. Between fork and exec this makes only system calls.
    unsafe {
        command.pre_exec(move || {
            seccompiler::apply_filter(&refused).map_err(|_| io::Error::last_os_error())
        });
    }
    Ok(())
}
