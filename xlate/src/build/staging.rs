//! Writes a file under another name and then moves it in, so that it is whole or absent whenever the
//! build is killed or the disk fills.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, io};

use super::digest::Digest;

/// Where files wait until they are whole.
pub struct Staging {
    pub path: PathBuf,
    count: AtomicUsize,
}

/// A whole file that is not yet in its place. It is removed unless it gets there.
pub struct Staged(Option<PathBuf>);

impl Staging {
    pub fn new(path: PathBuf) -> io::Result<Self> {
        fs::create_dir_all(&path)?;
        // What a killed build left. Its compiler may still hold some of it, which does no harm.
        for left in fs::read_dir(&path)?.flatten().map(|entry| entry.path()) {
            _ = fs::remove_file(&left).or_else(|_| fs::remove_dir_all(&left));
        }
        Ok(Self { path, count: AtomicUsize::new(0) })
    }

    /// Writes `bytes`, and gives the stamp that they will have in their place.
    pub fn stage(&self, bytes: &[u8]) -> io::Result<(Staged, Digest)> {
        let path = self.path.join(self.count.fetch_add(1, Ordering::Relaxed).to_string());
        let staged = Staged(Some(path.clone()));
        fs::write(&path, bytes)?;
        // Windows settles the time of a file only when it is closed.
        Ok((staged, Digest::of_metadata(&fs::metadata(&path)?)))
    }
}

impl Staged {
    pub fn move_to(mut self, place: &Path) -> io::Result<()> {
        if let Some(path) = &self.0
            && fs::rename(path, place).is_err()
        {
            fs::create_dir_all(place.parent().unwrap_or(place))?;
            fs::rename(path, place)?;
        }
        self.0 = None;
        Ok(())
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        // If this fails, the next build removes it.
        _ = self.0.as_ref().map(fs::remove_file);
    }
}
