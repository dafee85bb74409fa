//! Folders and zips as one kind of tree. Nothing is unpacked, and a file is read only when asked for.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use tempfile::SpooledTempFile;
use zip::ZipReadOptions;
use zip::read::{Config, OwnedZipFileEntry};
use zip::result::ZipError;
// Unlike `ZipArchive`, this keeps both of two entries at one path.
use zip::unstable::read::ZipIterable;

/// The usual name of the output folder. It is never taken for a submission.
pub const OUTPUT_FOLDER: &str = "c4-grades";

/// The largest file that is read.
pub(super) const FILE_BYTES: u64 = 1 << 20;
/// The largest zip inside another. A student's `target` folder can be most of it.
pub(super) const INNER_ZIP_BYTES: u64 = 2 << 30;
/// A zip inside another is copied to memory up to this size, and beyond it to a temporary file.
const MEMORY_BYTES: usize = 4 << 20;
const ZIP_ENTRIES: usize = 1_000_000;
/// How many folders may be inside one another.
pub(super) const DEPTH: usize = 64;

const OTHER_ARCHIVES: [&str; 7] = ["7z", "rar", "tar", "gz", "tgz", "xz", "bz2"];

/// Why a submission could not be read.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Unreadable {
    #[error("{0}")]
    Submission(String),
    #[error("this machine could not read it ({0}); make room, and run the same command again")]
    Machine(io::Error),
}

impl Unreadable {
    pub(super) fn from_io(name: &str, error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::OutOfMemory => {
                Self::Machine(error)
            }
            _ => Self::Submission(format!("{name} cannot be read: {error}")),
        }
    }

    pub(super) fn too_large(name: &str) -> Self {
        Self::Submission(format!("{name} is too large; hand in only the sources"))
    }
}

trait ReadSeek: Read + Seek + Send {}
impl<T: Read + Seek + Send> ReadSeek for T {}

/// An open zip, which all its files share.
type SharedZip = Arc<Mutex<Box<dyn ReadSeek>>>;

/// A file or a folder, on disk or in a zip.
#[derive(Clone)]
pub(crate) struct Node {
    /// Bytes that are not UTF-8 are spelled out, so that different names stay different.
    pub name: String,
    pub is_name_utf8: bool,
    content: Content,
}

#[derive(Clone)]
enum Content {
    DiskFolder(PathBuf),
    DiskFile {
        path: PathBuf,
        bytes: u64,
    },
    ZipFolder(Arc<Vec<Node>>),
    ZipFile {
        zip: SharedZip,
        entry: Arc<OwnedZipFileEntry>,
    },
    /// A path in a zip that leads out of it, or is absurdly deep.
    UnsafePath(String),
}

impl Node {
    /// What is at `path`. Only this path may be a link.
    pub fn on_disk(path: &Path) -> io::Result<Self> {
        let metadata = fs::metadata(path)?;
        // `.` and `..` have no name of their own.
        let named = if path.file_name().is_some() { path.to_owned() } else { path.canonicalize()? };
        let content = match metadata.is_dir() {
            true => Content::DiskFolder(path.to_owned()),
            false => Content::DiskFile { path: path.to_owned(), bytes: metadata.len() },
        };
        Ok(Self::new(named.file_name().unwrap_or_default().as_encoded_bytes(), content))
    }

    fn new(name: &[u8], content: Content) -> Self {
        let mut text = String::new();
        for chunk in name.utf8_chunks() {
            text.push_str(chunk.valid());
            text.extend(chunk.invalid().iter().map(|byte| format!("%{byte:02X}")));
        }
        Self { name: text, is_name_utf8: str::from_utf8(name).is_ok(), content }
    }

