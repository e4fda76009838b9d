//! A temporary folder to run the command in.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use tempfile::TempDir;
use walkdir::WalkDir;

pub const XLATE: &str = env!("CARGO_BIN_EXE_xlate");

pub struct Project(TempDir);

pub struct Run {
    pub status: i32,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

/// A kernel whose code differs for each `value`.
pub fn kernel(value: impl std::fmt::Display) -> String {
    format!(
        "override level = 0u; override spare = false;
         @group(0) @binding(0) var<storage, read_write> result: u32;
         @compute @workgroup_size(1) fn main() {{ result = {value}; }}"
    )
}

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// The files below `folder` by their paths from it, without a build's own.
pub fn files_below(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = WalkDir::new(folder).into_iter().filter_entry(|it| it.file_name() != ".xlate");
    let files = entries.flatten().filter(|entry| entry.file_type().is_file());
    let name =
        |path: &Path| path.strip_prefix(folder).unwrap().to_str().unwrap().replace('\\', "/");
    files.map(|file| (name(file.path()), fs::read(file.path()).unwrap())).collect()
}

#[track_caller]
pub fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success(), "{text}");
    text
}

impl Project {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let project = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    /// A copy of an example in `folder`.
    pub fn of_example(example: &str, folder: &str) -> Self {
        let project = Self::with(&[]);
        for (name, bytes) in files_below(&repository("examples").join(example)) {
            project.write(&format!("{folder}/{name}"), bytes);
        }
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    #[track_caller]
    pub fn edit(&self, name: &str, from: &str, to: &str) {
        assert!(self.text(name).contains(from));
        self.write(name, self.text(name).replace(from, to));
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    #[track_caller]
    pub fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    pub fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        files_below(&self.path(folder))
    }

    pub fn names(&self, folder: &str) -> Vec<String> {
        self.files(folder).into_keys().collect()
    }

    /// Gives every file a time long past.
    pub fn age_everything(&self) {
        for name in self.names("") {
            let file = fs::File::options().write(true).open(self.path(&name)).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1 << 30)).unwrap();
        }
    }

    /// The files that have been written since [`Self::age_everything`].
    pub fn recent_files(&self) -> Vec<String> {
        let time = |name: &String| fs::metadata(self.path(name)).unwrap().modified().unwrap();
        let is_recent =
            |name: &String| time(name).elapsed().map_or(true, |age| age.as_secs() < 1 << 20);
        self.names("").into_iter().filter(is_recent).collect()
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path());
        command
    }

    pub fn run(&self, line: &str) -> Run {
        self.run_with(&line.split(' ').collect::<Vec<_>>(), "")
    }

    pub fn run_with(&self, arguments: &[&str], input: &str) -> Run {
        let mut command = self.command(XLATE);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        Run { status: output.status.code().unwrap(), stdout: output.stdout, stderr }
    }

    #[track_caller]
    pub fn succeeds(&self, line: &str) -> Vec<u8> {
        let run = self.run(line);
        assert_eq!((run.status, run.stderr.as_str()), (0, ""));
        run.stdout
    }

    /// Builds `xlate.toml`, which must write, keep and remove this many files.
    #[track_caller]
    pub fn builds(&self, [written, unchanged, removed]: [usize; 3]) {
        let summary = format!("{written} written, {unchanged} unchanged, {removed} removed\n");
        let run = self.run("build");
        assert_eq!((run.status, run.stderr), (0, summary));
    }

    /// Runs `line`, which must end with `status` and say each of `mentions`, where paths have `/`.
    #[track_caller]
    pub fn fails(&self, line: &str, status: i32, mentions: &[&str]) -> String {
        let run = self.run(line);
        assert_eq!((run.status, run.stdout.len()), (status, 0), "{}", run.stderr);
        let said = run.stderr.replace(MAIN_SEPARATOR, "/");
        for words in mentions {
            assert!(said.contains(words), "`{words}` is not in:\n{}", run.stderr);
        }
        run.stderr
    }
}
