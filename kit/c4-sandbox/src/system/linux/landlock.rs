//! Which files a confined program may touch, with Landlock.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs, io};

use landlock::{
    ABI, Access, AccessFs, BitFlags, CompatLevel, Compatible, PathBeneath, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, RulesetError, Scope,
};
use rustix::fs::{Mode, OFlags};

use crate::limits::Confinement;
use crate::shortage::Shortage;

/// The system's programs, libraries and their data.
const SYSTEM: &[&str] = &[
    "/bin",
    "/lib",
    "/lib64",
    "/usr/bin",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/share",
    "/usr/local/lib",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/ld.so.conf",
    "/etc/ld.so.conf.d",
    "/etc/localtime",
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/sys/devices/system/cpu",
];

/// Holds the system's programs, but also whatever users build.
const NIX_STORE: &str = "/nix/store";

/// The settings without which a language's runtime does not start, as in `/etc/java-17-openjdk`.
static RUNTIME_SETTINGS: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let entries = fs::read_dir("/etc").into_iter().flatten().flatten();
    let is_runtimes =
        |name: &str| ["java", "python3", "perl"].iter().any(|it| name.starts_with(it));
    let settings = entries.filter(|entry| is_runtimes(&entry.file_name().to_string_lossy()));
    settings.map(|entry| entry.path()).chain(["/etc/ssl/openssl.cnf".into()]).collect()
});

/// Whether `path` is part of the system, and so none of the user's.
pub fn is_system_file(path: &Path) -> bool {
    SYSTEM.iter().any(|system| path.starts_with(system))
}

/// What this kernel's Landlock can guard. Something else has to stand in for the rest.
#[derive(Clone, Copy)]
pub(super) struct Abilities {
    /// The kinds of access to files.
    pub files: BitFlags<AccessFs>,
    /// Whether it can keep signals within a program.
    pub signals: bool,
}

impl Abilities {
    /// Found by trying each, since some kernels report a version whose features they refuse.
    ///
    /// `C4_LANDLOCK_VERSION` leaves out all that is newer, to test what older kernels get.
    pub fn detect() -> io::Result<Self> {
        let newest = env::var("C4_LANDLOCK_VERSION").ok().and_then(|text| text.parse::<i32>().ok());
        let version = newest.map_or(ABI::V9, ABI::from);
        let mut files = BitFlags::empty();
        for access in AccessFs::from_all(version) {
            files.set(access, works(strict().handle_access(access))?);
        }
        if !files.contains(AccessFs::from_all(ABI::V1)) {
            return Err(io::Error::other("Landlock is missing or turned off"));
        }
        let scopes = Scope::from_all(version);
        Ok(Self { files, signals: !scopes.is_empty() && works(strict().scope(scopes))? })
    }

    /// The rules for `confinement`, ready to be applied.
    pub fn ruleset(self, confinement: &Confinement) -> io::Result<RulesetCreated> {
        let read = AccessFs::from_read(ABI::V1);
        let write = self.files & !(AccessFs::MakeBlock | AccessFs::MakeChar);

        let mut ruleset = strict().handle_access(self.files).map_err(cause)?;
        if self.signals {
            ruleset = ruleset.scope(Scope::from_all(ABI::V6)).map_err(cause)?;
        }
        let mut ruleset = ruleset.create().map_err(cause)?;
        let everything = [PathBuf::from("/")];
        let readable = confinement.readable.as_deref().unwrap_or(&everything);
        let system = SYSTEM.iter().chain([&NIX_STORE]).map(Path::new);
        for path in system.chain(RUNTIME_SETTINGS.iter().chain(readable).map(PathBuf::as_path)) {
            allow(&mut ruleset, path, read)?;
        }
        allow(&mut ruleset, Path::new("/dev/null"), write)?;
        for path in &confinement.writable {
            allow(&mut ruleset, path, write)?;
        }
        Ok(ruleset)
    }
}

/// By default the library would silently skip whatever the kernel lacks.
fn strict() -> Ruleset {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement)
}

/// Whether the kernel accepts `ruleset`. A shortage says nothing about that, so it is an error.
fn works(ruleset: Result<Ruleset, RulesetError>) -> io::Result<bool> {
    match ruleset.and_then(Ruleset::create).map_err(cause) {
        Err(error) if Shortage::behind(&error).is_some() => Err(error),
        created => Ok(created.is_ok()),
    }
}

/// The system's error behind `error`, if there is one.
fn cause(error: RulesetError) -> io::Error {
    let first: &dyn std::error::Error = &error;
    let mut causes = std::iter::successors(Some(first), |error| error.source());
    let code = causes.find_map(|error| error.downcast_ref::<io::Error>()?.raw_os_error());
    code.map_or_else(|| io::Error::other(error), io::Error::from_raw_os_error)
}

/// A path that is not there is skipped. One that we have no file descriptor for is an error, or
/// the program would be refused its own files and be blamed for failing.
fn allow(ruleset: &mut RulesetCreated, path: &Path, access: BitFlags<AccessFs>) -> io::Result<()> {
    let opened = rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty());
    let file = match opened.map_err(io::Error::from) {
        Ok(file) => fs::File::from(file),
        Err(error) if Shortage::behind(&error).is_some() => return Err(error),
        Err(_) => return Ok(()),
    };
    let is_folder = file.metadata()?.is_dir();
    let access = if is_folder { access } else { access & AccessFs::from_file(ABI::V9) };
    ruleset.add_rule(PathBeneath::new(file, access)).map_err(cause)?;
    Ok(())
}