    /// The same file under the name that the student gave it.
    pub fn renamed(&self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self.clone() }
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.content, Content::DiskFolder(_) | Content::ZipFolder(_))
    }

    pub fn is_zip(&self) -> bool {
        self.has_ending(&["zip"])
    }

    /// Whether it is a kind of archive that is not read.
    pub fn is_other_archive(&self) -> bool {
        self.has_ending(&OTHER_ARCHIVES)
    }

    /// Whether it has [`children`](Self::children), or at least an error to give for them.
    pub fn is_container(&self) -> bool {
        self.is_folder() || self.is_zip() || matches!(self.content, Content::UnsafePath(_))
    }

    pub fn has_ending(&self, endings: &[&str]) -> bool {
        !self.is_folder() && has_ending(Path::new(&self.name), endings)
    }

    /// A folder's name, or a file's without its ending.
    pub fn stem(&self) -> &str {
        match self.name.rsplit_once('.') {
            Some((stem, _)) if !self.is_folder() => stem.strip_suffix(".tar").unwrap_or(stem),
            _ => &self.name,
        }
    }

    /// A file's size.
    pub fn bytes(&self) -> u64 {
        match &self.content {
            Content::DiskFile { bytes, .. } => *bytes,
            Content::ZipFile { entry, .. } => entry.size(),
            _ => 0,
        }
    }

    /// When a file was last changed. A zip gives no time zone, so its dates are taken as UTC.
    pub fn modified(&self) -> Option<SystemTime> {
        match &self.content {
            Content::DiskFile { path, .. } => fs::metadata(path).ok()?.modified().ok(),
            Content::ZipFile { entry, .. } => {
                humantime::parse_rfc3339_weak(&entry.last_modified()?.to_string()).ok()
            }
            _ => None,
        }
    }

    /// What is in a folder or a zip, by name, without links and litter.
    pub fn children(&self) -> Result<Vec<Self>, Unreadable> {
        let failed = |error| Unreadable::from_io(&self.name, error);
        match &self.content {
            Content::DiskFolder(path) => list_folder(path).map_err(failed),
            Content::ZipFolder(children) => Ok(children.to_vec()),
            Content::DiskFile { path, .. } => {
                self.list_zip(Box::new(BufReader::new(File::open(path).map_err(failed)?)))
            }
            Content::ZipFile { .. } => {
                let mut copy = SpooledTempFile::new(MEMORY_BYTES);
                self.copy_to(&mut copy, INNER_ZIP_BYTES)?;
                self.list_zip(Box::new(copy))
            }
            Content::UnsafePath(path) => Err(Unreadable::Submission(format!(
                "the zip has the unsafe path {path}; make it again from the folder"
            ))),
        }
    }

    /// A file's contents.
    pub fn read(&self) -> Result<Vec<u8>, Unreadable> {
        let mut bytes = Vec::new();
        self.copy_to(&mut bytes, FILE_BYTES)?;
        Ok(bytes)
    }

    fn copy_to(&self, target: &mut impl Write, limit: u64) -> Result<(), Unreadable> {
        if self.bytes() > limit {
            return Err(Unreadable::too_large(&self.name));
        }
        // A zip can lie about a size, so no more is taken than it declares.
        let mut copy = |file: &mut dyn Read| io::copy(&mut file.take(self.bytes() + 1), target);
        let copied = match &self.content {
            Content::DiskFile { path, .. } => File::open(path).and_then(|mut file| copy(&mut file)),
            Content::ZipFile { zip, entry } => {
                let mut zip = zip.lock().unwrap_or_else(PoisonError::into_inner);
                let entry = OwnedZipFileEntry::as_ref(entry);
                let file = entry.with_reader(&mut *zip, ZipReadOptions::new());
                copy(&mut file.map_err(|error| self.broken_zip(&error))?)
            }
            _ => Err(ErrorKind::IsADirectory.into()),
        };
        match copied.map_err(|error| Unreadable::from_io(&self.name, error))? {
            copied if copied > self.bytes() => Err(Unreadable::too_large(&self.name)),
            _ => Ok(()),
        }
    }

    fn broken_zip(&self, error: &ZipError) -> Unreadable {
        Unreadable::Submission(format!("{}: {error}; make the zip again", self.name))
    }

    fn list_zip(&self, mut reader: Box<dyn ReadSeek>) -> Result<Vec<Self>, Unreadable> {
        let broken = |error| self.broken_zip(&error);
        let mut directory = ZipIterable::try_new(&mut reader, Config::default()).map_err(broken)?;
        if directory.len() > ZIP_ENTRIES {
            return Err(Unreadable::too_large(&self.name));
        }
        let mut top = ZipFolder::default();
        for entry in directory.files().map_err(broken)? {
            top.insert(entry.map_err(broken)?.into());
        }
        Ok(top.into_nodes(&Arc::new(Mutex::new(reader))))
    }
}

