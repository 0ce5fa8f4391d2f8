//! One file from the network to its place, whole and verified or not at all.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use sha2::{Digest, Sha256};
use ureq::config::RedirectAuthHeaders;
use ureq::http::StatusCode;
use ureq::tls::{RootCerts, TlsConfig};

use crate::{Error, PinnedFile, Store};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const LOCK_POLL: Duration = Duration::from_millis(50);
const PARTIAL: &str = "part";

/// How often a request is made again after "429 Too Many Requests", and the longest wait before.
const RETRIES: u32 = 4;
const LONGEST_WAIT: Duration = Duration::from_secs(30);

/// Streams `url` to a temporary file beside `to`, checks it, and renames it.
pub fn download(
    url: &str,
    expected: &PinnedFile,
    to: &Path,
    store: &Store,
    progress: &dyn Fn(u64),
) -> Result<(), Error> {
    let failed = |cause: String| Error::Download { url: url.to_owned(), cause };
    let unwritable = |cause: io::Error| Error::file(to, cause);
    let mut builder = tempfile::Builder::new();
    // Made like any other file, so that the umask decides who can share the cache.
    let mut partial = (builder.suffix(&format!(".{PARTIAL}")))
        .make_in(to.parent().unwrap_or(to), |path| File::create_new(path))
        .map_err(unwritable)?;

    let body = request(url, store).map_err(|cause| failed(describe(cause)))?;
    let mut body = body.into_reader().take(expected.bytes + 1);
    let mut hasher = Sha256::new();
    let mut buffer = vec![0; 1 << 17];
    let mut done = 0;
    loop {
        let count = match body.read(&mut buffer) {
            Ok(0) => break,
            Ok(count) => count,
            Err(cause) if cause.kind() == ErrorKind::Interrupted => continue,
            Err(cause) => return Err(failed(describe(cause.into()))),
        };
        hasher.update(&buffer[..count]);
        partial.write_all(&buffer[..count]).map_err(unwritable)?;
        done += count as u64;
        progress(done.min(expected.bytes));
    }
    if hex(hasher) != expected.sha256 {
        return Err(failed("what arrived doesn't match the pinned SHA-256".into()));
    }
    partial.as_file().sync_all().map_err(unwritable)?;
    partial.persist(to).map_err(|failure| unwritable(failure.error))?;
    Ok(())
}

fn request(url: &str, store: &Store) -> Result<ureq::Body, ureq::Error> {
    let agent = agent(store.timeout);
    let mut retries = 0;
    loop {
        let mut request = agent.get(url);
        if let Some(token) = &store.token {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        let response = request.call()?;
        let status = response.status();
        if status.is_success() {
            return Ok(response.into_body());
        }
        if status != StatusCode::TOO_MANY_REQUESTS || retries == RETRIES {
            return Err(ureq::Error::StatusCode(status.as_u16()));
        }
        let asked = response.headers().get("Retry-After");
        let seconds = asked.and_then(|value| value.to_str().ok()?.parse().ok());
        thread::sleep(Duration::from_secs(seconds.unwrap_or(1 << retries)).min(LONGEST_WAIT));
        retries += 1;
    }
}

fn agent(timeout: Duration) -> ureq::Agent {
    // The platform's roots, because a company's proxy may sign with its own authority.
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build();
    let config = ureq::Agent::config_builder()
        .tls_config(tls)
        .http_status_as_error(false)
        // The token is for the hub alone, and not for the storage that it redirects to.
        .redirect_auth_headers(RedirectAuthHeaders::SameHost)
        .user_agent(concat!("skill-analyzer/", env!("CARGO_PKG_VERSION")))
        .timeout_resolve(Some(CONNECT_TIMEOUT))
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .timeout_per_read(Some(timeout))
        .timeout_per_write(Some(timeout));
    config.build().into()
}

fn describe(error: ureq::Error) -> String {
    match error {
        ureq::Error::StatusCode(status) => format!("the server answered {status}"),
        ureq::Error::Timeout(_) => "timed out".into(),
        ureq::Error::Io(cause) if cause.kind() == ErrorKind::UnexpectedEof => {
            "the connection was cut off".into()
        }
        ureq::Error::Io(cause) => cause.to_string(),
        other => other.to_string(),
    }
}

pub fn sha256(path: &Path) -> io::Result<String> {
    let mut file = File::open(path)?;
    let mut hasher = Sha256::new();
    let mut buffer = vec![0; 1 << 17];
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hex(hasher)),
            count => hasher.update(&buffer[..count]),
        }
    }
}

fn hex(hasher: Sha256) -> String {
    hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Waits while another process is downloading into `folder`, and reports its bytes. The turn lasts
/// until the file is dropped. It only saves work, so a holder that has stalled is passed over.
pub fn take_turn(folder: &Path, patience: Duration, progress: &dyn Fn(u64)) -> Result<File, Error> {
    let lock = fs::create_dir_all(folder)
        .and_then(|()| File::create(folder.join("lock")))
        .map_err(|cause| Error::file(folder, cause))?;
    let mut seen = 0;
    let mut since = Instant::now();
    while since.elapsed() < patience {
        match lock.try_lock() {
            Ok(()) => {
                // What a killed process left.
                partial_files(folder).for_each(|path| _ = fs::remove_file(path));
                break;
            }
            Err(TryLockError::Error(_)) => break,
            Err(TryLockError::WouldBlock) => thread::sleep(LOCK_POLL),
        }
        let bytes = partial_files(folder).flat_map(fs::metadata).map(|file| file.len()).sum();
        if bytes != seen {
            seen = bytes;
            since = Instant::now();
            progress(bytes);
        }
    }
    Ok(lock)
}

fn partial_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == PARTIAL))
}
