//! Paths as text, with `/` between folders and none at the end. The top folder is `""`.

/// The folder that holds `path`.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

/// The last part of `path`.
pub fn name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// `path`, then each folder above it, ending with `""`.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| parent(path)))
}

/// The part of `path` under `folder`: `""` for the folder itself, `None` outside it.
pub fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder)?;
    rest.strip_prefix('/').or((rest.is_empty() || folder.is_empty()).then_some(rest))
}

/// Follows `relative`, with its `.` and `..`, from `folder`.
pub fn join(folder: &str, relative: &str) -> String {
    relative.split(['/', '\\']).fold(folder.to_owned(), |path, part| match part {
        "" | "." => path,
        ".." => parent(&path).to_owned(),
        _ if path.is_empty() => part.to_owned(),
        _ => format!("{path}/{part}"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn below_compares_whole_folders() {
        assert_eq!(below("C:/a/b/c", "C:/a"), Some("b/c"));
        assert_eq!(below("/a", "/a"), Some(""));
        assert_eq!(below("/ab", "/a"), None);
        assert_eq!(below("a/b", ""), Some("a/b"));
    }

    #[test]
    fn join_follows_dots() {
        assert_eq!(join("/a/b", "./../c\\d/"), "/a/c/d");
        assert_eq!(join("", "./skills"), "skills");
    }
}
