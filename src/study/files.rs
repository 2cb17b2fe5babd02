//! Writing files so that a crash loses nothing, and a spreadsheet runs nothing.

use std::{
    borrow::Cow,
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::Path,
};

use super::StudyError;

/// Writes a draft beside the file, and then puts it in the file's place.
pub fn replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), StudyError> {
    // A device or a pipe must be written to, and not replaced.
    let is_special = path.symlink_metadata().is_ok_and(|it| !it.is_file());
    let draft = if is_special { path.into() } else { path.with_added_extension("draft") };
    let written = File::create(&draft).and_then(|file| {
        let mut file = BufWriter::new(file);
        write(&mut file)?;
        file.flush()
    });
    if is_special {
        return written.map_err(StudyError::writing(path));
    }
    let replaced = written.and_then(|()| fs::rename(&draft, path));
    replaced.inspect_err(|_| drop(fs::remove_file(&draft))).map_err(StudyError::writing(path))
}

/// An apostrophe keeps a spreadsheet from taking a user's text for a formula.
fn as_text(cell: &str) -> Cow<'_, str> {
    let is_formula =
        cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.starts_with(['\t', '\r']);
    let is_number = cell.parse().is_ok_and(f64::is_finite);
    if is_formula && !is_number { format!("'{cell}").into() } else { cell.into() }
}

/// One line of CSV, with its line ending.
pub fn csv_line(cells: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let cells = cells.into_iter().map(|cell| as_text(cell.as_ref()).into_owned());
    writer.write_record(cells).expect("it writes to memory");
    writer.into_inner().expect("it writes to memory")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text_and_numbers_stay_numbers() {
        let line = csv_line(["=1+1", "@a", " +b", "-0.5", "a \"b\", c", "-x"]);
        assert_eq!(
            String::from_utf8(line).unwrap(),
            "'=1+1,'@a,' +b,-0.5,\"a \"\"b\"\", c\",'-x\n"
        );
    }

    #[test]
    fn a_failed_write_leaves_the_old_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.csv");
        replace(&path, |file| file.write_all(b"old")).unwrap();
        let full = |file: &mut dyn Write| {
            file.write_all(b"ne").and(Err(io::ErrorKind::StorageFull.into()))
        };
        assert!(replace(&path, full).is_err());
        assert_eq!(
            (fs::read(&path).unwrap(), folder.path().read_dir().unwrap().count()),
            (b"old".into(), 1)
        );
    }
}
