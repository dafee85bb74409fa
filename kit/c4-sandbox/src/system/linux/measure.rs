//! What programs use, from `/proc` and the kernel's clocks.
#![allow(unsafe_code, reason = "another process's clock")]

use std::fs;
use std::time::Duration;

use crate::census::{Census, MOST_COUNTED, Member, TICK};

/// The processor time of all the threads that `process` has had.
pub(crate) fn cpu_time(process: u32) -> Option<Duration> {
    // The kernel's id for this clock. `clock_getcpuclockid` would spend a system call on checking it.
    const SCHEDULER_CLOCK: libc::clockid_t = 2;
    let clock = (!(process as libc::clockid_t) << 3) | SCHEDULER_CLOCK;
    // SAFETY: all zeros are a valid time, and the call writes only to the variable that it is given.
    let time = unsafe {
        let mut time: libc::timespec = std::mem::zeroed();
        (libc::clock_gettime(clock, &mut time) == 0).then_some(time)?
    };
    Some(Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// `root` and its descendants. Orphans are among them, since `root` adopts them.
pub(crate) fn census(root: u32) -> Census {
    let mut census = Census { members: Vec::new(), is_complete: true };
    let mut unvisited = vec![root];
    while let Some(id) = unvisited.pop() {
        if census.members.len() == MOST_COUNTED {
            return Census { is_complete: false, ..census };
        }
        match member(id, &mut unvisited) {
            Some(member) => census.members.push(member),
            None => census.is_complete = false,
        }
    }
    census
}

/// Its children are listed before its own figures are read. So a child that ends meanwhile is
/// found to be missing, and its time is neither lost unnoticed nor counted twice.
fn member(id: u32, children: &mut Vec<u32>) -> Option<Member> {
    let mut threads = Vec::new();
    for thread in fs::read_dir(format!("/proc/{id}/task")).ok()? {
        let thread = thread.ok()?.path();
        let listed = fs::read_to_string(thread.join("children")).unwrap_or_default();
        children.extend(listed.split_whitespace().filter_map(|child| child.parse::<u32>().ok()));
        threads.push(thread);
    }
    let mut member = Member { id, cpu: cpu_time(id)?, ..Member::default() };
    for thread in threads {
        // The second field is the program's name, in brackets. It may hold any bytes.
        let line = fs::read(thread.join("stat")).ok()?;
        let line = String::from_utf8_lossy(&line);
        let fields: Vec<&str> = line.rsplit_once(')')?.1.split_whitespace().collect();
        // Numbered as in proc_pid_stat(5).
        let field = |number: usize| fields.get(number - 3).copied();
        let number = |number: usize| field(number)?.parse::<u32>().ok();
        let (state, children_user, children_system) = (field(3)?, number(16)?, number(17)?);
        // `D` is waiting for a disk, which is the machine's delay as much as waiting for a core is.
        member.is_runnable |= matches!(state, "R" | "D");
        member.is_stopped |= state == "T";
        member.threads += usize::from(!matches!(state, "Z" | "X"));
        member.ended_children_cpu = TICK * children_user.saturating_add(children_system);
    }
    member.memory = private_memory(id).unwrap_or_default();
    Some(member)
}

/// The resident bytes of `process`, without the files, such as libraries, that others map too.
fn private_memory(process: u32) -> Option<u64> {
    let figures = fs::read_to_string(format!("/proc/{process}/statm")).ok()?;
    let mut pages = figures.split_whitespace().skip(1).flat_map(str::parse::<u64>);
    let (resident, shared) = (pages.next()?, pages.next()?);
    Some(resident.saturating_sub(shared) * rustix::param::page_size() as u64)
}

/// The bytes of memory that are free for more programs. Only Linux can tell.
pub fn available_memory() -> Option<u64> {
    figure("/proc/meminfo", "MemAvailable:").map(|kibibytes| kibibytes << 10)
}

/// How many processes the kernel has ever killed for want of memory.
pub(crate) fn out_of_memory_kills() -> Option<u64> {
    figure("/proc/vmstat", "oom_kill ")
}

fn figure(file: &str, label: &str) -> Option<u64> {
    let figures = fs::read_to_string(file).ok()?;
    let line = figures.lines().find_map(|line| line.strip_prefix(label))?;
    line.split_whitespace().next()?.parse().ok()
}