/// A folder in a zip, while the zip's entries are being sorted into folders.
#[derive(Default)]
struct ZipFolder {
    folders: BTreeMap<Vec<u8>, Self>,
    files: Vec<(Vec<u8>, OwnedZipFileEntry)>,
    unsafe_path: Option<String>,
}

impl ZipFolder {
    fn insert(&mut self, entry: OwnedZipFileEntry) {
        let path = entry.name_raw().to_owned();
        // PowerShell writes backslashes. In a legacy code page, that byte can be half of a letter.
        let has_backslashes = !path.contains(&b'/') || str::from_utf8(&path).is_ok();
        let is_separator = |byte: &u8| *byte == b'/' || has_backslashes && *byte == b'\\';
        let mut parts = path.split(is_separator).enumerate().peekable();
        let mut folder = self;
        while let Some((depth, part)) = parts.next() {
            if part == b".." || depth > DEPTH {
                folder.unsafe_path = Some(format!("{:.200}", String::from_utf8_lossy(&path)));
                return;
            } else if part.is_empty() || part == b"." {
                continue;
            } else if is_litter(part) {
                return;
            } else if parts.peek().is_some() {
                folder = folder.folders.entry(part.to_owned()).or_default();
            } else if !entry.is_symlink() {
                return folder.files.push((part.to_owned(), entry));
            }
        }
    }

    fn into_nodes(self, zip: &SharedZip) -> Vec<Node> {
        let mut nodes = Vec::new();
        for (name, folder) in self.folders {
            nodes.push(Node::new(&name, Content::ZipFolder(Arc::new(folder.into_nodes(zip)))));
        }
        for (name, entry) in self.files {
            let content = Content::ZipFile { zip: Arc::clone(zip), entry: Arc::new(entry) };
            nodes.push(Node::new(&name, content));
        }
        nodes.extend(self.unsafe_path.map(|path| Node::new(b"..", Content::UnsafePath(path))));
        nodes.sort_by(|a, b| a.name.cmp(&b.name));
        nodes
    }
}

fn list_folder(folder: &Path) -> io::Result<Vec<Node>> {
    let mut nodes = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (kind, path) = (entry.file_type()?, entry.path());
        let is_wanted = kind.is_file() || kind.is_dir() && !is_output_folder(&path);
        if is_wanted && !is_litter(entry.file_name().as_encoded_bytes()) {
            nodes.push(Node::on_disk(&path)?);
        }
    }
    nodes.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(nodes)
}

/// An output folder holds students' sources, whatever `--out` has called it.
fn is_output_folder(folder: &Path) -> bool {
    let records = folder.join("records");
    records.is_dir() && (records.join("class").is_dir() || folder.join("grades.json").is_file())
}

/// Hidden files, build output, and what file managers leave behind.
fn is_litter(name: &[u8]) -> bool {
    let litter = ["target", "__MACOSX", "Thumbs.db", "desktop.ini", OUTPUT_FOLDER];
    name.starts_with(b".") || litter.iter().any(|litter| litter.as_bytes() == name)
}

pub(super) fn has_ending(path: &Path, endings: &[&str]) -> bool {
    let ending = path.extension().unwrap_or_default();
    endings.iter().any(|wanted| ending.eq_ignore_ascii_case(wanted))
}
